import { holdsAt, matchAt } from '../../patterns.js';
import type { Field } from '../fields.js';
import { isLabel } from '../labels.js';
import type { Scan } from '../scan.js';
import { isCapitalised } from '../words.js';
import { namedThings } from './cues.js';
import { cuePhrases, particles, type Traits, traitsOf } from './tokens.js';

const WORD = /\p{L}(?:(?![ºª])[\p{L}\p{M}]){0,40}(?:(?:-|'(?!s\b))[\p{L}\p{M}]+){0,3}/uy;
const JOINED = /[\d_@:(/º]|\.[a-z]/y;
const GAP = /(?:\.|,(?= )|) {1,2}|\./y;
const NOTHING_BUT_WORDS = /^[\p{L}\p{M} .,'-]+$/u;
const UNCASED = /^\p{Lo}/u;
const MAX_WORDS = 7;

interface FieldWord {
  readonly written: string;
  readonly start: number;
  readonly end: number;
  readonly traits: Traits;
}

/** The words from the start of a field, after any title, up to the first that is no part of a name. */
function wordsOf(text: string, { kind, start, end, isDelimited }: Field): FieldWord[] {
  const words: FieldWord[] = [];
  for (let at = start; at < end && words.length < MAX_WORDS; ) {
    const written = matchAt(WORD, text, at);
    if (!written || holdsAt(JOINED, text, at + written.length)) break;
    const word = { written, start: at, end: at + written.length, traits: traitsOf(written) };
    const { plain, isBarred, asName, weight } = word.traits;
    const isTitle = words.length === 0 && cuePhrases().kindOf(plain) === 'title';
    const isParticle = particles().has(plain);
    if (!isTitle && !isParticle) {
      const [first] = words;
      const isLowerCase = !isCapitalised(written) && !UNCASED.test(written);
      if (isBarred && (asName === 'none' || !isDelimited)) break;
      if (isLowerCase && (weight < 1 || (first && isCapitalised(first.written)))) break;
    }
    if (!isTitle) words.push(word);
    const gap = matchAt(GAP, text, word.end);
    const isAbbreviation = isTitle || written.length === 1;
    if (!gap || (gap[0] === '.' && !isAbbreviation) || (gap[0] === ',' && words.length > 2)) break;
    if (!isDelimited && (gap === '  ' || (gap[0] === ',' && kind === 'ROLE'))) break;
    at = word.end + gap.length;
  }
  const last = words.findLastIndex(
    ({ written, traits }) => isCapitalised(written) || !particles().has(traits.plain),
  );
  return words.slice(0, last + 1);
}

/** Things have names too, and a customer may be a firm, so the words must look like a person's. */
function looksLikePerson(scan: Scan, field: Field, words: readonly FieldWord[]): boolean {
  const { text, code } = scan;
  const traits = words.map((word) => word.traits);
  const first = words[0] as FieldWord;
  const isWhole = (words.at(-1) as FieldWord).end === field.end;
  if (field.isDelimited && !isWhole) return false;
  // After "Customer:" in a transcript comes what the customer said.
  if (!isWhole && (first.traits.weight < 1.5 || (words.length === 1 && field.kind === 'ROLE')))
    return false;
  if (traits.some(({ plain, weight }) => weight < 2 && namedThings().has(plain))) return false;
  const weight = traits.reduce((sum, word) => sum + word.weight, 0);
  const isGiven = first.traits.asName === 'given';
  if (code.at(field.start) !== 'prose')
    return words.length > 1 && isGiven && weight >= 4 && isCapitalised(first.written);
  if (UNCASED.test(first.written)) return false;
  if (!isCapitalised(first.written)) return words.length > 1 && isGiven && weight >= 4;
  if (words.length > 1) return weight >= 2 && first.traits.weight > 0;
  const isForm = isCapitalised(
    /\p{L}+\P{L}*$/u.exec(text.slice(Math.max(0, field.start - 24), field.start))?.[0] ?? '',
  );
  if (first.traits.otherwise === 'place' || first.traits.otherwise === 'word')
    return isGiven && isForm;
  return weight >= (isForm ? 1.5 : 2);
}

/** Where the name in a field is, if it has one. */
export function nameInField(scan: Scan, field: Field): [start: number, end: number] | undefined {
  const words = wordsOf(scan.text, field);
  const [first] = words;
  const last = words.at(-1);
  if (!first || !last || last.end - first.start < 2) return undefined;
  if (isLabel(scan.text.slice(first.start, last.end)) && first.traits.weight < 1) return undefined;
  // In code, `client_name` is as often a program's name as a person's.
  const isPart = field.isDelimited && last.end < field.end - 1;
  const hasPlainWord = words.some(({ traits }) => traits.weight === 0) && words.length > 1;
  if ((isPart || hasPlainWord) && scan.code.at(field.start) === 'code') return undefined;
  if (field.kind !== 'PERSON')
    return looksLikePerson(scan, field, words) ? [first.start, last.end] : undefined;
  const value = scan.text.slice(field.start, field.end);
  const isWords =
    words.length > 1 &&
    words.every(({ traits }) => traits.asName === 'none' && traits.otherwise === 'word');
  if (isWords || (field.isDelimited && !NOTHING_BUT_WORDS.test(value) && first.traits.weight < 1))
    return undefined;
  return [first.start, last.end];
}
