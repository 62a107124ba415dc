import {
  checkOptions,
  invalidOption,
  type KernelState,
  MAX_TIMER_MS,
  type OptionRule,
  optionRule,
} from 'kernel-filters';
import type { CacheStore } from './store.js';

export interface CacheOptions {
  /** How long an entry lasts. Default one hour. */
  readonly ttlMs?: number;
  /** Default 10,000. */
  readonly maxEntries?: number;
  /** Who may share entries, in place of `state.tenant` and `state.user`. */
  readonly scope?: (state: KernelState) => string | number | undefined;
  /** Everyone shares entries, across users and tenants. */
  readonly shared?: boolean;
  /** Default: this process's memory. */
  readonly store?: CacheStore;
  /** A slower read or write counts as failed. Default 500. */
  readonly storeTimeoutMs?: number;
  /** Goes into keys and encryption. Processes need the same one to share masked requests' entries. */
  readonly secret?: string;
  /** Gets each failure of the store or the embedder. Default: one process warning. */
  readonly onError?: (error: unknown) => void;
}

const wholeNumberUpTo = (most: number): OptionRule => ({
  expected: `a whole number from 1 to ${most}`,
  test: (value) => Number.isInteger(value) && (value as number) >= 1 && (value as number) <= most,
});

export const TIME_LIMIT = wholeNumberUpTo(MAX_TIMER_MS);

const RULES: Record<keyof CacheOptions, OptionRule> = {
  ttlMs: wholeNumberUpTo(10 ** 13),
  maxEntries: wholeNumberUpTo(1_000_000),
  scope: optionRule.function,
  shared: optionRule.boolean,
  store: {
    expected: 'a store with getCached and setCached, such as redisStore(client)',
    test: (value) => ['getCached', 'setCached'].every((m) => optionRule.having(m, '').test(value)),
  },
  storeTimeoutMs: TIME_LIMIT,
  secret: {
    expected: 'a string of at least 16 characters',
    test: (value) => typeof value === 'string' && value.length >= 16,
  },
  onError: optionRule.function,
};

export function checkCacheOptions(
  owner: string,
  options: CacheOptions,
  ownRules: Readonly<Record<string, OptionRule>> = {},
): void {
  checkOptions(owner, options, { ...RULES, ...ownRules });
  if (options.scope && options.shared) {
    throw invalidOption(`Give ${owner} "scope" or "shared", not both.`);
  }
}
