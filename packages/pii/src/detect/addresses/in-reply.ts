import type { FoundSpan, PiiType } from '../../span.js';
import { useOf } from '../names/word-lists.js';
import { months, wordSet } from '../vocabulary.js';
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
/** An address has its number, and then a comma before the rest. */
const FIRST_PART = /^\D*[^,\n]*/;
const unitWords = wordSet(({ units }) => units);

function kindOf(word: string, startsReply: boolean): Token['kind'] {
  if (/^\d/.test(word)) return 'number';
  const plain = plainWord(word);
  if (links().has(plain) || plain.length < 2) return 'link';
  if (streetWords().has(plain) || unitWords().has(plain) || hasStreetEnding(plain)) return 'name';
  if (months().has(plain)) return 'everyday';
  const hasTellingCapital = /\p{Lu}/u.test(startsReply ? word.slice(1) : word);
  return hasTellingCapital || useOf(plain).otherwise !== 'word' ? 'name' : 'everyday';
}

const tokensOf = (text: string): Token[] =>
  Array.from(text.matchAll(TOKEN), ({ 0: word, index }) => ({
    kind: kindOf(word, index === 0),
    start: index,
    end: index + word.length,
  }));

const count = (tokens: readonly Token[], kind: Token['kind']): number =>
  tokens.filter((token) => token.kind === kind).length;

/** "Refund 40" is not one, since nothing tells it from "Sunset 12". */
function isSentence(reply: string): boolean {
  const tokens = tokensOf(FIRST_PART.exec(reply)?.[0] ?? '');
  return count(tokens, 'everyday') > Math.max(1, count(tokens, 'name'));
}

/**
 * After its label, a whole line with a number counts as an address. A reply may as well be "Cancel
 * order 48213". So in a sentence of everyday words, an address starts with a number beside
 * a name, and ends with the last name or number.
 */
export function narrowAddress(reply: string, span: Span): Span[] {
  if (!isSentence(reply)) return [span];
  const runs: Token[][] = [[]];
  for (const token of tokensOf(reply.slice(0, span.end))) {
    if (token.kind === 'everyday') runs.push([]);
    else if (token.kind !== 'link' && token.start >= span.start) runs.at(-1)?.push(token);
  }
  const [first] = runs.find((run) => count(run, 'number') > 0 && count(run, 'name') > 0) ?? [];
  const last = runs.flat().at(-1);
  return first && last ? [{ ...span, start: first.start, end: last.end }] : [];
}
