import { holdsAt } from '../../patterns.js';
import { labelPhrases } from '../labels.js';
import { languageNear } from '../language-near.js';
import type { Scan } from '../scan.js';
import { months } from '../vocabulary.js';
import { MID_SENTENCE } from '../words.js';
import { type Cue, cueAfter, cueBefore, namedThings } from './cues.js';
import { particles, type Token, type Traits } from './tokens.js';

export interface Name {
  /** How many tokens it has. */
  readonly length: number;
  readonly isSure: boolean;
}

/** The weights that a name needs: of one word, of several, to be sure, and against a contrary cue. */
const LONE = 1.75;
const ENOUGH = 3;
const SURE = 4;
const BEYOND_DOUBT = 5;
const MAX_TOKENS = 6;
/** A longer word that no list has is more often a compound than a name. */
const MAX_UNLISTED = 10;

const LINE_START = /(?<=\n)/y;
const BEFORE_PAUSE = /[,.!?:;]|\s*$|\r?\n/y;

const isWord = ({ otherwise }: Traits): boolean => otherwise === 'word';
const isUnlisted = ({ asName, otherwise, weight, isInitial, isInCapitals }: Traits): boolean =>
  asName === 'none' && otherwise === 'none' && weight > 0 && !isInitial && !isInCapitals;
const isPlainGiven = ({ asName, otherwise }: Traits): boolean =>
  asName === 'given' && otherwise === 'none';

/** Any word that is someone's name may follow a given name, as in "Helen Marsh". */
function continues(traits: Traits, mayBeWord: boolean): boolean {
  if (traits.isInitial || particles().has(traits.plain)) return true;
  if (traits.isBarred || (namedThings().has(traits.plain) && traits.weight < 2)) return false;
  if (traits.isInCapitals && traits.plain.length < 4 && traits.asName === 'none') return false;
  return traits.weight > 0 || (mayBeWord && (traits.asName !== 'none' || !isWord(traits)));
}

/** The tokens from `from` on that can be one name. */
function extend(text: string, run: readonly Token[], from: number, isCued: boolean): Token[] {
  const name = [run[from] as Token];
  for (const token of run.slice(from + 1, from + MAX_TOKENS)) {
    const { traits } = name.at(-1) as Token;
    const mayBeWord = isPlainGiven(traits) || traits.isInitial || (isCued && name.length === 1);
    const isNextKey = text[token.end] === ':' && token.traits.weight < 2;
    const endsSentence =
      traits.isInitial &&
      name.length > 1 &&
      token.traits.asName === 'none' &&
      token.traits.weight < 1.5;
    // "Fuentes de la Corte" is no name, and "Pilar de la Fuente" is.
    const hasParticle = token.start - (name.at(-1) as Token).end > 2;
    const isOf = hasParticle && !isCued && !name.some((part) => part.traits.asName === 'given');
    if (isOf || isNextKey || endsSentence || !continues(token.traits, mayBeWord)) break;
    name.push(token);
  }
  const isDangling = ({ traits, end }: Token): boolean =>
    particles().has(traits.plain)
      ? traits.plain.length < 3 && traits.plain !== 'le'
      : /^[ia]$/.test(traits.plain) && text[end] !== '.';
  while (name.length > 1 && isDangling(name.at(-1) as Token)) name.pop();
  return name;
}

/** The two weightiest words count, so that a long heading does not add up to a name. */
function weightOf(name: readonly Token[]): number {
  let first = 0;
  let second = 0;
  for (const { traits } of name) {
    second = Math.max(second, Math.min(first, traits.weight));
    first = Math.max(first, traits.weight);
  }
  return first + second;
}

function followsCue(text: string, name: readonly Token[], cue: Cue): boolean {
  const { traits, end } = name[0] as Token;
  if (cue === 'sure') return traits.asName !== 'none' || !isWord(traits) || name.length > 1;
  if (cue !== 'likely') return false;
  if (traits.isInitial)
    return (
      text[end] === '.' &&
      name.some((token) => token.traits.asName !== 'none' || isUnlisted(token.traits))
    );
  if (traits.otherwise === 'place') return traits.asName === 'given';
  if (name.length > 1)
    return (
      name.every((token) => isUnlisted(token.traits)) ||
      (traits.weight >= 0.5 && weightOf(name) >= 2)
    );
  if (traits.isInCapitals) return traits.weight >= 2;
  if (isWord(traits) || traits.weight === 1)
    return traits.weight > 0 && traits.asName !== 'rare' && holdsAt(BEFORE_PAUSE, text, end);
  return (
    traits.weight >= 1.5 ||
    (isUnlisted(traits) && traits.plain.length <= MAX_UNLISTED && text[end] === ',')
  );
}

const mayBeLoneName = ({ isInCapitals, weight, otherwise }: Traits): boolean =>
  !isInCapitals && weight >= LONE && otherwise !== 'place';

