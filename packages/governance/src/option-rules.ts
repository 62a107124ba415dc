import { isRecord, type OptionRule } from 'kernel-filters';

export const rule = (expected: string, test: OptionRule['test']): OptionRule => ({
  expected,
  test,
});

export const A_NAME = rule('a non-empty string', (v) => typeof v === 'string' && v !== '');

/** Unlike `optionRule.count` it refuses `Infinity`, which no store can hold. */
export const wholeNumberFrom = (least: number): OptionRule =>
  rule(`a whole number from ${least}`, (v) => Number.isSafeInteger(v) && (v as number) >= least);

export const oneOf = (...choices: string[]): OptionRule =>
  rule(`one of ${choices.map((c) => `'${c}'`).join(', ')}`, (v) => choices.includes(v as string));

export const storeWith = (...methods: string[]): OptionRule =>
  rule(
    `a store with ${methods.join(', ')}, such as redisStore(client)`,
    (v) => isRecord(v) && methods.every((method) => typeof v[method] === 'function'),
  );
