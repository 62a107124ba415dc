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

const jsonBytes = (value: object | undefined): number =>
  value ? Buffer.byteLength(JSON.stringify(value)) : 0;

const textTokens = (text: string): number => Buffer.byteLength(text) / USUAL_BYTES_PER_TOKEN;

const partBytes = (part: ContentPart): number =>
  Math.round(estimatePartTokens(part, textTokens) * USUAL_BYTES_PER_TOKEN);

function messageBytes({ content, toolCalls }: ChatMessage): number {
  let bytes = MESSAGE_BYTES;
  if (typeof content === 'string') bytes += Buffer.byteLength(content);
  else for (const part of content ?? []) bytes += partBytes(part);
  for (const call of toolCalls ?? []) bytes += Buffer.byteLength(`${call.name}${call.arguments}`);
  return bytes;
}

const sizes = new WeakMap<object, number>();

/** Each request repeats the frozen messages and tools of the one before. */
function totalBytes<Item extends object>(
  items: readonly Item[],
  measure: (item: Item) => number,
): number {
  let total = 0;
  for (const item of items) {
    let size = sizes.get(item);
    if (size === undefined) {
      size = measure(item);
      if (Object.isFrozen(item)) sizes.set(item, size);
    }
    total += size;
  }
  return total;
}

export const conversationBytes = ({ messages }: ModelRequest): number =>
  totalBytes(messages, messageBytes);

export const schemaBytes = ({ tools, output }: ModelRequest): number =>
  totalBytes(tools, jsonBytes) + (output ? totalBytes([output], jsonBytes) : 0);

/** The provider's data holds the answer's reasoning, which is billed too. */
export const answerBytes = (answer: ChatMessage): number =>
  messageBytes(answer) + jsonBytes(answer.providerData?.fields);
