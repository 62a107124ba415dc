import { runInNewContext } from 'node:vm';

/** Steps that a backtracking search may take on the main thread without a time limit. */
const MAX_UNWATCHED_STEPS = 1e7;
const TIME_LIMIT_MS = 500;

/**
 * Tests text that the model may have chosen. A search takes up to `length ** repeats` steps; one
 * that is cut short counts as a match, so that the hook runs.
 */
export function boundedTest(pattern: RegExp, repeats: number, text: string): boolean {
  if (text.length ** repeats <= MAX_UNWATCHED_STEPS) return pattern.test(text);
  try {
    const options = { timeout: TIME_LIMIT_MS };
    return runInNewContext('pattern.test(text)', { pattern, text }, options) === true;
  } catch {
    return true;
  }
}
