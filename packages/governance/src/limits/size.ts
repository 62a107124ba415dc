import {
  type ChatMessage,
  type ContentPart,
  estimatePartTokens,
  type ModelRequest,
} from 'kernel-filters';

// Sizes are bytes of text. An image or a file counts as the text that would cost about as much.

/** A token is at least one byte, and about four in English. */
export const USUAL_BYTES_PER_TOKEN = 3;
/** Role markers. */
const MESSAGE_BYTES = 8;
/** Remembering a size costs more than measuring a text of this length again. */
const SHORT_TEXT = 2000;

/** A broken connector's tool call may hold something else. */
const textBytes = (text: string): number => Buffer.byteLength(String(text));

const jsonBytes = (value: object | undefined): number =>
  value ? Buffer.byteLength(JSON.stringify(value)) : 0;

const textTokens = (text: string): number => Buffer.byteLength(text) / USUAL_BYTES_PER_TOKEN;

const partBytes = (part: ContentPart): number =>
  Math.round(estimatePartTokens(part, textTokens) * USUAL_BYTES_PER_TOKEN);

function messageBytes({ content, toolCalls }: ChatMessage): number {
  let bytes = MESSAGE_BYTES;
  if (typeof content === 'string') bytes += Buffer.byteLength(content);
  else for (const part of content ?? []) bytes += partBytes(part);
  for (const call of toolCalls ?? []) bytes += textBytes(call.name) + textBytes(call.arguments);
  return bytes;
}

const sizes = new WeakMap<object, number>();

/** Each request repeats the frozen messages and tools of the one before. */
function measureOnce<Item extends object>(item: Item, measure: (item: Item) => number): number {
  let size = sizes.get(item);
  if (size === undefined) {
    size = measure(item);
    if (Object.isFrozen(item)) sizes.set(item, size);
  }
  return size;
}

export function conversationBytes({ messages }: ModelRequest): number {
  let bytes = 0;
  for (const message of messages) {
    const isShort = typeof message.content === 'string' && message.content.length < SHORT_TEXT;
    bytes += isShort ? messageBytes(message) : measureOnce(message, messageBytes);
  }
  return bytes;
}

export function schemaBytes({ tools, output }: ModelRequest): number {
  let bytes = output ? measureOnce(output, jsonBytes) : 0;
  for (const tool of tools) bytes += measureOnce(tool, jsonBytes);
  return bytes;
}

/** The provider's data holds the answer's reasoning, which is billed too. */
export const answerBytes = (answer: ChatMessage): number =>
  messageBytes(answer) + jsonBytes(answer.providerData?.fields);
