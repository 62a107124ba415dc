import {
  type ChatCompletionContext,
  type ChatModel,
  checkOptions,
  type Filter,
  FilterOrder,
  invalidOption,
  isRecord,
  type KernelState,
  optionRule,
} from 'kernel-filters';
import { type BreakerOptions, CircuitBreaker } from './circuit-breaker.js';
import { isWorkFailure, toFailure } from './failure.js';
import { millisecondsFrom } from './option-rules.js';

export interface FallbackOptions {
  /** Tried in order after the request's own model. */
  readonly models: readonly ChatModel[] | ((state: KernelState) => readonly ChatModel[]);
  /** `false` tries every model every time. */
  readonly breaker?: BreakerOptions | false;
  /** Replaces the test of which errors another model may cure. It never sees a filter's error. */
  readonly when?: (error: unknown, context: ChatCompletionContext) => boolean;
}

/** A bad key, no credit, no access, a retired model, no quota: waiting will not help, but moving may. */
const ACCOUNT_STATUSES: readonly unknown[] = [401, 402, 403, 404, 429];

function isModelsFault(error: unknown): boolean {
  const { retryable, status, code } = toFailure(error);
  return (
    retryable === true ||
    code === 'invalid-response' ||
    ACCOUNT_STATUSES.includes(status) ||
    (typeof status === 'number' && status >= 500)
  );
}

const areModels = (value: unknown): value is readonly ChatModel[] =>
  Array.isArray(value) && value.every((m) => isRecord(m) && typeof m.complete === 'function');

/**
 * Sends a failed request to the next model, and for a while skips a model that keeps failing.
 *
 * @example kernel.filters.push(fallbackFilter({ models: [backup] }));
 */
export function fallbackFilter(options: FallbackOptions): Filter {
  checkOptions('fallbackFilter', options, {
    models: optionRule.required({
      expected: 'one or more models, or a function from the state to models',
      test: (value) => typeof value === 'function' || (areModels(value) && value.length > 0),
    }),
    breaker: {
      expected: '{ failures, cooldownMs } or false',
      test: (value) => value === false || isRecord(value),
    },
    when: optionRule.function,
  });
  const { models, breaker: breakerOptions = {}, when = isModelsFault } = options;
  checkOptions('the "breaker" of fallbackFilter', breakerOptions || {}, {
    failures: optionRule.count(1),
    cooldownMs: millisecondsFrom(0),
  });
  const breaker = new CircuitBreaker(breakerOptions || { failures: Infinity });
  /** `context.model` stays on the last model tried, but an outer filter's retry starts over. */
  const detours = new WeakMap<object, { readonly from: ChatModel; readonly to: ChatModel }>();

  function modelsFor(state: KernelState): readonly ChatModel[] {
    if (typeof models !== 'function') return models;
    const chosen = models(state);
    if (areModels(chosen)) return chosen;
    const message = 'The "models" function of fallbackFilter must return an array of models.';
    throw invalidOption(message);
  }

  return {
    name: 'fallback',
    order: FilterOrder.fallback,
    async onChatCompletion(context, next) {
      context.allowStreaming();
      const detour = detours.get(context);
      const first = detour?.to === context.model ? detour.from : context.model;
      const candidates = [...new Set([first, ...modelsFor(context.state)])];
      // With nowhere else to go, skipping would only turn a possible answer into a certain error.
      const areAllOpen = candidates.every((model) => breaker.isOpen(model));
      let lastError: unknown;
      for (const model of candidates) {
        if (!areAllOpen && breaker.isOpen(model)) continue;
        context.model = model;
        if (detour || model !== first) detours.set(context, { from: first, to: model });
        const endProbe = breaker.begin(model);
        try {
          await next();
          if (context.response && !context.response.cached) breaker.succeeded(model);
          return;
        } catch (error) {
          if (!isWorkFailure(error, context) || !when(error, context)) throw error;
          breaker.failed(model);
          if (context.hasStreamed) throw error;
          lastError = error;
        } finally {
          endProbe?.();
        }
      }
      throw lastError;
    },
  };
}
