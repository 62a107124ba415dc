import { createHmac, hash as hashOnce } from 'node:crypto';
import { bodyOf } from './canonical.js';
import type { AuditEvent } from './event.js';
import type { AuditRecord } from './record.js';

export const AUDIT_VERSION = 2;
/** The `prev` of a chain's first record. */
export const NO_HASH = '0'.repeat(64);

export const isHash = (value: unknown): value is string =>
  typeof value === 'string' && /^[\da-f]{64}$/i.test(value);

export type AuditKey = string | Uint8Array;

/** The end of a chain. */
export type Head = Pick<AuditRecord, 'chain' | 'seq' | 'hash'>;

export const EMPTY_CHAIN: Head = { seq: 0, hash: NO_HASH };

/** Records in their place in a chain. */
export interface Batch {
  readonly records: AuditRecord[];
  /** One line of JSON for each record, without the line feed. */
  readonly lines: readonly string[];
  /** Of all the lines. */
  readonly length: number;
  readonly head: Head;
}

/** Bound a batch's memory, and the time for which it holds the event loop and a file's lock. */
const MAX_BATCH_RECORDS = 1000;
const MAX_BATCH_LENGTH = 2 ** 20;

export const algorithmOf = (key: AuditKey | undefined): AuditRecord['alg'] =>
  key ? 'hmac-sha256' : 'sha256';

export const digest = (data: string | Buffer, key?: AuditKey): string =>
  key ? createHmac('sha256', key).update(data).digest('hex') : hashOnce('sha256', data);

/** Makes records of events, as one writer with one key. */
export class Signer {
  readonly key: AuditKey | undefined;
  readonly #writer: string;
  readonly #chain: string | undefined;

  /** `chain` names a chain that has no name yet. */
  constructor(key: AuditKey | undefined, writer: string, chain: string | undefined) {
    this.key = key;
    this.#writer = writer;
    this.#chain = chain;
  }

  /** Chains as many of the events as fit one batch, and at least one. */
  sign(events: readonly AuditEvent[], last: Head, isRotated = false): Batch {
    const chain = last.chain ?? this.#chain;
    const records: AuditRecord[] = [];
    const lines: string[] = [];
    let { seq, hash } = last;
    let length = 0;
    for (const event of events) {
      if (lines.length === MAX_BATCH_RECORDS || length > MAX_BATCH_LENGTH) break;
      seq++;
      event.version = AUDIT_VERSION;
      event.writer = this.#writer;
      event.alg = algorithmOf(this.key);
      event.chain = chain;
      event.seq = seq;
      event.prev = hash;
      event.rotated = (isRotated && lines.length === 0) || undefined;
      const { fields, json } = bodyOf(event);
      hash = digest(json, this.key);
      fields.hash = hash;
      records.push(fields as unknown as AuditRecord);
      const line = json.slice(0, -1) + endOfLine(hash);
      lines.push(line);
      length += line.length;
    }
    return { records, lines, length, head: { chain, seq, hash } };
  }
}

/** The hash comes last, so that a line which is still as it was written is checked by its bytes. */
export const endOfLine = (hash: string): string => `,"hash":"${hash}"}`;
