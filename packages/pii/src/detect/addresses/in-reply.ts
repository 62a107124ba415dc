import type { FoundSpan, PiiType } from '../../span.js';
import { useOf } from '../names/word-lists.js';
import { months } from '../vocabulary.js';
import { plainWord } from '../words.js';
import { hasStreetEnding, links, streetWords } from './streets.js';

type Span = FoundSpan<PiiType>;

interface Token {
  /** A `link` is a word such as "de" or "the", which says nothing either way. */
  readonly kind: 'number' | 'name' | 'link' | 'everyday';
  readonly start: number;
  readonly end: number;
}

const TOKEN = /\d[\p{L}\d/-]*|\p{L}[\p{L}'’-]*/gu;

function kindOf(word: string, startsReply: boolean): Token['kind'] {
  if (/^\d/.test(word)) return 'number';
  const plain = plainWord(word);
  if (links().has(plain) || plain.length < 2) return 'link';
  if (streetWords().has(plain) || hasStreetEnding(plain)) return 'name';
  if (months().has(plain)) return 'everyday';
  const hasTellingCapital = !startsReply && /^\p{Lu}\p{Ll}/u.test(word);
  return hasTellingCapital || useOf(plain).otherwise !== 'word' ? 'name' : 'everyday';
}

function tokensOf(reply: string, { start, end }: Span): Token[] {
  return Array.from(reply.slice(start, end).matchAll(TOKEN), ({ 0: word, index }) => {
    const at = start + index;
    return { kind: kindOf(word, at === 0), start: at, end: at + word.length };
  });
}

const count = (tokens: readonly Token[], kind: Token['kind']): number =>
  tokens.filter((token) => token.kind === kind).length;

/**
 * After its label, a whole line with a number counts as an address. A reply may as well be "Cancel
 * order 48213". So of one that is mostly everyday words, only a number with a name beside it is kept.
 */
export function narrowAddress(reply: string, span: Span): Span[] {
  const tokens = tokensOf(reply, span);
  if (count(tokens, 'everyday') <= count(tokens, 'name')) return [span];
  const runs: Token[][] = [[]];
  for (const token of tokens) {
    if (token.kind === 'everyday') runs.push([]);
    else if (token.kind !== 'link') runs.at(-1)?.push(token);
  }
  return runs
    .filter((run) => count(run, 'number') > 0 && count(run, 'name') > 0)
    .map((run) => ({ ...span, start: (run[0] as Token).start, end: (run.at(-1) as Token).end }));
}
