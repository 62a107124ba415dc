import { Validator } from '@cfworker/json-schema';
import { type Content, type ContentPart, isRecord } from 'kernel-filters';
import { mapLeaves } from '../long-integers.js';
import { findStructureReader, type StructureReader } from '../structured-content.js';
import type { Block, ToolResult } from '../tool-result.js';
import { parseOrSkip, stringifyWire } from './wire-json.js';

const MISFIT =
  'The tool ran and succeeded, so do not repeat it. A filter changed its structured result, ' +
  'which no longer fits its output schema and is given as text only.';

const textBlock = (text: string): Block => ({ type: 'text', text });

export const errorResult = (text: string): ToolResult => ({
  content: [textBlock(text)],
  isError: true,
});

const toParts = (content: Content): readonly ContentPart[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

const payloadOf = (part: ContentPart | undefined): string | undefined =>
  part?.type === 'text' ? part.text : part?.url;

export function isSameContent(one: Content, other: Content): boolean {
  const [parts, others] = [toParts(one), toParts(other)];
  if (parts.length !== others.length) return false;
  return parts.every(
    (part, i) => part.type === others[i]?.type && payloadOf(part) === payloadOf(others[i]),
  );
}

function readDataUrl(url: string): { mimeType: string; data: string } | undefined {
  const [header, mimeType = ''] = /^data:([^;,]*)[^,]*;base64,/.exec(url) ?? [];
  return header === undefined ? undefined : { mimeType, data: url.slice(header.length) };
}

function toBlock(part: ContentPart): Block {
  if (part.type === 'text') return textBlock(part.text);
  const inline = readDataUrl(part.url);
  const name = (part.type === 'file' && part.filename) || part.type;
  if (!inline) return { type: 'resource_link', uri: part.url, name };
  if (part.type === 'image') return { type: 'image', ...inline };
  if (inline.mimeType.startsWith('audio/')) return { type: 'audio', ...inline };
  const uri = `attachment:${encodeURIComponent(name)}`;
  return { type: 'resource', resource: { uri, mimeType: inline.mimeType, blob: inline.data } };
}

export const toBlocks = (content: Content): Block[] => toParts(content).map(toBlock);

/** A block's bytes as a part, since filters would take base64 in JSON for text. */
function binaryPartOf(block: Block): ContentPart | undefined {
  const { data = block.resource?.blob } = block;
  if (typeof data !== 'string') return undefined;
  const mediaType = (block.resource ?? block).mimeType ?? 'application/octet-stream';
  const url = `data:${mediaType};base64,${data}`;
  return mediaType.startsWith('image/') ? { type: 'image', url } : { type: 'file', mediaType, url };
}

function withData(block: Block, data: string): Block {
  return block.resource
    ? { ...block, resource: { ...block.resource, blob: data } }
    : { ...block, data };
}

const hasBytes = (block: Block): boolean =>
  typeof (block.data ?? block.resource?.blob) === 'string';

const isOneText = ([first, ...others]: readonly Block[]): boolean =>
  first?.type === 'text' && Object.keys(first).length === 2 && others.length === 0;

/** Clients check formats too, so a placeholder in place of an address would fail the whole call. */
function fits(schema: object, data: unknown): boolean {
  const plain = mapLeaves(data, (leaf) => (typeof leaf === 'bigint' ? Number(leaf) : leaf));
  try {
    return new Validator(structuredClone(schema)).validate(plain).valid;
  } catch {
    return false;
  }
}

/**
 * A tool's result on its way to the client. All of it becomes the content of one tool message, so
 * that request filters see it, and the client's result is made from what they leave of that.
 */
export class OutgoingResult {
  /** What the request filters get. */
  readonly content: Content;
  readonly #result: ToolResult;
  readonly #outputSchema: object | undefined;
  /** Set if the structured content is not shown to filters, and is made again from the blocks. */
  readonly #readStructure: StructureReader | undefined;
  readonly #isPlainText: boolean;

  constructor(result: ToolResult, outputSchema: object | undefined) {
    this.#result = result;
    this.#outputSchema = outputSchema;
    const { content: blocks = [], structuredContent, isError: _isError, ...others } = result;
    const read = findStructureReader(blocks, structuredContent);
    const hasNoOtherData = Object.keys(others).length === 0 && (!structuredContent || !!read);
    this.#isPlainText = isOneText(blocks) && hasNoOtherData;
    const binaries = blocks.flatMap((block) => binaryPartOf(block) ?? []);
    this.#readStructure = this.#isPlainText || binaries.length > 0 ? read : undefined;
    if (this.#isPlainText) {
      this.content = blocks[0]?.text ?? '';
      return;
    }
    const withoutBytes = blocks.map((block) => (hasBytes(block) ? withData(block, '') : block));
    // In an array, the data's fields keep the paths by which filters name them.
    const data = structuredContent && !this.#readStructure ? [structuredContent] : [];
    const json = stringifyWire([{ content: withoutBytes, ...others }, ...data]);
    this.content = binaries.length === 0 ? json : [{ type: 'text', text: json }, ...binaries];
  }

  /** The client's result. `filtered` is `content` as the request filters left it. */
  finish(filtered: Content): ToolResult {
    if (isSameContent(filtered, this.content)) return this.#result;
    const rebuilt = (!this.#isPlainText && this.#fromJson(filtered)) || {
      content: toBlocks(filtered),
    };
    const { isError } = this.#result;
    const structuredContent =
      this.#readStructure?.(rebuilt.content ?? []) ?? rebuilt.structuredContent;
    const result = {
      ...rebuilt,
      ...(isRecord(structuredContent) && { structuredContent }),
      ...(isError !== undefined && { isError }),
    };
    return fitToSchema(result, this.#outputSchema);
  }

  #fromJson(filtered: Content): ToolResult | undefined {
    const [first, ...binaries] = toParts(filtered);
    const items = first?.type === 'text' ? parseOrSkip(first.text) : undefined;
    const [rest, structuredContent] = Array.isArray(items) ? (items as unknown[]) : [];
    if (!isRecord(rest) || !Array.isArray(rest.content) || !rest.content.every(isRecord)) {
      return undefined;
    }
    const parsed = { ...rest, ...(isRecord(structuredContent) && { structuredContent }) };
    const blocks = rest.content as unknown as Block[];
    if (blocks.filter(hasBytes).length !== binaries.length) {
      const withoutBytes = blocks.filter((block) => !hasBytes(block));
      return { ...parsed, content: [...withoutBytes, ...toBlocks(binaries)] };
    }
    const content = blocks.map((block) => {
      if (!hasBytes(block)) return block;
      const part = binaries.shift() as ContentPart;
      const inline = part.type === 'text' ? undefined : readDataUrl(part.url);
      return inline ? withData(block, inline.data) : toBlock(part);
    });
    return { ...parsed, content };
  }
}

/** A client throws away a result that breaks the tool's output schema, unless it is an error without data. */
export function fitToSchema(result: ToolResult, outputSchema: object | undefined): ToolResult {
  const { structuredContent: data, content = [], isError, ...others } = result;
  if (!outputSchema || (data === undefined ? isError : fits(outputSchema, data))) return result;
  const isNew = isRecord(data) && !findStructureReader(content, data);
  const blocks = isNew ? [...content, textBlock(stringifyWire(data))] : content;
  return { ...others, content: isError ? blocks : [...blocks, textBlock(MISFIT)], isError: true };
}

/**
 * The result after a tool filter has replaced the function's value. Nothing of the server's result
 * is kept, but its structured content is made again in the way in which it was in that value.
 */
export function replacedResult(
  content: Content,
  value: unknown,
  original?: ToolResult,
): ToolResult {
  const blocks = toBlocks(content);
  if (isRecord(value) && typeof content === 'string') {
    return { content: blocks, structuredContent: parseOrSkip(content) };
  }
  if (original?.structuredContent === undefined) return { content: blocks };
  const read = findStructureReader(original.content ?? [], original.structuredContent);
  const lastText = blocks.at(-1)?.text ?? '';
  const data = read ? read(blocks) : parseOrSkip(lastText.slice(lastText.lastIndexOf('\n') + 1));
  return { content: blocks, ...(isRecord(data) && { structuredContent: data }) };
}
