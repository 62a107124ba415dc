import {
  type ChatCompletionContext,
  type ChatModel,
  type Filter,
  type FunctionInvocationContext,
  type ModelRequest,
  type Usage,
} from 'kernel-filters';
import type { Account } from './account.js';
import { type Estimate, isUsage } from './estimate.js';
import { isToolCall } from './tool-call.js';

/** As long as the `openai` SDK waits for an answer. */
const REQUEST_LEASE_MS = 600_000;
const NOTHING: Usage = { inputTokens: 0, outputTokens: 0 };

/** Gives the function that turns this request's tokens into the account's unit. */
export type Tariff = (context: ChatCompletionContext) => (usage: Usage) => number;

/** What a request that did not throw has used. `before` is its prompt's usage when it began. */
function usedBy(context: ChatCompletionContext, before: Usage, estimate: Estimate): Usage {
  const { response, parent } = context;
  if (isUsage(response?.usage)) return response.usage;
  if (response) return estimate.likely(response.message);
  // A filter further in blocked it, perhaps after the model had answered.
  const after = parent?.usage ?? before;
  return {
    inputTokens: after.inputTokens - before.inputTokens,
    outputTokens: after.outputTokens - before.outputTokens,
  };
}

/** A provider that answers with an HTTP error bills nothing. After a cut or an abort, it may. */
const wasRefused = (error: unknown): boolean =>
  ((error as { status?: number } | undefined)?.status ?? 0) >= 400;

/** Charges each model request to the account. */
export function requestMeter(
  account: Account,
  tariff: Tariff,
  estimateOf: (request: ModelRequest, model: ChatModel) => Estimate,
): Filter {
  return {
    async onChatCompletion(context, next) {
      context.allowStreaming();
      const price = tariff(context);
      const estimate = estimateOf(context.request, context.model);
      const amounts = {
        need: price(estimate.least),
        hold: price(estimate.most),
        leaseMs: REQUEST_LEASE_MS,
      };
      const settle = await account.reserve(context, amounts);
      if (typeof settle === 'string') return context.block(settle);
      const before = context.parent?.usage ?? NOTHING;
      try {
        await next(context);
      } catch (error) {
        await settle(wasRefused(error) ? 0 : price(estimate.likely()));
        throw error;
      }
      await settle(price(usedBy(context, before, estimate)));
    },
  };
}

/** Spent at once, so that no call waits for another; given back if the tool does not run. */
const ONE_CALL = { need: 1, hold: 1, leaseMs: 0 };

/** Charges each tool call. A refused one ends the run, since the model would only try again. */
export function toolCallMeter(account: Account): Filter {
  const refusals = new WeakMap<FunctionInvocationContext, string>();
  return {
    async onFunctionInvocation(context, next) {
      context.allowStreaming();
      if (!isToolCall(context)) return next(context);
      const settle = await account.reserve(context, ONE_CALL);
      if (typeof settle === 'string') {
        refusals.set(context.root, settle);
        return context.block(settle);
      }
      try {
        await next(context);
      } finally {
        await settle(context.hasRun ? 1 : 0);
      }
    },
    onChatCompletion(context, next) {
      context.allowStreaming();
      const refusal = refusals.get(context.root);
      return refusal ? context.block(refusal) : next(context);
    },
  };
}
