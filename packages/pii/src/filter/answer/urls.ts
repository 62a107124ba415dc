import type { Range } from '../../span.js';

/** Stand-ins for a placeholder's brackets, which would read as a tag's. */
export const OPEN = '\ue000';
export const CLOSE = '\ue001';
/** Stands for the end of a JSON string, where every URL ends. */
export const STOP = '\0';

const HOST = String.raw`[\w.+@${OPEN}${CLOSE}-]`;
const SIGNS_OF_URL = [
  String.raw`:?//|:[/\\]{2}`,
  String.raw`\b(?:(?:https?|ftp|wss?|javascript):|data:\w{1,12}/|www\.)`,
  String.raw`(?:\.[a-z]{2,24}|(?:\.\d{1,3}){3})(?::\d{1,5})?(?:/|[?#][^\s"])`,
  String.raw`${CLOSE}[\w-]{0,63}\.[\w-]{1,63}\.[a-z]{2}`,
].join('|');
const BARE_END = String.raw`[\s<\0]|\]\(|"[\s,:}\]>]|'>|$`;
const ATTRIBUTE = String.raw`\b(?:src|srcset|srcdoc|href|action|formaction|poster|background|ping)\s?=\s?`;
const quoted = (quote: string): string =>
  String.raw`${quote}(?:(?<=(?:${ATTRIBUTE}|url\(\s?|@import\s?).)|(?<==\s?.)(?=\s?(?:https?:|//)))` +
  String.raw`(?=([^${quote}\0]*))`;

/**
 * Group 1 is the URL. Each is sought on its own, so that no half-open one can hide another. They
 * expect single white space.
 */
const PATTERNS = [
  // In running text. A link's destination is passed over, since it ends by other rules.
  String.raw`\]\([^\s)\0]*|((?<=<)[a-z]{2,12}://[^\s<>\0]*(?=>)|(?<!${HOST})${HOST}*?(?:${SIGNS_OF_URL})[^]*?(?=${BARE_END}))`,
  // Markdown: a destination in angle brackets, and a reference's definition.
  String.raw`\][(:]\s?<(?=((?:\\[^\0]|[^<>\n\0])*))`,
  String.raw`\]:\s?([^\s\]/\\&<\0${OPEN}]*[/\\&][^\s\0]*)`,
  // HTML and CSS.
  quoted('"'),
  quoted("'"),
  String.raw`${ATTRIBUTE}([^\s"'>\0][^\s>\0]*)`,
].map((source) => new RegExp(source, 'gid'));

/** A Markdown destination ends at the bracket that closes it, at its title or with its line. */
function destinationEnd(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    const startsTitle = character === ' ' && (text[at + 1] === '"' || text[at + 1] === "'");
    if (character === '\n' || character === STOP || startsTitle) return at;
    if (character === '\\' && text[at + 1] !== STOP) at++;
    else if (character === '(') depth++;
    else if (character === ')' && depth-- === 0) return at;
  }
  return text.length;
}

/** Where a browser or a Markdown renderer could read a URL. The ranges are sorted, and may overlap. */
export function urlsIn(text: string): Range[] {
  const ranges: Range[] = [];
  for (const pattern of PATTERNS) {
    for (const { indices } of text.matchAll(pattern)) {
      const [start, end] = indices?.[1] ?? [];
      if (start !== undefined && end !== undefined) ranges.push({ start, end });
    }
  }
  const opener = /(?:\]|\burl)\(\s?/gi;
  while (opener.test(text)) {
    const start = opener.lastIndex;
    const end = destinationEnd(text, start);
    ranges.push({ start, end });
    // Its last characters may open the next one.
    opener.lastIndex = Math.max(start, end - 4);
  }
  return ranges.sort((a, b) => a.start - b.start);
}

const ENDS_HERE = /[.,;:!?\]*_~']{0,8}(?:[\s"<>)]|\\[nrt"]|\]\(|$)/y;

/** Whether a URL stands whole in a text, which may be JSON or HTML. */
export function holdsUrl(text: string, url: string): boolean {
  const spellings = new Set([
    url,
    url.replaceAll('/', '\\/'),
    url.replaceAll('&', '\\u0026'),
    url.replaceAll('&', '&amp;'),
    url.replaceAll('&amp;', '&'),
  ]);
  for (const spelling of spellings) {
    for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
      ENDS_HERE.lastIndex = at + spelling.length;
      const goesOnBefore = /(?<!\\)[\w.-]$/.test(text.slice(Math.max(0, at - 2), at));
      if ((!goesOnBefore || /^[\]=]/.test(url)) && ENDS_HERE.test(text)) return true;
    }
  }
  return false;
}
