import {
  type ChatCompletionContext,
  type ChatModel,
  type Filter,
  type FunctionInvocationContext,
  type ModelRequest,
  type Usage,
} from 'kernel-filters';
import { usageSince } from '../usage-since.js';
import type { Account } from './account.js';
import { type Estimate, isUsage } from './estimate.js';
import { withOutputLimit } from './output-limit.js';
import { isToolCall } from './tool-call.js';

/** As long as the `openai` SDK waits for an answer. */
const REQUEST_LEASE_MS = 600_000;
const MILLION = 1e6;
const NOTHING: Usage = { inputTokens: 0, outputTokens: 0 };

/** Gives the function that turns this request's tokens into the account's unit. */
export type Tariff = (context: ChatCompletionContext) => (usage: Usage) => number;

/** Some servers fill in zeros where they count nothing. Only a cache answers for free. */
const isReported = (usage: Usage | undefined): usage is Usage =>
  isUsage(usage) && usage.inputTokens + usage.outputTokens > 0;

/** What a request has used, if it is known. `before` is its prompt's usage when it began. */
function usedBy(context: ChatCompletionContext, before: Usage): Usage | undefined {
  const { response, parent } = context;
  if (response?.cached) return NOTHING;
  if (response) return isReported(response.usage) ? response.usage : undefined;
  // A filter further in may have blocked the model's answer, or thrown after it.
  const used = parent && usageSince(before, parent.usage);
  return isReported(used) ? used : undefined;
}

/** A provider that answers with an HTTP error bills nothing. After a cut or an abort, it may. */
const wasRefused = (error: unknown): boolean =>
  ((error as { status?: number } | undefined)?.status ?? 0) >= 400;

/** Charges each model request to the account, and limits its answer to what is left. */
export function requestMeter(
  account: Account,
  tariff: Tariff,
  estimateOf: (request: ModelRequest, model: ChatModel) => Estimate,
): Filter {
  return {
    async onChatCompletion(context, next) {
      context.allowStreaming();
      const { model } = context;
      const price = tariff(context);
      const estimate = estimateOf(context.request, model);
      const hold = price(estimate.most);
      const amounts = { need: price(estimate.least), hold, leaseMs: REQUEST_LEASE_MS };
      const grant = await account.reserve(context, amounts);
      if (typeof grant === 'string') return context.block(grant);
      const { room, settle } = grant;
      if (room < hold) {
        const outputPrice = price({ inputTokens: 0, outputTokens: MILLION }) / MILLION;
        const tokens = outputPrice ? (room - price(estimate.likely())) / outputPrice : Infinity;
        if (tokens < estimate.most.outputTokens) context.model = withOutputLimit(model, tokens);
      }
      const before = context.parent?.usage ?? NOTHING;
      try {
        await next(context);
      } catch (error) {
        const used = usedBy(context, before) ?? (wasRefused(error) ? NOTHING : estimate.likely());
        await settle(price(used));
        throw error;
      } finally {
        if (room < hold) context.model = model;
      }
      const answer = context.response?.message;
      await settle(price(usedBy(context, before) ?? (answer ? estimate.likely(answer) : NOTHING)));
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
      const grant = await account.reserve(context, ONE_CALL);
      if (typeof grant === 'string') {
        refusals.set(context.root, grant);
        return context.block(grant);
      }
      try {
        await next(context);
      } finally {
        await grant.settle(context.hasRun ? 1 : 0);
      }
    },
    onChatCompletion(context, next) {
      context.allowStreaming();
      const refusal = refusals.get(context.root);
      return refusal ? context.block(refusal) : next(context);
    },
  };
}
