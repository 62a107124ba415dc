import type { PiiSpan } from '../span.js';
import { detectPii } from './detect-pii.js';
import { kindsIn, type LabelKind } from './labels.js';

const LEADS: Partial<Record<LabelKind, string>> = {
  PHONE: 'phone: ',
  CALL: 'call: ',
  CREDIT_CARD: 'card: ',
  US_SSN: 'ssn: ',
};
/** A label reaches no further into a reply. */
const MAX_LENGTH = 200;

/** Finds a number whose label is in the question before it, as in "Your SSN, please?" "536904399". */
export function findInReply(question: string, reply: string): PiiSpan[] {
  if (reply.length > MAX_LENGTH || !/\p{Nd}{2}/u.test(reply)) return [];
  const sentences = question
    .trim()
    .slice(-2 * MAX_LENGTH)
    .split(/(?<=[.?!])\s+/);
  const asked = sentences.findLast((sentence) => sentence.endsWith('?')) ?? sentences.at(-1) ?? '';
  return [...kindsIn(asked)].flatMap((kind) => {
    const lead = LEADS[kind];
    if (!lead) return [];
    return detectPii(lead + reply)
      .filter(
        ({ type, start }) => start >= lead.length && type === (kind === 'CALL' ? 'PHONE' : kind),
      )
      .map(({ type, start, end }) => ({
        type,
        start: start - lead.length,
        end: end - lead.length,
      }));
  });
}
