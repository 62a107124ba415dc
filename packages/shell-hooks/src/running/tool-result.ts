import { setImmediate } from 'node:timers/promises';
import { type ContentPart, isRecord, RichContent, valueToText } from 'kernel-filters';
import { toHookData } from '../hook-data.js';

/** A function's value in the two forms that hooks read, each as JSON. */
export interface EncodedResult {
  readonly data: Buffer;
  readonly text: Buffer;
}

export function resultText(value: unknown): string {
  try {
    return valueToText(value);
  } catch {
    return JSON.stringify(toHookData(value));
  }
}

/** A result may be large, so other work gets a turn before and after. */
async function encode(data: unknown): Promise<Buffer> {
  await setImmediate();
  const json = Buffer.from(JSON.stringify(data ?? null));
  await setImmediate();
  return json;
}

/** Once for all the hooks that get it. */
export async function encodeResult(value: unknown): Promise<EncodedResult> {
  const isRich = value instanceof RichContent;
  const data = await encode(isRich ? value.parts.map(toBlock) : toHookData(value));
  return { data, text: typeof value === 'string' ? data : await encode(resultText(value)) };
}

function toBlock(part: ContentPart): object {
  if (part.type === 'text') return { type: 'text', text: part.text };
  const isImage = part.type === 'image';
  const kind = isImage
    ? { type: 'image' }
    : { type: 'document', title: part.filename, mimeType: part.mediaType };
  const [header, mimeType] = /^data:([^;,]*)[^,]*;base64,/.exec(part.url) ?? [];
  if (!header) return { ...kind, source: { type: 'url', url: part.url } };
  const data = part.url.slice(header.length);
  // Scripts in use read either MCP's form of a block or Claude Code's.
  return { ...kind, data, mimeType, source: { type: 'base64', media_type: mimeType, data } };
}

function toPart(block: unknown): ContentPart | undefined {
  if (!isRecord(block)) return undefined;
  const { type, text, title } = block;
  if (type === 'text') return typeof text === 'string' ? { type, text } : undefined;
  const source = isRecord(block.source) ? block.source : block;
  const mediaType = source.media_type ?? block.mimeType;
  const isInline = typeof source.data === 'string' && typeof mediaType === 'string';
  const url = isInline ? `data:${mediaType};base64,${String(source.data)}` : source.url;
  if (typeof url !== 'string') return undefined;
  if (type === 'image') return { type, url };
  if (type !== 'document' || typeof mediaType !== 'string') return undefined;
  return { type: 'file', mediaType, url, ...(typeof title === 'string' && { filename: title }) };
}

/** A hook answers in the form in which it got the result, so content blocks become content again. */
export function fromBlocks(output: unknown): unknown {
  if (!Array.isArray(output) || output.length === 0) return output;
  const parts = output.map(toPart);
  return parts.every((part) => part !== undefined) ? new RichContent(parts) : output;
}
