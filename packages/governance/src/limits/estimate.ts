import {
  type ChatMessage,
  type ChatModel,
  type ModelRequest,
  textOf,
  type Usage,
} from 'kernel-filters';
import { outputLimitOf } from './output-limit.js';

/** What a request may cost, before a provider has said so. */
export interface Estimate {
  readonly least: Usage;
  readonly most: Usage;
  /** Charged where the provider reports nothing. `answer` is absent if the request failed. */
  likely(answer?: ChatMessage): Usage;
}

/** A token is at least one byte, about four in English, and seldom above eight on average. */
const USUAL_BYTES_PER_TOKEN = 3;
const MOST_BYTES_PER_TOKEN = 8;
/** Role markers, and the text that providers put around tools. */
const MESSAGE_BYTES = 8;
const REQUEST_TOKENS = 256;
const IMAGE_BYTES = 4000;
/** Held for the answer of a request that has no `maxOutputTokens`. */
const OUTPUT_TOKENS = 4096;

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

function messageBytes({ content, toolCalls = [] }: ChatMessage): number {
  let bytes = MESSAGE_BYTES + Buffer.byteLength(textOf(content));
  if (typeof content !== 'string') {
    bytes += IMAGE_BYTES * content.filter(({ type }) => type === 'image').length;
  }
  for (const call of toolCalls) bytes += Buffer.byteLength(`${call.name}${call.arguments}`);
  return bytes;
}

const jsonBytes = (value: object): number => Buffer.byteLength(JSON.stringify(value));

export function estimateFromSize(
  { messages, tools, settings, output }: ModelRequest,
  model: ChatModel,
): Estimate {
  const said = totalBytes(messages, messageBytes);
  const bytes =
    said + totalBytes(tools, jsonBytes) + (output ? totalBytes([output], jsonBytes) : 0);
  const maxOutputTokens = outputLimitOf(settings, model)?.tokens;
  const tokens = (size: number): number => Math.ceil(size / USUAL_BYTES_PER_TOKEN);
  return {
    least: { inputTokens: Math.ceil(said / MOST_BYTES_PER_TOKEN), outputTokens: 0 },
    most: {
      inputTokens: bytes + REQUEST_TOKENS,
      outputTokens: maxOutputTokens ?? OUTPUT_TOKENS,
    },
    likely: (answer) => ({
      inputTokens: tokens(bytes),
      outputTokens: answer ? tokens(messageBytes(answer)) : 0,
    }),
  };
}

export const isUsage = (usage: Usage | undefined): usage is Usage =>
  !!usage && [usage.inputTokens, usage.outputTokens].every((n) => Number.isFinite(n) && n >= 0);
