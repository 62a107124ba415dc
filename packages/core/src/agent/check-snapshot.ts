import {
  type Decision,
  type Decisions,
  decisionRules,
  type RunSnapshot,
  SNAPSHOT_VERSIONS,
} from '../contract/snapshot.js';
import { checkOptions } from '../data/check-options.js';
import { KernelError, listChoices } from '../data/errors.js';
import { isRecord } from '../data/json.js';
import { findEnvelopeProblem } from '../data/stored-form.js';
import { MAX_DEPTH } from '../pipeline/depth.js';

export const invalidSnapshot = (problem: string): KernelError =>
  new KernelError('invalid-snapshot', `Invalid snapshot: ${problem}.`);
const isString = (value: unknown): boolean => typeof value === 'string';
const isCount = (value: unknown): boolean => typeof value === 'number' && value >= 0;

function isTurn(turn: unknown, depth = 1): boolean {
  if (turn === undefined) return true;
  if (!isRecord(turn) || !isCount(turn.rounds) || !isCount(turn.requests)) return false;
  const { waiting } = turn;
  if (depth > MAX_DEPTH || !Array.isArray(waiting) || waiting.length === 0) return false;
  return waiting.every((c) => isRecord(c) && isString(c.toolCallId) && isTurn(c.turn, depth + 1));
}

const FIELDS: Record<Exclude<keyof RunSnapshot, 'version'>, (value: unknown) => boolean> = {
  id: isString,
  runId: isString,
  entry: (v) =>
    isRecord(v) &&
    (v.kind === 'chat' ||
      (v.kind === 'template' && isString(v.template)) ||
      (v.kind === 'function' && isString(v.name))),
  arguments: isRecord,
  options: isRecord,
  filledIn: (v) => v === undefined || isRecord(v),
  hasOutput: (v) => v === undefined || v === true,
  model: (v) => v === undefined || isString(v),
  filters: (v) => Array.isArray(v) && v.every(isString),
  usage: (v) => isRecord(v) && isCount(v.inputTokens) && isCount(v.outputTokens),
  pending: (v) =>
    Array.isArray(v) &&
    v.length > 0 &&
    v.every(
      (c) => isRecord(c) && [c.id, c.name, c.pausedBy].every(isString) && isRecord(c.arguments),
    ),
  turn: (v) => isTurn(v),
};

export function checkSnapshot(json: unknown): RunSnapshot {
  if (isRecord(json) && 'snapshot' in json) {
    throw invalidSnapshot('it is a result. Pass result.snapshot');
  }
  const problem = findEnvelopeProblem(json, SNAPSHOT_VERSIONS, "a paused result's snapshot");
  if (problem) throw invalidSnapshot(problem);
  const snapshot = json as RunSnapshot;
  for (const [field, isValid] of Object.entries(FIELDS)) {
    if (!isValid(Reflect.get(snapshot, field)))
      throw invalidSnapshot(`"${field}" is missing or malformed`);
  }
  return snapshot;
}

export function toDecisions({ pending }: RunSnapshot, given: Decisions): Map<string, Decision> {
  const ids = pending.map(({ id }) => id);
  const known = new Set(ids);
  const wrong = (problem: string): KernelError =>
    new KernelError('invalid-decision', `${problem} Pending ids: ${listChoices(ids)}.`);
  if (!isRecord(given)) throw wrong('Decisions are an object: { [id]: true or false }.');
  return new Map(
    Object.entries(given).map(([id, value]) => {
      if (!known.has(id)) throw wrong(`No call "${id}" is pending.`);
      const decision = typeof value === 'boolean' ? { approved: value } : value;
      if (typeof (decision as Decision | null)?.approved !== 'boolean') {
        throw wrong(`The decision on "${id}" must be true, false or { approved, reason, by }.`);
      }
      checkOptions(`the decision on "${id}"`, decision, decisionRules);
      return [id, decision];
    }),
  );
}
