import { checkOptions, invalidOption, isRecord, optionRule } from 'kernel-filters';
import { keyRule } from '../../option-rules.js';
import { type AuditKey, isHash, NO_HASH } from '../chain.js';
import { type Fault, isFault, isTorn, readRecord, trimLine } from '../read-record.js';
import type { AuditRecord } from '../record.js';
import { Chains } from './chains.js';
import { oldestFirst } from './file-order.js';
import { type AuditSource, isPath, linesOf } from './lines.js';

export interface VerifyOptions {
  readonly key?: AuditKey;
  /** The `head` of an earlier check. The log must still hold all that it held then. */
  readonly head?: string;
  /** The oldest records were deleted on purpose, so a chain may begin at any record. */
  readonly trimmed?: boolean;
}

interface Verified {
  /** How many records are sound, from the first on. */
  readonly records: number;
  /** Stands for all of them. For one chain, it is the last record's hash. */
  readonly head: string;
  /** How many separate chains they form, if more than one. */
  readonly chains?: number;
  /** The number of the first record, if the earlier ones were not given. */
  readonly startsAt?: number;
}

export type AuditVerification =
  | (Verified & { readonly ok: true })
  | (Verified & {
      readonly ok: false;
      /** The source that has the first bad record, if several were given. */
      readonly file?: AuditSource;
      /** Where that record is, from 1. */
      readonly line: number;
      readonly problem: Fault['problem'];
      readonly message: string;
    });

const TORN: Fault = {
  problem: 'torn',
  detail: 'is unfinished, as after a kill during a write. The next writer repairs this',
};
const TRUNCATED: Fault = {
  problem: 'truncated',
  detail: 'is missing: the log never reaches the given head, so it was cut or replaced',
};

const isSource = (value: unknown): value is AuditSource =>
  isPath(value) || (isRecord(value) && Symbol.asyncIterator in value);

async function* streamOf(records: readonly AuditRecord[]): AsyncGenerator<AuditRecord> {
  yield* records;
}

function sourcesOf(log: unknown): readonly AuditSource[] {
  if (isSource(log)) return [log];
  if (!Array.isArray(log)) {
    throw invalidOption(
      'verifyAuditLog takes a path, a stream, or an array of those or of records.',
    );
  }
  return log.every(isSource) ? log : [streamOf(log as AuditRecord[])];
}

/** One pass over a log. */
class Check {
  readonly chains: Chains;
  /** The line of the current source that was read last. */
  line = 0;
  isAnchored: boolean;
  readonly #key: AuditKey | undefined;
  readonly #anchor: string;

  constructor({ key, head = NO_HASH, trimmed = false }: VerifyOptions) {
    this.chains = new Chains(trimmed);
    this.#key = key;
    this.#anchor = head.toLowerCase();
    this.isAnchored = this.#anchor === NO_HASH;
  }

  async read(source: AuditSource): Promise<Fault | undefined> {
    this.chains.beginFile();
    this.line = 0;
    for await (const { lines, isUnterminated } of linesOf(source)) {
      for (const line of lines) {
        this.line++;
        const fault = this.#readLine(trimLine(line), isUnterminated);
        if (fault) return fault;
      }
    }
    return undefined;
  }

  #readLine(line: Buffer, isUnterminated: boolean): Fault | undefined {
    if (line.length === 0) return undefined;
    const read = readRecord(line, this.#key);
    if (isFault(read)) return isUnterminated && isTorn(line, read) ? TORN : read;
    const fault = this.chains.add(read);
    if (fault) return fault;
    this.isAnchored ||= read.hash === this.#anchor || this.chains.head === this.#anchor;
    return undefined;
  }
}

/**
 * Streams an audit log and reports its first bad record. Rejects if the log cannot be read.
 * The log is a file, a stream of bytes or of records, several of those, or an array of records.
 *
 * @example const { ok, records, head } = await verifyAuditLog('audit.jsonl', { key });
 */
export async function verifyAuditLog(
  log: AuditSource | readonly AuditSource[] | readonly AuditRecord[],
  options: VerifyOptions = {},
): Promise<AuditVerification> {
  checkOptions('verifyAuditLog', options, {
    key: keyRule(1),
    head: optionRule.where('a hash of 64 hex digits', isHash),
    trimmed: optionRule.boolean,
  });
  const sources = sourcesOf(log);
  const check = new Check(options);
  let fault: Fault | undefined;
  let file: AuditSource | undefined;
  for (file of await oldestFirst(sources)) {
    fault = await check.read(file);
    if (fault) break;
  }
  const line = fault ? check.line : check.line + 1;
  fault ??= check.chains.finish();
  // A cut in the middle of a line must not pass for a kill.
  if (!check.isAnchored && (!fault || fault === TORN)) fault = TRUNCATED;
  const { records, head, count, startsAt, nextNumber } = check.chains;
  const verified = {
    records,
    head,
    ...(count > 1 && { chains: count }),
    ...(startsAt !== undefined && { startsAt }),
  };
  if (!fault) return { ok: true, ...verified };
  const message = `Record ${nextNumber} (line ${line}) ${fault.detail}.`;
  const place = sources.length > 1 ? { file, line } : { line };
  return { ok: false, ...verified, ...place, problem: fault.problem, message };
}
