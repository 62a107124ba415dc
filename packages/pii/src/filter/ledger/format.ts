import { randomUUID } from 'node:crypto';
import { isRecord, KernelError } from 'kernel-filters';
import { IS_PLACEHOLDER, numberOf, typeOf } from '../placeholder.js';

const VERSION = 3 as const;
/** Leaves room below the nine digits that a placeholder may have. */
const MAX_COUNT = 900_000_000;

export type StoredSpan = [type: string, start: number, end: number];

/** A hidden value and its placeholder. */
export type Entry = {
  readonly hash: string;
  readonly name: string;
  /** These two help to find a redacted value again. */
  readonly length?: number;
  readonly fingerprint?: number;
};

/**
 * `history.metadata.pii`. It holds salted hashes, and no value. The values' entries are lists, since
 * an object with very many keys holds the event loop whenever it grows.
 */
export type Stored = {
  readonly version: typeof VERSION;
  readonly salt: string;
  /** Tells which `secret` keys the hashes of values, if one does. */
  keyId?: string;
  /** By type: the last number given out, so that none comes to mean another value. */
  readonly counts: Record<string, number>;
  /** Each hash is of a type and a value. */
  readonly placeholders: Entry[];
  /** Each hash is of a value. */
  readonly redacted: Entry[];
  /** By a text of the history: the placeholders that last as long as it does. */
  readonly owners: Record<string, readonly string[]>;
  /** By text: values that only another message showed to be personal. */
  readonly repeats: Record<string, StoredSpan[]>;
  /** By text: reasoning that came back from a masked request. */
  readonly reasoning: Record<string, true>;
  /** Version 1 has no `owners`. The next request finds them. */
  lacksOwners?: true;
};

export const invalidLedger = (problem: string): KernelError =>
  new KernelError('invalid-history', `Invalid chat history: metadata.pii ${problem}.`);

export const emptyLedger = (): Stored => open({ version: VERSION, salt: randomUUID() });

type Check = (given: unknown) => boolean;

const isString: Check = (text) => typeof text === 'string';
const isCount: Check = (count) =>
  typeof count === 'number' && Number.isInteger(count) && count >= 0 && count <= MAX_COUNT;
const isSpan: Check = (span) =>
  Array.isArray(span) && isString(span[0]) && span[1] >= 0 && span[2] > span[1];
const isEntry: Check = (entry) => {
  const { hash, name } = (entry ?? {}) as Entry;
  return isString(hash) && isString(name) && IS_PLACEHOLDER.test(name);
};
const isRedaction: Check = (entry) => {
  const { length = 0, fingerprint = 0 } = (entry ?? {}) as Entry;
  return isEntry(entry) && isCount(length) && length > 0 && isCount(fingerprint);
};
const listOf =
  (isItem: Check): Check =>
  (list) =>
    Array.isArray(list) && list.every(isItem);

/** Copies, since two histories may have been opened from one object. Some stores leave out an empty one. */
function table<Value>(saved: unknown = {}, isValue: Check): Record<string, Value> {
  if (!isRecord(saved) || !Object.values(saved).every(isValue)) throw invalidLedger('is malformed');
  return { ...saved } as Record<string, Value>;
}

/** Versions 1 and 2 have an object, from a hash to `name` or to `[name, length, fingerprint]`. */
function listed(byHash: Record<string, unknown>): unknown[] {
  return Object.entries(byHash).map(([hash, value]) => {
    const [name, length, fingerprint] = [value].flat();
    if (length === undefined) return { hash, name };
    return fingerprint === undefined ? { hash, name, length } : { hash, name, length, fingerprint };
  });
}

function entries(saved: unknown = [], isValid: Check): Entry[] {
  const list = isRecord(saved) ? listed(saved) : saved;
  if (!listOf(isValid)(list)) throw invalidLedger('is malformed');
  return (list as Entry[]).slice();
}

export function open(saved: unknown): Stored {
  if (!isRecord(saved)) throw invalidLedger('is not an object');
  const { version, salt, keyId } = saved;
  if (version !== 1 && version !== 2 && version !== VERSION) {
    throw invalidLedger(`is not of a version from 1 to ${VERSION}, which this release opens`);
  }
  if (typeof salt !== 'string' || !isString(keyId ?? '')) throw invalidLedger('is malformed');
  const stored: Stored = {
    version: VERSION,
    salt,
    counts: table(saved.counts, isCount),
    placeholders: entries(saved.placeholders, isEntry),
    redacted: entries(saved.redacted, isRedaction),
    owners: table(saved.owners, listOf(isString)),
    repeats: table(saved.repeats, listOf(isSpan)),
    reasoning: table(saved.reasoning, Boolean),
  };
  if (keyId) stored.keyId = keyId as string;
  if (version === 1 || saved.lacksOwners) stored.lacksOwners = true;
  if (version !== 1) return stored;
  for (const { name } of stored.placeholders) {
    const type = typeOf(name);
    stored.counts[type] = Math.max(stored.counts[type] ?? 0, numberOf(name));
  }
  return stored;
}
