import {
  closeSync,
  fdatasync,
  fstatSync,
  fsync,
  ftruncateSync,
  mkdirSync,
  openSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Batch, Signer } from '../chain.js';
import { toData } from '../content.js';
import { type AuditEvent, newEvent } from '../event.js';
import { continuationOf, endsWithOwn, type OpenLog, type OwnRecord } from './continuation.js';
import { writeHead } from './head-file.js';
import { whileLocked } from './lock.js';
import { readTail, type Tail } from './tail.js';

const syncData = promisify(fdatasync);
const syncAll = promisify(fsync);

/** A batch that is in the file. */
export interface Appended extends Batch {
  /** How many of the given events it holds. */
  readonly taken: number;
  /** Resolves when it is on disk. */
  readonly synced: Promise<void>;
}

const openLog = (path: string): number => openSync(path, 'a+', 0o600);

/** A new file's name is durable only once its folder is. Windows cannot sync a folder. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const fd = openSync(dirname(path), 'r');
  await syncAll(fd).finally(() => closeSync(fd));
}

async function syncAndClose({ path, fd, stats }: OpenLog): Promise<void> {
  await syncData(fd).finally(() => closeSync(fd));
  if (stats.size === 0) await syncFolder(path);
}

/** Writers that reach the file through different links must meet at one lock. */
function realPathOf(path: string): string {
  for (;;) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error('it is not a regular file');
    try {
      return realpathSync.native(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
    // It is new or was just renamed, and may be renamed again before the next look.
    mkdirSync(dirname(path), { recursive: true });
    closeSync(openLog(path));
  }
}

/**
 * Appends to a chain that other writers may share. The file is opened for each batch, so it can be
 * rotated and needs no closing.
 */
export class LogFile {
  readonly path: string;
  readonly #signer: Signer;
  #own: OwnRecord | undefined;
  /** Torn text that is off the file and not yet in a record. */
  #repairs: AuditEvent[] = [];

  constructor(path: string, signer: Signer) {
    this.path = resolve(path);
    this.#signer = signer;
  }

  /** Writes one batch from the start of `events`: all of it, or nothing. */
  async append(events: readonly AuditEvent[]): Promise<Appended> {
    // The runs that the last batch let go add their next events first, and so share one flush.
    await nextTurn();
    const path = realPathOf(this.path);
    return whileLocked(`${path}.lock`, () => {
      const fd = openLog(path);
      try {
        const log = { path, fd, stats: fstatSync(fd) };
        return { ...this.#extend(log, events), synced: syncAndClose(log) };
      } catch (error) {
        closeSync(fd);
        throw error;
      }
    });
  }

  #tailOf(log: OpenLog): Tail {
    if (this.#own && endsWithOwn(log, this.#own)) return { head: this.#own.head };
    return readTail(log.fd, log.stats.size, this.#signer.key);
  }

  #extend(log: OpenLog, events: readonly AuditEvent[]): Omit<Appended, 'synced'> {
    const { path, fd, stats } = log;
    const { head, isUnterminated, torn } = this.#tailOf(log);
    const { last, isRotated } = continuationOf(log, head, this.#own);
    if (torn) {
      ftruncateSync(fd, torn.at);
      this.#repairs.push({ ...newEvent('repair'), fragment: toData(String(torn.fragment)) });
    }
    const start = torn?.at ?? stats.size;
    const batch = this.#signer.sign([...this.#repairs, ...events], last, isRotated);
    const bytes = Buffer.from(`${isUnterminated ? '\n' : ''}${batch.lines.join('\n')}\n`);
    try {
      writeFileSync(fd, bytes);
      writeHead(path, batch.head, stats.mode);
    } catch (error) {
      // A full disk takes a part of a batch, whose intents would read as calls that began.
      ftruncateSync(fd, start);
      throw error;
    }
    this.#own = { head: batch.head, end: start + bytes.length, stats };
    const repaired = this.#repairs.splice(0, batch.lines.length);
    return { ...batch, taken: batch.lines.length - repaired.length };
  }
}
