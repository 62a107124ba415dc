import { closeSync, constants, fchmodSync, openSync, readFileSync, writeSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isRecord } from 'kernel-filters';
import { type Head, isHash } from '../chain.js';

/*
 * A hidden file beside the log holds the chain's last link. After the log has been renamed, it is
 * how the next writer, in any process, links the new file to the old one.
 */

const VERSION = 1;
/** It is padded to this length and overwritten in place, which needs no free space. */
const LENGTH = 200;
/** More records than any log has, and few enough to go on counting exactly. */
const MAX_SEQ = 2 ** 52;

const headPathOf = (log: string): string => join(dirname(log), `.${basename(log)}.head`);

const codeOf = (error: unknown): unknown => (error as NodeJS.ErrnoException).code;

function parseHead(text: string): Head | undefined {
  const json: unknown = JSON.parse(text);
  if (!isRecord(json) || json.version !== VERSION) return undefined;
  const { chain, seq, hash } = json;
  const isLink = Number.isInteger(seq) && Number(seq) > 0 && Number(seq) < MAX_SEQ && isHash(hash);
  const isHead = isLink && (chain === undefined || typeof chain === 'string');
  return isHead ? { chain, seq: Number(seq), hash } : undefined;
}

/** Gives nothing for a damaged one, as a power cut can leave it: the log must still be writable. */
export function readHead(log: string): Head | undefined {
  try {
    return parseHead(readFileSync(headPathOf(log), 'utf8'));
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A new one gets the log's `mode`, so that whoever may write the log may write it too. */
function openHead(path: string, mode: number): number {
  try {
    return openSync(path, constants.O_WRONLY | constants.O_NOFOLLOW);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
    const fd = openSync(path, 'wx', 0o600);
    fchmodSync(fd, mode & 0o666);
    return fd;
  }
}

export function writeHead(log: string, head: Head, mode: number): void {
  const fd = openHead(headPathOf(log), mode);
  try {
    writeSync(fd, JSON.stringify({ version: VERSION, ...head }).padEnd(LENGTH), 0);
  } finally {
    closeSync(fd);
  }
}
