import type { ContentPart } from './message.js';

/** About what providers charge for a large picture. */
const IMAGE_TOKENS = 1600;
/** For a file behind an `https:` URL, whose size is unknown: about five pages. */
const LINKED_FILE_TOKENS = 10_000;
/** Most of a PDF's bytes are fonts and pictures, which cost no tokens. */
const BINARY_BYTES_PER_TOKEN = 30;
const TEXT_MEDIA_TYPE = /^text\/|[/+](?:json|xml|yaml)\b/i;

/**
 * Estimates the tokens of one part of a message. `countText` counts text, also that of a text file.
 *
 * @example const tokens = estimatePartTokens(part, (text) => text.length / 4);
 */
export function estimatePartTokens(part: ContentPart, countText: (text: string) => number): number {
  if (part.type === 'text') return countText(part.text);
  if (part.type === 'image' || part.mediaType.startsWith('image/')) return IMAGE_TOKENS;
  const { mediaType, url } = part;
  if (!url.startsWith('data:')) return LINKED_FILE_TOKENS;
  const comma = url.indexOf(',');
  const data = url.slice(comma + 1);
  const encoding = url.slice(0, comma).endsWith(';base64') ? 'base64' : 'utf8';
  if (TEXT_MEDIA_TYPE.test(mediaType)) return countText(Buffer.from(data, encoding).toString());
  const tokens = Math.ceil(Buffer.byteLength(data, encoding) / BINARY_BYTES_PER_TOKEN);
  return Math.max(IMAGE_TOKENS, tokens);
}
