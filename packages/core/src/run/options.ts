import type { ChatHistory } from '../chat/history.js';
import type { ChatModel, ModelSettings, ToolChoice } from '../chat/model.js';
import { KernelError, listChoices } from '../errors.js';
import type { FilterInput } from '../filters/filter.js';

/** The caller's own data. Built-in filters read `user`, `tenant` and `roles`. */
export interface KernelState {
  user?: string;
  tenant?: string;
  roles?: readonly string[];
  [key: string]: unknown;
}

/** What a prompt function may fix for itself. The same option on a call wins. */
export interface PromptOptions {
  /** `'all'` or full names. `chat` offers all by default, a prompt none. */
  readonly tools?: 'all' | readonly string[];
  /** `required` and `{ name }` bind the first request only, so that the model can answer. */
  readonly toolChoice?: ToolChoice;
  /** Default 20. */
  readonly maxToolRounds?: number;
  /** How many calls of one round run at once. Default 1. */
  readonly concurrency?: number;
  readonly model?: ChatModel;
  readonly settings?: ModelSettings;
}

export interface RunOptions<State = KernelState> extends PromptOptions {
  readonly history?: ChatHistory;
  /** For this call and every call nested in it. */
  readonly filters?: readonly FilterInput<State & KernelState>[];
  readonly state?: State;
  readonly signal?: AbortSignal;
  /** Adds `arguments` and `result` to a stream's tool events. */
  readonly toolPayloads?: boolean;
}

export const PROMPT_OPTIONS = [
  'tools',
  'toolChoice',
  'maxToolRounds',
  'concurrency',
  'model',
  'settings',
] as const;

const isCount = (value: unknown, least: number): boolean =>
  value === Infinity || (Number.isInteger(value) && (value as number) >= least);
const hasMember = (value: unknown, key: string, type: string): boolean =>
  typeof (value as Record<string, unknown> | null)?.[key] === type;
const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null;

const RULES: Record<keyof RunOptions, readonly [string, (value: unknown) => boolean]> = {
  tools: [
    "'all' or an array of full names",
    (v) => v === 'all' || (Array.isArray(v) && v.every((name) => typeof name === 'string')),
  ],
  toolChoice: [
    "'auto', 'required', 'none' or { name }",
    (v) => v === 'auto' || v === 'required' || v === 'none' || hasMember(v, 'name', 'string'),
  ],
  maxToolRounds: ['a whole number from 0', (v) => isCount(v, 0)],
  concurrency: ['a whole number from 1', (v) => isCount(v, 1)],
  model: ['a model: { name, complete }', (v) => hasMember(v, 'complete', 'function')],
  settings: ['an object', isObject],
  history: ['a ChatHistory', (v) => hasMember(v, 'addUserMessage', 'function')],
  filters: ['an array of filters', Array.isArray],
  state: ['an object', isObject],
  signal: ['an AbortSignal', (v) => hasMember(v, 'aborted', 'boolean')],
  toolPayloads: ['true or false', (v) => typeof v === 'boolean'],
};

/** An unknown key is refused, since `filter` for `filters` would silently switch a guard off. */
export function checkOptions(options: object): RunOptions {
  for (const key in options) {
    if (!Object.hasOwn(RULES, key)) {
      const valid = listChoices(Object.keys(RULES));
      throw new KernelError('invalid-option', `Unknown option "${key}". Valid: ${valid}.`);
    }
    const value = (options as Record<string, unknown>)[key];
    const [expected, isValid] = RULES[key as keyof RunOptions];
    if (value !== undefined && !isValid(value)) {
      throw new KernelError('invalid-option', `The option "${key}" must be ${expected}.`);
    }
  }
  return options;
}
