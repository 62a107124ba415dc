import type { Steps } from 'kernel-filters';
import { type AllowedHosts, addressOf } from './allowed-hosts.js';
import { Input, type Reading, STARVED } from './input.js';
import { Markup, NOT_BLANK, type Place } from './markup.js';
import { balanced, endAt, findBreak, LONGEST_TAIL, PROSE_END, urlInWord } from './url-end.js';
import { findUrlInProse, LONGEST_HEAD, startsUrlAt } from './url-start.js';

/** It stands between what came before and after a URL, so that the two cannot join into another. */
export const REMOVED = '[link removed]';

export interface LinkRules {
  readonly hosts: AllowedHosts;
  isTrusted(url: string): Steps<boolean>;
  onRemoved(): void;
}

const LONGEST_URL = 8192;
const LONGEST_WORD = 64;
/** The event loop may turn after about this many characters. */
const STRIDE = 512;

/** A URL has one of the first five in its first word. The rest may open a place for one. */
const SIGN = /[:/\\&.="'(<]/;
const URL_SIGNS = ':/\\&.';
const NOT_IN_WORD = /[^a-z\d+-]/i;
const HEAD_END = /[^\w+.:/\\&#;?@%-]/;
/** In HTML and CSS, white space inside a URL does not end it. */
const SPACED_HEAD_END = /[^\w+.:/\\&#;?@%\s\p{Cc}>-]/u;
const USER_END = /[ \t\n\r/]/;
const LINE_END = /[\n\r]/;
const WHITE_SPACE = /\s/;
const SPACE = /[ \t\n\r<]/;

function wordStart(text: string): number {
  const limit = Math.max(0, text.length - LONGEST_WORD);
  let start = text.length;
  while (start > limit && /[a-z\d+-]/i.test(text.charAt(start - 1))) start--;
  return start;
}

/**
 * Removes URLs from one text as it arrives. It judges each character by what it has let through
 * before, never by what it removed, so its output holds no URL that it has not judged.
 */
export class Scanner {
  readonly #rules: LinkRules;
  readonly #input = new Input();
  readonly #markup: Markup;
  readonly #reading = this.#read();
  #output = '';
  /** The position at which the last URL of an allowed host ends. */
  #allowedUntil = -1;

  /** `before` read the text that a stream shows just before this one. */
  constructor(rules: LinkRules, before?: Scanner) {
    this.#rules = rules;
    this.#markup = new Markup(before && before.#markup);
  }

  /** Whether more text, joined to this one, could complete or lengthen a URL. */
  get hasOpenEnding(): boolean {
    return this.#allowedUntil !== this.#input.position && this.#markup.hasOpenEnding;
  }

  /** Gives the text that is now safe to pass on. After the last piece, nothing is held back. */
  *push(piece: string, isLast = false): Steps<string> {
    this.#input.append(piece);
    this.#input.isEnded = isLast;
    while (this.#reading.next().value !== STARVED) yield;
    const output = this.#output;
    this.#output = '';
    return output;
  }

  *#read(): Reading {
    const input = this.#input;
    for (let pauseAt = STRIDE; ; ) {
      if (input.position >= pauseAt) {
        pauseAt = input.position + STRIDE;
        yield;
      }
      if (input.length === 0) yield STARVED;
      else if (this.#markup.place || this.#markup.isEmbedded) yield* this.#readAtPlace();
      else {
        const sign = input.find(SIGN, 0, STRIDE);
        const plain = input.peek(0, sign < 0 ? STRIDE : sign);
        const isFinal = sign < 0 && input.isEnded && input.length <= STRIDE;
        const start = isFinal ? plain.length : wordStart(plain);
        this.#pass(start);
        if (sign >= 0) yield* this.#readWord(sign - start);
        else if (start === 0) yield STARVED;
      }
    }
  }

  *#readAtPlace(): Reading {
    const input = this.#input;
    const { place = 'embedded' } = this.#markup;
    const blanks = place === 'autolink' ? 0 : input.find(NOT_BLANK, 0, STRIDE);
    if (blanks !== 0) return this.#pass(blanks < 0 ? STRIDE : blanks);
    if (yield* this.#readUrlAt(place)) return;
    const word = yield* input.until(NOT_IN_WORD, LONGEST_WORD);
    yield* this.#readWord(word.length);
  }

  /** Reads a word of this length and the character after it, or the URL that starts there. */
  *#readWord(length: number): Reading {
    const markup = this.#markup;
    const sign = this.#input.peek(length, length + 1);
    if (sign === '' || !URL_SIGNS.includes(sign)) return this.#pass(length || 1);
    // An entity may stand for the bracket or the quote that opens a URL in a style sheet.
    if (sign === '&' && length === 0 && markup.hasStyle && (yield* this.#readUrlAt('css'))) return;
    const head = yield* this.#readHead(HEAD_END);
    const takesBareHosts = this.#input.position >= this.#allowedUntil;
    const start = findUrlInProse(head, markup.last, takesBareHosts);
    if (start < 0) return this.#pass(length > 0 && sign !== '.' ? length : length + 1);
    this.#pass(start);
    yield* this.#readUrlInProse();
  }

  /** The characters that could start a URL, and the one after them. */
  *#readHead(end: RegExp): Reading<string> {
    const { length } = yield* this.#input.until(end, LONGEST_HEAD + 1);
    return this.#input.peek(0, Math.min(length, LONGEST_HEAD) + 1);
  }

  *#readUrlAt(place: Place): Reading<boolean> {
    const input = this.#input;
    const markup = this.#markup;
    const isMarkdown = place === 'destination' || place === 'autolink';
    const head = yield* this.#readHead(isMarkdown ? HEAD_END : SPACED_HEAD_END);
    const startsUrl =
      startsUrlAt(place, head, place === 'css' && !markup.isEmbedded) ||
      (markup.isEmbedded && startsUrlAt('embedded', head, false));
    if (!startsUrl) return false;

    let value = yield* input.until(endAt(place, markup), LONGEST_URL);
    // Some renderers read a definition's URL up to the last `>` of its line.
    if (place === 'angled' && /\]:\s?<$/.test(markup.recent)) {
      const line = yield* input.until(LINE_END, LONGEST_URL);
      value = line.length < LONGEST_URL ? line.replace(/>[^>]*$/, '') : line;
    }
    const isClosed = value.length < Math.min(input.length, LONGEST_URL);
    let url = place === 'destination' ? balanced(value, /[()]/g) : value;
    if (place !== 'destination') url = url.replace(/(?<! ) +$/, '');
    const isWhole = isClosed || (isMarkdown && value.length < LONGEST_URL);
    // Inside a value that holds several URLs, another reading may end this one elsewhere.
    const isCertain = isWhole && !markup.extendsUrl && !(markup.isEmbedded && isMarkdown);
    if (yield* this.#keep(url, isCertain)) return true;
    if (isWhole) this.#remove(url.length);
    else yield* this.#removeWord(yield* input.until(PROSE_END, LONGEST_URL));
    return true;
  }

  *#readUrlInProse(): Reading {
    const word = yield* this.#input.until(PROSE_END, LONGEST_URL);
    const url = urlInWord(word);
    const scheme = /^[a-z]*:\/\/(?=[${]|$)/i.exec(url)?.[0];
    if (scheme) {
      // As in `startsWith("https://")` and `http://${host}`.
      const rest = yield* this.#input.until(WHITE_SPACE, LONGEST_HEAD);
      const hasHost = rest.length === LONGEST_HEAD || /[@&%\P{ASCII}]|\.\w/u.test(rest);
      if (!hasHost) return this.#pass(scheme.length);
    }
    const isWhole = word.length < LONGEST_URL && !this.#markup.isEmbedded;
    if (!(yield* this.#keep(url, isWhole))) yield* this.#removeWord(word);
  }

  /** Passes the URL on if it may stay. Unless it `isWhole`, a renderer may read more into it. */
  *#keep(url: string, isWhole: boolean): Reading<boolean> {
    const origin = this.#rules.hosts.originOf(url);
    const hasPath = origin !== undefined && /[/?#]$/.test(origin);
    const isTrusted =
      isWhole &&
      origin !== url &&
      !/[\s<>"\\]/.test(url) &&
      (!hasPath || /\/\/|www\./i.test(url.slice(origin.length))) &&
      (yield* this.#rules.isTrusted(addressOf(url) ?? url.replaceAll('&amp;', '&')));
    if (hasPath && !isTrusted) {
      // The rest is read as any other text, since it may hold a URL of its own.
      this.#allowedUntil = this.#input.position + url.search(/\s|$/);
      this.#pass(origin.length);
      return true;
    }
    if (!isTrusted && !(isWhole && origin === url)) return false;
    yield* this.#passExactly(url);
    return true;
  }

  /** Passes a URL on, and sees to it that no renderer takes the text after it for a part of it. */
  *#passExactly(url: string): Reading {
    const input = this.#input;
    const { closing, last } = this.#markup;
    this.#pass(url.length);
    const tail = yield* input.until(SPACE, LONGEST_TAIL);
    if (closing?.test(tail)) return;
    if (last.endsWith('[') && tail.startsWith('](')) {
      const repeated = `](${url})`;
      if ((yield* input.until(SPACE, repeated.length)) === repeated) return;
    }
    // Some renderers take even a `<` for a part of a user name.
    const upToPath = yield* input.until(USER_END, LONGEST_WORD);
    const length = findBreak(upToPath.includes('@') ? upToPath : tail);
    if (length < 0) return;
    this.#pass(length);
    this.#write(' ');
  }

  *#removeWord(word: string): Reading {
    if (word.length < LONGEST_URL) return this.#remove(urlInWord(word).length || 1);
    this.#remove(word.length);
    for (let rest = word; rest.length === LONGEST_URL; yield) {
      rest = yield* this.#input.until(PROSE_END, LONGEST_URL);
      this.#input.take(rest.length < LONGEST_URL ? balanced(rest, /[()]/g).length : rest.length);
    }
  }

  #remove(length: number): void {
    this.#input.take(length || 1);
    this.#write(REMOVED);
    this.#rules.onRemoved();
  }

  #pass(length: number): void {
    if (length > 0) this.#write(this.#input.take(length));
  }

  #write(text: string): void {
    this.#output += text;
    this.#markup.add(text);
  }
}
