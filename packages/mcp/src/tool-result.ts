import { type ContentPart, RichContent, textOf, ToolError } from 'kernel-filters';

interface Resource {
  readonly uri?: string;
  readonly mimeType?: string;
  readonly text?: string;
  readonly blob?: string;
}

interface Block extends Resource {
  readonly type: string;
  readonly name?: string;
  readonly description?: string;
  readonly data?: string;
  readonly resource?: Resource;
}

export interface ToolResult {
  readonly content?: readonly Block[];
  readonly structuredContent?: unknown;
  /** Where servers from before the protocol's 2024-11-05 revision put the result. */
  readonly toolResult?: unknown;
  readonly isError?: boolean;
}

/** Providers refuse the whole request over an image of any other type. */
const READABLE_IMAGE = /^image\/(png|jpeg|gif|webp)(?=$|\s*;)/;

const text = (content: string): ContentPart => ({ type: 'text', text: content });

function binaryPart(what: string, mimeType = 'unknown type', base64 = ''): ContentPart {
  const [type] = READABLE_IMAGE.exec(mimeType.toLowerCase().replace('/jpg', '/jpeg')) ?? [];
  if (type && base64) return { type: 'image', url: `data:${type};base64,${base64}` };
  const bytes = Buffer.byteLength(base64, 'base64');
  return text(`[Not shown: ${what} (${mimeType}, ${bytes} bytes)]`);
}

function toPart(block: Block): ContentPart {
  const { type, resource } = block;
  if (type === 'text') return text(block.text ?? '');
  if (type === 'resource_link') {
    const description = block.description ? `: ${block.description}` : '';
    return text(`[${block.name}](${block.uri})${description}`);
  }
  if (!resource) return binaryPart(type, block.mimeType, block.data);
  if (resource.text !== undefined) return text(resource.text);
  return binaryPart(resource.uri ?? type, resource.mimeType, resource.blob);
}

/** The function's value: text, `RichContent` if there is an image, or else the structured data. */
export function toValue(result: ToolResult): unknown {
  const parts = (result.content ?? []).map(toPart);
  const data = result.structuredContent ?? result.toolResult;
  if (result.isError) {
    const message = textOf(parts) || (data === undefined ? '' : JSON.stringify(data));
    throw new ToolError(message || 'The tool failed, and gave no reason.', { cause: result });
  }
  if (parts.some(({ type }) => type === 'image')) return new RichContent(parts);
  return textOf(parts) || (data ?? '');
}
