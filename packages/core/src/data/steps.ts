/**
 * Long work, written as a generator. A bare `yield` marks a place where it may be interrupted.
 * Yielding a promise waits for it, and gives its value.
 */
export type Steps<Result = void> = Generator<Promise<unknown> | void, Result, unknown>;

/** It is asked for its signal only if the work is interrupted. A filter's context is one. */
interface Abortable {
  readonly signal?: AbortSignal | undefined;
}

const SLICE_MS = 4;

/** The clock starts at the first `yield`, so work that yields only once is never interrupted. */
function runSlice<Result>(
  steps: Steps<Result>,
  input?: unknown,
): IteratorResult<Promise<unknown>, Result> {
  let end: number | undefined;
  for (let step = steps.next(input); ; step = steps.next()) {
    if (step.done) return step;
    if (step.value) return { value: step.value };
    const now = performance.now();
    end ??= now + SLICE_MS;
    if (now >= end) return { value: new Promise((resolve) => setImmediate(resolve)) };
  }
}

async function runRest<Result>(
  steps: Steps<Result>,
  first: Promise<unknown>,
  owner: Abortable,
): Promise<Result> {
  for (let waiting = first; ; ) {
    const input = await waiting;
    owner.signal?.throwIfAborted();
    const step = runSlice(steps, input);
    if (step.done) return step.value;
    waiting = step.value;
  }
}

/**
 * Finishes short work at once. Long work gives a promise: it lets the event loop turn every few
 * milliseconds, and rejects when the signal has aborted.
 *
 * @example const hits = await runSteps(searchRows(rows), context);
 */
export function runSteps<Result>(steps: Steps<Result>, owner: Abortable): Result | Promise<Result> {
  const step = runSlice(steps);
  return step.done ? step.value : runRest(steps, step.value, owner);
}

/** Runs the steps without a break. They must not wait for a promise. */
export function finishSteps<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}
