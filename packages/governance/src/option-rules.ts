import { type OptionRule, optionRule } from 'kernel-filters';

/** Unlike `optionRule.count` it refuses `Infinity`, which no store can hold. */
export const wholeNumberFrom = (least: number): OptionRule =>
  optionRule.where(
    `a whole number from ${least}`,
    (value) => Number.isSafeInteger(value) && (value as number) >= least,
  );

function byteLengthOf(key: unknown): number {
  if (typeof key === 'string') return Buffer.byteLength(key);
  return ArrayBuffer.isView(key) ? key.byteLength : 0;
}

export const keyRule = (leastBytes: number): OptionRule =>
  optionRule.where(
    `a string or Uint8Array of at least ${leastBytes} ${leastBytes === 1 ? 'byte' : 'bytes'}`,
    (key) => byteLengthOf(key) >= leastBytes,
  );
