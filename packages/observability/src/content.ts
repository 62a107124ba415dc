import { inspect } from 'node:util';
import { isRecord, valueToText } from 'kernel-filters';

/** A value as text. It never throws, since watching a run must not change it. */
export function describeValue(value: unknown): string {
  try {
    return valueToText(value);
  } catch {
    return inspect(value, { depth: 6, breakLength: Infinity });
  }
}

export const errorMessageOf = (error: unknown): string =>
  isRecord(error) && typeof error.message === 'string' ? error.message : describeValue(error);
