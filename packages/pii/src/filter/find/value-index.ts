import type { PiiSpan } from '../../span.js';
import { LargeMap, ownCopy } from '../large-map.js';
import { IS_LOOK_ALIKE } from '../placeholder.js';

const SPACED_LETTER = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u;

/** 1 for a digit, 2 for a letter of a script that puts spaces between words, else 0. */
function kindOf(code: number): number {
  if (code > 127) return SPACED_LETTER.test(String.fromCharCode(code)) ? 2 : 0;
  if (code >= 48 && code <= 57) return 1;
  return (code | 32) >= 97 && (code | 32) <= 122 ? 2 : 0;
}

export function isInsideWord(text: string, at: number): boolean {
  if (at === 0 || at === text.length) return false;
  const kind = kindOf(text.charCodeAt(at));
  return kind !== 0 && kind === kindOf(text.charCodeAt(at - 1));
}

/** Any character that is no part of a word, such as a space or a Chinese letter, is one by itself. */
export function endOfWord(text: string, start: number): number {
  const kind = kindOf(text.charCodeAt(start));
  let end = start + 1;
  while (kind !== 0 && end < text.length && kindOf(text.charCodeAt(end)) === kind) end++;
  return end;
}

/** Folding undoes every escape of JSON but that of a backslash. */
export const spellingsOf = (value: string): string[] =>
  value.includes('\\')
    ? [value, value.replaceAll('\\', '\\\\'), value.replaceAll('\\\\', '\\')]
    : [value];

/** Initials, a house number or a password such as "postgres" would match ordinary text. */
export function isWorthLearning(value: string, type: string): boolean {
  if (value.length > 1024 || /^\d{1,5}$/.test(value) || IS_LOOK_ALIKE.test(value)) return false;
  if (type === 'SECRET') return value.length > 3 && !/^[a-z]{1,12}$/i.test(value);
  return value.length > 2 || (value.length > 1 && /\p{Lo}/u.test(value));
}

const keyAt = (text: string, at: number): number =>
  ((text.charCodeAt(at) & 0x3fff) << 16) | text.charCodeAt(at + 1);

const SLOTS = 4096;
const slotOf = (first: number, second: number): number => ((first << 6) + second) & (SLOTS - 1);

/** Finds any number of values as whole words, in one pass over a text. */
export class ValueIndex {
  size = 0;
  readonly #types = new LargeMap<string>();
  /** The lengths of the values that start with two given characters. */
  readonly #lengths = new Map<number, number[]>();
  /** By `slotOf`: whether any value may start so. It is far cheaper to ask than the map. */
  #starts: Uint8Array | undefined;

  /** One character is no value. */
  add(value: string, type: string): void {
    if (value.length < 2 || this.#types.get(value)) return;
    this.size++;
    this.#types.set(ownCopy(value), type);
    this.#starts ??= new Uint8Array(SLOTS);
    this.#starts[slotOf(value.charCodeAt(0), value.charCodeAt(1))] = 1;
    const lengths = this.#lengths.get(keyAt(value, 0));
    if (!lengths) this.#lengths.set(keyAt(value, 0), [value.length]);
    else if (!lengths.includes(value.length)) lengths.push(value.length);
  }

  find(text: string): PiiSpan[] {
    const found: PiiSpan[] = [];
    const starts = this.#starts;
    if (!starts) return found;
    let previous = text.charCodeAt(0) | 0;
    for (let at = 1, { length } = text; at < length; at++) {
      const code = text.charCodeAt(at);
      if (starts[slotOf(previous, code)] === 1) this.#findAt(text, at - 1, found);
      previous = code;
    }
    return found;
  }

  /** The first words of each value of several words, as in "ann " and "ann b. " for "ann b. lee". */
  openings(boundary: RegExp): string[] {
    return this.#types
      .keys()
      .flatMap((value) =>
        [...value.matchAll(boundary)].map(({ index }) => value.slice(0, index + 1)),
      );
  }

  #findAt(text: string, start: number, found: PiiSpan[]): void {
    if (isInsideWord(text, start)) return;
    for (const length of this.#lengths.get(keyAt(text, start)) ?? []) {
      const end = start + length;
      if (end > text.length || isInsideWord(text, end)) continue;
      const type = this.#types.get(text.slice(start, end));
      if (type) found.push({ type, start, end });
    }
  }
}
