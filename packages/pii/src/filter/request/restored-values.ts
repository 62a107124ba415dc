/*
 * An app may keep an answer and drop the tool result whose label gave its values away. The answer
 * then comes back with real values that no detector finds. So the process remembers each value that
 * it has put back, with the few characters before it: apps join, cut and add to what they keep.
 */
import { hash } from 'node:crypto';
import type { KernelState, Steps } from 'kernel-filters';
import { LRUCache } from 'lru-cache';
import { hashOf } from '../../detect/names/word-table.js';
import { LETTER } from '../../detect/words.js';
import type { PiiSpan } from '../../span.js';
import { isDue } from '../pace.js';

/** So much of the text before a value must be the same, or one caller could test guesses of another's values. */
export const LEAD_LENGTH = 24;

/** A script without spaces has a word in each letter. */
const WORD = new RegExp(String.raw`\d+|[${LETTER}]+|\p{L}`, 'gu');

/** A value with the text before it. Its offsets count from the start of the value's longest word. */
interface Trace {
  readonly type: string;
  readonly leadStart: number;
  readonly start: number;
  readonly end: number;
  readonly digest: string;
}

const TRACES_PER_WORD = 32;

/** By a cheap hash of the caller and that word. It holds no text. */
const remembered = new LRUCache<number, readonly Trace[]>({
  maxSize: 50_000,
  sizeCalculation: (traces) => traces.length,
});

/** Not `callerOf`, since masking works with any state. */
const idOf = (id: unknown): string => (Object(id) === id ? '' : String(id));

export const callerKeyOf = ({ tenant, user }: KernelState): string =>
  `${idOf(tenant)}\n${idOf(user)}\n`;

const digestOf = (caller: string, text: string): string => hash('sha256', caller + text, 'binary');

function longestWordIn(value: string): RegExpExecArray | undefined {
  let longest: RegExpExecArray | undefined;
  for (const word of value.matchAll(WORD)) {
    if (word[0].length > (longest?.[0].length ?? 0)) longest = word;
  }
  return longest;
}

/** `before` is the `LEAD_LENGTH` characters before the value, or as many as its message has. */
export function rememberRestored(
  caller: string,
  type: string,
  value: string,
  before: string,
): void {
  const word = longestWordIn(value);
  if (!word) return;
  const lead = before.trimStart();
  const start = -word.index;
  const digest = digestOf(caller, lead + value);
  const trace = { type, leadStart: start - lead.length, start, end: start + value.length, digest };
  const key = hashOf(caller) ^ hashOf(word[0]);
  const others = remembered.get(key)?.filter((other) => other.digest !== digest) ?? [];
  remembered.set(key, [trace, ...others].slice(0, TRACES_PER_WORD));
}

/** Where a text holds values that were restored for this caller. */
export function* findRestored(caller: string, text: string): Steps<PiiSpan[]> {
  const found: PiiSpan[] = [];
  if (remembered.size === 0) return found;
  const callerHash = hashOf(caller);
  for (const { 0: word, index } of text.matchAll(WORD)) {
    for (const { type, leadStart, start, end, digest } of remembered.get(
      callerHash ^ hashOf(word),
    ) ?? []) {
      const written = text.slice(Math.max(0, index + leadStart), index + end);
      if (digestOf(caller, written) === digest)
        found.push({ type, start: index + start, end: index + end });
      if (isDue()) yield;
    }
    if (isDue()) yield;
  }
  return found;
}
