import type {
  LanguageModelV4Message,
  LanguageModelV4ToolCallPart,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import { type ChatMessage, type Content, textOf, type ToolCall } from 'kernel-filters';
import { parseForProvider } from './json.js';
import { fromSdkPart, type SdkPart, toBase64, toSdkPart } from './parts.js';
import { fieldsOf, type WithOptions, withFields } from './provider-data.js';

export type SdkAssistantMessage = Extract<LanguageModelV4Message, { role: 'assistant' }>;
export type SdkAssistantPart = SdkAssistantMessage['content'][number];

interface TextPlace extends WithOptions {
  readonly type: 'text';
  readonly length: number;
}

/** Text, files and calls stand in the message, where filters edit them. Here they have a place. */
type Place = TextPlace | { readonly type: 'file' } | { readonly type: 'call' };

/** A message's parts in their order. Reasoning, and what the provider did itself, is kept whole. */
type Layout = (Place | Exclude<SdkAssistantPart, SdkPart>)[];

interface AssistantFields extends WithOptions {
  readonly layout: Layout;
}

/** A call that no filter replaced goes back with the very input that it came with. */
const givenInput = new WeakMap<ToolCall, unknown>();

export function toToolCall(
  { toolCallId, toolName, providerOptions }: Omit<LanguageModelV4ToolCallPart, 'input'>,
  text: string,
  origin: string,
): ToolCall {
  const call = { id: toolCallId, name: toolName, arguments: text };
  return Object.freeze(withFields(call, origin, { providerOptions }));
}

function fromSdkCall(part: LanguageModelV4ToolCallPart, origin: string): ToolCall {
  const call = toToolCall(part, JSON.stringify(part.input ?? {}), origin);
  givenInput.set(call, part.input);
  return call;
}

/** Text that is no JSON goes as text, as the AI SDK sends it. */
export function parseInput(text: string): unknown {
  const value = parseForProvider(text);
  return value === undefined ? text : value;
}

function toSdkCall(call: ToolCall, origin: string): LanguageModelV4ToolCallPart {
  return {
    type: 'tool-call',
    toolCallId: call.id,
    toolName: call.name,
    input: givenInput.get(call) ?? parseInput(call.arguments),
    providerOptions: fieldsOf<WithOptions>(call, origin).providerOptions,
  };
}

/** True for one plain text and then calls, which `toAssistantMessage` writes without a layout. */
function isUsual(layout: Layout): boolean {
  return layout.every((place, index) =>
    place.type === 'text'
      ? index === 0 && place.length > 0 && !place.providerOptions
      : place.type === 'call',
  );
}

/**
 * Providers cut one sentence into several texts, at a citation for example. They are joined, so
 * that a filter finds what spans two of them.
 */
export function fromAssistantMessage(
  { content: parts, providerOptions }: SdkAssistantMessage,
  origin: string,
  toCall = fromSdkCall,
): ChatMessage {
  let text = '';
  const files = [];
  const toolCalls: ToolCall[] = [];
  const layout: Layout = [];
  for (const part of parts) {
    if (part.type === 'text') {
      text += part.text;
      layout.push({
        type: 'text',
        length: part.text.length,
        providerOptions: part.providerOptions,
      });
    } else if (part.type === 'file') {
      files.push(fromSdkPart(part));
      layout.push({ type: 'file' });
    } else if (part.type === 'tool-call' && !part.providerExecuted) {
      toolCalls.push(toCall(part, origin));
      layout.push({ type: 'call' });
    } else if (part.type === 'reasoning-file' && part.data.type === 'data') {
      layout.push({ ...part, data: { type: 'data', data: toBase64(part.data.data) } });
    } else {
      layout.push(part);
    }
  }
  const content: Content =
    files.length > 0 ? Object.freeze([fromSdkPart({ type: 'text', text }), ...files]) : text;
  const message: ChatMessage =
    toolCalls.length > 0
      ? { role: 'assistant', content, toolCalls }
      : { role: 'assistant', content };
  return withFields(message, origin, {
    providerOptions,
    layout: isUsual(layout) ? undefined : layout,
  });
}

/** The text of each text place. After a filter changed the length, the first place has it all. */
function cutText(text: string, places: readonly TextPlace[]): SdkPart[] {
  const length = places.reduce((sum, place) => sum + place.length, 0);
  if (length !== text.length) {
    const options = places.map((place) => place.providerOptions);
    const providerOptions: SharedV4ProviderOptions | undefined = options.findLast(Boolean);
    return text ? [{ type: 'text', text, providerOptions }] : [];
  }
  let end = 0;
  return places.map(({ length, providerOptions }) => {
    end += length;
    return { type: 'text', text: text.slice(end - length, end), providerOptions };
  });
}

export function toAssistantMessage(
  message: ChatMessage,
  origin: string,
  toCall = toSdkCall,
): SdkAssistantMessage {
  const { layout = [], providerOptions } = fieldsOf<AssistantFields>(message, origin);
  const { content, toolCalls = [] } = message;
  const textPlaces = layout.filter((place) => place.type === 'text');
  const ownParts = typeof content === 'string' ? [] : content;
  const waiting = {
    text: cutText(textOf(content), textPlaces),
    file: ownParts.filter(({ type }) => type !== 'text').map(toSdkPart),
    call: toolCalls.map((call) => toCall(call, origin)),
  };
  const parts: SdkAssistantPart[] = [];
  for (const place of layout) {
    if (place.type === 'text' || place.type === 'file' || place.type === 'call') {
      // Text that a filter added stands before the calls.
      if (place.type === 'call' && textPlaces.length === 0) parts.push(...waiting.text.splice(0));
      parts.push(...waiting[place.type].splice(0, 1));
    } else if (place.type === 'reasoning-file' && place.data.type === 'url') {
      parts.push({ ...place, data: { ...place.data, url: new URL(place.data.url) } });
    } else {
      parts.push(place);
    }
  }
  parts.push(...waiting.text, ...waiting.file, ...waiting.call);
  return { role: 'assistant', content: parts, providerOptions };
}
