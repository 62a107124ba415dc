import type { Steps } from 'kernel-filters';
import { isDateOrTime } from './dates.js';
import { jsonValues, type Place } from './json-values.js';
import { drain, forEachInSteps } from './long-work.js';
import { lettersAndDigits } from './values.js';

export const SHORTEST_PRIVATE = 6;
/** A longer value is known by its start. */
const LONGEST_COMPARED = 128;

/** Finds any of many strings in a text, in one pass over it. */
class Needles {
  readonly #originals = new Map<string, string>();
  readonly #lengthsByStart = new Map<string, number[]>();

  add(needle: string, original: string): void {
    if (needle.length < SHORTEST_PRIVATE) return;
    this.#originals.set(needle, original);
    const start = needle.slice(0, SHORTEST_PRIVATE);
    const lengths = this.#lengthsByStart.get(start);
    if (!lengths) this.#lengthsByStart.set(start, [needle.length]);
    else if (!lengths.includes(needle.length)) lengths.push(needle.length);
  }

  *findIn(text: string, found: Set<string>): Steps {
    for (let at = 0; at + SHORTEST_PRIVATE <= text.length; at++) {
      for (const length of this.#lengthsByStart.get(text.slice(at, at + SHORTEST_PRIVATE)) ?? []) {
        const original = this.#originals.get(text.slice(at, at + length));
        if (original !== undefined) found.add(original);
      }
      if (at % 4096 === 4095) yield;
    }
  }
}

const WORD = /[\p{L}\p{N}](?:[^\s,;:="'()]*[\p{L}\p{N}])?/gu;
const GROUPED_DIGITS = /(?<![\d:./-])\d+(?: \d+){1,12}/g;

/** The numbers, codes and addresses in a text, which are private wherever they stand. */
function* codesIn(text: string): Generator<string> {
  // Each word yields something, so that the event loop turns in a long text without codes.
  for (const [word] of text.matchAll(WORD)) {
    const isCode = word.length >= SHORTEST_PRIVATE && /[\d@]/.test(word) && !isDateOrTime(word);
    yield isCode ? word : '';
  }
  for (const [digits] of text.matchAll(GROUPED_DIGITS)) yield digits;
}

/** Without the quotes, brackets and list marks that prose and YAML put around a value. */
const unwrapped = (text: string): string =>
  /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/u.exec(text)?.[0] ?? '';

/** Plain text has no fields, so its lines, what follows each "name:", and its codes stand for them. */
function* valuesInText(text: string): Generator<string> {
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    const isHeading = line.trimEnd().endsWith(':');
    if (!isHeading) yield unwrapped(line);
    for (const [, value = ''] of line.matchAll(/[:=]([^,;]+)/g)) yield unwrapped(value);
  }
  yield* codesIn(text);
}

/** A key is data if it is an address or a number, and else the name of a field. */
const isData = ({ isKey }: Place, text: string): boolean => !isKey || /@|\d{4}/.test(text);

function* valuesInJson(values: readonly string[]): Generator<string> {
  for (const value of values) {
    yield value;
    if (value.includes(' ')) yield* codesIn(value);
  }
}

/** The values of `private` results. */
export class PrivateValues {
  readonly #asWritten = new Needles();
  /** Numbers and codes, which are the same however they are grouped. */
  readonly #ungrouped = new Needles();
  readonly #unread: Steps[] = [];
  readonly #results = new Set<string>();

  get isEmpty(): boolean {
    return this.#results.size === 0;
  }

  add(text: string): void {
    if (this.#results.has(text)) return;
    this.#results.add(text);
    this.#unread.push(this.#read(text));
  }

  *#read(text: string): Steps {
    const values = yield* jsonValues(text, isData);
    yield* forEachInSteps(values ? valuesInJson(values) : valuesInText(text), (value) => {
      if (value.length < SHORTEST_PRIVATE) return;
      const start = value.slice(0, LONGEST_COMPARED);
      this.#asWritten.add(start.toLowerCase(), value);
      if (/\d/.test(start)) this.#ungrouped.add(lettersAndDigits(start), value);
    });
  }

  *findIn(text: string): Steps<ReadonlySet<string>> {
    yield* drain(this.#unread);
    const found = new Set<string>();
    yield* this.#asWritten.findIn(text.toLowerCase(), found);
    yield* this.#ungrouped.findIn(lettersAndDigits(text), found);
    return found;
  }
}
