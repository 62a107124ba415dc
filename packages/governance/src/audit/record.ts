import { createHash, createHmac } from 'node:crypto';
import { type Decision, isRecord, type JsonValue, type Usage } from 'kernel-filters';
import { rule } from '../option-rules.js';

const AUDIT_VERSION = 1;
/** The `prev` of the first record. */
const NO_HASH = '0'.repeat(64);
/** Bounds the memory that reading a log takes. */
export const MAX_RECORD_BYTES = 8 * 2 ** 20;

export type AuditKey = string | Uint8Array;

export const A_KEY = rule('a non-empty string or Uint8Array', (v) =>
  typeof v === 'string' ? v !== '' : ArrayBuffer.isView(v) && v.byteLength > 0,
);

export type AuditOutcome =
  | 'completed'
  | 'terminated'
  | 'round-limit'
  | 'blocked'
  | 'paused'
  | 'failed'
  | 'aborted'
  | 'invalid'
  | 'skipped';

/** What happened, before it has its place in the chain. */
export interface AuditEvent {
  /** `intent` precedes a function's work, `outcome` ends a call, `repair` follows a torn write. */
  readonly type: 'intent' | 'outcome' | 'repair';
  readonly runId?: string;
  /** Joins a call's intents to its outcome. */
  readonly callId?: string;
  /** The `callId` of the call inside which this one was made. */
  readonly parentId?: string;
  readonly toolCallId?: string;
  readonly user?: string;
  readonly tenant?: string;
  /** The full name; `chat` and `prompt` for the kernel's own. */
  readonly function?: string;
  readonly origin?: 'code' | 'template' | 'model';
  readonly outcome?: AuditOutcome;
  /** Whether the function's own work began. */
  readonly ran?: boolean;
  /** The caller got a filter's value, not the function's. */
  readonly replaced?: boolean;
  /** A cache gave the prompt's answer, and no model did. */
  readonly cached?: boolean;
  readonly blockedBy?: string;
  readonly approvals?: readonly Decision[];
  /** The error's code, or else its name. */
  readonly error?: string;
  readonly usage?: Usage;
  readonly reason?: string;
  readonly arguments?: JsonValue;
  readonly result?: JsonValue;
  /** The unfinished text that a `repair` took off the end of the file. */
  readonly fragment?: JsonValue;
}

export interface AuditRecord extends AuditEvent {
  readonly version: typeof AUDIT_VERSION;
  /** From 1. */
  readonly seq: number;
  readonly time: string;
  readonly alg: 'sha256' | 'hmac-sha256';
  readonly prev: string;
  /** Of the line's bytes before `,"hash":`. */
  readonly hash: string;
}

/** The end of a chain. */
export type Head = Pick<AuditRecord, 'seq' | 'hash'>;

export const EMPTY_CHAIN: Head = { seq: 0, hash: NO_HASH };

export interface Fault {
  readonly problem: 'malformed' | 'version' | 'key' | 'changed' | 'chain' | 'torn' | 'truncated';
  /** Follows "Record 7". */
  readonly detail: string;
}

const RECORD_START = `{"version":${AUDIT_VERSION},"seq":`;
const suffixOf = (hash: string): string => `,"hash":"${hash}"}`;
const SUFFIX_BYTES = suffixOf(NO_HASH).length;

const algorithmOf = (key: AuditKey | undefined): AuditRecord['alg'] =>
  key ? 'hmac-sha256' : 'sha256';

const digest = (body: string | Buffer, key: AuditKey | undefined): string =>
  (key ? createHmac('sha256', key) : createHash('sha256')).update(body).digest('hex');

/** `event` is the JSON of an `AuditEvent` with its time. */
export function chain(
  event: string,
  last: Head,
  key: AuditKey | undefined,
): Head & { line: string } {
  const seq = last.seq + 1;
  const links = `"alg":"${algorithmOf(key)}","prev":"${last.hash}"`;
  const body = `${RECORD_START}${seq},${event.slice(1, -1)},${links}`;
  const hash = digest(body, key);
  return { seq, hash, line: `${body}${suffixOf(hash)}\n` };
}

const BOM = Buffer.from('\ufeff');
const isBlank = (byte: number | undefined): boolean =>
  byte === 0x20 || byte === 0x0d || byte === 0x0a || byte === 0x09;

/** Drops what an editor or a checkout may add: a byte-order mark, a carriage return, spaces. */
export function trimLine(line: Buffer): Buffer {
  const start = line[0] === BOM[0] && BOM.equals(line.subarray(0, BOM.length)) ? BOM.length : 0;
  let end = line.length;
  while (end > start && isBlank(line[end - 1])) end--;
  return start === 0 && end === line.length ? line : line.subarray(start, end);
}

/** Whether a cut write could have left this last line. A power cut may leave zeros for the data. */
export function isTorn(fragment: Buffer, fault: Fault): boolean {
  const [start = ''] = fragment.toString('latin1', 0, RECORD_START.length).split('\0');
  return fault === MALFORMED && RECORD_START.startsWith(start);
}

export const MALFORMED: Fault = { problem: 'malformed', detail: 'is not an audit record' };

/** Checks one trimmed line by itself. Its place in the chain is the caller's to check. */
export function readRecord(line: Buffer, key: AuditKey | undefined): AuditRecord | Fault {
  let json: unknown;
  try {
    json = JSON.parse(line.toString());
  } catch {
    return MALFORMED;
  }
  if (!isRecord(json) || typeof json.version !== 'number') return MALFORMED;
  if (json.version !== AUDIT_VERSION) {
    const detail = `has version ${json.version}, and this release opens ${AUDIT_VERSION}`;
    return { problem: 'version', detail };
  }
  if (!Number.isSafeInteger(json.seq) || typeof json.hash !== 'string') return MALFORMED;
  if (json.alg !== algorithmOf(key)) {
    if (json.alg !== 'sha256' && json.alg !== 'hmac-sha256') return MALFORMED;
    const detail = key ? 'was written without a key' : 'was written with a key, and none was given';
    return { problem: 'key', detail };
  }
  const at = Math.max(0, line.length - SUFFIX_BYTES);
  if (line.toString('latin1', at) !== suffixOf(digest(line.subarray(0, at), key))) {
    const detail = `does not match its hash: it was changed${key ? ', or the key is wrong' : ''}`;
    return { problem: 'changed', detail };
  }
  return json as unknown as AuditRecord;
}

/** A record's own fields cannot be trusted to lack `problem`, but a fault never has a hash. */
export const isFault = (read: AuditRecord | Fault): read is Fault => !('hash' in read);
