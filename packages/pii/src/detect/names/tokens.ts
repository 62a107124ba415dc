import { eachMatch, holdsAt } from '../../patterns.js';
import { labelPhrases } from '../labels.js';
import type { CueKind } from '../languages/language.js';
import { lazy, Phrases, wordSet } from '../vocabulary.js';
import { CAPITAL, isCapitalised, LETTER, plainWord } from '../words.js';
import { spellingScore, useOf } from './word-lists.js';
import type { WordUse } from './word-table.js';

/** What is known of a word, wherever it stands. */
export interface Traits extends WordUse {
  readonly plain: string;
  /** How strongly it speaks for a name, from 0 to 3. */
  readonly weight: number;
  readonly isInitial: boolean;
  readonly isInCapitals: boolean;
  /** A title, a function word or an identifier: no part of a name, whatever stands around it. */
  readonly isBarred: boolean;
}

export interface Token {
  readonly start: number;
  readonly end: number;
  readonly traits: Traits;
}

export const cuePhrases = lazy(() => new Phrases<CueKind>(({ cues }) => cues));
export const particles = wordSet(({ particles }) => particles);
export const neverNames = wordSet(({ neverNames }) => neverNames);
const surnameEndings = wordSet(({ surnameEndings }) => surnameEndings);
const surnameEnding = lazy(() => new RegExp(`^mc...|...(?:${[...surnameEndings()].join('|')})$`));
const caseEndings = wordSet(({ caseEndings }) => caseEndings);
const wordEndings = wordSet(({ wordEndings }) => wordEndings);
const wordEnding = lazy(() => new RegExp(`...(?:${[...wordEndings()].join('|')})$`));

const WEIGHTS: Record<WordUse['asName'], Record<WordUse['otherwise'], number>> = {
  given: { none: 3, ambiguous: 2, place: 1.75, word: 1 },
  surname: { none: 3, ambiguous: 2, place: 1.75, word: 1 },
  rare: { none: 2, ambiguous: 1, place: 1, word: 0 },
  none: { none: 0.5, ambiguous: 0, place: 0, word: 0 },
};
const CONTRACTION = /'(?:s|t|d|m|re|ve|ll|am)$/;
/** A capital inside a word, but for the likes of McAdams and DiMaggio. */
const IDENTIFIER =
  /^(?!(?:Ma?c|D[aeiu]|L[aeo]|Van|Fitz)[A-Z][a-z]+$).*(?:[a-z][A-Z]|[A-Z]{2}[a-z])/;

/** The score from which an unlisted word passes for a name with no other beside it. */
const TYPICAL_SPELLING = 5;

/** As in "Scrollbar". */
function isCompound(plain: string): boolean {
  const isWord = (part: string): boolean => useOf(part).otherwise === 'word';
  for (let at = 4; at <= plain.length - 3; at++) {
    if (isWord(plain.slice(0, at)) && isWord(plain.slice(at))) return true;
  }
  return false;
}

/** As "Nowakiem" is of "Nowak", and "Markiem" of "Marek". */
function isInflectedName(plain: string): boolean {
  return [...caseEndings()].some((ending) => {
    const stem = plain.slice(0, -ending.length);
    if (!plain.endsWith(ending) || stem.length < 4) return false;
    return [stem, `${stem}i`, `${stem}y`, stem.replace(/[kl]$/, 'e$&')].some((name) => {
      const { asName, otherwise } = useOf(name);
      return otherwise === 'none' && (asName === 'given' || asName === 'surname');
    });
  });
}

function weighUnlisted(plain: string): number {
  if (surnameEnding().test(plain) || isInflectedName(plain)) return 2;
  if (wordEnding().test(plain)) return 0;
  const score = spellingScore(plain);
  if (score <= 0) return 0.5;
  const isTypical =
    score >= TYPICAL_SPELLING && /^[a-z]{5,12}$/.test(plain) && !/(.)\1\1/.test(plain);
  return isTypical && !isCompound(plain) ? 1.75 : 1.5;
}

function weigh(plain: string, { asName, otherwise }: WordUse): number {
  if (asName === 'none' && otherwise === 'none' && plain.length > 3) return weighUnlisted(plain);
  return plain.length < 3 ? Math.min(1, WEIGHTS[asName][otherwise]) : WEIGHTS[asName][otherwise];
}

