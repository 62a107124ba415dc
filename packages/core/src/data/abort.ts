export type AbortListener = (reason: unknown) => void;

/** One real listener serves a signal, however many runs share it, so Node warns of no leak. */
const listenersBySignal = new WeakMap<AbortSignal, Set<AbortListener>>();

function notify(this: AbortSignal): void {
  for (const listener of listenersBySignal.get(this) ?? []) listener(this.reason);
}

function listenersOf(signal: AbortSignal): Set<AbortListener> {
  const known = listenersBySignal.get(signal);
  if (known) return known;
  const listeners = new Set<AbortListener>();
  listenersBySignal.set(signal, listeners);
  return listeners;
}

/**
 * Calls `listener` when the signal aborts, or at once if it has. Returns the way to stop listening.
 *
 * @example const stop = onAbort(context.signal, () => child.kill());
 */
export function onAbort(signal: AbortSignal, listener: AbortListener): () => void {
  if (signal.aborted) {
    listener(signal.reason);
    return () => {};
  }
  const listeners = listenersOf(signal);
  if (listeners.size === 0) signal.addEventListener('abort', notify);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) signal.removeEventListener('abort', notify);
  };
}

/** Settles with the work, unless the listener that `listen` is given is called first. */
export function race<T>(
  work: PromiseLike<T>,
  listen: (listener: AbortListener) => () => void,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = listen(reject);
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

/**
 * Rejects as soon as the signal aborts, even if the work ignores it.
 *
 * @example const answer = await raceAbort(askOperator(), context.signal);
 */
export function raceAbort<T>(work: PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return race(work, (listener) => onAbort(signal, listener));
}
