import { anyOf, eachMatch, holdsAt, matchAt, matchBefore } from '../patterns.js';
import type { PiiType } from '../span.js';
import { Candidate } from './candidate.js';
import { isCalledCard, isValidCard } from './card.js';
import { leadingPhoneLength, isPhone } from './phone.js';
import type { Scan } from './scan.js';
import { isSsn } from './ssn.js';

/** Digits with the separators that people put between them. One run may hold several numbers. */
const RUN = /\d[\d ()./_-]{5}[\d ()./_-]*\d/g;
/** Most runs in prose and logs: a date, or too few digits. */
const NO_NUMBER = /^(?:20\d\d-[01]\d-[0-3]\d(?: \d\d)?|(?:\D{0,3}\d){1,6})$/;
const OPENING = /(?<=(\(?\+ ?\(?|\(|))/y;

/** Dates, times, and brackets or gaps that no number has inside it. */
const BREAK = new RegExp(
  anyOf([
    /(?<![\d+]|\d[./-])(?:(?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d|[0-3]?\d([./-])[0-3]?\d\2(?:19|20)\d\d)(?!\d|[./-]\d)/,
    /\. | {3}|[./_-]{2}|\)[./_ ]*\(| \((?![\d -]{1,6}\))|(?<!\([+\d -]{1,7})\)/,
  ]),
  'g',
);

/** Shapes that are told apart inside a row of other numbers. */
const SHAPES = new RegExp(
  `(?<!\\d)(?:${anyOf([
    /\d{4}(?:[ ./_-]{1,3}\d{4}){3}/,
    /\d{4}[ .-]\d{6}[ .-]\d{4,5}/,
    /(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[.-]\d{4}/,
    /0[1-9](?: \d\d){4}(?! \d\d\b)(?<!\d .{14})/,
    /\d[\d.-]{5,22}\d/,
  ])})(?!\\d)`,
  'g',
);
const EXTENSION = / ?(?:x|ext\.? ?|extension )\d{1,6}\b/iy;
const AFTER_COLON = /(?<=\d:)\d\d[ .]/y;
const BEFORE_COLON = /(?<= \d\d?):\d\d/y;
/** The last group may belong to the next word, as in "+44 20 7946 0958 24 hours a day". */
const COUNT = /(?<=\d{3} \d\d?) [a-z]/iy;
/** A card that was pasted from four fields, or wrapped. A longer row of numbers is a table. */
const SPREAD_CARD =
  /\d{4}(?<!\d\s{0,2}\d{4})(?=[ \d]{0,11}[\t\r\n])(?:\s{1,2}\d{4}){3}(?!\s{0,2}\d)/g;
const MAX_WRITTEN = 48;

function classify(number: Candidate): PiiType | undefined {
  if (number.digits.length < 7) return undefined;
  if (isValidCard(number)) return 'CREDIT_CARD';
  if (!number.standsAlone) return undefined;
  if (isCalledCard(number)) return 'CREDIT_CARD';
  if (isSsn(number)) return 'US_SSN';
  return isPhone(number) ? 'PHONE' : undefined;
}

class RunSplitter {
  readonly #text: string;
  readonly #scan: Scan;

  constructor(scan: Scan) {
    this.#text = scan.text;
    this.#scan = scan;
  }

  run(from: number, to: number): void {
    const text = this.#text;
    let start = from - matchBefore(OPENING, text, from).length;
    if (holdsAt(AFTER_COLON, text, from)) start = from + 3;
    const end = holdsAt(BEFORE_COLON, text, to) ? text.lastIndexOf(' ', to) : to;
    const offset = start;
    eachMatch(BREAK, text.slice(start, end), ({ 0: gap, index }) => {
      this.#piece(start, offset + index);
      start = offset + index + gap.length;
    });
    this.#piece(start, end);
  }

  /** Tries the piece as one number, and failing that looks for numbers within it. */
  #piece(from: number, to: number): void {
    const text = this.#text;
    let start = from;
    let end = to;
    while (start < end && !/[\d+(]/.test(text[start] as string)) start++;
    while (end > start && !/\d/.test(text[end - 1] as string)) end--;
    if (end - start < 7) return;
    if (text[start] === '(' && !text.slice(start, Math.min(end, start + 9)).includes(')')) start++;
    const written = text.slice(start, end);
    const endsInCount = holdsAt(COUNT, text, end);
    const isOne = (): boolean => written.length <= MAX_WRITTEN && this.#take(start, written);
    if (!endsInCount && isOne()) return;
    const head = leadingPhoneLength(written);
    const hasHead = head > 0 && this.#take(start, written.slice(0, head));
    if (endsInCount && !hasHead && isOne()) return;
    const halves = written.length <= 4 * MAX_WRITTEN ? / [/-] | {2}/.exec(written) : null;
    eachMatch(SHAPES, written, ({ 0: shape, index }) => {
      if (shape.length === written.length || !this.#take(start + index, shape)) {
        SHAPES.lastIndex = index + 1;
      }
    });
    if (!halves) return;
    this.#piece(start, start + halves.index);
    this.#piece(start + halves.index + halves[0].length, end);
  }

  #take(start: number, written: string): boolean {
    const number = new Candidate(this.#scan, start, written);
    const type = classify(number);
    if (!type) return false;
    const extension = type === 'PHONE' ? matchAt(EXTENSION, this.#text, number.end) : '';
    this.#scan.add(type, start, number.end + extension.length);
    return true;
  }
}

/** Finds cards, social security numbers and phone numbers, which share their separators. */
export function findNumbers(scan: Scan): void {
  const splitter = new RunSplitter(scan);
  eachMatch(RUN, scan.text, ({ 0: run, index }) => {
    if (!NO_NUMBER.test(run)) splitter.run(index, index + run.length);
  });
  eachMatch(SPREAD_CARD, scan.text, ({ 0: written, index: start }) => {
    const number = new Candidate(scan, start, written);
    if (isValidCard(number)) scan.add('CREDIT_CARD', start, number.end);
  });
}