/** A double name is judged by its first half, unless the other is a plain word, as in "Anna-Only". */
function lookUp(plain: string): { use: WordUse; weight: number } {
  const isSimple = !plain.includes('-') && !plain.includes("'");
  const [first = '', second] = isSimple ? [plain] : plain.replace("'", '').split('-');
  const use = useOf(first);
  const own = { use, weight: weigh(first, use) };
  if (second === undefined) return own;
  const other = lookUp(second);
  if (other.weight === 0 && second.length > 3) return other;
  return own.weight < 2 && first.length === 2 ? other : own;
}

/** Most words in capitals are acronyms or headings. */
function mostFor(word: string, isInCapitals: boolean, { asName }: WordUse): number {
  if (!isInCapitals) return Infinity;
  if (asName === 'none') return 0.5;
  return word.length < 4 ? 1 : Infinity;
}

export function traitsOf(word: string): Traits {
  const plain = plainWord(word);
  const isInitial = word.length === 1;
  const { use, weight } = lookUp(plain);
  const isInCapitals = !isInitial && word === word.toUpperCase();
  const cue = cuePhrases().kindOf(plain);
  const isVocabulary = cue !== undefined || labelPhrases().kindOf(plain) !== undefined;
  const isBarred =
    !isInitial &&
    (neverNames().has(plain) ||
      cue === 'title' ||
      (isVocabulary && (weight < 2 || use.asName === 'rare')) ||
      CONTRACTION.test(plain) ||
      IDENTIFIER.test(word));
  return {
    asName: use.asName,
    otherwise: use.otherwise,
    plain,
    weight: isInitial ? 1 : Math.min(weight, mostFor(word, isInCapitals, use)),
    isInitial,
    isInCapitals,
    isBarred,
  };
}

const LETTERS = `[${LETTER}]{0,39}`;
const CAPITALISED = String.raw`(?:[ODLNM]'(?=[${CAPITAL}]))?[${CAPITAL}]${LETTERS}(?:-(?:[${CAPITAL}]${LETTERS}|[a-z]{2,4}(?![a-z]))){0,2}`;
const TOKEN = new RegExp(String.raw`(?<![${LETTER}\d_\\@#$])${CAPITALISED}`, 'g');
/** Part of a path, a host's name, an identifier, a call or a contraction. */
const JOINED = new RegExp(String.raw`[${LETTER}\d_@(=]|[./:]{1,2}[a-z\d_]|'t\b`, 'y');
const AFTER_PATH = /(?<=[a-z\d]{5}\.|[/.]\w{0,40}\/|sha\d{1,3}-|[A-Za-z\d/]{16}\+)/y;
const MAX_GAP = 10;
const MAX_RUN = 12;

/** What may stand between two words of a name. */
function joins(text: string, previous: Token, start: number): boolean {
  if (start - previous.end > MAX_GAP) return false;
  const between = text.slice(previous.end, start);
  const gap = previous.traits.isInitial ? between.replace(/^\.(?= .)/, '') : between;
  if (gap === ' ') return true;
  if (gap === '. ' || gap === '.' || gap === '.-') return previous.traits.isInitial;
  if (gap[0] !== ' ' || !/[ '-]$/.test(gap)) return false;
  return gap
    .slice(1, -1)
    .split(' ')
    .every((word) => particles().has(word) || word === 'd');
}

/** Kept from one text to the next. No name is among them. */
const everyday = new Map<string, Traits>();
const MAX_KEPT = 5000;
/** V8 keeps a whole text alive for a longer slice of it. */
const MAX_KEPT_LENGTH = 12;

/** Visits each run of capitalised words, with the initials and particles between them. */
export function eachRun(text: string, visit: (run: Token[]) => void): void {
  let known: Map<string, Traits> | undefined;
  const learn = (word: string): Traits => {
    const traits = traitsOf(word);
    const isEveryday = traits.weight === 0 && traits.otherwise === 'word';
    const isKept = isEveryday && word.length <= MAX_KEPT_LENGTH && everyday.size < MAX_KEPT;
    (isKept ? everyday : (known ??= new Map())).set(word, traits);
    return traits;
  };
  let run: Token[] = [];
  eachMatch(TOKEN, text, ({ 0: word, index: start }) => {
    const end = start + word.length;
    if (text[end] !== ' ' && holdsAt(JOINED, text, end)) return;
    if (text[start - 1] !== ' ' && holdsAt(AFTER_PATH, text, start)) return;
    if (word.charCodeAt(0) > 0xff && !isCapitalised(word)) return;
    const traits = everyday.get(word) ?? known?.get(word) ?? learn(word);
    const last = run.at(-1);
    if (last && (run.length === MAX_RUN || !joins(text, last, start))) {
      visit(run);
      run = [];
    }
    run.push({ start, end, traits });
  });
  if (run.length > 0) visit(run);
}
