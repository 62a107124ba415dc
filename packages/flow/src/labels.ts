import { types } from 'node:util';
import {
  type FunctionInvocationContext,
  invalidOption,
  KernelError,
  type KernelFunction,
  optionRule,
  selectFunctions,
} from 'kernel-filters';
import { fieldsOf } from './schema-fields.js';

/** A kind that some label `vouches` for, a pattern, or one of `any`, `text` and `ask`. */
export type Accepted = string | RegExp;

/** What is known of a tool. Without a label, it has side effects and untrusted results. */
export interface ToolLabel {
  /** It changes nothing and sends nothing out. `mcp` believes its MCP server's `readOnlyHint`. */
  readonly readOnly?: boolean | 'mcp';
  /** No stranger can write into its results. */
  readonly trusted?: boolean;
  /** Values from its results must not leave unasked. */
  readonly private?: boolean;
  /** For each kind, the fields of a result whose values are of that kind. `.` is the result itself. */
  readonly vouches?: Readonly<Record<string, string | readonly string[]>>;
  /** For each argument, what may fill it unasked. */
  readonly accepts?: Readonly<Record<string, Accepted | readonly Accepted[]>>;
  /** After untrusted text, every call asks. */
  readonly ask?: boolean;
  /** The name may match no function. */
  readonly optional?: boolean;
}

export const listOf = <Item>(given: Item | readonly Item[]): readonly Item[] =>
  Array.isArray(given) ? given : [given as Item];

const BUILT_IN = ['any', 'text', 'ask'];
export const isKind = (accepted: Accepted): accepted is string =>
  typeof accepted === 'string' && !BUILT_IN.includes(accepted);

const { anyOf, arrayOf, boolean, name, recordOf } = optionRule;
const ACCEPTED = anyOf(name, optionRule.where('a regular expression', types.isRegExp));

export const LABELS_RULE = recordOf(
  optionRule.shape({
    readOnly: anyOf(boolean, optionRule.oneOf('mcp')),
    trusted: boolean,
    private: boolean,
    vouches: recordOf(anyOf(name, arrayOf(name))),
    accepts: recordOf(anyOf(ACCEPTED, arrayOf(ACCEPTED))),
    ask: boolean,
    optional: boolean,
  }),
);

interface Entry {
  readonly pattern: string;
  readonly label: ToolLabel;
  readonly matches: (fullName: string) => boolean;
  /** Higher for a more specific pattern. */
  readonly rank: number;
}

const list = (choices: Iterable<string>): string => [...choices].join(', ') || 'none';

function checkKinds(labels: Readonly<Record<string, ToolLabel>>): void {
  const kinds = new Set(Object.values(labels).flatMap(({ vouches = {} }) => Object.keys(vouches)));
  const reserved = BUILT_IN.find((word) => kinds.has(word));
  if (reserved)
    throw invalidOption(`flowFilter keeps "${reserved}" for itself. Name the kind otherwise.`);
  for (const [pattern, { accepts = {} }] of Object.entries(labels)) {
    const accepted = Object.values(accepts).flat();
    const unknown = accepted.filter(isKind).find((kind) => !kinds.has(kind));
    if (unknown === undefined) continue;
    throw invalidOption(
      `The label "${pattern}" of flowFilter accepts the kind "${unknown}", which no label vouches for. ` +
        `Valid: ${list([...kinds, ...BUILT_IN])}.`,
    );
  }
}

/** Nothing if the schema has the field at this dotted path, and else the fields that it has there. */
function choicesInsteadOf(path: string, schema: unknown): string[] | undefined {
  let fields = fieldsOf(schema);
  if (fields && Object.hasOwn(fields, path)) return undefined;
  for (const key of path.split('.')) {
    if (!fields) return undefined;
    if (!Object.hasOwn(fields, key)) return Object.keys(fields);
    fields = fieldsOf(fields[key]);
  }
  return undefined;
}

function checkArguments({ pattern, label }: Entry, functions: readonly KernelFunction[]): void {
  for (const path of Object.keys(label.accepts ?? {})) {
    const choices = functions.map(({ jsonSchema }) => choicesInsteadOf(path, jsonSchema));
    if (choices.includes(undefined)) continue;
    throw invalidOption(
      `The label "${pattern}" of flowFilter names the argument "${path}", which does not exist. ` +
        `Valid: ${list(new Set(choices.flatMap((names) => names ?? [])))}.`,
    );
  }
}

/** The labels of one filter. */
export class Labels {
  readonly #entries: readonly Entry[];
  /** Real functions only: a model can make up names without end. */
  readonly #byName = new Map<string, ToolLabel>();
  readonly #checked = new WeakSet<readonly KernelFunction[]>();

  constructor(labels: Readonly<Record<string, ToolLabel>>) {
    checkKinds(labels);
    const entries = Object.entries(labels).map(([pattern, label]): Entry => {
      const selector = selectFunctions([pattern], 'the "tools" of flowFilter');
      const rank = pattern.includes('*') ? pattern.replaceAll('*', '').length : Number.MAX_VALUE;
      return { pattern, label, rank, matches: (fullName) => selector.matches(fullName) };
    });
    this.#entries = entries.sort((a, b) => b.rank - a.rank);
  }

  /** The most specific label counts alone, except that `private` and `ask` hold from any of them. */
  of(fullName: string): ToolLabel {
    return this.#byName.get(fullName) ?? this.#find(fullName);
  }

  /** Throws if a label names no function or no argument, so that a typo cannot go unnoticed. */
  check({ kernel: { functions }, function: current }: FunctionInvocationContext): void {
    if (this.#checked.has(functions)) return;
    for (const entry of this.#entries) {
      // A function that is invoked without being added to the kernel counts too.
      const matching = [...functions, current].filter(({ fullName }) => entry.matches(fullName));
      if (matching.length > 0) checkArguments(entry, matching);
      else if (!entry.label.optional) throw unmatched(entry.pattern, functions);
    }
    for (const { fullName } of functions) this.#byName.set(fullName, this.of(fullName));
    this.#checked.add(functions);
  }

  #find(fullName: string): ToolLabel {
    const matching = this.#entries.filter(({ matches }) => matches(fullName));
    const [best, second] = matching;
    if (!best) return {};
    if (best.rank === second?.rank) {
      throw invalidOption(
        `The labels "${best.pattern}" and "${second.pattern}" of flowFilter fit "${fullName}" equally well. Label it by its own name, once.`,
      );
    }
    return {
      ...best.label,
      private: matching.some((entry) => entry.label.private),
      ask: matching.some((entry) => entry.label.ask),
    };
  }
}

function unmatched(pattern: string, functions: readonly KernelFunction[]): KernelError {
  const names = list(functions.map(({ fullName }) => fullName));
  return new KernelError(
    'unmatched-pattern',
    `"${pattern}" in the "tools" of flowFilter matches no function. Functions: ${names}. ` +
      'If it may be absent, add optional: true to its label.',
  );
}

export function isReadOnly({ readOnly }: ToolLabel, { metadata }: KernelFunction): boolean {
  if (readOnly !== 'mcp') return readOnly === true;
  const mcp = metadata.mcp as { annotations?: { readOnlyHint?: unknown } } | undefined;
  return mcp?.annotations?.readOnlyHint === true;
}
