import { EMPTY_CHAIN, type Signer } from '../chain.js';
import type { AuditEvent } from '../event.js';
import { EventQueue } from './event-queue.js';
import { auditFailure } from './failure.js';
import type { LogFile } from './log-file.js';
import type { Outbox } from './outbox.js';

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 30_000;

interface Waiter {
  /** It waits until this many events, counted from the log's first, are stored. */
  readonly count: number;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Stores events in order, one batch at a time, in a file, a sink or both. With both, the sink gets
 * the very records that the file has. Events that arrive during one batch share the next.
 * When a batch fails, all that wait are told.
 */
export class AuditLog {
  readonly #signer: Signer;
  readonly #file: LogFile | undefined;
  readonly #outbox: Outbox | undefined;
  /** Without a file, the chain is this writer's alone. */
  #head = EMPTY_CHAIN;
  readonly #queue = new EventQueue();
  readonly #waiters: Waiter[] = [];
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
    this.#queue.events.push(event);
    return this.flush();
  }

  /** For an event that another usually follows at once, so that the two share a batch. */
  appendSoon(event: AuditEvent): void {
    this.#queue.events.push(event);
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      if (!this.#queue.isEmpty) this.#start();
    });
  }

  /** Resolves when all events so far are stored, also those that were kept after a failure. */
  flush(): Promise<void> {
    return new Promise((resolve, reject) => {
      const { taken, events } = this.#queue;
      this.#waiters.push({ count: taken + events.length, resolve, reject });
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
        if (!this.#queue.isEmpty) {
          if (this.#file) await this.#writeBatch(this.#file);
          else this.#signBatch();
        }
        await this.#outbox?.deliver();
        this.#releaseWaiters();
      } while (!this.#queue.isEmpty);
      this.#retryMs = FIRST_RETRY_MS;
    } catch (error) {
      for (const waiter of this.#waiters.splice(0)) waiter.reject(error);
      this.#queue.keepOutcomes();
      this.#retryLater();
    }
    this.#isStoring = false;
  }

  #signBatch(): void {
    const batch = this.#signer.sign(this.#queue.events, this.#head);
    this.#head = batch.head;
    this.#queue.take(batch.records.length);
    this.#outbox?.add(batch);
  }

  async #writeBatch(file: LogFile): Promise<void> {
    try {
      const batch = await file.append(this.#queue.events);
      // It is in the chain now, even if the flush to disk fails.
      this.#queue.take(batch.taken);
      this.#outbox?.add(batch);
      await batch.synced;
    } catch (cause) {
      throw auditFailure(`The audit log "${file.path}"`, cause);
    }
  }

  #releaseWaiters(): void {
    let released = 0;
    for (const waiter of this.#waiters) {
      if (waiter.count > this.#queue.taken) break;
      waiter.resolve();
      released++;
    }
    this.#waiters.splice(0, released);
  }

  #retryLater(): void {
    const hasWork = !this.#queue.isEmpty || this.#outbox?.isEmpty === false;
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
