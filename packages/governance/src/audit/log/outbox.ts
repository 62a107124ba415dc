import type { Batch } from '../chain.js';
import type { AuditRecord } from '../record.js';
import { auditFailure } from './failure.js';

/** Stores a batch of records. It resolves once they are safe, and rejects if they may not be. */
export type AuditSink = (records: AuditRecord[]) => Promise<void> | void;

const TIMEOUT_MS = 15_000;
const TOO_SLOW = `it did not answer within ${TIMEOUT_MS / 1000} s`;
const MAX_HELD_LENGTH = 32 * 2 ** 20;

const asResent = (line: string): AuditRecord => ({
  ...(JSON.parse(line) as AuditRecord),
  resent: true,
});

function withinTime(work: Promise<void> | void): Promise<void> {
  return new Promise((resolve, reject) => {
    let isPending = true;
    let timer: NodeJS.Timeout | undefined;
    const stopTimer = (): void => {
      isPending = false;
      clearTimeout(timer);
    };
    const settled = Promise.resolve(work);
    settled.then(stopTimer, stopTimer);
    settled.then(resolve, reject);
    // A tick later, so that a sink which has answered at once costs no timer.
    void Promise.resolve().then(() => {
      if (isPending) timer = setTimeout(() => reject(new Error(TOO_SLOW)), TIMEOUT_MS);
    });
  });
}

/**
 * Holds each batch until the sink has taken it. A sink that failed may still have stored the batch,
 * so the same records go again: other records under their numbers would fork the chain.
 */
export class Outbox {
  readonly #sink: AuditSink;
  readonly #held: Batch[] = [];
  #length = 0;
  /** Whether the sink has failed on the first of them. */
  #isResending = false;

  constructor(sink: AuditSink) {
    this.#sink = sink;
  }

  get isEmpty(): boolean {
    return this.#held.length === 0;
  }

  get isFull(): boolean {
    return this.#length > MAX_HELD_LENGTH;
  }

  add(batch: Batch): void {
    this.#held.push(batch);
    this.#length += batch.length;
  }

  async deliver(): Promise<void> {
    while (!this.isEmpty) {
      const { records, lines, length } = this.#held[0] as Batch;
      try {
        // The sink may have changed the records that it was given before.
        await withinTime(this.#sink(this.#isResending ? lines.map(asResent) : records));
      } catch (cause) {
        this.#isResending = true;
        throw auditFailure('The audit sink', cause);
      }
      this.#isResending = false;
      this.#held.shift();
      this.#length -= length;
    }
  }
}
