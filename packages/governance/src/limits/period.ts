import { optionRule } from 'kernel-filters';
import { wholeNumberFrom } from '../option-rules.js';

/** A calendar unit in UTC, or a number of milliseconds. */
export type Period = 'minute' | 'hour' | 'day' | 'month' | number;

const LENGTHS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 } as const;

export const PERIOD_RULE = optionRule.anyOf(optionRule.oneOf('minute', 'hour', 'day', 'month'), {
  ...wholeNumberFrom(1),
  expected: 'a whole number of milliseconds',
});

/** When the period that holds `now` ends. */
export function periodEnd(period: Period, now: number): number {
  if (period === 'month') {
    const date = new Date(now);
    return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
  }
  const length = typeof period === 'number' ? period : LENGTHS[period];
  return now - (now % length) + length;
}

/** Always in seconds and rounded up, so that a program can read it for `Retry-After`. */
export const tryAgainIn = (ms: number): string =>
  `Try again in ${Math.max(1, Math.ceil(ms / 1000))} s.`;
