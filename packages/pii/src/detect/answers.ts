import { eachMatch, matchAt } from '../patterns.js';
import type { FoundSpan, PiiType } from '../span.js';
import { narrowAddress } from './addresses/in-reply.js';
import { scanText } from './detectors.js';
import { kindsIn, type LabelKind } from './labels.js';
import type { Scan } from './scan.js';

/** The label to put before a reply, and the types that it may then give away. */
const LEADS: Partial<Record<LabelKind, readonly [string, ...PiiType[]]>> = {
  PHONE: ['phone: ', 'PHONE'],
  CALL: ['call: ', 'PHONE'],
  CREDIT_CARD: ['card: ', 'CREDIT_CARD'],
  PIN: ['PIN: ', 'SECRET'],
  PASSWORD: ['The password is ', 'SECRET'],
  US_SSN: ['SSN: ', 'US_SSN', 'NATIONAL_ID'],
  NATIONAL_ID: ['national id: ', 'NATIONAL_ID'],
  PASSPORT: ['passport: ', 'PASSPORT'],
  DRIVER_LICENSE: ['driving licence: ', 'DRIVER_LICENSE'],
  MEDICAL_ID: ['MRN: ', 'MEDICAL_ID'],
  ACCOUNT_ID: ['account: ', 'ACCOUNT_ID'],
  DATE_OF_BIRTH: ['born: ', 'DATE_OF_BIRTH'],
  ADDRESS: ['address: ', 'ADDRESS'],
  POSTCODE: ['postcode: ', 'ADDRESS'],
  PERSON: ['Name: ', 'PERSON'],
  NAME: ['Name: ', 'PERSON'],
};
/** A label reaches no further into a reply. */
const MAX_LENGTH = 200;

const SENTENCE_END = /[.?!]\s+/g;

/** The last sentence that ends with a question mark, or else the last of all. */
function lastQuestion(said: string): string {
  const text = said.trim().slice(-2 * MAX_LENGTH);
  let asked = '';
  let start = 0;
  eachMatch(SENTENCE_END, text, ({ 0: mark, index }) => {
    if (mark[0] === '?') asked = text.slice(start, index + 1);
    start = index + mark.length;
  });
  return asked && !text.endsWith('?') ? asked : text.slice(start);
}

/** Runs `find` on a reply, once with each label of the question in front of it. */
export function findInAnswer(
  question: string,
  reply: string,
  find: (text: string) => FoundSpan<PiiType>[],
): FoundSpan<PiiType>[] {
  if (reply.length > MAX_LENGTH) return [];
  return [...kindsIn(lastQuestion(question))].flatMap((kind) => {
    const entry = LEADS[kind];
    if (!entry) return [];
    const [lead, ...types] = entry;
    const text = lead + reply;
    const spans = find(text)
      .filter(({ type, start }) => start >= lead.length && types.includes(type))
      .map((span) => ({ ...span, start: span.start - lead.length, end: span.end - lead.length }));
    return kind === 'ADDRESS' ? spans.flatMap((span) => narrowAddress(reply, span)) : spans;
  });
}

/** A question mark, or the end of a request that someone answers with a number. */
const END_OF_QUESTION = /\?(?=["*]{0,2}\s)|\.(?=\r?\n\s{0,4}[^\n:.]{2,32}:[^\n]{0,40}\d{4})/g;
/** The rest of the asker's line, and then perhaps a time and the next speaker's name. */
const BEFORE_ANSWER =
  /[^\n\d?]{0,80}\n\s{0,8}(?:\[[\d :/-]{4,20}\] )?[^\n:.?]{1,32}:\*{0,2} |["*]{0,2}\s{1,8}/y;
const ANSWER = /[^\n?]{2,120}/y;
const MAY_HOLD_VALUE = /\d\d|^\p{Lu}[\p{L} '-]{1,40}[.!]?\s*$/u;

/** Finds the values in a transcript whose labels are in the turn before them. */
export function findAnswers(scan: Scan): void {
  const { text } = scan;
  let lastEnd = 0;
  eachMatch(END_OF_QUESTION, text, ({ index }) => {
    const end = index + 1;
    const before = text.slice(Math.max(lastEnd, end - MAX_LENGTH), end);
    lastEnd = end;
    const at = end + matchAt(BEFORE_ANSWER, text, end).length;
    const answer = matchAt(ANSWER, text, at);
    if (!MAY_HOLD_VALUE.test(answer) || scan.code.at(at) === 'code') return;
    const question = before.slice(before.lastIndexOf('\n') + 1);
    const isRequest = text[index] === '.';
    if (isRequest && /\d/.test(question)) return;
    for (const span of findInAnswer(question, answer, (led) => scanText(led).found)) {
      scan.found.push({ ...span, start: at + span.start, end: at + span.end });
    }
  });
}
