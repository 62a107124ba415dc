import { holdsAt } from '../../patterns.js';
import { labelPhrases } from '../labels.js';
import { wordSet } from '../vocabulary.js';
import { isCapitalised, wordAfter, wordBefore } from '../words.js';
import { cuePhrases, particles } from './tokens.js';

/** `sure`: a name must stand here. `likely`: one often does. `unlikely`: a thing or a place does. `thing`: the word is part of a place's or an illness's name. */
export type Cue = 'sure' | 'likely' | 'unlikely' | 'thing' | undefined;

export const namedThings = wordSet(({ namedThings }) => namedThings);
const personVerbs = wordSet(({ personVerbs }) => personVerbs);

const AFTER_TITLE = /^(?:\.|\(a\)\.?|ª)? ?$/;
const AFTER_GREETING = /^[,:!]?[ \r\n*"-]+$/;
const REACH = 8;
const MAX_PARTICLES = 2;

/** "MS" is an illness and "ms" a unit, so only the usual spelling of a title is sure. */
function cueOfTitle(title: string, name: string): Cue {
  if (title !== title.toUpperCase()) return isCapitalised(title) ? 'sure' : 'likely';
  return name === name.toUpperCase() ? 'likely' : undefined;
}

/** What the words before an offset say about the word there. */
export function cueBefore(text: string, start: number, depth = 0): Cue {
  const word = wordBefore(text, Math.max(0, start - REACH), start);
  if (!word) return undefined;
  const isParticle = particles().has(word.plain) && start - word.end === 1;
  // A title reaches over a particle, as in "Herr von Stein".
  if (isParticle && depth < MAX_PARTICLES && cueBefore(text, word.start, depth + 1) === 'sure')
    return 'sure';
  const isInName = isParticle && depth === 0 && isCapitalised(text.charAt(word.start));
  if (isInName && cueBefore(text, word.start, MAX_PARTICLES) === 'likely') return 'likely';
  if (isParticle && text[word.end] === '-') return 'likely';
  const gap = text.slice(word.end, start);
  const phrase = cuePhrases().endingWith(text, word);
  switch (phrase?.kind) {
    case 'title':
      if (!AFTER_TITLE.test(gap)) return undefined;
      return cueOfTitle(text.slice(phrase.start, phrase.end), text.slice(start, start + 2));
    case 'introduction':
      return AFTER_GREETING.test(gap) ? 'sure' : undefined;
    case 'greeting':
      // German's "im" has the letters of "I'm".
      if (word.plain === 'im') return 'unlikely';
      return AFTER_GREETING.test(gap) ? 'likely' : undefined;
    case 'article':
      return gap === ' ' || gap === "'" ? 'unlikely' : undefined;
    case 'place': {
      const isJoined = gap === ' ' || gap === '-' || (gap === '. ' && word.plain.length === 2);
      return isJoined ? 'thing' : undefined;
    }
    default: {
      const kind = /^,? $/.test(gap) ? labelPhrases().endingWith(text, word)?.kind : undefined;
      return kind === 'ROLE' || kind === 'PERSON' ? 'likely' : undefined;
    }
  }
}

/** An email address, an age, a degree or a date of birth. */
const BEFORE_DETAILS =
  /,?\s{1,2}[<(]?[\w.+-]{1,64}@\w|,? \(?(?:an? |aged? )?\d\d?(?:-year-old| years old|,|\))|(?:,| -|) \(?(?:DOB|MRN|born|PESEL|M\.?D|Ph\.?D|RN|Esq|geb|née?|ur)(?![\wé])/y;

/** What the words after an offset say about the name that ends there. */
export function cueAfter(text: string, end: number): Cue {
  if (holdsAt(BEFORE_DETAILS, text, end)) return 'likely';
  const at = text.startsWith("'s ", end) ? end + 2 : end;
  const word = text[at] === ' ' ? wordAfter(text, at, at + 2) : undefined;
  if (!word) return undefined;
  if (namedThings().has(word.plain))
    return /^(?:disease|syndrome|esophagus|lymphoma|palsy)$/.test(word.plain)
      ? 'thing'
      : 'unlikely';
  return at === end && personVerbs().has(word.plain) ? 'likely' : undefined;
}
