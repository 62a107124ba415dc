/*
 * An app may keep an answer and drop the tool result whose label gave its values away. The answer
 * then comes back with real values that no detector finds. So the process remembers where it has put
 * values back. It does so by sentence, since apps join, trim and add to the answers that they keep.
 */
import { hash } from 'node:crypto';
import type { KernelState, Steps } from 'kernel-filters';
import { LRUCache } from 'lru-cache';
import { groupsAt } from '../../patterns.js';
import type { PiiSpan } from '../../span.js';
import { isDue } from '../pace.js';

/** The joined messages of a stream have no space between them, so a capital starts a sentence too. */
const SENTENCE = /(\s*)([^\n]*?(?:[.!?](?=[\s\p{Lu}])|$))/muy;

/** By the digest of a caller and a sentence. It holds no text, and at most about 15 MB. */
const remembered = new LRUCache<string, readonly PiiSpan[]>({
  maxSize: 200_000,
  sizeCalculation: (spans) => spans.length + 3,
});

interface Sentence {
  readonly text: string;
  readonly start: number;
}

function* sentencesOf(text: string): Generator<Sentence> {
  for (let at = 0; at < text.length; ) {
    const [whole = '', space = '', sentence = ''] = groupsAt(SENTENCE, text, at);
    yield { text: sentence.trimEnd(), start: at + space.length };
    at += whole.length;
  }
}

/** Not `callerOf`, since masking works with any state. */
const idOf = (id: unknown): string => (Object(id) === id ? '' : String(id));

/** One caller must not learn, from what is masked, which values another was told. */
export const callerKeyOf = ({ tenant, user }: KernelState): string =>
  `${idOf(tenant)}\n${idOf(user)}`;

const keyOf = (caller: string, { text }: Sentence): string =>
  hash('sha256', `${caller}\n${text}`, 'binary');

/** `spans` are in order. One that runs over a sentence's end is kept in pieces. */
export function rememberRestored(caller: string, text: string, spans: readonly PiiSpan[]): void {
  let next = 0;
  for (const sentence of sentencesOf(text)) {
    const { length } = sentence.text;
    const pieces: PiiSpan[] = [];
    for (let span = spans[next]; span && span.start < sentence.start + length; span = spans[next]) {
      const start = Math.max(0, span.start - sentence.start);
      const end = span.end - sentence.start;
      if (end > 0) pieces.push({ type: span.type, start, end: Math.min(length, end) });
      if (end > length) break;
      next++;
    }
    if (pieces.length > 0) remembered.set(keyOf(caller, sentence), pieces);
  }
}

/** Where the values stand in those sentences of a text that were restored for this caller. */
export function* findRestored(caller: string, text: string): Steps<PiiSpan[]> {
  const found: PiiSpan[] = [];
  if (remembered.size === 0) return found;
  for (const sentence of sentencesOf(text)) {
    for (const { type, start, end } of remembered.get(keyOf(caller, sentence)) ?? []) {
      found.push({ type, start: sentence.start + start, end: sentence.start + end });
    }
    if (isDue(sentence.text.length)) yield;
  }
  return found;
}
