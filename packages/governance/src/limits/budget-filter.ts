import {
  checkOptions,
  type Filter,
  FilterOrder,
  invalidOption,
  isRecord,
  KernelError,
  type KernelState,
  type ModelRequest,
  optionRule,
  type Usage,
} from 'kernel-filters';
import { A_NAME, oneOf, rule, storeWith, wholeNumberFrom } from '../option-rules.js';
import { type Account, PeriodAccount, type PeriodScope, RunAccount } from './account.js';
import { type Estimate, estimateFromSize, isUsage } from './estimate.js';
import { memoryBudgets } from './ledger.js';
import { requestMeter, type Tariff, toolCallMeter } from './meters.js';
import { A_PERIOD, type Period } from './period.js';
import { SCOPE_RULES, type ScopeOptions, scopeKey } from './scope.js';
import type { BudgetStore } from './store.js';

/** For a million tokens, in the currency of `maxCost`. */
export interface Price {
  readonly input: number;
  readonly output: number;
}

export interface BudgetOptions<State = KernelState> extends ScopeOptions<State> {
  /** Input plus output. */
  readonly maxTokens?: number;
  readonly maxToolCalls?: number;
  /** Needs `prices`. */
  readonly maxCost?: number;
  /** By the model's `name`. */
  readonly prices?: Readonly<Record<string, Price>>;
  /** Default: `user` if there is a `period`, and else `run`. */
  readonly per?: 'run' | 'user' | 'tenant';
  readonly period?: Period;
  /** The most that a request can use. With it, a request goes only if all of that fits. */
  readonly estimate?: (request: ModelRequest) => Usage;
  /** For a budget with a `period`. */
  readonly store?: BudgetStore;
  /** Default `budget`. Budgets of one name, period and store share their totals. */
  readonly name?: string;
}

/** Cost is counted in whole millionths, which add up exactly. */
const MILLIONTHS = 1e6;

const isAmount = (value: unknown): boolean =>
  typeof value === 'number' && value >= 0 && value * MILLIONTHS <= Number.MAX_SAFE_INTEGER;
const isPrice = (value: unknown): boolean =>
  isRecord(value) && isAmount(value.input) && isAmount(value.output);

const countTokens = (usage: Usage): number => Math.ceil(usage.inputTokens + usage.outputTokens);

function costTariff(prices: Readonly<Record<string, Price>>): Tariff {
  return ({ model: { name } }) => {
    if (!Object.hasOwn(prices, name)) {
      const known = Object.keys(prices).join(', ');
      const message = `budgetFilter has no price for the model "${name}". Prices: ${known}.`;
      throw new KernelError('missing-price', message);
    }
    const { input, output } = prices[name] as Price;
    // Rounds up, but not for the noise in a product such as 100 * 1.1.
    return (usage) =>
      Math.ceil((usage.inputTokens * input + usage.outputTokens * output) * (1 - 1e-14));
  };
}

function estimateBy(estimate: (request: ModelRequest) => Usage, request: ModelRequest): Estimate {
  const usage = estimate(request);
  if (isUsage(usage)) return { least: usage, most: usage, likely: () => usage };
  throw invalidOption('The estimate of budgetFilter must return { inputTokens, outputTokens }.');
}

/** Nothing for a budget per run. */
function periodScopeOf(options: BudgetOptions): PeriodScope | undefined {
  const { period, scope, shared, store = memoryBudgets() } = options;
  const { per = period ? 'user' : 'run' } = options;
  if (per !== 'run' && period)
    return { period, store, keyOf: scopeKey('budgetFilter', per, options) };
  if (period) throw invalidOption('A budget per run has no period.');
  if (per === 'run' && !scope && !shared) return undefined;
  throw invalidOption(`A budget that outlasts a run needs a period, such as period: 'day'.`);
}

/**
 * Ends a run as `blocked` once its tokens, tool calls or cost are spent.
 *
 * @example kernel.filters.push(budgetFilter({ maxTokens: 200_000, per: 'user', period: 'day' }));
 */
export function budgetFilter<State = KernelState>(options: BudgetOptions<State>): Filter<State>;
export function budgetFilter(options: BudgetOptions): Filter {
  checkOptions('budgetFilter', options, {
    maxTokens: wholeNumberFrom(0),
    maxToolCalls: wholeNumberFrom(0),
    maxCost: rule('a number from 0 to 9 billion', isAmount),
    prices: rule(
      '{ [model name]: { input, output } }, each for a million tokens',
      (v) => isRecord(v) && Object.values(v).every(isPrice),
    ),
    per: oneOf('run', 'user', 'tenant'),
    period: A_PERIOD,
    estimate: optionRule.function,
    ...SCOPE_RULES,
    store: storeWith('reserve', 'settle'),
    name: A_NAME,
  });
  const { maxTokens, maxToolCalls, maxCost, prices, estimate, name = 'budget' } = options;
  const scope = periodScopeOf(options);
  const estimateOf = estimate ? (r: ModelRequest) => estimateBy(estimate, r) : estimateFromSize;
  const runAccounts: RunAccount[] = [];

  const { period = 'run' } = options;
  const span = typeof period === 'number' ? `${period / 1000} s` : period;

  function open(unit: string, max: number, scale = 1): Account {
    const id = `${name}:${unit}`;
    const limit = Math.round(max * scale);
    const title = `${unit.replace('-', ' ')} (${max} per ${span})`;
    if (scope) return new PeriodAccount(id, limit, title, scope);
    const account = new RunAccount(id, limit, title);
    runAccounts.push(account);
    return account;
  }

  const parts: Filter[] = [];
  if (maxToolCalls !== undefined) {
    parts.push(toolCallMeter(open('tool-calls', maxToolCalls)));
  }
  if (maxTokens !== undefined) {
    const account = open('tokens', maxTokens);
    parts.push(requestMeter(account, () => countTokens, estimateOf));
  }
  if (maxCost !== undefined) {
    if (!prices) throw invalidOption('The maxCost of budgetFilter needs prices.');
    const account = open('cost', maxCost, MILLIONTHS);
    parts.push(requestMeter(account, costTariff(prices), estimateOf));
  }
  if (parts.length === 0) {
    throw invalidOption('budgetFilter needs maxTokens, maxToolCalls or maxCost.');
  }
  if (!scope) parts.push(pauseCarrier(runAccounts));
  return { name, order: FilterOrder.limit, parts };
}

function pauseCarrier(accounts: readonly RunAccount[]): Filter {
  return {
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      if (context.parent) return next(context);
      return next(context).finally(() => accounts.forEach((account) => account.carryOver(context)));
    },
  };
}
