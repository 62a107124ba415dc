import { eachMatch, holdsAt, matchAt, matchBefore } from '../patterns.js';
import type { PiiType } from '../span.js';
import { isLabel, type Label, labelAfter, type LabelKind, TEXT_KINDS } from './labels.js';
import type { Scan } from './scan.js';
import { isMerelyCode } from './tagged-codes.js';

const TYPE_OF: Partial<Record<LabelKind, PiiType>> = {
  US_SSN: 'NATIONAL_ID',
  NATIONAL_ID: 'NATIONAL_ID',
  PASSPORT: 'PASSPORT',
  DRIVER_LICENSE: 'DRIVER_LICENSE',
  MEDICAL_ID: 'MEDICAL_ID',
  ACCOUNT_ID: 'ACCOUNT_ID',
  POSTCODE: 'ADDRESS',
  PIN: 'SECRET',
};

/** From a token's first digit on, with the groups that follow it after spaces. */
const FROM_DIGIT =
  /\d[A-Za-z\d]{0,40}(?:[-./][A-Za-z\d]{1,20}){0,16}(?:(?<!\w{9})(?: [A-Z]{1,6}(?= \d))? (?:- )?[A-Z]{0,4}\d[A-Z\d]{0,12}(?:[-./][A-Z\d]{1,12}){0,3}(?![a-z:])){0,7}(?: (?:[A-Z]{1,2}|\d\d?)(?![\w/-]| [a-z]|\.\w|:))?/g;
/** The letters before the first digit. */
const PREFIX =
  /(?<=((?:(?<![A-Za-z])[A-Z]{1,9}[-./]{1,2}){0,3}(?:\b[A-Za-z][a-z]{1,3}[-_]|[A-Z]{1,12}|[A-Za-z]{0,6})))/y;
const SPACED_PREFIX = /(?<=\b([A-Z]{1,5} (?:(?:nr|n[º°o])\.? (?<=[sS][eé]ri[aei] .{4,10}))?))/y;
const NO_PREFIX = /^(?:N[OR]|IS|ID) $/;

const DATE_OR_AMOUNT =
  /^(?:(?:19|20)\d\d(?:[-./]\d\d?[-./]\d\d?(?:T\d\d| \d\d?)?|-(?:19|20)\d\d)|\d\d?([-./])\d\d?\1(?:19|20)\d\d|\d\d?\/\d\d?\/\d\d|\d+\.\d\d?|\d{1,3}(?:[. ]000)+|\d+-?(?:[a-z]{2,}-?)+)$/;
/** The commonest numbers of prose, which are passed over before any label is looked for. */
const DATE_OR_PRICE = /^(?:\d\d?|20\d\d-\d\d-\d\d|\d+\.\d\d?)$/;
const WITH_UNIT = /(?<=[$€£¥₹] ?|\b(?:USD|EUR|GBP|CHF|PLN) )/y;
const BEFORE_UNIT =
  /,\d\d\b|,\d{3}\b| ?(?:[%€$£@]|(?:eur|euros?|usd|gbp|chf|pln|zł|dollars|reais|mg|ml|kg|km)(?![a-z]))/iy;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-/i;
const POSTCODE =
  /^(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}\b|\d\d-\d{3}|\d{3} \d\d\b|(?:[A-Z]{1,2}-)?\d{4,8}(?:-\d{3,4})?|[A-Z]{1,2}\d[A-Z\d]?(?: \d)?$)/;
/** As in "Postcode and town:". */
const WITH_TOWN = /^(?: \p{L}{1,3} | ?\/ ?)\p{L}{3,16}: $/u;
const MAX_DISTANCE = 5;
const MIN_DISTANT_LENGTH = 7;
const LIST_GAP = /^[^\d]*(?:\S*\d\S* ?){1,5}(?:, |,? [a-z]{1,3} |", ?")$/;
const SENTENCE_END = /[a-z]{4}[.!?]\s|\n\s*\S.*\n/;

