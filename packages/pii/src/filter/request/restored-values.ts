/*
 * An app may keep an answer and drop the tool result whose label gave its values away. The answer
 * then comes back with real values that no detector finds. So the process remembers each value that
 * it has put back, with the few characters before it: apps join, cut and add to what they keep.
 */
import { hash } from 'node:crypto';
import type { KernelState, Steps } from 'kernel-filters';
import { LRUCache } from 'lru-cache';
import { hashOf } from '../../detect/names/word-table.js';
import type { PiiSpan, Range } from '../../span.js';
import { endOfWord } from '../find/value-index.js';
import { isDue } from '../pace.js';

/** So much of the text before a value must be the same, or one caller could test guesses of another's values. */
export const LEAD_LENGTH = 24;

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

function longestWordIn(value: string): Range {
  let longest = { start: 0, end: 0 };
  for (let start = 0; start < value.length; ) {
    const end = endOfWord(value, start);
    if (end - start > longest.end - longest.start) longest = { start, end };
    start = end;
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
  const lead = before.trimStart();
  const start = -word.start;
  const digest = digestOf(caller, lead + value);
  const trace = { type, leadStart: start - lead.length, start, end: start + value.length, digest };
  const key = hashOf(caller) ^ hashOf(value.slice(word.start, word.end));
  const others = remembered.get(key)?.filter((other) => other.digest !== digest) ?? [];
  remembered.set(key, [trace, ...others].slice(0, TRACES_PER_WORD));
}

/** The values that stand around the word at `at`. */
function valuesAt(caller: string, text: string, at: number, traces: readonly Trace[]): PiiSpan[] {
  return traces
    .filter(({ leadStart, end, digest }) => {
      const written = text.slice(Math.max(0, at + leadStart), at + end);
      return digestOf(caller, written) === digest;
    })
    .map(({ type, start, end }) => ({ type, start: at + start, end: at + end }));
}

/** Where a text holds values that were restored for this caller. */
export function* findRestored(caller: string, text: string): Steps<PiiSpan[]> {
  const found: PiiSpan[] = [];
  if (remembered.size === 0) return found;
  const callerHash = hashOf(caller);
  for (let at = 0; at < text.length; ) {
    const end = endOfWord(text, at);
    const traces = text[at] !== ' ' && remembered.get(callerHash ^ hashOf(text.slice(at, end)));
    if (traces) found.push(...valuesAt(caller, text, at, traces));
    if (isDue()) yield;
    at = end;
  }
  return found;
}
