import { leavesOf } from './json.js';
import type { Validation } from './schema.js';

const MAX_JSON_DEPTH = 64;

export type ExactJson =
  | {
      readonly value: unknown;
      /** Numbers that JavaScript would round. The value holds each as the string of its digits. */
      readonly longNumbers: readonly string[];
      readonly problem?: undefined;
    }
  | {
      /** Completes "The text ...", and quotes none of it. */
      readonly problem: string;
    };

/** Fewer characters than this, without an exponent, always survive as a double. */
const SHORTEST_INEXACT = 16;
const NUMBER = /-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/iy;
/** Most texts have nothing like a long number, and then their numbers are not read one by one. */
const MAYBE_INEXACT = /\d[\d.]{14}|\de/i;

/** The significant digits and their power of ten, which are the same however a number is written. */
function canonical(number: string): string {
  const [mantissa = '', exponent = '0'] = number.toLowerCase().split('e');
  const [whole = '', fraction = ''] = mantissa.replace('-', '').split('.');
  const digits = whole + fraction;
  const first = digits.search(/[1-9]/);
  if (first < 0) return '0';
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return `${digits.slice(first, end)}e${Number(exponent) + whole.length - first}`;
}

function isExact(written: string): boolean {
  if (written.length < SHORTEST_INEXACT && !/e/i.test(written)) return true;
  const number = Number(written);
  if (!Number.isFinite(number) || canonical(String(number)) !== canonical(written)) return false;
  // A large double prints with zeros where its true value has other digits.
  return !/^-?\d+$/.test(written) || BigInt(written) === BigInt(number);
}

/** The index of the quote that ends the string which starts at `start`, or else the text's length. */
function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); ; end = json.indexOf('"', end + 1)) {
    if (end < 0) return json.length;
    let backslashes = 0;
    while (json[end - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
}

interface Survey {
  keys: number;
  depth: number;
  readonly longNumbers: { readonly at: number; readonly written: string }[];
}

/** What `JSON.parse` does not tell of a text. It stops at a depth past the limit. */
function survey(json: string): Survey {
  const found: Survey = { keys: 0, depth: 0, longNumbers: [] };
  const readsNumbers = MAYBE_INEXACT.test(json);
  let depth = 0;
  for (let at = 0; at < json.length && depth <= MAX_JSON_DEPTH; at++) {
    const character = json[at] as string;
    if (character === '"') at = endOfString(json, at);
    else if (character === ':') found.keys++;
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[') {
      depth++;
      found.depth = Math.max(found.depth, depth);
    } else if (readsNumbers && (character === '-' || (character >= '0' && character <= '9'))) {
      NUMBER.lastIndex = at;
      const written = NUMBER.exec(json)?.[0];
      if (!written) continue;
      if (!isExact(written)) found.longNumbers.push({ at, written });
      at += written.length - 1;
    }
  }
  return found;
}

function countKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  let keys = 0;
  if (Array.isArray(value)) for (const item of value) keys += countKeys(item);
  else for (const key in value) keys += 1 + countKeys(value[key as keyof typeof value]);
  return keys;
}

function quoteNumbers(json: string, numbers: Survey['longNumbers']): string {
  let quoted = '';
  let from = 0;
  for (const { at, written } of numbers) {
    quoted += `${json.slice(from, at)}"${written}"`;
    from = at + written.length;
  }
  return quoted + json.slice(from);
}

/**
 * Parses JSON that a model or a script wrote, without what `JSON.parse` does in silence: rounding a
 * long number, and dropping all but the last of a repeated key.
 *
 * @example parseExactJson('{"id":1390218847561203713}'); // value: { id: '1390218847561203713' }
 */
export function parseExactJson(json: string): ExactJson {
  const { keys, depth, longNumbers } = survey(json);
  if (depth > MAX_JSON_DEPTH) return { problem: `nests over ${MAX_JSON_DEPTH} levels deep` };
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch {
    return { problem: 'is not valid JSON' };
  }
  if (keys > countKeys(value)) return { problem: 'repeats a key' };
  if (longNumbers.length > 0) value = JSON.parse(quoteNumbers(json, longNumbers));
  return { value, longNumbers: longNumbers.map(({ written }) => written) };
}

const MAX_DIGITS_SHOWN = 40;

const QUOTED_DIGITS = /(?<=")-?\d{16,}(?=")/g;

/**
 * Fails a validation in which a schema refused a long number's digits, or made a number of them.
 * That holds too for digits that the `json` has in quotes.
 */
export function refuseRounding<Output>(
  validation: Validation<Output>,
  json: string,
  longNumbers: readonly string[],
): Validation<Output> {
  const quoted = json.match(QUOTED_DIGITS);
  if (longNumbers.length === 0 && !quoted) return validation;
  const { issues } = validation;
  const results = new Set(issues ? [] : leavesOf(validation.value));
  const isRounded = (digits: string): boolean => results.has(Number(digits)) && !isExact(digits);
  const rounded = issues
    ? longNumbers[0]
    : (longNumbers.find(isRounded) ?? quoted?.find(isRounded));
  if (rounded === undefined) return validation;
  const shown = rounded.slice(0, MAX_DIGITS_SHOWN);
  const message = `${shown} has more digits than a number can hold, so it fits only where text does`;
  return { issues: [{ message }, ...(issues ?? [])] };
}
