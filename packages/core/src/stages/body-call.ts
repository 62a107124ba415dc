import type { Cancellation } from '../pipeline/cancellation.js';
import type { CallHandle, OpenCall } from '../pipeline/open-call.js';
import type { FunctionStage } from './function-stage.js';

/** The user's code that is a function's work, while it runs. */
export class BodyCall implements OpenCall {
  readonly stage: FunctionStage;
  readonly cancellation: Cancellation;
  readonly handle: CallHandle = { call: this };
  #running: Promise<unknown> | undefined;
  #fault: { readonly error: unknown } | undefined;

  constructor(stage: FunctionStage, cancellation: Cancellation) {
    this.stage = stage;
    this.cancellation = cancellation;
  }

  get isOpen(): boolean {
    return this.handle.call !== undefined;
  }

  onFault(error: unknown): void {
    this.#fault ??= { error };
  }

  throwIfFaulted(): void {
    if (this.#fault) throw this.#fault.error;
  }

  /** An abort ends the wait even if the code ignores its signal. */
  wait(returned: unknown): PromiseLike<unknown> {
    this.#running = Promise.resolve(returned);
    return this.cancellation.race(this.#running);
  }

  /** Throws a filter's error that the code met, since that outranks the code's own outcome. */
  close(): void {
    const close = (): void => {
      this.handle.call = undefined;
    };
    // After an abort it stays open for as long as the code goes on, so that its later calls fail too.
    if (this.#running && this.cancellation.aborted) this.#running.then(close, close);
    else close();
    this.throwIfFaulted();
  }
}