/** Numbers that are written in a way that little else shares. */
const LAYOUTS: readonly (readonly [PiiType, RegExp])[] = [
  ['NATIONAL_ID', /^[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]\b/], // Italy
  ['NATIONAL_ID', /^[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d\d ?\d\d ?\d\d ?[A-D]$/], // United Kingdom
  ['NATIONAL_ID', /^\d{3}\.\d{3}\.\d{3}-\d\d\b|^\d\d?\.\d{3}\.\d{3}-[\dXK]$/], // Brazil, Chile
  ['NATIONAL_ID', /^756\.\d{4}\.\d{4}\.\d\d\b/], // Switzerland
  ['NATIONAL_ID', /^[12] \d\d [01]\d \d[\dAB] \d{3} \d{3}(?: \d\d)?$/], // France
  ['NATIONAL_ID', /^\d\d\.[01]\d\.[0-3]\d-\d{3}\.\d\d\b/], // Belgium
  ['NATIONAL_ID', /^\d\d ?[0-3]\d[01]\d{3} ?[A-Z] ?\d{3}$/], // Germany's pensions
  ['NATIONAL_ID', /^[A-Z]{4}\d\d[01]\d[0-3]\d(?:[HM][A-Z]{5}[A-Z\d]\d|[A-Z][A-Z\d][\dA])\b/], // Mexico
  ['NATIONAL_ID', /^\d{8} \d ?[A-Z]{2}\d$/], // Portugal
  [
    'DRIVER_LICENSE',
    /^[A-Z][A-Z9]{4}[ .-]?\d[0156]\d[0-3]\d\d[ .-]?[A-Z][A-Z9][ .-]?\d[A-Z\d]{2}\b/,
  ], // United Kingdom
  ['MEDICAL_ID', /^[1-9][A-Z][A-Z\d]\d-[A-Z][A-Z\d]\d-[A-Z]{2}\d\d\b/], // Medicare
];

/** Spain's DNI and NIE end in a check letter. */
function isSpanishId(value: string): boolean {
  const [, first, digits, letter] =
    /^([\dXYZ])-?(\d{7})-?([A-Z])$/.exec(value.replaceAll('.', '')) ?? [];
  if (!first) return false;
  const number = Number(`${/\d/.test(first) ? first : 'XYZ'.indexOf(first)}${digits}`);
  return 'TRWAGMYFPDXBNJZSQVHLCKE'[number % 23] === letter;
}

/** In "passport ID", the first word says more than the second. */
function tellingLabel(labels: readonly Label[]): Label | undefined {
  const [first, second] = labels.filter(({ kind, isDirect }) =>
    kind === 'VERSION' || kind === 'AMOUNT'
      ? isDirect
      : kind !== 'CALL' && !TEXT_KINDS.includes(kind),
  );
  const isGeneric = first !== undefined && /^(?:id|c[oó]d\w+|ref\w*|record)$/i.test(first.written);
  const isNext =
    isGeneric &&
    second !== undefined &&
    second.gap.length - first.gap.length <= first.written.length + 1;
  return isNext && TYPE_OF[second.kind]
    ? { ...second, distance: first.distance, isDirect: first.isDirect }
    : first;
}

/** The further a label is, and the more it could be an everyday word, the longer a value must be. */
function fits(value: string, { kind, written, distance, gap, isDirect }: Label): boolean {
  const digits = value.replace(/\D/g, '').length;
  const length = value.replace(/[^a-z\d]/gi, '').length;
  const isKey = isDirect && (written === '' || /[:=#>|]/.test(gap));
  const isEverydayWord = written.length <= 3 && written !== written.toUpperCase() && !isKey;
  if (isEverydayWord && /^[-_]|\//.test(gap)) return false;
  if (kind === 'PIN') {
    const isLongEnough = !isEverydayWord || written.startsWith('c') || digits > 3;
    return distance === 0 && /^\d{3,8}$/.test(value) && !/\d/.test(gap) && isLongEnough;
  }
  if (kind === 'POSTCODE') {
    const isNear = (distance === 0 || WITH_TOWN.test(gap)) && !/\d/.test(gap);
    return isNear && (!isEverydayWord || digits === 5);
  }
  if (digits < (length >= 8 ? 1 : 3) || length > 34 || DATE_OR_AMOUNT.test(value)) return false;
  if (digits < 3 && /[a-z]/.test(value)) return false;
  if (/\d{3}/.test(gap)) return distance <= 1 && length >= 7 && LIST_GAP.test(gap);
  if (distance === 0 && isEverydayWord) return length >= 7;
  if (distance === 0) return length >= (isKey || (isDirect && /[A-Z]{2}/.test(written)) ? 5 : 6);
  if (isEverydayWord || SENTENCE_END.test(gap) || gap.includes('\n')) return false;
  return distance <= (kind === 'ACCOUNT_ID' ? 3 : MAX_DISTANCE) && length >= MIN_DISTANT_LENGTH;
}

/** Returns whether a label says what the value is, be it personal or not. */
function takeLabelled(scan: Scan, start: number, end: number): boolean {
  const written = scan.text.slice(start, end);
  const isLong = written.length >= MIN_DISTANT_LENGTH && !DATE_OR_AMOUNT.test(written);
  const before = tellingLabel(scan.labelsAt(start, isLong ? MAX_DISTANCE : 1));
  const label = isLong && !before?.isDirect ? (labelAfter(scan.text, end) ?? before) : before;
  const type = label && TYPE_OF[label.kind];
  if (!label || !type) return label !== undefined && label.isDirect && label.kind !== 'VERSION';
  const value = matchOwnShape(written, label.kind);
  if (!value || !fits(value, label) || UUID.test(value)) return false;
  const isQuotedField = label.isDirect && /[:=] ?["']$/.test(label.gap);
  if (!isQuotedField && scan.code.at(start) === 'code') return false;
  scan.add(type, start, start + value.length);
  return true;
}

function matchOwnShape(written: string, kind: LabelKind): string | undefined {
  if (kind === 'POSTCODE') return POSTCODE.exec(written)?.[0];
  return kind === 'PIN' ? written.split(' ', 1)[0] : written;
}

function takeByLayout(scan: Scan, start: number, end: number): void {
  const value = scan.text.slice(start, end);
  if (value.length < 9 || /^\d+$/.test(value)) return;
  const type = isSpanishId(value)
    ? 'NATIONAL_ID'
    : LAYOUTS.find(([, layout]) => layout.test(value))?.[0];
  if (type && scan.code.at(start) !== 'code') scan.add(type, start, end);
}

/** The letters that belong to a number although a space parts them, as in "AB 123456". */
function spacedPrefix(text: string, start: number, digits: string): string {
  const spaced = matchBefore(SPACED_PREFIX, text, start);
  if (!spaced || NO_PREFIX.test(spaced) || isLabel(spaced)) return '';
  return spaced.indexOf(' ') <= 3 || digits.includes(' ') ? spaced : '';
}

const TAG = /(?<=\b([A-Z]{3,12})-)/y;

/** Inside a hash, base64 data or a path. */
const AFTER_DATA = /(?<=[A-Za-z\d\\]|\d-|[\w/]\+|[A-Za-z\d/]{8}\/)|0x/y;
const BEFORE_DATA = /\+\w|=/y;
const REST_OF_TOKEN = /[A-Za-z\d]*/y;

/** Finds identity, medical and account numbers, postcodes and PINs, by their labels or layouts. */
export function findIdentifiers(scan: Scan): void {
  const { text } = scan;
  eachMatch(FROM_DIGIT, text, ({ 0: digits, index }) => {
    const end = index + digits.length;
    FROM_DIGIT.lastIndex += matchAt(REST_OF_TOKEN, text, end).length;
    if (FROM_DIGIT.lastIndex > end) return;
    let start = index - matchBefore(PREFIX, text, index).length;
    if (start === index && DATE_OR_PRICE.test(digits)) return;
    if (end - start < 3 || holdsAt(WITH_UNIT, text, start) || holdsAt(BEFORE_UNIT, text, end))
      return;
    if (holdsAt(AFTER_DATA, text, start) || holdsAt(BEFORE_DATA, text, end)) return;
    start -= spacedPrefix(text, start, digits).length;
    const tag = matchBefore(TAG, text, index);
    if (tag && isMerelyCode(tag, digits)) return;
    if (takeLabelled(scan, start, end)) return;
    // As in "MRN12345" and "ACC-12345".
    const letters = text.slice(start, index);
    if (/^[A-Z]{3}/.test(letters) && isLabel(letters) && takeLabelled(scan, index, end)) return;
    takeByLayout(scan, start, end);
  });
}
