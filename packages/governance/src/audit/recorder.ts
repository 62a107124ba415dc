import { isPromise, type Later } from '../later.js';
import type { CallState } from './call-state.js';
import { type AuditEvent, complete, type Draft } from './event.js';
import type { AuditLog } from './log/audit-log.js';

/** Completes drafts and hands them to the log, and decides who waits for what. */
export class Recorder {
  readonly #log: AuditLog;
  /** Outcomes that still wait for masking or a pseudonym. */
  readonly #completing = new Set<Promise<unknown>>();

  constructor(log: AuditLog) {
    this.#log = log;
  }

  /** Resolves when the work of `call` may begin. */
  announce(draft: Draft, call: CallState): Promise<void> {
    const errors: unknown[] = [];
    const event = complete(draft, errors);
    if (!isPromise(event)) return this.#log.append(event);
    return event.then(async (completed) => {
      if (errors.length > 0) throw errors[0];
      // A call that was aborted meanwhile has its outcome, and its work will not begin.
      if (call.phase !== 'ended') await this.#log.append(completed);
    });
  }

  /** Records the outcome of `call`. */
  conclude(draft: Draft, call: CallState): Later<void> {
    call.phase = 'ended';
    const errors: unknown[] = [];
    const event = complete(draft, errors);
    if (!isPromise(event)) return this.#appendOutcome(event, call);
    this.#completing.add(event);
    return event.then(async (completed) => {
      this.#completing.delete(event);
      await this.#appendOutcome(completed, call);
      if (errors.length > 0) throw errors[0];
    });
  }

  async flush(): Promise<void> {
    await Promise.all(this.#completing);
    await this.#log.flush();
  }

  /**
   * Inside an open call nothing waits for the log: the next intent, request or outcome of the run
   * does, and the log stores events in order.
   */
  #appendOutcome(event: AuditEvent, { around }: CallState): Later<void> {
    return around?.phase === 'open' ? this.#log.appendSoon(event) : this.#log.append(event);
  }
}
