import type { OptionRule } from 'kernel-filters';

/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const millisecondsFrom = (least: number): OptionRule => ({
  expected: `milliseconds from ${least} to ${MAX_TIMER_MS}`,
  test: (value) => typeof value === 'number' && value >= least && value <= MAX_TIMER_MS,
});
