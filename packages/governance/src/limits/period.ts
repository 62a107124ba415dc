import { rule } from '../option-rules.js';

/** A calendar unit in UTC, or a number of milliseconds. */
export type Period = 'minute' | 'hour' | 'day' | 'month' | number;

const LENGTHS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 } as const;

export const A_PERIOD = rule(
  "'minute', 'hour', 'day', 'month' or a whole number of milliseconds",
  (v) =>
    typeof v === 'string'
      ? v === 'month' || Object.hasOwn(LENGTHS, v)
      : Number.isSafeInteger(v) && (v as number) > 0,
);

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
