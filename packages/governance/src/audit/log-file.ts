import {
  closeSync,
  fdatasync,
  fstatSync,
  fsync,
  ftruncateSync,
  mkdirSync,
  openSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { KernelError } from 'kernel-filters';
import { toContent } from './content.js';
import { type AuditEvent, type AuditKey, chain } from './record.js';
import { readTail } from './tail.js';

/** A lock is held for well under a millisecond, so one this old belongs to a killed process. */
const STALE_LOCK_MS = 5000;
const MAX_LOCK_WAIT_MS = 15_000;

const syncData = promisify(fdatasync);
const syncAll = promisify(fsync);

/** Loaded late, since it installs exit handlers that only a writer needs. */
let lockfile: Promise<typeof import('proper-lockfile')> | undefined;

const stamp = (event: AuditEvent): string =>
  JSON.stringify({ time: new Date().toISOString(), ...event });

/** A new file's name is durable only once its folder is. Windows cannot sync a folder. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const fd = openSync(dirname(path), 'r');
  await syncAll(fd).finally(() => closeSync(fd));
}

/**
 * Appends to a chain that other writers may share. Events that arrive during one flush to disk
 * share the next. The file is opened for each batch, so it can be rotated and needs no closing.
 */
export class LogFile {
  readonly #path: string;
  readonly #key: AuditKey | undefined;
  #batch: string[] | undefined;
  #written: Promise<void> = Promise.resolve();

  constructor(path: string, key: AuditKey | undefined) {
    this.#path = resolve(path);
    this.#key = key;
  }

  /** Resolves when the record is on disk. */
  append(event: AuditEvent): Promise<void> {
    if (!this.#batch) {
      const batch: string[] = (this.#batch = []);
      const write = (): Promise<void> => {
        this.#batch = undefined;
        return this.#write(batch).catch((cause: Error) => {
          const message = `The audit log "${this.#path}" cannot be written: ${cause.message}.`;
          throw new KernelError('audit-failed', message, { cause });
        });
      };
      this.#written = this.#written.then(write, write);
    }
    this.#batch.push(stamp(event));
    return this.#written;
  }

  flush(): Promise<void> {
    return this.#written;
  }

  async #write(events: readonly string[]): Promise<void> {
    const fd = this.#open();
    try {
      const stats = fstatSync(fd);
      if (!stats.isFile()) throw new Error('it is not a regular file');
      await this.#whileLocked(() => this.#extend(fd, events));
      await syncData(fd);
      if (stats.size === 0) await syncFolder(this.#path);
    } finally {
      closeSync(fd);
    }
  }

  #open(): number {
    const open = (): number => openSync(this.#path, 'a+', 0o600);
    try {
      return open();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
      mkdirSync(dirname(this.#path), { recursive: true });
      return open();
    }
  }

  /** `work` is synchronous, so that a busy event loop cannot keep the lock until it looks stale. */
  async #whileLocked(work: () => void): Promise<void> {
    const { lockSync } = await (lockfile ??= import('proper-lockfile').then((m) => m.default));
    const deadline = performance.now() + MAX_LOCK_WAIT_MS;
    for (let tries = 1; ; tries++) {
      let release: () => void;
      try {
        release = lockSync(this.#path, { stale: STALE_LOCK_MS });
      } catch (error) {
        const isHeld = (error as NodeJS.ErrnoException).code === 'ELOCKED';
        if (!isHeld || performance.now() > deadline) throw error;
        await sleep(Math.random() * Math.min(100, 2 * tries));
        continue;
      }
      try {
        return work();
      } finally {
        release();
      }
    }
  }

  #extend(fd: number, events: readonly string[]): void {
    const { head, isUnterminated, torn } = readTail(fd, this.#key);
    const repairs = torn
      ? [stamp({ type: 'repair', fragment: toContent(String(torn.fragment)) })]
      : [];
    let text = isUnterminated ? '\n' : '';
    let last = head;
    for (const event of [...repairs, ...events]) {
      const record = chain(event, last, this.#key);
      text += record.line;
      last = record;
    }
    if (torn) ftruncateSync(fd, torn.at);
    writeFileSync(fd, text);
  }
}
