import { holdsAt } from '../patterns.js';
import type { Candidate } from './candidate.js';

/** Issuers' prefixes with their usual lengths. */
const COMMON = /^(?:(?:[46]\d|5[0-8]|2[2-7]|35)\d{14}|3[47]\d{13})$/;
const RARE =
  /^(?:4\d{12}|[46]\d{18}|3[0689]\d{12}|(?:1800|2131)\d{11}|62\d{15,16}|(?:50(?:18|20|38)|5893|6304|6759|676[1-3])\d{8,15})$/;
/** A country code, a decimal, or a row of bytes. */
const NO_CARD = /\+|^\d+\.\d+$|^(?:\d\d ){7}/;
const GROUPED = /^\d{4}(?:\D+\d{3,6}){2,4}$/;

/** Inside a decimal, a hash or a UUID. */
const JOINED_BEFORE = /(?<=\+|\d[._-]|\w\.\.|\d[a-f]{1,8}|\b[\da-f]{4,8}-|\b(?!cc)[a-f]{1,8})/iy;
const JOINED_AFTER = /[._-]\d|-?[a-f]{1,8}(?:\d|\b)/iy;
/** As in `"sheet_id": `. A card's own id, or a payment's, may well be its number. */
const AFTER_KEY = /(?<=(?<!(?:card|pay|cc)\w{0,16})(?:"\s?:\s?"?|=["']?|_id: ))/iy;
const AFTER_QUOTE = /(?<=["'])/y;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let i = 0; i < digits.length; i++) {
    const digit = Number(digits[digits.length - 1 - i]) * (1 + (i % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

/** A card by its digits alone. Only a key talks it away, or any label if its length is a rare one. */
export function isValidCard(number: Candidate): boolean {
  const { digits, written, text, start, end } = number;
  if (NO_CARD.test(written)) return false;
  if (!COMMON.test(digits)) {
    if (!number.isBare && !GROUPED.test(written)) return false;
    return (
      RARE.test(digits) &&
      passesLuhn(digits) &&
      number.standsAlone &&
      !number.isCalledAnId &&
      !number.isInCode
    );
  }
  if (!passesLuhn(digits)) return false;
  if (holdsAt(JOINED_BEFORE, text, start) || holdsAt(JOINED_AFTER, text, end)) return false;
  if (!number.isBare) return true;
  const isSomethingElse = number.isCalled('ID') || number.isCalled('AMOUNT');
  if (isSomethingElse && holdsAt(AFTER_KEY, text, start)) return false;
  return !number.isInCode || holdsAt(AFTER_QUOTE, text, start) || number.isCalled('CREDIT_CARD', 2);
}

/** A mistyped card is still a card. */
export function isCalledCard(number: Candidate): boolean {
  const { digits, written } = number;
  if (digits.length < 12 || digits.length > 19 || /[+(]/.test(written)) return false;
  if (holdsAt(JOINED_BEFORE, number.text, number.start)) return false;
  if (GROUPED.test(written) || passesLuhn(digits)) return number.isCalled('CREDIT_CARD', 8);
  return number.isCalled('CREDIT_CARD', digits.length === 16 ? 4 : 1);
}
