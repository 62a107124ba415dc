import { groupsAt, holdsAt, matchAt, matchBefore } from '../../patterns.js';
import { labelPhrases } from '../labels.js';
import { languageNear } from '../language-near.js';
import { neverNames } from '../names/tokens.js';
import { useOf } from '../names/word-lists.js';
import { lazy, months, wordSet } from '../vocabulary.js';
import { isCapitalised, LETTER, MID_SENTENCE, plainWord } from '../words.js';

/** A street with its number. It is `isSure` if it needs no town or label to be believed. */
export interface Street {
  readonly start: number;
  readonly end: number;
  readonly isSure: boolean;
}

interface StreetWord {
  readonly written: string;
  readonly plain: string;
  readonly start: number;
  readonly end: number;
}

const openers = wordSet(({ streetOpeners }) => streetOpeners);
const closers = wordSet(({ streetClosers }) => streetClosers);
const rareClosers = wordSet(({ rareStreetClosers }) => rareStreetClosers);
export const streetWords = wordSet(({ streetWords }) => streetWords);
export const links = wordSet(
  ({ particles }) => particles,
  ({ streetLinks }) => streetLinks,
);
const leads = wordSet(({ streetLeads }) => streetLeads);
const endings = wordSet(({ streetEndings }) => streetEndings);
const ending = lazy(() => new RegExp(`...(?:${[...endings()].join('|')})$`));

