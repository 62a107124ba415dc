import type { Steps } from 'kernel-filters';
import { bare, isCaseSensitive } from './values.js';

/** These scripts put no spaces between words, so each of their characters counts as one. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
const LETTER = String.raw`(?:(?!${UNSPACED})[\p{L}\p{N}\p{M}])`;
const WORD = new RegExp(`${LETTER}+|${UNSPACED}`, 'gu');
/** Between two letters these join the parts of one address, link or number. */
const JOINERS = String.raw`.@_/+?#%&\-`;
const START = new RegExp(`(?<!${LETTER}[${JOINERS}']?)`, 'uy');
const END = new RegExp(`(?![${JOINERS}]?${LETTER})`, 'uy');

function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

/** `indexOf` takes linear time only for a short needle. */
const HEAD_LENGTH = 128;
/** A long value could be compared at each place of a text that repeats itself. Past this, it is not found. */
const MOST_COMPARED = 2 ** 24;

/** Whether the value is in the text, and not only as a part of a longer word, address or link. */
export function standsWhole(value: string, text: string): boolean {
  const head = value.slice(0, HEAD_LENGTH);
  let compared = 0;
  for (let at = text.indexOf(head); at >= 0; at = text.indexOf(head, at + 1)) {
    const isWhole = matchesAt(START, text, at) && matchesAt(END, text, at + value.length);
    if (isWhole && text.startsWith(value, at)) return true;
    compared += value.length;
    if (compared > MOST_COMPARED) break;
  }
  return false;
}

interface Piece {
  readonly text: string;
  lowerCase?: string;
  /** Values that do not count, though they stand in the text. */
  readonly excludes?: ((value: string) => boolean) | undefined;
}

const lowerCaseOf = (piece: Piece): string => (piece.lowerCase ??= piece.text.toLowerCase());

/** Indexing a text costs about as much as searching it this many times. */
const SEARCHES_BEFORE_INDEXING = 32;
/** A longer text is always searched, since its index would take more memory than it is worth. */
const LONGEST_INDEXED = 256 * 1024;

/** Texts in which values are looked up, at a cost that does not grow with their number. */
export class TextIndex {
  readonly #byWord = new Map<string, Piece[]>();
  readonly #long: Piece[] = [];
  readonly #recent: Piece[] = [];
  #searches = 0;

  add(text: string, excludes?: Piece['excludes']): void {
    (text.length > LONGEST_INDEXED ? this.#long : this.#recent).push({ text, excludes });
  }

  *has(given: string): Steps<boolean> {
    if (++this.#searches > SEARCHES_BEFORE_INDEXING) yield* this.#indexRecent();
    const value = bare(given);
    const lowerCase = value.toLowerCase();
    const isExact = isCaseSensitive(value);
    const holds = (piece: Piece): boolean => {
      const isThere = isExact
        ? standsWhole(value, piece.text)
        : standsWhole(lowerCase, lowerCaseOf(piece));
      return isThere && !piece.excludes?.(value);
    };
    if (value === '') return false;
    if (this.#recent.some(holds) || this.#withRarestWordOf(lowerCase).some(holds)) return true;
    for (const piece of this.#long) {
      if (holds(piece)) return true;
      yield;
    }
    return false;
  }

  #withRarestWordOf(value: string): readonly Piece[] {
    if (this.#byWord.size === 0) return [];
    let rarest: readonly Piece[] | undefined;
    for (const [word] of value.matchAll(WORD)) {
      const pieces = this.#byWord.get(word);
      if (!pieces) return [];
      if (!rarest || pieces.length < rarest.length) rarest = pieces;
    }
    return rarest ?? [];
  }

  *#indexRecent(): Steps {
    this.#searches = 0;
    for (let piece = this.#recent.pop(); piece; piece = this.#recent.pop()) {
      for (const word of new Set(lowerCaseOf(piece).match(WORD))) {
        const pieces = this.#byWord.get(word);
        if (pieces) pieces.push(piece);
        else this.#byWord.set(word, [piece]);
      }
      yield;
    }
  }
}
