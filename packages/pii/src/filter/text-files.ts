import type { FilePart } from 'kernel-filters';

const TEXT_TYPE =
  /^(?:text\/(?!rtf$)[\w.+-]+|application\/(?:[\w.-]+\+)?(?:x-)?(?:json[l5]?|ndjson|xml|ya?ml|toml|csv|sql|sh|(?:java|type)script|graphql))$/;
const DATA_URL = /^data:([^,]{0,300}),/i;
/** Bytes that decode, but that no text holds. */
const BINARY = /\0|^%PDF-|^\{\\rtf/;

const isTextType = (mediaType: string): boolean =>
  TEXT_TYPE.test(mediaType.replace(/;.*/s, '').trim().toLowerCase());

/** It has a byte order mark, or else mostly Latin letters, each of which brings a zero byte. */
function isUtf16(bytes: Buffer): boolean {
  const opening = bytes.subarray(0, 400);
  const zeros = opening.filter((byte) => byte === 0).length;
  return (opening[0] ?? 0) >= 0xfe || zeros >= opening.length / 4;
}

function percentDecode(data: string): Buffer {
  const bytes = Buffer.from(data).toString('latin1');
  const decode = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  return Buffer.from(bytes.replace(/%([\da-f]{2})/gi, decode), 'latin1');
}

function decode({ mediaType, url }: FilePart): string | undefined {
  const [head, urlType = ''] = DATA_URL.exec(url) ?? [];
  // A browser calls a file whose ending it does not know an octet stream.
  const namesOtherType = /^(?!application\/octet-stream)[^;]/.test(urlType) && !isTextType(urlType);
  if (!head || !isTextType(mediaType) || namesOtherType) return undefined;
  const data = url.slice(head.length);
  const isBase64 = /;\s*base64$/i.test(urlType);
  // Readers differ on whether they go on after base64's padding, and whether they drop line breaks.
  if ((isBase64 ? /%|=[^=\s]/ : /[\t\r\n]/).test(data)) return undefined;
  const bytes = isBase64 ? Buffer.from(data, 'base64') : percentDecode(data);
  const charset = /charset="?([\w-]+)/i.exec(`${urlType};${mediaType}`)?.[1];
  try {
    const decoder = new TextDecoder(charset, { fatal: true });
    // Other text that is called UTF-16 decodes as nonsense, and a provider may still read it.
    if (decoder.encoding.startsWith('utf-16') && !isUtf16(bytes)) return undefined;
    const text = decoder.decode(bytes);
    return BINARY.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

const texts = new WeakMap<FilePart, string | undefined>();

/** A file's text, if it is a text file whose bytes are in the message. */
export function textOfFile(file: FilePart): string | undefined {
  if (texts.has(file)) return texts.get(file);
  const text = decode(file);
  if (Object.isFrozen(file)) texts.set(file, text);
  return text;
}

/** The same file with another text, as UTF-8. */
export function withText(file: FilePart, text: string): FilePart {
  const mediaType = file.mediaType.replace(/;\s*charset=[^;]*/i, '');
  const url = `data:${mediaType};base64,${Buffer.from(text).toString('base64')}`;
  const edited = Object.freeze({ ...file, mediaType, url });
  texts.set(edited, text);
  return edited;
}
