import { eachMatch, groupsAt, holdsAt, matchAt } from '../patterns.js';
import type { Range } from '../span.js';
import { type Label, labelAfter } from './labels.js';
import type { Scan } from './scan.js';
import { months } from './vocabulary.js';
import { LETTER, plainWord, wordBefore } from './words.js';

const DAY = String.raw`\d\d?(?:st|nd|rd|th|er|[º°.e])?`;
const YEAR = String.raw`(?:(?:1[89]|20)\d\d|'?\d\d)(?!\d)`;
const NUMERIC =
  /\d{1,4}(?: ?[-./] ?| )\d\d?(?: ?[-./] ?| )\d{2,4}(?:T[\d:.]{5,12}Z?)?|\d\d?[-./]\d{2,4}|\d{8}|\d{6}/y;
const DAY_FIRST = new RegExp(
  String.raw`${DAY}(?:[ /-]| of | de )?([${LETTER}]{3,12})(?:\.?(?:,? |[/-]| del? )?${YEAR})?`,
  'y',
);
const AFTER_MONTH = new RegExp(String.raw`${DAY}(?:,? |[/-])${YEAR}|${YEAR}(?![a-z])|${DAY}`, 'y');
const YEAR_ALONE = /(?:19|20)\d\d(?!\d)/y;
const MAX_DISTANCE = 4;
const NUMBER = /\d(?<![\d_]\d)/g;
const MONTH_GAP = /^\.?(?:[ /-]| de )$/;

function dateAt(text: string, at: number): Range | undefined {
  const month = wordBefore(text, Math.max(0, at - 5), at);
  if (month && months().has(month.plain) && MONTH_GAP.test(text.slice(month.end, at))) {
    return { start: month.start, end: at + matchAt(AFTER_MONTH, text, at).length };
  }
  const [spelt, name = ''] = groupsAt(DAY_FIRST, text, at);
  if (spelt && months().has(plainWord(name))) return { start: at, end: at + spelt.length };
  const date = matchAt(NUMERIC, text, at) || matchAt(YEAR_ALONE, text, at);
  return date ? { start: at, end: at + date.length } : undefined;
}

/** "Born in Leeds on" still labels a date. "Born in 1980, she joined on" does not. */
function isBirthLabel({ kind, written, distance, gap }: Label): boolean {
  if (kind !== 'DATE_OF_BIRTH' || /\d\d|[a-z]{3}\. [A-Z]/.test(gap)) return false;
  // "geb." and "dob:" label a date, but in a hash the same letters are chance.
  if (written.length <= 3 && gap === '' && written !== '') return false;
  return distance === 0 || !gap.includes('\n');
}

/** German and Dutch put the verb last, and a star marks a birth in a register. */
const BEFORE_VERB = /(?: (?:in|te) \p{Lu}\p{L}{2,24})? geboren\b/uy;
const AFTER_STAR = /(?<=\p{L}(?:,? \(|, )\* ?)/uy;

const isCalledBirthAfter = (text: string, start: number, end: number): boolean =>
  holdsAt(BEFORE_VERB, text, end) ||
  holdsAt(AFTER_STAR, text, start) ||
  labelAfter(text, end)?.kind === 'DATE_OF_BIRTH';

/** A date is personal only where a label calls it a birth's. */
export function findBirthDates(scan: Scan): void {
  const { text } = scan;
  eachMatch(NUMBER, text, ({ index }) => {
    const date = dateAt(text, index);
    if (!date) return;
    const { start, end } = date;
    const isWhole = end - start > 5;
    NUMBER.lastIndex = Math.max(end, index + 1);
    if (isWhole && isCalledBirthAfter(text, start, end) && scan.code.at(start) !== 'code') {
      scan.add('DATE_OF_BIRTH', start, end);
      return;
    }
    // "Birth date" and "fecha de nacimiento" each hold the plain word for a date.
    const label = scan
      .labelsAt(start, isWhole ? MAX_DISTANCE : 0)
      .find(({ kind, written }) =>
        kind === 'AMOUNT' ? !/^(?:dat|fecha)/i.test(written) : kind === 'DATE_OF_BIRTH',
      );
    if (!label || !isBirthLabel(label)) return;
    if (label.isDirect || scan.code.at(start) !== 'code') scan.add('DATE_OF_BIRTH', start, end);
  });
}