/** A word with no other capitalised word of a name beside it. */
function isLoneName(text: string, run: readonly Token[], at: number): boolean {
  const { traits, start } = run[at] as Token;
  if (!mayBeLoneName(traits)) return false;
  if (months().has(traits.plain) || namedThings().has(traits.plain)) return false;
  const language = languageNear(text, start);
  const isMidSentence = at > 0 || holdsAt(MID_SENTENCE, text, start);
  // Where any word may have a capital, a rare name is more often a word that the lists lack.
  const mayBeAnyWord = language === 'german' || (language === 'other' && !isMidSentence);
  if (mayBeAnyWord && (traits.weight < 3 || traits.asName === 'rare')) return false;
  if (language === 'german' && traits.asName !== 'given') return false;
  if (isPlainGiven(traits)) return true;
  if (labelPhrases().kindOf(traits.plain)) return false;
  const previous = run[at - 1];
  const isInTitle =
    at + 1 < run.length ||
    (previous && holdsAt(MID_SENTENCE, text, previous.start) && !previous.traits.isBarred);
  if (isInTitle) return false;
  if (traits.otherwise === 'none') return traits.plain.length > 3;
  return isMidSentence;
}

function isFullName(text: string, name: readonly Token[]): boolean {
  const first = name[0] as Token;
  if (first.traits.isInitial && text[first.end] !== '.') return false;
  const { weight, asName, isInitial } = first.traits;
  const isWeakStart = weight < 1 || (weight === 1 && !isInitial && asName !== 'given');
  if (isWeakStart || name.every(({ traits }) => traits.otherwise !== 'none' && traits.weight < 2))
    return false;
  return weightOf(name) >= ENOUGH;
}

/** Two words that no list knows as anything but names. Only English is listed well enough to tell. */
function isForeignPair(text: string, name: readonly Token[]): boolean {
  const isNoWord = ({ traits }: Token): boolean =>
    traits.otherwise === 'none' && traits.plain.length > 2 && !traits.isInCapitals;
  if (name.length < 2 || !name.every(isNoWord) || weightOf(name) < 2) return false;
  return languageNear(text, (name[0] as Token).start) === 'english';
}

/** As in "Mercy General Hospital". */
const isInThing = (run: readonly Token[], at: number, length: number): boolean =>
  run.some(
    ({ traits }, i) =>
      Math.abs(i - at) <= length + 1 && traits.weight < 2 && namedThings().has(traits.plain),
  );

function nameWithoutCue(
  text: string,
  run: readonly Token[],
  at: number,
  name: readonly Token[],
): Name | undefined {
  const { length } = name;
  if (length > 1 && isFullName(text, name)) return { length, isSure: weightOf(name) >= SURE };
  if (isForeignPair(text, name)) return { length, isSure: false };
  return isLoneName(text, run, at) ? { length: 1, isSure: false } : undefined;
}

function mayBeGermanNoun(text: string, name: readonly Token[], before: Cue, after: Cue): boolean {
  const { traits, start } = name[0] as Token;
  const isListed = name.some((token) => token.traits.weight >= 2);
  const isCued = after === 'likely' || (before === 'likely' && traits.plain.length <= MAX_UNLISTED);
  if (isListed || isCued || holdsAt(LINE_START, text, start)) return false;
  return languageNear(text, start) === 'german';
}

/** The name that starts at a token of a run, if any does. */
export function nameAt(scan: Scan, run: readonly Token[], at: number): Name | undefined {
  const { text } = scan;
  const { traits, start } = run[at] as Token;
  if (traits.isBarred || (run.length === 1 && traits.asName === 'none' && isWord(traits)))
    return undefined;
  const before = cueBefore(text, start);
  if (traits.weight === 0 && before !== 'sure') return undefined;
  const name = extend(text, run, at, before === 'sure' || before === 'likely');
  const { length } = name;
  if (length === 1 && traits.isInitial) {
    return before === 'sure' && text[start + 1] === '.' ? { length, isSure: false } : undefined;
  }
  if (before === 'sure' && followsCue(text, name, before)) {
    const isName = weightOf(name) >= 2 || scan.code.at(start) === 'prose';
    return isName ? { length, isSure: true } : undefined;
  }
  const after = cueAfter(text, (name.at(-1) as Token).end);
  const isCued = followsCue(text, name, before) || followsCue(text, name, after);
  // Most capitalised words end here, before the costly questions of code and language.
  if (after === 'thing' || (length === 1 && !isCued && !mayBeLoneName(traits))) return undefined;
  const surroundings = scan.code.at(start);
  if (surroundings === 'code') return undefined;
  const isFull = length > 1 && isPlainGiven(traits);
  if (before === 'thing' || isInThing(run, at, length)) {
    return isFull && weightOf(name) >= BEYOND_DOUBT ? { length, isSure: false } : undefined;
  }
  if (surroundings !== 'prose')
    return isFull && weightOf(name) >= SURE ? { length, isSure: false } : undefined;
  const isDoubted = before === 'unlikely' || (after === 'unlikely' && length === 1);
  if (isDoubted && !isPlainGiven(traits) && weightOf(name) < SURE) return undefined;
  const found = isCued
    ? { length, isSure: weightOf(name) >= 2 }
    : nameWithoutCue(text, run, at, name);
  return found && !mayBeGermanNoun(text, name, before, after) ? found : undefined;
}
