import { countrySpecs, ValidationErrorsIBAN, validateIBAN } from 'ibantools';
import { eachMatch, holdsAt, matchAt } from '../patterns.js';
import type { Scan } from './scan.js';

/** The check digits, which are quicker to find than the country's letters before them. */
const START = /\d\d(?<=(?:\b|_|iban)([a-z]{2}[ -]?)\d\d)(?=(?:[ .-]{0,2}[a-z\d]){11})/gi;
const AFTER_IBAN = /(?<=iban[^\d]{0,40})/iy;
const AFTER_BANK_WORD =
  /(?<=(?:iban|account|acct|bank|transfer|konto|compte|cuenta|conto|rekening)[^\d]{0,40})/iy;
/** Capitals and digits, unbroken or in fours. */
const ANY_LENGTH = /[A-Z]{2}\d\d(?:[A-Z\d]{11,32}|(?: [A-Z\d]{4}){2,8}(?: \d{1,3})?)\b/y;

/** As in `TEST-DE00 1234`. */
const INSIDE_CODE = /(?<=[A-Z]{2}(?<!IBAN)-)/y;
const IN_FOURS = /^[A-Z]{2}\d\d(?: [A-Z\d]{4})+(?: [A-Z\d]{1,3})?$/;
/** Poles write their IBAN without its "PL". */
const POLISH_ACCOUNT = /\b\d\d(?:[ -]?\d{4}){6}\b/g;

const shapes = new Map<number, RegExp>();

function shapeOf(length: number): RegExp {
  let shape = shapes.get(length);
  if (!shape) {
    shape = new RegExp(String.raw`(?:[ .\t\r\n-]{0,2}[a-z\d]){${length}}(?![a-z\d])`, 'iy');
    shapes.set(length, shape);
  }
  return shape;
}

/** A wrong check digit passes in fours, or after a word such as "account": a mistyped IBAN still identifies. */
function isIban(written: string, text: string, start: number): boolean {
  const { errorCodes } = validateIBAN(written.replace(/[^a-z\d]/gi, '').toUpperCase());
  if (errorCodes.includes(ValidationErrorsIBAN.WrongBBANFormat)) return false;
  if (!errorCodes.includes(ValidationErrorsIBAN.WrongIBANChecksum)) return true;
  if (holdsAt(INSIDE_CODE, text, start)) return false;
  if (IN_FOURS.test(written)) return true;
  return /^[A-Z]{2}\d/i.test(written) && holdsAt(AFTER_BANK_WORD, text, start);
}

export function findIbans(scan: Scan): void {
  const { text } = scan;
  eachMatch(START, text, ({ 1: head = '', index }) => {
    const start = index - head.length;
    const length = countrySpecs[head.slice(0, 2).toUpperCase()]?.chars;
    let written = length ? matchAt(shapeOf(length), text, start) : '';
    if (!written || !isIban(written, text, start)) {
      written = matchAt(ANY_LENGTH, text, start);
      if (!written || !holdsAt(AFTER_IBAN, text, start)) return;
    }
    START.lastIndex = start + written.length;
    scan.add('IBAN', start, START.lastIndex);
  });
  eachMatch(POLISH_ACCOUNT, text, ({ 0: written, index: start }) => {
    const isValid = validateIBAN(`PL${written.replace(/\D/g, '')}`).valid;
    if (isValid && scan.code.at(start) !== 'code') {
      scan.add('IBAN', start, start + written.length);
    }
  });
}
