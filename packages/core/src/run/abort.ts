type Listener = (reason: unknown) => void;

/** One real listener serves a signal, however many runs share it, so Node warns of no leak. */
const listenersOf = new WeakMap<AbortSignal, Set<Listener>>();

function listen(signal: AbortSignal): Set<Listener> {
  const listeners = new Set<Listener>();
  listenersOf.set(signal, listeners);
  signal.addEventListener(
    'abort',
    () => {
      for (const listener of listeners) listener(signal.reason);
    },
    { once: true },
  );
  return listeners;
}

/**
 * Calls `listener` when the signal aborts, or at once if it has. Returns the way to stop listening.
 *
 * @example const stop = onAbort(context.signal, () => child.kill());
 */
export function onAbort(signal: AbortSignal, listener: Listener): () => void {
  if (signal.aborted) {
    listener(signal.reason);
    return () => {};
  }
  const listeners = listenersOf.get(signal) ?? listen(signal);
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/**
 * Rejects as soon as the signal aborts, even if the work ignores it.
 *
 * @example const answer = await raceAbort(askOperator(), context.signal);
 */
export function raceAbort<T>(work: PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, reject);
    work.then(
      (value) => {
        stop();
        resolve(value);
      },
      (error: unknown) => {
        stop();
        reject(error);
      },
    );
  });
}

/** A controller that follows other signals until it is released. */
export class LinkedAbort {
  readonly signal: AbortSignal;
  /** The caller gave up, as opposed to the run failing. */
  isCancelled = false;
  #controller: AbortController | undefined = new AbortController();
  readonly #stops: (() => void)[] = [];

  constructor(first: AbortSignal | undefined, second?: AbortSignal) {
    this.signal = (this.#controller as AbortController).signal;
    if (first) this.#stops.push(onAbort(first, (reason) => this.cancel(reason)));
    if (second) this.#stops.push(onAbort(second, (reason) => this.cancel(reason)));
  }

  cancel(reason: unknown): void {
    this.isCancelled = true;
    this.abort(reason);
  }

  abort(reason: unknown): void {
    this.#controller?.abort(reason);
  }

  release(): void {
    this.#controller = undefined;
    for (const stop of this.#stops) stop();
  }
}
