import { subtle } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  type AnyContext,
  type JsonValue,
  parseExactJson,
  type ToolCall,
  toRecordedValue,
} from 'kernel-filters';
import { andThen, type Later } from '../later.js';

export type AuditContent = 'arguments' | 'result' | 'reason';

const MAX_TEXT_LENGTH = 2000;

/** Off the main thread, since it is only needed for a value of megabytes. */
async function hash(json: string): Promise<string> {
  await nextTurn();
  return Buffer.from(await subtle.digest('SHA-256', Buffer.from(json))).toString('hex');
}

export function toShortText(value: unknown): string | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value !== 'string') return undefined;
  return value.length > MAX_TEXT_LENGTH ? `${value.slice(0, MAX_TEXT_LENGTH)}…` : value;
}

/** A copy of a value that needs no masking. */
export const toData = (value: unknown): JsonValue | undefined =>
  toRecordedValue(value) as JsonValue | undefined;

/** Copies the content that was asked for, masked unless it was asked for raw. */
export class Content {
  readonly #included: ReadonlySet<AuditContent>;
  readonly #isRaw: boolean;

  constructor(included: readonly AuditContent[], isRaw: boolean) {
    this.#included = new Set(included);
    this.#isRaw = isRaw;
  }

  of(kind: AuditContent, value: unknown, context: AnyContext): Later<JsonValue | undefined> {
    if (!this.#included.has(kind)) return undefined;
    const mask = this.#isRaw ? undefined : (text: string) => context.mask(text);
    return toRecordedValue(value, { mask, hash });
  }

  /** The kernel copies arguments that a filter reads, so they are read only if they are wanted. */
  argumentsOf(context: AnyContext): Later<JsonValue | undefined> {
    if (!this.#included.has('arguments')) return undefined;
    return this.of('arguments', context.arguments, context);
  }

  /** An object, as for a call that ran, unless the model's text is not JSON. */
  argumentsOfRefused(call: ToolCall, context: AnyContext): Later<JsonValue | undefined> {
    if (!this.#included.has('arguments')) return undefined;
    const parsed = parseExactJson(call.arguments);
    return this.of('arguments', 'value' in parsed ? parsed.value : call.arguments, context);
  }

  /** A filter's reason and an error's message may quote arguments. */
  reason(reason: unknown, context: AnyContext): Later<string | undefined> {
    if (typeof reason !== 'string') return undefined;
    // It is masked first, since a value that was cut in two would not be found.
    return andThen(this.of('reason', reason, context), toShortText);
  }
}
