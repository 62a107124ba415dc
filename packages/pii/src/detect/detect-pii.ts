import { KernelError } from 'kernel-filters';
import { type FoundSpan, mergeSpans, PII_TYPES, type PiiSpan, type PiiType } from '../span.js';
import { findAnswers, findInAnswer } from './answers.js';
import { scanText } from './detectors.js';
import { type Folded, fold } from './fold.js';
import { Scan } from './scan.js';
import { findNamedSecrets } from './secrets/named.js';
import { findUrlPasswords } from './secrets/places.js';

/** Decoding a password's own `%20` or `\"` would end it early. */
function findEscapedPasswords(original: string): FoundSpan<PiiType>[] {
  const scan = new Scan(original);
  findNamedSecrets(scan);
  findUrlPasswords(scan);
  return scan.found.filter(({ start, end }) => {
    const value = original.slice(start, end);
    return /%|\\[^u]/.test(value) && !/\\n|^\\|\\$/.test(value);
  });
}

/** Unsorted, and possibly overlapping. Offsets are the original's. */
export function findBuiltIn(original: string, folded: Folded): FoundSpan<PiiType>[] {
  const scan = scanText(folded.text);
  findAnswers(scan);
  if (scan.text === original) return scan.found;
  const spans = scan.found.map((span) => folded.unfold(span));
  return /[%\\]/.test(original) ? [...spans, ...findEscapedPasswords(original)] : spans;
}

/** Finds a value whose label is in the question before it, as in "Your SSN, please?" "536904399". */
export const findInReply = (question: string, reply: string): FoundSpan[] =>
  findInAnswer(question, reply, (text) => findBuiltIn(text, fold(text)));

/**
 * Finds names, addresses, contact details, identity and payment numbers, and secrets, in time
 * linear in the text. The spans are in order and do not overlap.
 *
 * @example detectPii('Mail ann@example.com'); // [{ type: 'EMAIL', start: 5, end: 20 }]
 */
export function detectPii(text: string): PiiSpan<PiiType>[] {
  if (typeof text !== 'string') {
    throw new KernelError('invalid-arguments', 'detectPii() takes a string.');
  }
  const spans = mergeSpans(findBuiltIn(text, fold(text)), (type) => PII_TYPES.indexOf(type));
  return spans.map(({ type, start, end }) => ({ type, start, end }));
}
