import { isPossiblePhoneNumber, isValidPhoneNumber } from 'libphonenumber-js/core';
import metadata from 'libphonenumber-js/min/metadata';
import { anyOf, holdsAt } from '../patterns.js';
import type { Candidate } from './candidate.js';

/** Ways of writing a national number that little else shares. */
const NATIONAL = new RegExp(
  `^(?:${anyOf([
    /(?:(?:00)?1[ .-]?)?(?:\(\d{3}\)[ .-]?\d{3}[ .-]?|\d{3}([.-])\d{3}\1|[2-9]\d\d(?:[ /-]| - )\d{3}(?:[ -]| - ))\d{4}/, // North America
    /(?!\d{5}-\d{4}$|\d\d-\d{7}$)(?=(?:\D*\d){9,12}$)0[1-9]\d{0,3}(?:(?: ?[/-] ?| )\d{2,8}){1,4}/, // a trunk prefix, but no ZIP+4 or EIN
    /0[1-9](?:\.\d\d){4}/, // France
    /(?=(?:\D*\d){8,12}$)(?:8 ?)?\((?!(?:19|20)\d\d\))\d{2,5}\) ?(?:9 )?\d{2,8}(?:[ -]\d{2,5}){0,3}/, // an area code
    /8[ -]\d{3}[ -]\d{3}[ -]\d\d[ -]?\d\d/, // Russia
    /[1-9]\d (?!(?:19|20)\d\d-)9?\d{4}-\d{4}/, // Brazil
    /[6-9]\d\d(?: \d\d){3}/, // Spain
    /[6-9]\d{4}[ -]\d{5}/, // India
    /1[3-9]\d[ -]\d{4}[ -]\d{4}/, // China
    /0(?:7\d{9}|[467]\d{8}|1[5-7]\d{8,9})/, // mobiles in Europe and Australia, unbroken
  ])})$`,
);
const NORTH_AMERICAN = /^1?[2-9]\d\d[2-9]\d{6}$/;
const NORTH_AMERICAN_LAYOUT = /^(?:\(\d{3}\) ?|\d{3}-)\d{3}-\d{4}$/;
const LEADING_NORTH_AMERICAN = /^(?:[2-9]\d\d \d{3} |(?:\(\d{3}\) ?|\d{3}-)\d{3}-)\d{4}(?= )/;
const AFTER_QUOTE = /(?<=["'`]|[a-z:] )/iy;
const DECIMAL = /^\+?\d+\.\d+(?: |$)/;
const THOUSANDS = /^\+?[1-9]\d{0,2}(?:([ .])\d{3})(?:\1\d{3})+$/;
const DATE_AND_MORE = /^[0-3]\d(?:([/-])[01]\d\1\d\d| [01]\d (?:19|20)\d\d) |\/[01]?\d\/20\d\d$/;
/** As in `Safari/6533.20.6`, and in a sum. */
const VERSION_OR_DECIMAL = /(?<=[a-z]\/)\d+\.|\+ ?\d{5,}\.\d/iy;
const YEARS = /^(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d$/;
const LABEL_AFTER =
  /[ -]{0,3}\(?(?:office|fax|mobile|cell|home|work|phone|tel)\b(?! ?[:\w])|,? ?(?:x|ext\.? ?)\d| is (?:my|his|her|our|their) (?:new |work |home )?(?:cell|mobile|phone|number|fax)\b/iy;
/** A signature's "T:" and "M:". */
const AFTER_INITIAL = /(?<=(?<![\w"'/])[TMFP]:\s{1,2})/iy;
/** As in a memory map's `fc:01 1318064`. */
const AFTER_DEVICE = /(?<=\b[\da-f]{2}:)/y;
/** Two spaces part the columns of a log. */
const COLUMNS = /\d {2}\d/;
/** A signature or a contact's row gives its number no label. */
const BEFORE_EMAIL = /[\s,;|/]{1,4}[\w.+-]{1,64}@[a-z]/iy;
const AFTER_EMAIL = /(?<=@[\w.-]{1,64}\.[a-z]{2,8}[\s,;|/]{1,4})/iy;

const isValid = (international: string): boolean => isValidPhoneNumber(international, metadata);
const isInternational = (written: string): boolean => /^\(?\+/.test(written);
const isBesideEmail = ({ text, start, end }: Candidate): boolean =>
  holdsAt(BEFORE_EMAIL, text, end) || holdsAt(AFTER_EMAIL, text, start);

/** With a country code. The library is asked only where the way of writing leaves doubt. */
function isDialledAbroad({ written, digits }: Candidate): boolean {
  if (!isInternational(written)) {
    return /^0(?:0|11 )[1-9]/.test(written) && isValid(`+${digits.replace(/^(?:00|011)/, '')}`);
  }
  if (digits[0] === '0') return false;
  if (DECIMAL.test(written) || THOUSANDS.test(written)) return isValid(`+${digits}`);
  const isGrouped = written.length > digits.length + 1;
  return (isGrouped && digits.length >= 10) || isPossiblePhoneNumber(`+${digits}`, metadata);
}

/** Code is full of numbers, and of words such as "call" and "cell". */
function isPhoneInCode(number: Candidate): boolean {
  const { written, digits } = number;
  if (DECIMAL.test(written)) return false;
  if (number.isCalled('PHONE')) return true;
  if (!holdsAt(AFTER_QUOTE, number.text, number.start)) return false;
  return isInternational(written) ? isValid(`+${digits}`) : NORTH_AMERICAN_LAYOUT.test(written);
}

export function isPhone(number: Candidate): boolean {
  const { written, digits, text, start, end } = number;
  if (digits.length < 7 || digits.length > (written.includes('(0)') ? 16 : 15)) return false;
  if (holdsAt(VERSION_OR_DECIMAL, text, start)) return false;
  if (number.isInCode) return isPhoneInCode(number);
  if (isInternational(written) && isDialledAbroad(number)) return true;
  if (COLUMNS.test(written) && !number.isCalled('PHONE')) return false;
  if (NATIONAL.test(written) && !DATE_AND_MORE.test(written) && !holdsAt(AFTER_DEVICE, text, start))
    return /^1\D|\(/.test(written) || !number.isCalledAnId;
  if (YEARS.test(written) || number.isCalledAnId || number.isCalled('AMOUNT')) return false;
  if (DECIMAL.test(written)) return /^\d{3,4}\.\d{4,8}$/.test(written) && number.isCalled('PHONE');
  const isBare = number.isBare && !NORTH_AMERICAN.test(digits);
  const isPlain = isBare || THOUSANDS.test(written);
  return (
    number.isCalled('PHONE', isPlain ? 2 : 4) ||
    number.isCalled('CALL', isBare ? 0 : isPlain ? 1 : 3) ||
    holdsAt(AFTER_INITIAL, text, start) ||
    holdsAt(LABEL_AFTER, text, end) ||
    (NORTH_AMERICAN.test(digits) && isBesideEmail(number) && isValid(`+1${digits.slice(-10)}`)) ||
    isDialledAbroad(number)
  );
}

/** How much of a row of numbers is the phone number that it starts with. 0 if that is unclear. */
export function leadingPhoneLength(written: string): number {
  if (!isInternational(written)) return LEADING_NORTH_AMERICAN.exec(written)?.[0].length ?? 0;
  const ends = [...written.slice(0, 32).matchAll(/\d(?= |$)/g)].map(({ index }) => index + 1);
  const isWhole = (end: number): boolean =>
    end > 8 && isValid(written.slice(0, end).replace(/^\(/, ''));
  return ends.findLast(isWhole) ?? 0;
}
