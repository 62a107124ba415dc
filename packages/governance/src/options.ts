import { isRecord, KernelError } from 'kernel-filters';

/** What an option must be, in words and as a test. */
export type OptionRule = readonly [expected: string, isValid: (value: unknown) => boolean];

export const invalidOption = (message: string): KernelError =>
  new KernelError('invalid-option', message);

export const A_FUNCTION: OptionRule = ['a function', (v) => typeof v === 'function'];
export const A_BOOLEAN: OptionRule = ['true or false', (v) => typeof v === 'boolean'];
export const A_STRING: OptionRule = [
  'a non-empty string',
  (v) => typeof v === 'string' && v !== '',
];
export const AN_ARRAY: OptionRule = ['an array', Array.isArray];

export const wholeNumberFrom = (least: number): OptionRule => [
  `a whole number from ${least}`,
  (v) => Number.isSafeInteger(v) && (v as number) >= least,
];

export const oneOf = (...choices: string[]): OptionRule => [
  `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`,
  (v) => choices.includes(v as string),
];

export const storeWith = (...methods: string[]): OptionRule => [
  `a store with ${methods.join(', ')}, such as redisStore(client)`,
  (v) => isRecord(v) && methods.every((method) => typeof v[method] === 'function'),
];

/** An unknown key is refused, since a misspelt option would silently switch a guard off. */
export function checkOptions<Options extends object>(
  owner: string,
  options: Options,
  rules: Record<keyof Options, OptionRule>,
): void {
  if (!isRecord(options)) throw invalidOption(`${owner} takes an object of options.`);
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, key)) {
      const valid = Object.keys(rules).join(', ');
      throw invalidOption(`Unknown option "${key}" for ${owner}. Valid: ${valid}.`);
    }
    const [expected, isValid] = rules[key as keyof Options];
    if (value !== undefined && !isValid(value)) {
      throw invalidOption(`The option "${key}" of ${owner} must be ${expected}.`);
    }
  }
}
