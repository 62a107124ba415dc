import type { Content } from 'kernel-filters';
import { withDeadline } from './deadline.js';
import { type Entry, openEntry, sealEntry } from './entry.js';
import type { CacheOptions } from './options.js';
import type { Partition } from './partition.js';
import { type CacheLimits, type CacheStore, memoryStore } from './store.js';

const MAX_ENTRY_BYTES = 2 ** 20;

/** A cache that fails in silence would cost money unnoticed. */
function warnOnce(kind: string): (error: unknown) => void {
  let hasWarned = false;
  return (error) => {
    if (hasWarned) return;
    hasWarned = true;
    process.emitWarning(
      `The ${kind} cache failed, which counts as a miss. Give it onError to see each failure. ${String(error)}`,
      { type: 'KernelFiltersWarning', code: 'KERNEL_FILTERS_CACHE_FAILED' },
    );
  };
}

/** One cache's entries in its store. */
export class Entries {
  readonly limits: CacheLimits;
  readonly store: CacheStore;
  readonly report: (error: unknown) => void;
  readonly secret: string | undefined;
  readonly #timeoutMs: number;

  constructor(kind: CacheLimits['kind'], options: CacheOptions) {
    const { ttlMs = 3_600_000, maxEntries = 10_000, storeTimeoutMs = 500 } = options;
    this.limits = Object.freeze({ kind, ttlMs, maxEntries });
    this.store = options.store ?? memoryStore(this.limits);
    this.report = options.onError ?? warnOnce(kind);
    this.secret = options.secret;
    this.#timeoutMs = storeTimeoutMs;
  }

  inTime<T>(work: T | PromiseLike<T>): Promise<T> {
    return withDeadline(work, this.#timeoutMs, 'The store');
  }

  /** Rejects only if the store fails. A damaged entry is a miss, so that a new one replaces it. */
  async read({ cipherKey }: Partition, key: string): Promise<Entry | undefined> {
    const sealed = await this.inTime(this.store.getCached(key));
    try {
      const entry = sealed ? openEntry(sealed, key, cipherKey) : undefined;
      return entry && Date.now() < entry.expiresAt ? entry : undefined;
    } catch (cause) {
      this.report(new Error('An entry is damaged.', { cause }));
      return undefined;
    }
  }

  /** Tells whether the entry was small enough to keep. */
  async write(
    { cipherKey }: Partition,
    key: string,
    content: Content,
    question?: string,
  ): Promise<boolean> {
    const entry = { content, expiresAt: Date.now() + this.limits.ttlMs, question };
    const sealed = sealEntry(entry, key, cipherKey);
    if (sealed.length > MAX_ENTRY_BYTES) return false;
    await this.inTime(this.store.setCached(key, sealed, this.limits));
    return true;
  }
}
