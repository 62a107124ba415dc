import { MAX_TIMER_MS, type OptionRule } from 'kernel-filters';

export const millisecondsFrom = (least: number): OptionRule => ({
  expected: `milliseconds from ${least} to ${MAX_TIMER_MS}`,
  test: (value) => typeof value === 'number' && value >= least && value <= MAX_TIMER_MS,
});
