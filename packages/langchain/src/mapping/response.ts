import {
  type ChatMessage,
  type FinishReason,
  isRecord,
  KernelError,
  ModelError,
  type ModelResponse,
  type ToolCall,
  type Usage,
} from 'kernel-filters';
import type { AIMessage, AIMessageChunk } from 'langchain';
import { answerOf, invalidCallsOf } from './ai-message.js';

const FINISH_REASONS: Readonly<Record<string, FinishReason>> = {
  length: 'length',
  max_tokens: 'length',
  max_output_tokens: 'length',
  content_filter: 'content_filter',
  safety: 'content_filter',
  refusal: 'refusal',
};

function finishReasonOf(metadata: Record<string, unknown>, hasCalls: boolean): FinishReason {
  const stated = [
    metadata.normalized_finish_reason,
    metadata.finish_reason,
    metadata.stop_reason,
    metadata.finishReason,
  ];
  const known = stated.map((reason) => FINISH_REASONS[String(reason).toLowerCase()]).find(Boolean);
  return known ?? (hasCalls ? 'tool_calls' : 'stop');
}

function usageOf({ usage_metadata: usage }: AIMessage): Usage | undefined {
  if (!usage) return undefined;
  const cachedInputTokens = usage.input_token_details?.cache_read;
  const reasoningTokens = usage.output_token_details?.reasoning;
  return {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    ...(cachedInputTokens ? { cachedInputTokens } : {}),
    ...(reasoningTokens ? { reasoningTokens } : {}),
  };
}

/** LangChain rounds long numbers and completes broken JSON, so the model's own text counts where it is kept. */
function writtenCallsOf(message: AIMessage): ToolCall[] {
  const written = new Map<string | undefined, string | undefined>();
  for (const { id, args } of (message as AIMessageChunk).tool_call_chunks ?? [])
    written.set(id, args);
  for (const call of message.additional_kwargs.tool_calls ?? []) {
    written.set(call.id, call.function?.arguments);
  }
  const { tool_calls: valid = [] } = message;
  const invalid = invalidCallsOf(message);
  return [
    ...valid.map(({ id = '', name, args }) => ({
      id,
      name,
      arguments: written.get(id) || JSON.stringify(args),
    })),
    ...invalid.map(({ id = '', name = '', args = '' }) => ({ id, name, arguments: args })),
  ];
}

export function toResponse(message: AIMessage, generationInfo?: object): ModelResponse {
  const toolCalls = writtenCallsOf(message);
  const hasCalls = toolCalls.length > 0;
  const usage = usageOf(message);
  return {
    message: { role: 'assistant', content: answerOf(message), ...(hasCalls && { toolCalls }) },
    finishReason: finishReasonOf({ ...generationInfo, ...message.response_metadata }, hasCalls),
    ...(usage && { usage }),
  };
}

/** What a message says, for telling whether a filter has changed it. */
export function gistOf({ content, toolCalls = [] }: ChatMessage): string {
  const calls = toolCalls.map(({ id, name, arguments: json }) => [id, name, json.trim()]);
  return JSON.stringify([content, calls]);
}

const PASSING_STATUSES = new Set([408, 409, 429]);
const BROKEN_CONNECTION = /Connection|Timeout|fetch failed|terminated/;

class ProviderError extends ModelError {}

/** Retries and fallbacks go by `retryable`, which LangChain's errors lack. */
export function toModelError(error: unknown): unknown {
  if (error instanceof KernelError || !isRecord(error) || 'retryable' in error) return error;
  const status = [error.status, error.statusCode].find((value) => typeof value === 'number');
  const providerCode = typeof error.code === 'string' ? error.code : undefined;
  const mayPass =
    status === undefined
      ? BROKEN_CONNECTION.test([error.constructor.name, error.name, error.message].join(' '))
      : status >= 500 || PASSING_STATUSES.has(status);
  const seconds = error.headers instanceof Headers ? Number(error.headers.get('retry-after')) : 0;
  return new ProviderError(String(error.message), {
    cause: error,
    retryable: mayPass && providerCode !== 'insufficient_quota',
    status,
    providerCode,
    retryAfterMs: seconds > 0 ? seconds * 1000 : undefined,
  });
}

/** The app gets the error that it would get without the filters. */
export const fromModelError = (error: unknown): unknown =>
  error instanceof ProviderError ? error.cause : error;