const WORD = `[${LETTER}][${LETTER}-]{0,39}`;
const NEXT_WORD = new RegExp(
  String.raw`(?:\.? {1,2}|[.'/] ?)(${WORD}|\d{1,3}(?:st|nd|rd|th)\b|\d\d?(?= [a-zA-Z]))`,
  'y',
);
/** As "V.le" is of "Viale". */
const CONTRACTED = String.raw`\b[A-Za-z](?:\.(?:z?za|le|so|go|da)|\.?º)`;
const PREVIOUS_WORD = new RegExp(
  String.raw`(?<=(${CONTRACTED}|${WORD}|\b\d\d?)(\.? |[.'/] ?))`,
  'y',
);
const NUMBER_SIGN = /(?<=((?:,? (?:n[º°or]?|nro|n[úu]m(?:ero)?)\.?[º°]? ?|,? #|,(?= ))? ?))/iy;
/** As in "ThinkPad 600". */
const ALSO_ENGLISH = /(?:pad|wal|gade|gata|lei|ring)$/;
const MAX_WORDS = 7;

const toWord = (written: string, start: number): StreetWord => ({
  written,
  plain: plainWord(written),
  start,
  end: start + written.length,
});

/** A full stop ends the street, unless it ends an abbreviation. */
function wordsAfter(text: string, at: number): StreetWord[] {
  const words: StreetWord[] = [];
  for (let end = at; words.length < MAX_WORDS; end = NEXT_WORD.lastIndex) {
    if (text[end] === '.' && (words.at(-1)?.written.length ?? 9) > 4) break;
    const [, written] = groupsAt(NEXT_WORD, text, end);
    if (!written) break;
    words.push(toWord(written, NEXT_WORD.lastIndex - written.length));
  }
  return words;
}

function wordBefore(text: string, at: number): StreetWord | undefined {
  const [, written, gap = ''] = groupsAt(PREVIOUS_WORD, text, at);
  if (!written) return undefined;
  const word = toWord(written, at - gap.length - written.length);
  return gap[0] === '.' && written.length > 4 && !word.plain.endsWith('str') ? undefined : word;
}

const isNamePart = ({ written, plain }: StreetWord): boolean =>
  (isCapitalised(written) && (/^[A-Z]$|^[IVX]+$/.test(written) || !neverNames().has(plain))) ||
  /^\d/.test(written);

export const hasStreetEnding = (plain: string): boolean =>
  ending().test(plain) && !plain.endsWith('ering') && useOf(plain).otherwise !== 'word';

/** "7 rue des Tanneurs" */
function afterOpener(start: number, [opener, ...rest]: StreetWord[]): Street | undefined {
  const isSure = streetWords().has(opener?.plain ?? '');
  const length = rest.findIndex((word) => !isNamePart(word) && !links().has(word.plain));
  const name = length < 0 ? rest : rest.slice(0, length);
  const last = name.findLast(({ written }) => isCapitalised(written));
  if (last)
    return { start, end: last.end, isSure: isSure || name.some(({ plain }) => links().has(plain)) };
  const lowerCase = rest[length];
  return lowerCase && length > 0 ? { start, end: lowerCase.end, isSure } : undefined;
}

/** Neither a year nor a round number. */
const LONG_NUMBER = /^(?!(?:19|20)\d\d$)\d{3,5}(?<!00)$/;

/** "418 Juniper Lane", or failing that any capitalised words. */
function beforeCloser(start: number, number: string, words: StreetWord[]): Street | undefined {
  let street: Street | undefined;
  for (const [i, word] of words.slice(0, 5).entries()) {
    const isNamed = i > 0 && closers().has(word.plain);
    const isPlain = streetWords().has(word.plain);
    const isArticle = i === 0 && word.written === 'The';
    if (isArticle) continue;
    if (!isNamePart(word) && !(isNamed && isPlain)) break;
    if (i === 0 && months().has(word.plain) && !closers().has(words[1]?.plain ?? '')) break;
    const isSure =
      (isNamed && (isPlain || !/^(?:19|20)\d\d$|^\d$/.test(number))) ||
      (i > 0 && rareClosers().has(word.plain) && LONG_NUMBER.test(number)) ||
      (i === 0 && word.plain === 'broadway');
    if (isSure || !street?.isSure) street = { start, end: word.end, isSure };
    if (isNamed && isPlain) break;
  }
  if (street || number.length < 2) return street;
  const closer = words.findIndex(
    ({ written }) => closers().has(written) && streetWords().has(written),
  );
  const isName =
    closer > 0 &&
    closer < 3 &&
    words.slice(0, closer).every(({ plain }) => !neverNames().has(plain));
  return isName ? { start, end: words[closer]?.end ?? start, isSure: true } : undefined;
}

const AFTER_NUMBER = /(?: (?:bis|ter)\b)?,?/y;

/** The street that follows a house number. */
export function streetAfter(text: string, start: number, number: string): Street | undefined {
  const numberEnd = start + number.length;
  const suffix = matchAt(AFTER_NUMBER, text, numberEnd);
  if (text[numberEnd + suffix.length] !== ' ') return undefined;
  const words = wordsAfter(text, numberEnd + suffix.length);
  const first = words[0]?.plain ?? '';
  if (/^\d+$/.test(first)) return undefined;
  const street = first.length > 1 && openers().has(first) ? afterOpener(start, words) : undefined;
  if (street?.isSure) return street;
  const closed = beforeCloser(start, number, words);
  return suffix && !closed?.isSure ? street : (closed ?? street);
}

/** "In via Roma" is Italian, and "via Zoom" is English. */
const AFTER_IN = /(?<=\b(?:in|di|alla|della|nella|sulla) )/y;

function isSureOpener(text: string, opener: StreetWord, name: StreetWord[]): boolean {
  if (streetWords().has(opener.plain) || holdsAt(AFTER_IN, text, opener.start)) return true;
  if (opener.plain === 'c') return text[opener.end] === '/' && name[0]?.written.length !== 1;
  const isMarked =
    text[opener.end] === '.'
      ? !text.endsWith('et ', opener.start) && opener.plain.length > 1
      : isCapitalised(opener.written) && opener.plain.length > 2;
  const isCounted = ({ plain }: StreetWord): boolean =>
    ['VERSION', 'ID'].includes(labelPhrases().kindOf(plain) ?? '');
  return isMarked && !name.some(isCounted);
}

/** Where "Am Alten Sportplatz" and "Burg. de Withstraat" start, from their last word. */
function startOfLeads(text: string, last: StreetWord): number {
  let { start } = last;
  let word = wordBefore(text, start);
  for (; word && leads().has(word.plain); word = wordBefore(text, word.start)) {
    if (isCapitalised(word.written)) start = word.start;
  }
  return start;
}

/** In "wohnt Am Bach 3", only a street gives the preposition a capital. */
function isLedByPreposition(text: string, start: number, name: readonly StreetWord[]): boolean {
  const first = name.findLast(({ written }) => isCapitalised(written));
  if (!first || first === name[0] || !leads().has(first.plain)) return false;
  return holdsAt(MID_SENTENCE, text, start) && languageNear(text, start) === 'german';
}

/** The street before a house number: "Calle Mayor 5", "Lindenstraße 5", or any capitalised words. */
export function streetBefore(text: string, numberStart: number, end: number): Street | undefined {
  const sign = matchBefore(NUMBER_SIGN, text, numberStart);
  const nameEnd = numberStart - sign.length;
  const dot = text[nameEnd - 1] === '.' ? 1 : 0;
  if (!sign && !/str\.$/i.test(text.slice(Math.max(0, nameEnd - 4), nameEnd))) return undefined;
  const head = `${text.slice(Math.max(0, nameEnd - 120), nameEnd - dot)}${dot ? '.' : ''} `;
  const offset = nameEnd + 1 - head.length;
  const name: StreetWord[] = [];
  let street: Street | undefined;
  for (
    let word = wordBefore(head, head.length);
    word && name.length < MAX_WORDS;
    word = wordBefore(head, word.start)
  ) {
    const start = offset + word.start;
    const isNamed = name.some(({ written }) => isCapitalised(written));
    if (isNamed && openers().has(word.plain)) {
      return { start, end, isSure: street?.isSure || isSureOpener(head, word, name) };
    }
    const isLast = name.length === 0;
    const mayBeStreet = isCapitalised(word.written) || word.plain.includes('str');
    if (isLast && mayBeStreet && hasStreetEnding(word.plain)) {
      const isSure = !ALSO_ENGLISH.test(word.plain) || languageNear(text, end) !== 'english';
      return { start: offset + startOfLeads(head, word), end, isSure };
    }
    const isCloser = isLast && closers().has(word.plain);
    if (!isNamePart(word) && !links().has(word.plain) && !isCloser) break;
    const closer = name[0]?.plain ?? '';
    const last = closer || word.plain;
    const isCounted =
      !closers().has(last) && (months().has(last) || labelPhrases().kindOf(last) !== undefined);
    const isClosed = closers().has(closer) && (streetWords().has(closer) || endings().has(closer));
    if (isCapitalised(word.written) && name.length < 3 && !street?.isSure && !isCounted)
      street = { start, end, isSure: isClosed };
    name.push(word);
  }
  return street && !street.isSure && isLedByPreposition(text, street.start, name)
    ? { ...street, isSure: true }
    : street;
}
