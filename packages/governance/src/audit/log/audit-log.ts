import { EMPTY_CHAIN, type Signer } from '../chain.js';
import { type AuditEvent, newEvent } from '../event.js';
import { auditFailure } from './failure.js';
import type { LogFile } from './log-file.js';
import type { Outbox } from './outbox.js';

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 30_000;
/** Bounds the outcomes that are kept in memory while nothing can be stored. */
const MAX_KEPT_LENGTH = 32 * 2 ** 20;

interface Waiter {
  /** It waits until this many events, counted from the log's first, are stored. */
  readonly count: number;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Stores events in order, one batch at a time, in a file, a sink or both. With both, the sink gets
 * the very records that the file has. Events that arrive during one batch share the next.
 *
 * When a batch fails, all that wait are told. Intents and requests are then dropped, since their work
 * will not begin. Outcomes tell what has happened, so they are kept until they can be stored.
 */
export class AuditLog {
  readonly #signer: Signer;
  readonly #file: LogFile | undefined;
  readonly #outbox: Outbox | undefined;
  /** Without a file, the chain is this writer's alone. */
  #head = EMPTY_CHAIN;
  /** Those that have no place in the chain yet, and the number of those that have. */
  #events: AuditEvent[] = [];
  #chained = 0;
  readonly #waiters: Waiter[] = [];
  /** The lengths of the events that were kept after a failure. */
  readonly #lengths = new WeakMap<AuditEvent, number>();
  #isStoring = false;
  #isScheduled = false;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;

  constructor(signer: Signer, file: LogFile | undefined, outbox: Outbox | undefined) {
    this.#signer = signer;
    this.#file = file;
    this.#outbox = outbox;
  }

  /** Resolves when the event, and all before it, are stored. */
  append(event: AuditEvent): Promise<void> {
    this.#events.push(event);
    return this.flush();
  }

  /** For an event that another usually follows at once, so that the two share a batch. */
  appendSoon(event: AuditEvent): void {
    this.#events.push(event);
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      if (this.#events.length > 0) this.#start();
    });
  }

  /** Resolves when all events so far are stored, also those that were kept after a failure. */
  flush(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiters.push({ count: this.#chained + this.#events.length, resolve, reject });
      this.#start();
    });
  }

  #start(): void {
    if (!this.#isStoring) void this.#storeAll();
  }

  async #storeAll(): Promise<void> {
    this.#isStoring = true;
    // Lets the events of this tick join the first batch.
    await Promise.resolve();
    try {
      do {
        if (this.#outbox?.isFull) await this.#outbox.deliver();
        if (this.#events.length > 0) {
          if (this.#file) await this.#writeBatch(this.#file);
          else this.#signBatch();
        }
        await this.#outbox?.deliver();
        this.#releaseWaiters();
      } while (this.#events.length > 0);
      this.#retryMs = FIRST_RETRY_MS;
    } catch (error) {
      for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
      this.#keepOutcomes();
      this.#retryLater();
    }
    this.#isStoring = false;
  }

  #signBatch(): void {
    const batch = this.#signer.sign(this.#events, this.#head);
    this.#head = batch.head;
    this.#take(batch.records.length);
    this.#outbox?.add(batch);
  }

  async #writeBatch(file: LogFile): Promise<void> {
    try {
      const batch = await file.append(this.#events);
      // It is in the chain now, even if the flush to disk fails.
      this.#take(batch.taken);
      this.#outbox?.add(batch);
      await batch.synced;
    } catch (cause) {
      throw auditFailure(`The audit log "${file.path}"`, cause);
    }
  }

  #take(count: number): void {
    this.#events = this.#events.slice(count);
    this.#chained += count;
  }

  #releaseWaiters(): void {
    let released = 0;
    for (const waiter of this.#waiters) {
      if (waiter.count > this.#chained) break;
      waiter.resolve();
      released++;
    }
    this.#waiters.splice(0, released);
  }

  /** The oldest are kept: they are of the calls that were running when the log failed. */
  #keepOutcomes(): void {
    const kept: AuditEvent[] = [];
    let total = 0;
    let lost = 0;
    for (const event of this.#events) {
      if (event.type === 'intent' || event.type === 'request') continue;
      if (total > MAX_KEPT_LENGTH) {
        lost += event.lost ?? 1;
        continue;
      }
      const length = this.#lengths.get(event) ?? JSON.stringify(event).length;
      this.#lengths.set(event, length);
      total += length;
      kept.push(event);
    }
    if (lost > 0) kept.push({ ...newEvent('repair'), lost });
    this.#events = kept;
  }

  #retryLater(): void {
    const hasWork = this.#events.length > 0 || this.#outbox?.isEmpty === false;
    if (!hasWork || this.#retry) return;
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      this.#start();
    }, this.#retryMs);
    // Some runtimes' timers are plain numbers.
    this.#retry.unref?.();
    this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
  }
}
