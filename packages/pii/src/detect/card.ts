import type { Candidate } from './candidate.js';

/** Issuers' prefixes with their usual lengths. */
const COMMON = /^(?:(?:[46]\d|5[0-8]|2[2-7]|35)\d{14}|3[47]\d{13})$/;
const RARE = /^(?:4\d{12}|[46]\d{18}|3[0689]\d{12}|(?:1800|2131)\d{11}|62\d{15,16})$/;
const GROUPED = /^\d{4}(?:\D+\d{3,6}){2,4}$/;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let i = 0; i < digits.length; i++) {
    const digit = Number(digits[digits.length - 1 - i]) * (1 + (i % 2));
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

/** A card by its digits alone. No label talks it away, unless its length is a rare one. */
export function isValidCard(number: Candidate): boolean {
  const { digits } = number;
  if (COMMON.test(digits)) return passesLuhn(digits);
  return RARE.test(digits) && passesLuhn(digits) && !number.isCalled('OTHER');
}

/** A mistyped card is still a card. */
export function isCalledCard(number: Candidate): boolean {
  const { digits, written } = number;
  if (digits.length < 12 || digits.length > 19 || /[+(]/.test(written)) return false;
  return number.isCalled('CREDIT_CARD', GROUPED.test(written) || passesLuhn(digits) ? 8 : 2);
}
