import { isRecord } from 'kernel-filters';
import { type HookEvent, isGuard } from '../events.js';
import type { ProcessResult } from './process.js';
import type { HookDecision, HookOutput } from './report.js';
import { parseObject, splitStdout } from './stdout-json.js';
import { joinTexts, strictest } from './verdict.js';

type Json = Record<string, unknown>;

const MAX_TEXT_LENGTH = 50_000;
const BROKEN = 'printed a decision that cannot be read';

const DECISIONS = new Map<string, HookDecision>([
  ['allow', 'allow'],
  ['approve', 'allow'],
  ['ask', 'ask'],
  ['defer', 'ask'],
  ['deny', 'deny'],
  ['block', 'deny'],
]);

/** Python and dash also exit with 2 when the script is missing, and bash on a syntax error or CRLF. */
const NEVER_RAN =
  /^\S+: (can't open file |\d+: (cannot|Can't) open |.*line \d+: (syntax error|.*\\r'|.*\r))/;

function boundedText(values: readonly unknown[]): string | undefined {
  const text = joinTexts(values);
  if (!text || text.length <= MAX_TEXT_LENGTH) return text;
  return `${text.slice(0, MAX_TEXT_LENGTH).replace(/[\uD800-\uDBFF]$/, '')}\n[cut off]`;
}

/** Copilot CLI passes arguments as JSON text, and scripts answer in kind. */
const toInput = (value: unknown): unknown =>
  typeof value === 'string' ? (parseObject(value) ?? value) : value;

const toDecision = (word: unknown): HookDecision | undefined =>
  typeof word === 'string' ? DECISIONS.get(word.trim().toLowerCase()) : undefined;

const allows = (level: Json): boolean =>
  strictest([level.permissionDecision, level.decision].map(toDecision)) === 'allow';

/** A field may stand at the top level of any object, or under its `hookSpecificOutput`. */
function readJson(objects: readonly Json[]): HookOutput {
  const candidates = objects.flatMap((object) => [object, object.hookSpecificOutput ?? {}]);
  const levels = candidates.filter(isRecord);
  const all = (...keys: string[]): unknown[] =>
    levels.flatMap((level) => keys.map((key) => level[key])).filter((value) => value != null);

  const words = all('permissionDecision', 'decision').filter((word) => word !== '');
  const decisions = words.map(toDecision);
  const decision = strictest(decisions);
  // The reason for an `allow` at one level must not explain a `deny` at the other.
  const deciding = levels.filter((level) => decision === 'allow' || !allows(level));
  const reasons = deciding.flatMap((level) => [level.permissionDecisionReason, level.reason]);
  const stopReason = boundedText(all('stopReason')) ?? 'A hook stopped the run.';
  const input = toInput(all('updatedInput', 'modifiedArgs').at(-1));
  const results = all('modifiedResult').filter(isRecord);
  const outputs = [
    ...results.map((result) => result.textResultForLlm),
    ...all('updatedToolOutput', 'updatedMCPToolOutput', 'modifiedResponse'),
  ];
  const isBroken =
    decisions.includes(undefined) ||
    levels.length < candidates.length ||
    all('continue').some((value) => typeof value !== 'boolean') ||
    (input !== undefined && !isRecord(input));
  return {
    decision,
    reason: boundedText(reasons),
    context: boundedText(all('additionalContext')),
    message: boundedText(all('systemMessage')),
    stopReason: all('continue').includes(false) ? stopReason : undefined,
    updatedInput: isRecord(input) ? input : undefined,
    updatedOutput: outputs.at(-1),
    fault: isBroken ? BROKEN : undefined,
  };
}

export function readOutput(event: HookEvent, ended: ProcessResult): HookOutput {
  const { exitCode, failure, stdout, stderr } = ended;
  if (exitCode === 0 && !stdout) return {};
  const isProseContext = event === 'SessionStart' || event === 'UserPromptSubmit';
  const { objects, text, isBroken } = splitStdout(stdout, isProseContext);
  const said = readJson(objects);
  // A hook that was cut short may have said half of what it meant to. Only a refusal stands.
  const refusal = said.decision === 'deny' && { decision: said.decision, reason: said.reason };
  if (failure) return { fault: failure, ...refusal };
  if (exitCode === 2 && NEVER_RAN.test(stderr.slice(0, 1000))) {
    return { fault: 'could not run its script', ...(isGuard(event) && { decision: 'deny' }) };
  }
  if (exitCode === 2) {
    const stated = said.decision === 'allow' ? undefined : said.reason;
    const reason = stated ?? boundedText([stderr]) ?? boundedText([text]);
    return { ...said, decision: 'deny', reason, fault: undefined };
  }
  if (exitCode === 127) return { ...said, fault: 'was not found (exit code 127)' };
  if (exitCode !== 0) return { ...said, fault: `failed with exit code ${exitCode}` };
  if (text && isProseContext) return { context: boundedText([text]) };
  return isBroken ? { ...said, fault: BROKEN } : said;
}
