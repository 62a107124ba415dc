import {
  type ChatCompletionContext,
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
import { A_NAME, oneOf, rule, storeWith, wholeNumberFrom } from '../option-rules.js';
import { fromStore } from '../store-call.js';
import { tryAgainIn } from './period.js';
import { SCOPE_RULES, type ScopeOptions, scopeKey } from './scope.js';
import { memoryRateLimits } from './sliding-window.js';
import type { RateLimitStore } from './store.js';
import { isToolCall, isUnderWay } from './tool-call.js';

type Per = 'user' | 'tenant' | 'tool';

export interface RateLimitOptions<State = KernelState> extends ScopeOptions<State> {
  /** The most that any window may hold. */
  readonly limit: number;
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

const { test: isPer } = oneOf('user', 'tenant', 'tool');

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
    limit: optionRule.required(wholeNumberFrom(1)),
    windowMs: wholeNumberFrom(1),
    per: rule("'user', 'tenant', 'tool' or an array of them", (v) =>
      Array.isArray(v) ? v.length > 0 && v.every(isPer) : isPer(v),
    ),
    count: oneOf('requests', 'runs', 'tool-calls'),
    tools: optionRule.array,
    ...SCOPE_RULES,
    store: storeWith('hit'),
    name: A_NAME,
  });
  const { limit, windowMs = 60_000, store = memoryRateLimits(), name = 'rate-limit' } = options;
  const per = [options.per ?? 'user'].flat();
  const isPerTool = per.includes('tool');
  const tools = options.tools && selectFunctions(options.tools, 'the "tools" of rateLimitFilter');
  const { count = tools || isPerTool ? 'tool-calls' : 'requests' } = options;
  if ((tools || isPerTool) && count !== 'tool-calls') {
    throw invalidOption(`rateLimitFilter cannot count ${count} by tool.`);
  }
  const who = (['user', 'tenant'] as const).find((kind) => per.includes(kind));
  const keyOf = scopeKey('rateLimitFilter', who, who || options.scope ? options : { shared: true });
  // Limits that differ never share a counter, even in one store.
  const identity = JSON.stringify([name, count, limit, windowMs, options.tools]);
  const rate = `${count.replace('-', ' ')} (${limit} per ${windowMs / 1000} s)`;

  async function admit(
    context: FunctionInvocationContext | ChatCompletionContext,
    next: Next,
  ): Promise<void> {
    const key = `${identity}${isPerTool ? context.function.fullName : ''} ${keyOf(context.state)}`;
    const wait = await fromStore(() => store.hit(key, limit, windowMs));
    if (wait !== 0)
      return context.block(`The rate limit for ${rate} is reached. ${tryAgainIn(wait)}`);
    await next(context);
  }

  function isCounted(context: FunctionInvocationContext): boolean {
    if (count === 'runs') return !context.parent && !context.resumption;
    if (!tools) return isToolCall(context);
    tools.check(context);
    const { kind, fullName } = context.function;
    return kind !== 'inline' && tools.matches(fullName) && !isUnderWay(context);
  }

  // Inside the budget, which can give back its hold if this blocks; a hit cannot be given back.
  const place = { name, order: FilterOrder.limit + 1 };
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
