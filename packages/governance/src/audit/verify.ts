import { open } from 'node:fs/promises';
import { checkOptions } from 'kernel-filters';
import { rule } from '../option-rules.js';
import {
  A_KEY,
  type AuditKey,
  type AuditRecord,
  EMPTY_CHAIN,
  type Fault,
  type Head,
  isFault,
  isTorn,
  MALFORMED,
  MAX_RECORD_BYTES,
  readRecord,
  trimLine,
} from './record.js';

export interface VerifyOptions {
  readonly key?: AuditKey;
  /** The `head` of an earlier check. The log must still hold that record. */
  readonly head?: string;
}

interface Verified {
  /** How many records are sound, from the first on. */
  readonly records: number;
  /** The hash of the last of them. */
  readonly head: string;
}

export type AuditVerification =
  | (Verified & { readonly ok: true })
  | (Verified & {
      readonly ok: false;
      /** Where the first bad record is, from 1. */
      readonly line: number;
      readonly problem: Fault['problem'];
      readonly message: string;
    });

const CHUNK_BYTES = 2 ** 18;
const TORN: Fault = {
  problem: 'torn',
  detail: 'is unfinished, as after a kill during a write. The next writer repairs this',
};
const TRUNCATED: Fault = {
  problem: 'truncated',
  detail: 'is missing: the log never reaches the given head, so it was cut or replaced',
};

function checkLink({ seq, prev }: AuditRecord, last: Head): Fault | undefined {
  if (seq === last.seq + 1 && prev === last.hash) return undefined;
  const found = seq === last.seq + 1 ? 'does not follow from the one before' : `is number ${seq}`;
  return { problem: 'chain', detail: `${found}: records were removed, added, moved or rewritten` };
}

/** Calls `visit` for each line until it gives a fault. Memory grows with the longest line only. */
async function findFault(
  path: string | URL,
  visit: (line: Buffer, isLast: boolean) => Fault | undefined,
): Promise<Fault | undefined> {
  const file = await open(path);
  try {
    let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let kept = 0; ; ) {
      if (kept > MAX_RECORD_BYTES) return visit(buffer.subarray(0, kept), false) ?? MALFORMED;
      if (kept === buffer.length) buffer = Buffer.concat([buffer], 2 * kept);
      const { bytesRead } = await file.read(buffer, kept, buffer.length - kept, null);
      const bytes = buffer.subarray(0, kept + bytesRead);
      if (bytesRead === 0) return kept > 0 ? visit(bytes, true) : undefined;
      let start = 0;
      for (let end; (end = bytes.indexOf(0x0a, start)) >= 0; start = end + 1) {
        const fault = visit(bytes.subarray(start, end), false);
        if (fault) return fault;
      }
      kept = bytes.copy(buffer, 0, start);
    }
  } finally {
    await file.close();
  }
}

/**
 * Streams an audit log and reports its first bad record. Rejects if the file cannot be read.
 *
 * @example const { ok, records, head } = await verifyAuditLog('audit.jsonl', { key });
 */
export async function verifyAuditLog(
  path: string | URL,
  options: VerifyOptions = {},
): Promise<AuditVerification> {
  checkOptions('verifyAuditLog', options, {
    key: A_KEY,
    head: rule('a hash of 64 hex digits', (v) => typeof v === 'string' && /^[\da-f]{64}$/i.test(v)),
  });
  const anchor = options.head?.toLowerCase() ?? EMPTY_CHAIN.hash;
  let last = EMPTY_CHAIN;
  let isAnchored = anchor === last.hash;
  let line = 0;
  let fault = await findFault(path, (raw, isLast) => {
    line++;
    const bytes = trimLine(raw);
    if (bytes.length === 0) return undefined;
    const read = readRecord(bytes, options.key);
    if (isFault(read)) return isLast && isTorn(bytes, read) ? TORN : read;
    const broken = checkLink(read, last);
    if (broken) return broken;
    last = read;
    isAnchored ||= read.hash === anchor;
    return undefined;
  });
  // A cut in the middle of a line must not pass for a kill.
  if (!isAnchored && (!fault || fault === TORN)) {
    if (!fault) line++;
    fault = TRUNCATED;
  }
  const verified = { records: last.seq, head: last.hash };
  if (!fault) return { ok: true, ...verified };
  const message = `Record ${last.seq + 1} (line ${line}) ${fault.detail}.`;
  return { ok: false, ...verified, line, problem: fault.problem, message };
}
