import {
  type ChatModel,
  checkOptions,
  type ModelRequest,
  optionRule,
  type Usage,
} from 'kernel-filters';
import { outputLimitOf } from './output-limit.js';
import { conversationBytes, schemaBytes, USUAL_BYTES_PER_TOKEN } from './size.js';

/** What a request may use, before a provider has said so. */
export interface Estimate {
  readonly least: Usage;
  readonly most: Usage;
  /** The least that is charged where the provider reports nothing. */
  readonly likely: Usage;
}

export type Estimator = (request: ModelRequest, model: ChatModel) => Estimate;

/** The tokens of a text are seldom longer than this on average. */
const MOST_BYTES_PER_TOKEN = 8;
/** The text that providers put around tools. */
const REQUEST_TOKENS = 256;
/** Held for the answer of a request that has no `maxOutputTokens`. */
const OUTPUT_TOKENS = 4096;

export const likelyTokens = (bytes: number): number => Math.ceil(bytes / USUAL_BYTES_PER_TOKEN);

export const isTokenCount = (value: unknown): value is number =>
  Number.isFinite(value) && (value as number) >= 0;

export const estimateFromSize: Estimator = (request, model) => {
  const said = conversationBytes(request);
  const bytes = said + schemaBytes(request);
  const outputTokens = outputLimitOf(request.settings, model)?.tokens ?? OUTPUT_TOKENS;
  return {
    least: { inputTokens: Math.ceil(said / MOST_BYTES_PER_TOKEN), outputTokens: 0 },
    most: { inputTokens: bytes + REQUEST_TOKENS, outputTokens },
    likely: { inputTokens: likelyTokens(bytes), outputTokens: 0 },
  };
};

const TOKEN_COUNT = optionRule.where('a number from 0', isTokenCount);
const USAGE_RULES = {
  inputTokens: optionRule.required(TOKEN_COUNT),
  outputTokens: optionRule.required(TOKEN_COUNT),
  cachedInputTokens: TOKEN_COUNT,
  reasoningTokens: TOKEN_COUNT,
};

/** The user's own estimate stands for all three. */
export const estimateWith =
  (estimate: (request: ModelRequest) => Usage): Estimator =>
  (request) => {
    const usage = estimate(request);
    checkOptions('the usage from "estimate" of budgetFilter', usage, USAGE_RULES);
    return { least: usage, most: usage, likely: usage };
  };
