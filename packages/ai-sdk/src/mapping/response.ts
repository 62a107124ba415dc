import type {
  LanguageModelV4Content,
  LanguageModelV4FinishReason,
  LanguageModelV4GenerateResult,
  LanguageModelV4Usage,
} from '@ai-sdk/provider';
import type { FinishReason, ModelResponse, Usage } from 'kernel-filters';
import {
  fromAssistantMessage,
  parseInput,
  type SdkAssistantPart,
  toToolCall,
} from './assistant-message.js';

function fromSdkUsage({ inputTokens, outputTokens }: LanguageModelV4Usage): Usage | undefined {
  if (inputTokens.total === undefined && outputTokens.total === undefined) return undefined;
  return {
    inputTokens: inputTokens.total ?? 0,
    outputTokens: outputTokens.total ?? 0,
    ...(inputTokens.cacheRead ? { cachedInputTokens: inputTokens.cacheRead } : undefined),
    ...(outputTokens.reasoning ? { reasoningTokens: outputTokens.reasoning } : undefined),
  };
}

export function toSdkUsage(usage: Usage | undefined): LanguageModelV4Usage {
  const { inputTokens, outputTokens, cachedInputTokens, reasoningTokens } = usage ?? {};
  return {
    inputTokens: {
      total: inputTokens,
      noCache: inputTokens && inputTokens - (cachedInputTokens ?? 0),
      cacheRead: cachedInputTokens,
      cacheWrite: undefined,
    },
    outputTokens: {
      total: outputTokens,
      text: outputTokens && outputTokens - (reasoningTokens ?? 0),
      reasoning: reasoningTokens,
    },
  };
}

function fromSdkFinishReason(
  { unified, raw }: LanguageModelV4FinishReason,
  hasCalls: boolean,
): FinishReason {
  if (unified === 'tool-calls') return 'tool_calls';
  if (unified === 'other') return raw ?? unified;
  if (unified !== 'content-filter') return unified;
  // The kernel runs no call of a response that ended with `content_filter`.
  return raw === 'refusal' && !hasCalls ? 'refusal' : 'content_filter';
}

const UNIFIED = new Map<FinishReason, LanguageModelV4FinishReason['unified']>([
  ['stop', 'stop'],
  ['length', 'length'],
  ['tool_calls', 'tool-calls'],
  ['refusal', 'content-filter'],
  ['content_filter', 'content-filter'],
]);

export function toSdkFinishReason(reason: FinishReason): LanguageModelV4FinishReason {
  return { unified: UNIFIED.get(reason) ?? 'other', raw: reason };
}

/** A part of a response as the next request has it. Sources do not go back. */
function toPromptPart(part: LanguageModelV4Content): SdkAssistantPart | undefined {
  const providerOptions = part.providerMetadata;
  switch (part.type) {
    case 'text':
      if (!part.text && !providerOptions) return undefined;
      return { type: 'text', text: part.text, providerOptions };
    case 'reasoning':
      return { type: 'reasoning', text: part.text, providerOptions };
    case 'file':
    case 'reasoning-file':
      return { type: part.type, data: part.data, mediaType: part.mediaType, providerOptions };
    case 'custom':
      return { type: 'custom', kind: part.kind, providerOptions };
    case 'tool-call': {
      const { toolCallId, toolName, providerExecuted } = part;
      // The arguments of a call that we run stay the model's own text.
      const input = providerExecuted ? parseInput(part.input) : part.input;
      return { type: 'tool-call', toolCallId, toolName, input, providerExecuted, providerOptions };
    }
    case 'tool-result': {
      if (part.preliminary) return undefined;
      const { toolCallId, toolName, isError, result: value } = part;
      const output = { type: isError ? 'error-json' : 'json', value } as const;
      return { type: 'tool-result', toolCallId, toolName, output, providerOptions };
    }
    default:
      return undefined;
  }
}

export function fromResult(result: LanguageModelV4GenerateResult, origin: string): ModelResponse {
  const content = result.content.map(toPromptPart).filter((part) => part !== undefined);
  const message = fromAssistantMessage({ role: 'assistant', content }, origin, (call) =>
    toToolCall(call, call.input as string, origin),
  );
  const finishReason = fromSdkFinishReason(result.finishReason, message.toolCalls !== undefined);
  const usage = fromSdkUsage(result.usage);
  return usage ? { message, finishReason, usage } : { message, finishReason };
}
