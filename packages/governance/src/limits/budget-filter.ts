import {
  type CallerOptions,
  type ChatModel,
  callerRules,
  checkOptions,
  type Filter,
  FilterOrder,
  invalidOption,
  type KernelState,
  type ModelRequest,
  optionRule,
  type Usage,
} from 'kernel-filters';
import { wholeNumberFrom } from '../option-rules.js';
import { Account, type Locate } from './account.js';
import { type Amount, amountReader, amountRule } from './amount.js';
import { estimateFromSize, estimateWith } from './estimate.js';
import { memoryBudgets } from './ledger.js';
import { PERIOD_RULE, type Period, periodEnd } from './period.js';
import {
  MILLIONTHS,
  MONEY_RULE,
  ONE_PER_TOKEN,
  PRICES_RULE,
  type Price,
  type Prices,
  priceOf,
} from './prices.js';
import { requestMeter } from './request-meter.js';
import { RunTotal, totalCarrier } from './run-total.js';
import { scopeKey } from './scope.js';
import type { BudgetStore } from './store.js';
import { toolCallMeter } from './tool-call-meter.js';

export interface BudgetOptions<State = KernelState> extends CallerOptions<State> {
  /** Input plus output. */
  readonly maxTokens?: Amount<State>;
  readonly maxToolCalls?: Amount<State>;
  /** Needs `prices`. */
  readonly maxCost?: Amount<State>;
  /** By the model's `name`. */
  readonly prices?: Prices;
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

/** `unit` is part of the stored keys, and `scale` turns an amount into whole numbers. */
const TOTALS = {
  maxToolCalls: { unit: 'tool-calls', rule: wholeNumberFrom(0), scale: 1 },
  maxTokens: { unit: 'tokens', rule: wholeNumberFrom(0), scale: 1 },
  maxCost: { unit: 'cost', rule: MONEY_RULE, scale: MILLIONTHS },
} as const;

function checkBudgetOptions(options: BudgetOptions): void {
  checkOptions('budgetFilter', options, {
    maxTokens: amountRule(TOTALS.maxTokens.rule),
    maxToolCalls: amountRule(TOTALS.maxToolCalls.rule),
    maxCost: amountRule(TOTALS.maxCost.rule),
    prices: PRICES_RULE,
    per: optionRule.oneOf('run', 'user', 'tenant'),
    period: PERIOD_RULE,
    estimate: optionRule.function,
    ...callerRules,
    store: optionRule.having(
      ['reserve', 'settle'],
      'a store with reserve and settle, such as redisStore(client)',
    ),
    name: optionRule.name,
  });
  const { maxTokens, maxToolCalls, maxCost, prices } = options;
  if (maxCost !== undefined && !prices) {
    throw invalidOption('The maxCost of budgetFilter needs prices.');
  }
  if (maxCost === undefined && prices) {
    throw invalidOption('The prices of budgetFilter limit nothing without maxCost.');
  }
  if ((maxTokens ?? maxToolCalls ?? maxCost) === undefined) {
    throw invalidOption('budgetFilter needs maxTokens, maxToolCalls or maxCost.');
  }
}

/** Tells where the total with an id is kept in each period. Nothing for a budget per run. */
function periodPlaces(options: BudgetOptions): ((id: string) => Locate) | undefined {
  const { period, scope, shared, per = period ? 'user' : 'run' } = options;
  if (!period) {
    if (per === 'run' && !scope && !shared && !options.store) return undefined;
    throw invalidOption(`A budget that outlasts a run needs a period, such as period: 'day'.`);
  }
  if (per === 'run') throw invalidOption('A budget per run has no period.');
  const { store = memoryBudgets() } = options;
  const keyOf = scopeKey('budgetFilter', per, options);
  return (id) => (context) => {
    const endsAt = periodEnd(period, Date.now());
    // The limit is not in the key, so that changing it does not forget what was spent.
    return { store, key: `${id} ${period} ${endsAt} ${keyOf(context.state)}`, endsAt };
  };
}

/**
 * Ends a run as `blocked` once its tokens, tool calls or cost are spent.
 *
 * @example kernel.filters.push(budgetFilter({ maxTokens: 200_000, per: 'user', period: 'day' }));
 */
export function budgetFilter<State = KernelState>(options: BudgetOptions<State>): Filter<State>;
export function budgetFilter(options: BudgetOptions): Filter {
  checkBudgetOptions(options);
  const { maxTokens, maxToolCalls, maxCost, prices = {}, estimate } = options;
  const { name = 'budget', period = 'run' } = options;
  const placeOf = periodPlaces(options);
  const span = typeof period === 'number' ? `${period / 1000} s` : period;
  const estimateOf = estimate ? estimateWith(estimate) : estimateFromSize;
  const runTotals: RunTotal[] = [];

  function openAccount(option: keyof typeof TOTALS, amount: Amount): Account {
    const { unit, rule, scale } = TOTALS[option];
    const id = `${name}:${unit}`;
    const allowance = {
      amountFor: amountReader(`"${option}" of budgetFilter`, amount, rule),
      scale,
      describe: (max: number) => `${unit.replace('-', ' ')} (${max} per ${span})`,
    };
    if (placeOf) return new Account(allowance, placeOf(id));
    const total = new RunTotal(id);
    runTotals.push(total);
    return new Account(allowance, (context) => total.locate(context));
  }

  const parts: Filter[] = [];
  if (maxToolCalls !== undefined) {
    parts.push(toolCallMeter(openAccount('maxToolCalls', maxToolCalls)));
  }
  if (maxTokens !== undefined) {
    parts.push(requestMeter(openAccount('maxTokens', maxTokens), () => ONE_PER_TOKEN, estimateOf));
  }
  if (maxCost !== undefined) {
    const priceOfModel = (model: ChatModel): Price => priceOf(prices, model);
    parts.push(requestMeter(openAccount('maxCost', maxCost), priceOfModel, estimateOf));
  }
  if (!placeOf) parts.push(totalCarrier(runTotals));
  // Without it, the other parts would let a budget of tokens be put where no request is made.
  const countsRequests = (maxTokens ?? maxCost) !== undefined;
  return {
    name,
    order: FilterOrder.limit,
    ignoresQuestion: true,
    parts,
    requires: countsRequests ? ['chat-completion'] : undefined,
  };
}
