import type { InvalidToolCall } from '@langchain/core/messages/tool';
import { type ChatMessage, isRecord, type ToolCall, textOf } from 'kernel-filters';
import type { AIMessage, BaseMessage } from 'langchain';
import type { Library } from '../library.js';
import type { Unguarded } from '../unguarded.js';
import { type Block, blocksOf, isText } from './blocks.js';

const REASONING = new Set(['reasoning', 'reasoning_content', 'thinking', 'redacted_thinking']);
/** Providers repeat a message's `tool_calls` in its content. */
const CALLS = new Set([
  'tool_call',
  'tool_call_chunk',
  'invalid_tool_call',
  'tool_use',
  'input_json_delta',
  'functionCall',
]);
const PROVIDER_CALLS = new Set(['server_tool_call', 'server_tool_use', 'mcp_tool_use']);

/** Any other key of `additional_kwargs` may hold a copy of the text or of the arguments. */
const ID_KEYS = ['__openai_function_call_ids__', '__gemini_function_call_thought_signatures__'];
const REASONING_KEYS = ['reasoning', 'reasoning_content', 'reasoning_details'];
const USAGE_KEYS = new Set(['usage', 'tokenUsage', 'estimatedTokenUsage']);

const isReasoning = (block: Block): boolean => REASONING.has(block.type) || block.thought === true;

const isOther = (block: Block): boolean =>
  !isText(block) && !isReasoning(block) && !CALLS.has(block.type);

/** The blocks that are neither text, reasoning nor a call of the app's tools. */
export const otherBlocksOf = ({ content }: BaseMessage): Block[] =>
  typeof content === 'string' ? [] : blocksOf(content).filter(isOther);

const joinTexts = (blocks: readonly Block[]): string =>
  blocks.map((block) => (isText(block) ? block.text : '')).join('');

/** Of a whole message, or of a chunk. */
export function answerOf({ content, additional_kwargs: { refusal } }: BaseMessage): string {
  const text = typeof content === 'string' ? content : joinTexts(blocksOf(content));
  return typeof refusal === 'string' ? text + refusal : text;
}

function readableText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(readableText).join('');
  if (!isRecord(value)) return '';
  const { reasoning, thinking, text, summary, reasoningText } = value;
  return readableText(reasoning ?? thinking ?? text ?? summary ?? reasoningText);
}

/** Of a whole message, or of a chunk. */
export function reasoningOf({ content, additional_kwargs: extras }: BaseMessage): string {
  const inBlocks = typeof content === 'string' ? '' : blocksOf(content).filter(isReasoning);
  return readableText(inBlocks) || readableText(extras.reasoning_content ?? extras.reasoning);
}

/** Refuses the parts of a model's message that no filter reads. */
export function checkParts(message: BaseMessage, unguarded: Unguarded): void {
  const blocks = otherBlocksOf(message);
  const calls = blocks.filter(({ type }) => PROVIDER_CALLS.has(type));
  for (const { name } of calls) unguarded.refuseProviderTool(String(name));
  for (const { type } of blocks) {
    const belongsToCall =
      PROVIDER_CALLS.has(type) || (calls.length > 0 && type.endsWith('_result'));
    if (!belongsToCall) unguarded.refusePart(type);
  }
  const { tool_outputs: outputs, audio } = message.additional_kwargs;
  for (const { type } of Array.isArray(outputs) ? (outputs as Block[]) : []) {
    unguarded.refuseProviderTool(type.replace(/_call$/, ''));
  }
  if (audio) unguarded.refusePart('audio');
  // LangChain drops some of Anthropic's calls from a stream, and keeps only their input.
  const hasLostCall = (message as AIMessage).invalid_tool_calls?.some(({ name }) => !name);
  if (hasLostCall && calls.length === 0) unguarded.refuseProviderTool('unnamed');
}

export function callsOf({ tool_calls: calls = [] }: AIMessage): ToolCall[] {
  return calls.map(({ id = '', name, args }) => ({ id, name, arguments: JSON.stringify(args) }));
}

/** The calls whose arguments are no JSON. Version 3 of `streamEvents` leaves them in the content. */
export function invalidCallsOf({
  invalid_tool_calls: listed = [],
  content,
}: AIMessage): InvalidToolCall[] {
  const inContent = blocksOf(content).filter(({ type }) => type === 'invalid_tool_call');
  const calls = listed.length > 0 ? listed : (inContent as InvalidToolCall[]);
  // In Anthropic's streams, the input of a provider's tool looks like a call without a name.
  return calls.filter(({ name }) => name);
}

/** Without what may quote the text, such as `logprobs` or the provider's own `output`. */
export function plainMetadata({ response_metadata: metadata }: BaseMessage): Block {
  const entries = Object.entries(metadata).filter(
    ([key, value]) => typeof value !== 'object' || USAGE_KEYS.has(key),
  );
  return Object.fromEntries(entries) as Block;
}

interface Origin {
  readonly original?: AIMessage | undefined;
  readonly keepsReasoning: boolean;
}

/** A message that filters changed or made. It holds no copy of what they took out. */
export function toAIMessage(
  library: Library,
  { content, toolCalls = [] }: ChatMessage,
  { original = new library.AIMessage(''), keepsReasoning }: Origin,
): AIMessage {
  const text = textOf(content);
  const reasoning = keepsReasoning ? blocksOf(original.content).filter(isReasoning) : [];
  const kept = [...reasoning, ...otherBlocksOf(original)];
  const keys = keepsReasoning ? [...ID_KEYS, ...REASONING_KEYS] : ID_KEYS;
  const extras = Object.entries(original.additional_kwargs).filter(([key]) => keys.includes(key));
  return new library.AIMessage({
    id: original.id,
    name: original.name,
    content: kept.length > 0 ? [...kept, ...blocksOf(text)] : text,
    tool_calls: toolCalls.map(({ id, name, arguments: json }) => ({
      type: 'tool_call',
      id,
      name,
      // LangChain keeps arguments as data. The kernel runs a call on its exact text.
      args: JSON.parse(json),
    })),
    additional_kwargs: Object.fromEntries(extras),
    response_metadata: plainMetadata(original),
    usage_metadata: original.usage_metadata,
  });
}
