import { LANGUAGES } from './languages/index.js';
import type { Language, PhraseList } from './languages/language.js';
import { LETTER, plainWord, type Word, wordBefore } from './words.js';

/** Makes a value when it is first asked for, so that importing the package stays cheap. */
export function lazy<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

function expand(phrase: string): string[] {
  const group = /\(([^)]*)\)/.exec(phrase);
  if (!group) return [phrase.trim()];
  return (group[1] ?? '').split('|').flatMap((choice) => expand(phrase.replace(group[0], choice)));
}

/** Keys often have "ue" for "ü". */
function spellings(phrase: string): string[] {
  if (!/[äöü]/.test(phrase)) return [phrase];
  return [phrase, phrase.replace(/[äöü]/g, (vowel) => `${plainWord(vowel)}e`)];
}

type Selector = (language: Language) => PhraseList | undefined;

export const phrasesIn = (list: PhraseList | undefined): string[] =>
  list ? list.split(',').flatMap(expand).flatMap(spellings) : [];

/** One list of every language, as it is written. */
export const phrasesOf = (select: Selector): string[] => LANGUAGES.map(select).flatMap(phrasesIn);

/** One list of every language, as plain words. */
export const wordSet = (...selectors: Selector[]): (() => ReadonlySet<string>) =>
  lazy(() => new Set(selectors.flatMap(phrasesOf).map(plainWord)));

export const months = wordSet(({ months }) => months);

/** Chinese, Japanese and Korean put no space around a word, and neither do symbols. */
export const isUnspaced = (phrase: string): boolean => phrase.charCodeAt(0) > 0x2000;

const NOT_LETTERS = new RegExp(`[^${LETTER}]+`);
const INSIDE_PHRASE = /^[ _.'°ºª/()-]*$/;
const MAX_GAP = 3;

export interface Phrase<Kind> {
  readonly kind: Kind;
  readonly start: number;
  readonly end: number;
}

/** Every language's phrases of some kinds, matched backwards from a word. */
export class Phrases<Kind extends string> {
  /** By their letters. The last words of a longer phrase are there too, with `null`. */
  readonly #kinds = new Map<string, Kind | null>();
  readonly unspaced = new Map<string, Kind>();

  constructor(select: (language: Language) => Partial<Record<Kind, PhraseList>> | undefined) {
    for (const language of LANGUAGES) {
      for (const [kind, list] of Object.entries<PhraseList | undefined>(select(language) ?? {})) {
        for (const phrase of phrasesIn(list)) this.#add(phrase, kind as Kind);
      }
    }
  }

  /** The kind of a phrase of one word. */
  kindOf(plain: string): Kind | undefined {
    return this.#kinds.get(plain) ?? undefined;
  }

  /** The longest phrase whose last word this is. */
  endingWith(text: string, last: Word): Phrase<Kind> | undefined {
    let phrase: Phrase<Kind> | undefined;
    let letters = last.plain;
    for (let { start } = last; ; ) {
      const kind = this.#kinds.get(letters);
      if (kind === undefined) break;
      if (kind) phrase = { kind, start, end: last.end };
      const word = wordBefore(text, Math.max(0, start - MAX_GAP - 1), start);
      if (!word || !INSIDE_PHRASE.test(text.slice(word.end, start))) break;
      letters = word.plain + letters;
      start = word.start;
    }
    return phrase;
  }

  #add(phrase: string, kind: Kind): void {
    if (isUnspaced(phrase)) {
      this.unspaced.set(phrase, kind);
      return;
    }
    let letters = '';
    for (const word of plainWord(phrase).split(NOT_LETTERS).reverse()) {
      letters = word + letters;
      if (!this.#kinds.has(letters)) this.#kinds.set(letters, null);
    }
    if (!this.#kinds.get(letters)) this.#kinds.set(letters, kind);
  }
}
