import { eachMatch, groupsAt, holdsAt, matchAt, matchBefore } from '../../patterns.js';
import type { Field } from '../fields.js';
import { isLabel } from '../labels.js';
import { languageNear } from '../language-near.js';
import { useOf } from '../names/word-lists.js';
import type { Scan } from '../scan.js';
import { lazy, phrasesOf } from '../vocabulary.js';
import { CAPITAL, isCapitalised, LETTER, plainWord } from '../words.js';
import { endOfUnits, LONE_POSTCODE, localityAt, POSTCODE_START } from './localities.js';
import { hasStreetEnding, type Street, streetAfter, streetBefore, streetWords } from './streets.js';

const HOUSE_NUMBER =
  /\d(?<![\w$€£/-]\d|\d[.,:]\d)\d{0,5}(?:[A-Za-z]| [A-D](?=,)| hs\b)?(?:[-/]\d{1,4}[A-Za-z]?|[-/](?:[A-Za-z]|I{2,3}|hs|bis)\b| # ?\d{1,3}[A-Z]?-\d{1,3}){0,2}(?![\w%/:º°]|[.,-]\d| ?(?:€|[GMK]B\b))|\bs\/n\b/g;
const LEADING =
  /(?<=(\b(?:(?:Flat|Apt\.?|Apartment|Unit|Suite|Studio) #?\d{1,4}[A-Za-z]?(?:, |,?\r?\n)(?:(?:[A-Z][a-z]{1,20} ){1,2}(?:House|Court|Building|Tower|Mansions), )?|\d{1,6} )))/y;
/** Most numbers have neither a capital nor a street's word beside them, and are passed over cheaply. */
const mayStartStreet = lazy(() => {
  const words = phrasesOf(({ streetWords }) => streetWords).join('|');
  return new RegExp(
    `,? (?:[${CAPITAL}\\d]|(?:[^\\s\\d]{1,20} ){0,2}(?:(?:${words})\\b|[${CAPITAL}]))`,
    'y',
  );
});
const MAY_END_STREET = new RegExp(
  `(?<=(?:[${CAPITAL}][${LETTER}-]{0,39}|str[a-zß]{0,4})(?: [a-z]{1,6})?\\.?,?(?: n[a-zú]{0,5}[.º°]{0,2}| #)? ?)`,
  'y',
);
const WORD_BEFORE = /(?<=\b([A-Z][a-z]{1,12}\.? ))/y;
const box = lazy(() => {
  const boxes = phrasesOf(({ postBoxes }) => postBoxes).map((phrase) =>
    phrase.replaceAll(' ', '\\.? ?'),
  );
  return new RegExp(
    String.raw`(?<=\b((?:${boxes.join('|')}|apt|(?<!(?:test|cipher) )suite)\.? ?#?))`,
    'iy',
  );
});

function isCalledAddress(scan: Scan, start: number): boolean {
  const [label] = scan.labelsAt(start, 0);
  return label?.kind === 'ADDRESS' && !/\d/.test(label.gap);
}

/** Returns where the address ends, if the street is believed. */
function takeStreet(scan: Scan, street: Street | undefined): number | undefined {
  if (!street) return undefined;
  const { text } = scan;
  const start = street.start - matchBefore(LEADING, text, street.start).length;
  const unitEnd = endOfUnits(text, street.end);
  const { end, isTelling } = localityAt(text, unitEnd);
  const hasFlat =
    /\b(?:apto?|apartment|suite|de?pto|appartement|appartamento|piso|wohnung)\b/i.test(
      text.slice(street.end, unitEnd),
    );
  if (!street.isSure && !isTelling && !hasFlat && !isCalledAddress(scan, start)) return undefined;
  const isInString = /["']/.test(text[start - 1] ?? '');
  if (scan.code.at(start) === 'code' && !(street.isSure && isInString)) return undefined;
  scan.add('ADDRESS', start, end);
  return end;
}

function findAtNumber(scan: Scan, number: string, at: number): number | undefined {
  const { text } = scan;
  const end = at + number.length;
  // Colombia numbers its streets, as in "Carrera 7 # 45-12".
  const gridWord = number.includes('#') ? matchBefore(WORD_BEFORE, text, at) : '';
  if (gridWord) return takeStreet(scan, { start: at - gridWord.length, end, isSure: true });
  const after = holdsAt(mayStartStreet(), text, end) ? streetAfter(text, at, number) : undefined;
  const before = holdsAt(MAY_END_STREET, text, at) ? streetBefore(text, at, end) : undefined;
  const boxLength = matchBefore(box(), text, at).length;
  // "BP 120/80" is a blood pressure.
  const postBox =
    boxLength > 0 && !/^\d{2,3}\/\d{2,3}$/.test(number)
      ? { start: at - boxLength, end, isSure: true }
      : undefined;
  const [first, second] = before?.isSure && !after?.isSure ? [before, after] : [after, before];
  return takeStreet(scan, first) ?? takeStreet(scan, second) ?? takeStreet(scan, postBox);
}

const NEXT_FIELD_OR_SENTENCE =
  /[,;.]? +(?:[\p{L}-]+ ?:|(?<=\p{Ll}{4}\. |\d\. )\p{Lu})|[.,;]$|;| \(/u;
const NO_ADDRESS = /[@{}=_]|:\/\/|^0x|\d[.:]\d+[.:]|^\W/;
const BEFORE_MORE = /[\w:-]/y;

function isStreetValue(value: string, kind: Field['kind']): boolean {
  if (NO_ADDRESS.test(value) || isLabel(value)) return false;
  const words = value.split(/[ ,./]+/);
  const hasNumber = words.some((word) => /^\d/.test(word));
  const hasName = words.some((word) => word.length > 2 && isCapitalised(word) && !/\d/.test(word));
  if (hasNumber && hasName) return true;
  const plain = words.map(plainWord);
  if (words.length > 8) return false;
  if (plain.some((word) => (words.length > 1 && streetWords().has(word)) || hasStreetEnding(word)))
    return true;
  return kind === 'STREET' && hasName && isCapitalised(value);
}

function takeField(scan: Scan, { kind, start, end, isDelimited }: Field): void {
  const { text } = scan;
  const whole = text.slice(start, end);
  if (kind === 'HOUSE') {
    const number = matchAt(/\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?/y, text, start);
    if (!holdsAt(BEFORE_MORE, text, start + number.length))
      scan.add('ADDRESS', start, start + number.length);
    return;
  }
  const value = isDelimited ? whole : whole.slice(0, NEXT_FIELD_OR_SENTENCE.exec(whole)?.index);
  if (!isStreetValue(value, kind)) return;
  const valueEnd = start + value.length;
  scan.add(
    'ADDRESS',
    start,
    isDelimited ? valueEnd : localityAt(text, endOfUnits(text, valueEnd)).end,
  );
}

const capitalise = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const NAME = `[${CAPITAL}][${LETTER}'-]{1,30}`;
const NAME_BEFORE = new RegExp(`(?<=((?:${NAME} ){1,2}|${NAME}))`, 'y');
const unnumbered = lazy(() => {
  const plain = phrasesOf(({ streetWords }) => streetWords).filter((word) => word.length > 2);
  const opens = new Set(phrasesOf(({ streetOpeners }) => streetOpeners));
  const openers = plain
    .filter((word) => opens.has(word))
    .map(capitalise)
    .join('|');
  const closers = plain
    .filter((word) => !opens.has(word) || word === 'avenue')
    .map(capitalise)
    .join('|');
  const opened = `(?:${openers})(?: (?:[a-z]{1,3}[ ']){0,2}${NAME}){1,3}`;
  return new RegExp(`${opened}|((?:${closers}|stra(?:ße|sse|at))\\b)`, 'g');
});

/** A street with no number is an address after "lives on" and the like, or before its postcode. */
function findUnnumbered(scan: Scan): void {
  eachMatch(unnumbered(), scan.text, ({ 0: street, 1: closer, index }) => {
    const name = closer ? matchBefore(NAME_BEFORE, scan.text, index) : '';
    if (closer && !name) return;
    takeStreet(scan, { start: index - name.length, end: index + street.length, isSure: false });
  });
}

const POSTCODE_AND_TOWN = /\d{5}(?<=[ ,]\d{5}) (\p{L}{3,30})/gu;
const streetBeforePostcode = lazy(() => {
  const openers = phrasesOf(({ streetOpeners }) => streetOpeners).filter(
    ({ length }) => length > 1,
  );
  const name = `(?: [${LETTER}'-]{1,24}){1,6}`;
  const number = String.raw`(?:,? (?:km\.? ?)?\d{1,4}(?:[,.]\d{1,3})?)?`;
  const opener = String.raw`(?<![${LETTER}\d])(?:\d{1,4},? )?(?:${openers.join('|')})\.?`;
  return new RegExp(`${opener}${name}${number}[,.]? $`, 'i');
});
const STREET_REACH = 80;

/** Before a postcode and a town, a street needs neither capitals nor a number. */
function findBeforePostcodes(scan: Scan): void {
  const { text } = scan;
  eachMatch(POSTCODE_AND_TOWN, text, ({ 0: locality, 1: town = '', index }) => {
    const isTown = isCapitalised(town) || useOf(plainWord(town)).otherwise === 'place';
    const before = isTown ? text.slice(Math.max(0, index - STREET_REACH), index) : '';
    const street = streetBeforePostcode().exec(before)?.[0];
    if (!street || scan.code.at(index) === 'code') return;
    const isMarked = /,|\d/.test(street) && languageNear(text, index) !== 'english';
    if (!isMarked && useOf(plainWord(town)).otherwise !== 'place') return;
    const end = Math.max(index + locality.length, localityAt(text, index - 1).end);
    scan.add('ADDRESS', index - street.length, end);
  });
}

function findLonePostcodes(scan: Scan): void {
  eachMatch(POSTCODE_START, scan.text, ({ index }) => {
    const [postcode, town] = groupsAt(LONE_POSTCODE, scan.text, index);
    if (!postcode) return;
    POSTCODE_START.lastIndex = index + postcode.length;
    if (town !== undefined && useOf(plainWord(town)).otherwise !== 'place') return;
    if (town !== undefined && town === town.toUpperCase() && /^(?:19|20)/.test(postcode)) return;
    if (scan.code.at(index) !== 'code') scan.add('ADDRESS', index, index + postcode.length);
  });
}

/** Finds streets with their numbers, flats, towns and postcodes. */
export function findAddresses(scan: Scan, fields: readonly Field[], hasDigits: boolean): void {
  for (const field of fields) {
    if (field.kind === 'ADDRESS' || field.kind === 'STREET' || field.kind === 'HOUSE')
      takeField(scan, field);
  }
  findUnnumbered(scan);
  if (!hasDigits) return;
  eachMatch(HOUSE_NUMBER, scan.text, ({ 0: number, index }) => {
    HOUSE_NUMBER.lastIndex = findAtNumber(scan, number, index) ?? HOUSE_NUMBER.lastIndex;
  });
  findBeforePostcodes(scan);
  findLonePostcodes(scan);
}
