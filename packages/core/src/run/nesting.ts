import { AsyncLocalStorage } from 'node:async_hooks';
import { KernelError } from '../errors.js';

export const MAX_DEPTH = 32;

/**
 * Calls through an unbound kernel have no parent, so only async context can tell recursion from
 * load. That slows every promise in the process, so it is on only while this many runs are open.
 */
const WATCH_FROM = 2048;

const watchedDepth = new AsyncLocalStorage<number>();
let openRuns = 0;
let isWatching = false;

export function runaway(name: string): KernelError {
  return new KernelError(
    'max-depth',
    `Calls are nested more than ${MAX_DEPTH} deep at "${name}". Does a filter or a tool invoke itself?`,
  );
}

export function isRunaway(error: unknown): boolean {
  return error instanceof KernelError && error.code === 'max-depth';
}

/** Counts a run as open until `closeRun`, which is owed even if this throws. */
export function openRun<T>(name: string, work: () => Promise<T>): Promise<T> {
  if (++openRuns <= WATCH_FROM) return work();
  isWatching = true;
  const depth = (watchedDepth.getStore() ?? 0) + 1;
  if (depth > MAX_DEPTH) throw runaway(name);
  return watchedDepth.run(depth, work);
}

export function closeRun(): void {
  if (--openRuns > WATCH_FROM / 2 || !isWatching) return;
  isWatching = false;
  watchedDepth.disable();
}
