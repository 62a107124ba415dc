import {
  type CallerOptions,
  type ChatCompletionContext,
  callerRules,
  checkOptions,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type FunctionPattern,
  invalidOption,
  type KernelState,
  type Next,
  optionRule,
  selectFunctions,
} from 'kernel-filters';
import { andThen, type Later } from '../later.js';
import { wholeNumberFrom } from '../option-rules.js';
import { fromStore } from '../store-call.js';
import { type Amount, amountReader, amountRule } from './amount.js';
import { tryAgainIn } from './period.js';
import { scopeKey } from './scope.js';
import { memoryRateLimits } from './sliding-window.js';
import type { RateLimitStore } from './store.js';
import { isToolCall, isUnderWay } from './tool-call.js';

type Per = 'user' | 'tenant' | 'tool';

export interface RateLimitOptions<State = KernelState> extends CallerOptions<State> {
  /** The most that any window may hold. A function may also give 0, which refuses that caller. */
  readonly limit: Amount<State>;
  /** Default: one minute. */
  readonly windowMs?: number;
  /** Who has an allowance of their own. Default `user`. `['user', 'tool']` is each pair. */
  readonly per?: Per | readonly Per[];
  /** Default: `tool-calls` if `tools` is given or `per` has `tool`, and else `requests`. */
  readonly count?: 'requests' | 'runs' | 'tool-calls';
  /** Counts the calls of these functions only. */
  readonly tools?: readonly FunctionPattern[];
  readonly store?: RateLimitStore;
  /** Default `rate-limit`. */
  readonly name?: string;
}

const PER_RULE = optionRule.oneOf('user', 'tenant', 'tool');

/**
 * Blocks model requests, runs or tool calls beyond a rate. The reason says how long to wait.
 *
 * @example kernel.filters.push(rateLimitFilter({ limit: 20, windowMs: 60_000, per: 'user' }));
 */
export function rateLimitFilter<State = KernelState>(
  options: RateLimitOptions<State>,
): Filter<State>;
export function rateLimitFilter(options: RateLimitOptions): Filter {
  checkOptions('rateLimitFilter', options, {
    limit: optionRule.required(amountRule(wholeNumberFrom(1))),
    windowMs: wholeNumberFrom(1),
    per: optionRule.anyOf(PER_RULE, optionRule.arrayOf(PER_RULE)),
    count: optionRule.oneOf('requests', 'runs', 'tool-calls'),
    tools: optionRule.arrayOf(optionRule.functionPattern),
    ...callerRules,
    store: optionRule.having('hit', 'a store with hit, such as redisStore(client)'),
    name: optionRule.name,
  });
  const { limit, windowMs = 60_000, store = memoryRateLimits(), name = 'rate-limit' } = options;
  const per = [options.per ?? 'user'].flat();
  if (per.length === 0) throw invalidOption('The option "per" of rateLimitFilter is empty.');
  const isPerTool = per.includes('tool');
  const tools = options.tools && selectFunctions(options.tools, 'the "tools" of rateLimitFilter');
  const { count = tools || isPerTool ? 'tool-calls' : 'requests' } = options;
  if ((tools || isPerTool) && count !== 'tool-calls') {
    throw invalidOption(`rateLimitFilter cannot count ${count} by tool.`);
  }
  const isPerCaller = per.includes('user') || per.includes('tenant') || options.scope;
  const callerOptions = isPerCaller ? options : { shared: true };
  const keyOf = scopeKey(
    'rateLimitFilter',
    per.includes('user') ? 'user' : 'tenant',
    callerOptions,
  );
  const limitFor = amountReader('"limit" of rateLimitFilter', limit, wholeNumberFrom(0));
  // Fixed limits that differ never share a counter. A caller keeps theirs when a function's changes.
  const fixedLimit = typeof limit === 'number' ? limit : null;
  const identity = JSON.stringify([name, count, fixedLimit, windowMs, options.tools]);

  function admit(
    context: FunctionInvocationContext | ChatCompletionContext,
    next: Next,
  ): Later<void> {
    const { state } = context;
    const key = `${identity}${isPerTool ? context.function.fullName : ''} ${keyOf(state)}`;
    const most = limitFor(state);
    const answer = most === 0 ? windowMs : fromStore(() => store.hit(key, most, windowMs));
    return andThen(answer, (waitMs) => {
      if (waitMs === 0) return next();
      const rate = `${count.replace('-', ' ')} (${most} per ${windowMs / 1000} s)`;
      return context.block(`The rate limit for ${rate} is reached. ${tryAgainIn(waitMs)}`);
    });
  }

  function isCounted(context: FunctionInvocationContext): boolean {
    if (count === 'runs') return !context.parent && !context.resumption;
    if (!tools) return isToolCall(context);
    tools.check(context);
    const { kind, fullName } = context.function;
    return kind !== 'inline' && tools.matches(fullName) && !isUnderWay(context);
  }

  // Inside the budget, which can give back its hold if this blocks; a hit cannot be given back.
  const place = { name, order: FilterOrder.limit + 1, ignoresQuestion: true };
  if (count === 'requests') {
    return {
      ...place,
      onChatCompletion(context, next) {
        context.allowStreaming();
        return admit(context, next);
      },
    };
  }
  return {
    ...place,
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      return isCounted(context) ? admit(context, next) : next(context);
    },
  };
}
