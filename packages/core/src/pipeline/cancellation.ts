import { type AbortListener, onAbort, race } from '../data/abort.js';

/** The kernel's own abort signal. A real one costs more than a whole call, so it is made on demand. */
export class Cancellation {
  aborted = false;
  reason: unknown = undefined;
  /** The abort came from outside, as opposed to this very work failing. */
  isFromOutside = false;
  #isAbortable: boolean;
  #controller: AbortController | undefined;
  readonly #listeners: AbortListener[] = [];
  #stops: (() => void)[] | undefined;
  #isReleased = false;

  /** Follows its parent until it is released. */
  constructor(parent?: Cancellation) {
    this.#isAbortable = parent?.isAbortable ?? false;
    if (parent) this.#stops = [parent.listen((reason) => this.cancel(reason))];
  }

  /** One that its owner means to abort, so that work under it is always raced. */
  static abortable(parent?: Cancellation): Cancellation {
    const cancellation = new Cancellation(parent);
    cancellation.#isAbortable = true;
    return cancellation;
  }

  /** Whether anything but a broken filter could abort it. */
  get isAbortable(): boolean {
    return this.#isAbortable;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.aborted) this.#controller.abort(this.reason);
    return this.#controller.signal;
  }

  isSignal(signal: AbortSignal): boolean {
    return signal === this.#controller?.signal;
  }

  follow(signal: AbortSignal | undefined): this {
    if (!signal) return this;
    this.#isAbortable = true;
    (this.#stops ??= []).push(onAbort(signal, (reason) => this.cancel(reason)));
    return this;
  }

  cancel(reason: unknown): void {
    this.isFromOutside ||= !this.#isReleased;
    this.abort(reason);
  }

  abort(reason: unknown): void {
    if (this.aborted || this.#isReleased) return;
    this.aborted = true;
    this.reason = reason;
    this.#controller?.abort(reason);
    for (const listener of this.#listeners.splice(0)) listener(reason);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  listen(listener: AbortListener): () => void {
    if (this.aborted) listener(this.reason);
    const listeners = this.#listeners;
    listeners.push(listener);
    return () => {
      // A set would be rebuilt each time that it ran empty, which is after every call.
      const at = listeners.indexOf(listener);
      if (at < 0) return;
      listeners[at] = listeners.at(-1) as AbortListener;
      listeners.pop();
    };
  }

  /** A broken filter's abort is reported by its own error, so only another kind is worth a race. */
  race<T>(work: PromiseLike<T>): PromiseLike<T> {
    if (!this.isAbortable) return work;
    return race(work, (listener) => this.listen(listener));
  }

  /**
   * Like `race`, but the work has until the next turn of the event loop, so that an abort can
   * unwind through the filters and their clean-up comes before the rejection.
   */
  raceSoon<T>(work: Promise<T>): Promise<T> {
    if (!this.isAbortable) return work;
    return race(work, (reject) => this.listen((reason) => setImmediate(reject, reason)));
  }

  /** The work is over: nothing aborts it any more. */
  release(): void {
    this.#isReleased = true;
    this.#stops?.forEach((stop) => stop());
  }
}
