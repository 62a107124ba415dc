import {
  closeSync,
  fdatasync,
  fstatSync,
  fsync,
  ftruncateSync,
  mkdirSync,
  openSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { KernelError } from 'kernel-filters';
import { toContent } from './content.js';
import { whileLocked } from './lock.js';
import { type AuditEvent, type AuditKey, chain } from './record.js';
import { readTail } from './tail.js';

const syncData = promisify(fdatasync);
const syncAll = promisify(fsync);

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
      // Writers that reach the file through different links must meet at one lock.
      await whileLocked(`${realpathSync.native(this.#path)}.lock`, () => this.#extend(fd, events));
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
