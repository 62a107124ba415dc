import { readSync, type Stats } from 'node:fs';
import { MAX_RECORD_BYTES } from '../canonical.js';
import { EMPTY_CHAIN, endOfLine, type Head } from '../chain.js';
import { isFault, parseRecord, trimLine } from '../read-record.js';
import { readHead } from './head-file.js';

/** A log that is open, under its lock. */
export interface OpenLog {
  readonly path: string;
  readonly fd: number;
  readonly stats: Stats;
}

/** The last record that this writer wrote, and where. */
export interface OwnRecord {
  readonly head: Head;
  /** The offset after its line feed. */
  readonly end: number;
  readonly stats: Stats;
}

export interface Continuation {
  /** The record that the next one follows. */
  readonly last: Head;
  readonly isRotated: boolean;
}

/** A file system may give a deleted file's number to the next new one. */
const isSameFile = (a: Stats, b: Stats): boolean =>
  a.ino === b.ino && a.birthtimeMs === b.birthtimeMs;

function readBytes(fd: number, start: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, start));
}

function isStillThere(fd: number, { head, end }: OwnRecord): boolean {
  const expected = `${endOfLine(head.hash)}\n`;
  return readBytes(fd, end - expected.length, expected.length).toString('latin1') === expected;
}

/** The usual case, in which the last record need not be read and checked again. */
export const endsWithOwn = ({ fd, stats }: OpenLog, own: OwnRecord): boolean =>
  stats.size === own.end && isStillThere(fd, own);

/** Whether the file began after this writer's last record, as when another writer saw a rotation first. */
function beginsAfter({ fd, stats }: OpenLog, own: OwnRecord): boolean {
  const start = readBytes(fd, 0, Math.min(stats.size, MAX_RECORD_BYTES));
  const first = parseRecord(trimLine(start.subarray(0, start.indexOf(0x0a))));
  return !isFault(first) && first.seq > own.head.seq;
}

function inEmptyFile(log: OpenLog, own: OwnRecord | undefined): Continuation {
  const noted = readHead(log.path);
  const last = own && own.head.seq >= (noted?.seq ?? 0) ? own.head : noted;
  if (!last) return { last: EMPTY_CHAIN, isRotated: false };
  const wasEmptied = own !== undefined && isSameFile(own.stats, log.stats);
  return { last, isRotated: !wasEmptied };
}

/**
 * Decides what the next record follows: usually `tail`, the file's last. If this writer's own last
 * record has been taken out, it follows that one all the same, so that the gap shows.
 */
export function continuationOf(
  log: OpenLog,
  tail: Head | undefined,
  own: OwnRecord | undefined,
): Continuation {
  if (!tail) return inEmptyFile(log, own);
  const isWhole =
    !own || tail.hash === own.head.hash || isStillThere(log.fd, own) || beginsAfter(log, own);
  return { last: isWhole ? tail : own.head, isRotated: false };
}
