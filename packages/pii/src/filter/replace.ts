import { createScanner } from 'jsonc-parser';
import type { PiiSpan } from '../span.js';

/** Gives the text to put in a value's place, or nothing to leave it. */
export type Replacer = (type: string, value: string) => string | undefined;

function isJson(text: string): boolean {
  if (!/^\s*[[{"]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Moves forward from a character's start to the first one at or after `target`. */
function stepTo(json: string, from: number, target: number): number {
  let at = from;
  while (at < target) at += json[at] !== '\\' ? 1 : json[at + 1] === 'u' ? 6 : 2;
  return at;
}

class Rewrite {
  readonly #text: string;
  #output = '';
  #copied = 0;

  constructor(text: string) {
    this.#text = text;
  }

  put(start: number, end: number, replacement: string | undefined): void {
    if (replacement === undefined) return;
    this.#output += this.#text.slice(this.#copied, start) + replacement;
    this.#copied = end;
  }

  finish(): string {
    return this.#output + this.#text.slice(this.#copied);
  }
}

/** Only strings and numbers change, and a number becomes a string, so the JSON stays valid. */
function replaceInJson(json: string, spans: readonly PiiSpan[], replace: Replacer): string {
  const rewrite = new Rewrite(json);
  const tokens = createScanner(json, true);
  for (let next = 0; next < spans.length && tokens.getPosition() < json.length; ) {
    tokens.scan();
    const from = tokens.getTokenOffset();
    const to = tokens.getPosition();
    let at = from + 1;
    for (let span = spans[next]; span && span.start < to; span = spans[++next]) {
      if (span.end <= from) continue;
      if (json[from] === '"') {
        const start = stepTo(json, at, Math.min(span.start, to - 1));
        at = stepTo(json, start, Math.min(span.end, to - 1));
        const written = json.slice(start, at);
        const value = written.includes('\\') ? (JSON.parse(`"${written}"`) as string) : written;
        if (value) rewrite.put(start, at, replace(span.type, value));
      } else if (at <= to && /[\d-]/.test(json[from] ?? '')) {
        const placeholder = replace(span.type, json.slice(from, to));
        rewrite.put(from, to, placeholder && `"${placeholder}"`);
        if (placeholder) at = to + 1;
      }
      if (span.end > to) break;
    }
  }
  return rewrite.finish();
}

/** `spans` are in order and do not overlap. In JSON, the replacer gets values without escapes. */
export function replaceSpans(text: string, spans: readonly PiiSpan[], replace: Replacer): string {
  if (isJson(text)) return replaceInJson(text, spans, replace);
  const rewrite = new Rewrite(text);
  for (const { type, start, end } of spans) {
    rewrite.put(start, end, replace(type, text.slice(start, end)));
  }
  return rewrite.finish();
}
