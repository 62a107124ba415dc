/*
 * Predicates, stores, masking and pseudonyms may be asynchronous, but most answer at once. With these
 * functions, a call that has nothing to wait for makes no promise.
 */
import { raceAbort } from 'kernel-filters';

export type Later<T> = T | Promise<T>;

/** Unlike `instanceof`, it holds for a promise of another realm or library. */
export const isPromise = <T>(value: Later<T>): value is Promise<T> =>
  typeof value === 'object' && typeof (value as Promise<T> | null)?.then === 'function';

export const andThen = <T, Result>(
  value: Later<T>,
  use: (value: T) => Later<Result>,
): Later<Result> => (isPromise(value) ? Promise.resolve(value).then(use) : use(value));

export const all = <T>(values: Later<T>[]): Later<T[]> =>
  values.some(isPromise) ? Promise.all(values) : (values as T[]);

/** For the answer of a user's function, which may ignore its signal. */
export const unlessAborted = <T>(answer: Later<T>, signal: AbortSignal): Later<T> =>
  isPromise(answer) ? raceAbort(answer, signal) : answer;
