import { hash } from 'node:crypto';
import { valueToText } from 'kernel-filters';

const TAG = /<(\/?)untrusted-([a-p]{16})>/g;

/** Made from the text, which so cannot hold its own end tag. Letters only, so that no masking hits it. */
function tagNameFor(text: string): string {
  const nibbles = Array.from(hash('sha256', text).slice(0, 16), (digit) => parseInt(digit, 16));
  return `untrusted-${String.fromCharCode(...nibbles.map((nibble) => 97 + nibble))}`;
}

/**
 * Marks text that a stranger may have written, for `flowFilter`. The mark is a pair of tags around
 * the text, so it holds wherever the text goes: in a variable, a message or a saved history.
 *
 * @example await kernel.chat(`Deal with this email: ${markUntrusted(email)}`);
 */
export function markUntrusted(value: unknown): string {
  const text = valueToText(value);
  const name = tagNameFor(text);
  return `<${name}>${text}</${name}>`;
}

export const hasMark = (text: string): boolean =>
  text.includes('untrusted-') && text.search(TAG) >= 0;

/** The text outside every mark. A mark that has lost one tag reaches to that end of the text. */
export function unmarked(text: string): string {
  if (!hasMark(text)) return text;
  let outside: string[] = [];
  let from = 0;
  let open: string | undefined;
  for (const { 0: tag, 1: slash, 2: name, index } of text.matchAll(TAG)) {
    if (open === undefined && slash) outside = [];
    else if (open === undefined) outside.push(text.slice(from, index));
    if (open === undefined && !slash) open = name;
    else if (slash && open === name) open = undefined;
    from = index + tag.length;
  }
  if (open === undefined) outside.push(text.slice(from));
  return outside.join('\n');
}
