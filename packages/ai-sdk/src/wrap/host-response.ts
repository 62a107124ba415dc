import type {
  LanguageModelV4Content,
  LanguageModelV4GenerateResult,
  LanguageModelV4ToolCall,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import {
  type ChatMessage,
  isRecord,
  type ModelResponse,
  parseExactJson,
  textOf,
  type ToolCall,
  toLegalName,
} from 'kernel-filters';
import { type SdkAssistantPart, toAssistantMessage } from '../mapping/assistant-message.js';
import { fieldsOf, type WithOptions } from '../mapping/provider-data.js';
import { toSdkFinishReason, toSdkUsage } from '../mapping/response.js';

export const isSameList = <Item>(one: readonly Item[], other: readonly Item[]): boolean =>
  one.length === other.length && one.every((item, index) => item === other[index]);

/** What the provider sent, and the same as the filters were given it. */
export interface ProviderAnswer {
  readonly result: LanguageModelV4GenerateResult;
  readonly response: ModelResponse;
}

export function isClientCall(part: { readonly type: string }): part is LanguageModelV4ToolCall {
  return part.type === 'tool-call' && !(part as LanguageModelV4ToolCall).providerExecuted;
}

/** The kernel trims a call's text, and stores `{}` for text that is no JSON object. */
function isStoredFormOf(text: string, stored: string): boolean {
  if (stored === text || stored === text.trim()) return true;
  if (stored !== '{}') return false;
  const parsed = parseExactJson(text);
  return !('value' in parsed && isRecord(parsed.value));
}

/** A call that no filter changed is the provider's own, so that the AI SDK can report or repair it. */
function toSdkCall(
  call: ToolCall,
  given: LanguageModelV4ToolCall | undefined,
  origin: string,
): LanguageModelV4ToolCall {
  const isSameTool = given !== undefined && toLegalName(given.toolName) === call.name;
  if (isSameTool && isStoredFormOf(given.input, call.arguments)) {
    return given.toolCallId === call.id ? given : { ...given, toolCallId: call.id };
  }
  const providerMetadata = fieldsOf<WithOptions>(call, origin).providerOptions;
  const toolName = isSameTool ? given.toolName : call.name;
  return {
    type: 'tool-call',
    toolCallId: call.id,
    toolName,
    input: call.arguments,
    providerMetadata,
  };
}

function toContentPart({ providerOptions, ...part }: SdkAssistantPart): LanguageModelV4Content[] {
  if (part.type === 'tool-call' || part.type === 'tool-result') return [];
  return [{ ...part, providerMetadata: providerOptions } as LanguageModelV4Content];
}

/** The parts that no message of ours holds: sources, and the tools that the provider may run. */
const isProvidersOwn = (part: LanguageModelV4Content): boolean =>
  part.type === 'source' || (part.type.startsWith('tool-') && !isClientCall(part));

function hasSameWords(message: ChatMessage, given: ChatMessage): boolean {
  return message.content === given.content && message.providerData === given.providerData;
}

/** Log probabilities spell out the provider's text, token by token. */
function withoutTokens(metadata: SharedV4ProviderMetadata): SharedV4ProviderMetadata {
  return Object.fromEntries(
    Object.entries(metadata).map(([provider, { logprobs: _tokens, ...rest }]) => [provider, rest]),
  );
}

/** The response as the filters left it. What they did not touch is as the provider sent it. */
export function toResult(
  response: ModelResponse,
  answer: ProviderAnswer | undefined,
  origin: string,
): LanguageModelV4GenerateResult {
  const { message, finishReason, usage } = response;
  const given = answer?.result.content ?? [];
  const givenCalls = given.filter(isClientCall);
  const calls = (message.toolCalls ?? []).map((call, index) =>
    toSdkCall(call, givenCalls[index], origin),
  );
  const isSameCalls = isSameList(calls, givenCalls);
  const isSameWords = answer !== undefined && hasSameWords(message, answer.response.message);
  const isSameEnding = answer?.response.finishReason === finishReason;
  const isOutputSeen = textOf(message.content).includes(answer?.result.structuredOutputText ?? '');
  if (isSameWords && isSameCalls && isSameEnding && isOutputSeen) return answer.result;

  const result: LanguageModelV4GenerateResult = {
    warnings: [],
    content: [],
    ...answer?.result,
    finishReason: isSameEnding ? answer.result.finishReason : toSdkFinishReason(finishReason),
    usage: answer?.result.usage ?? toSdkUsage(usage),
  };
  // The raw body holds what the filters took out.
  if (!isSameWords || !isSameCalls) result.response &&= { ...result.response, body: undefined };
  if (!isOutputSeen) result.structuredOutputText = undefined;
  if (isSameWords) {
    result.content = given.flatMap((part): LanguageModelV4Content[] =>
      isClientCall(part) ? calls.splice(0, 1) : [part],
    );
    result.content.push(...calls);
  } else {
    const words = toAssistantMessage({ ...message, toolCalls: [] }, origin).content.flatMap(
      toContentPart,
    );
    result.content = [...given.filter(isProvidersOwn), ...words, ...calls];
    result.providerMetadata &&= withoutTokens(result.providerMetadata);
  }
  return result;
}

/** The AI SDK runs no call of a response that ended in any other way. */
export const runsTools = (reason: string): boolean => reason === 'stop' || reason === 'tool-calls';

/** Whether the AI SDK's loop can go on from this response. */
export function leadsOn({ content, finishReason }: LanguageModelV4GenerateResult): boolean {
  if (!runsTools(finishReason.unified)) return false;
  const answered = content.filter((part) => part.type === 'tool-result');
  return content.some(
    (part) =>
      part.type === 'tool-call' &&
      !answered.some(({ toolCallId }) => toolCallId === part.toolCallId),
  );
}
