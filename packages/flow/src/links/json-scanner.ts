import type { Steps } from 'kernel-filters';
import { REMOVED, type Scanner } from './scanner.js';

/** A field that was one URL gets another, so that a schema which asks for a URL still takes it. */
const REMOVED_FIELD = 'about:blank';

const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;
/** An escape that the next piece may complete, or whose other half it may bring. */
const UNFINISHED = /^\\(?:u[\da-f]{0,3}|ud[89ab][\da-f]{2}(?:\\(?:u[\da-f]{0,3})?)?)?$/i;

const decode = (text: string): string =>
  text.replace(ESCAPE, (written) => JSON.parse(`"${written}"`) as string);
const encode = (text: string): string =>
  text.replace(/["\\\p{Cc}]/gu, (character) => JSON.stringify(character).slice(1, -1));

/** Where the part of a string that has arrived ends: at its quote, or before an unfinished escape. */
function endOfString(text: string, from: number): number {
  for (let index = from; index < text.length; index++) {
    if (text[index] === '"') return index;
    if (text[index] !== '\\') continue;
    if (text.length - index < 12 && UNFINISHED.test(text.slice(index))) return index;
    index++;
  }
  return text.length;
}

/** Removes URLs from JSON text. It scans each string as its reader will get it, without escapes. */
export class JsonScanner {
  readonly #scanner: Scanner;
  #isJson: boolean | undefined;
  #isInString = false;
  #unread = '';
  /** The string so far, while it is empty or nothing but a removed URL. */
  #field: string | undefined;

  constructor(scanner: Scanner) {
    this.#scanner = scanner;
  }

  *push(piece: string, isLast = false): Steps<string> {
    // The remarks before a structured answer are prose.
    if (this.#isJson === undefined && /\S/.test(piece)) this.#isJson = /^\s*[[{"`]/.test(piece);
    if (!this.#isJson) return yield* this.#scanner.push(piece, isLast);
    const text = this.#unread + piece;
    let output = '';
    let from = 0;
    for (let count = 1; ; count++) {
      const end = this.#isInString ? endOfString(text, from) : text.indexOf('"', from);
      const part = text.slice(from, end < 0 ? undefined : end);
      const isClosed = text[end] === '"';
      if (this.#isInString) output += yield* this.#readString(part, isClosed || isLast);
      else output += yield* this.#scanner.push(isClosed ? `${part}"` : part, isClosed || isLast);
      from += part.length;
      if (!isClosed) break;
      if (this.#isInString) output += yield* this.#scanner.push('"', true);
      else this.#field = '';
      this.#isInString = !this.#isInString;
      from++;
      if (count % 256 === 0) yield;
    }
    this.#unread = text.slice(from);
    return output;
  }

  *#readString(part: string, isLast: boolean): Steps<string> {
    const scanned = encode(yield* this.#scanner.push(decode(part), isLast));
    if (this.#field === undefined) return scanned;
    const field = this.#field + scanned;
    if (isLast) return field === REMOVED ? REMOVED_FIELD : field;
    this.#field = field === '' || field === REMOVED ? field : undefined;
    return this.#field === undefined ? field : '';
  }
}
