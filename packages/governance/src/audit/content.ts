import { createHash } from 'node:crypto';
import type { JsonValue } from 'kernel-filters';
import { stringify } from 'safe-stable-stringify';
import { spellOut } from '../spell-out.js';

/** A record has at most two such values, so it stays within `MAX_RECORD_BYTES`. */
const MAX_VALUE_BYTES = 2 ** 20;
const MAX_TEXT_LENGTH = 2000;

/** A copy for the log. No value may keep its call from being recorded. */
export function toContent(value: unknown): JsonValue | undefined {
  let json: string | undefined;
  try {
    json = stringify(value as object, spellOut);
  } catch {
    return { $omitted: 'It has no JSON form.' };
  }
  if (json === undefined) return undefined;
  const bytes = Buffer.byteLength(json);
  if (bytes <= MAX_VALUE_BYTES) return JSON.parse(json) as JsonValue;
  const sha256 = createHash('sha256').update(json).digest('hex');
  return { $omitted: 'It is too large.', bytes, sha256 };
}

export function toShortText(value: unknown): string | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value !== 'string') return undefined;
  return value.length > MAX_TEXT_LENGTH ? `${value.slice(0, MAX_TEXT_LENGTH)}…` : value;
}
