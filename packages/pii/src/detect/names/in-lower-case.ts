import { eachMatch, groupsAt } from '../../patterns.js';
import { languageNear } from '../language-near.js';
import type { Scan } from '../scan.js';
import { lazy, phrasesOf } from '../vocabulary.js';
import { plainWord } from '../words.js';
import { cueBefore } from './cues.js';
import { type Traits, traitsOf } from './tokens.js';
import { useOf } from './word-lists.js';

const WORD = '[a-zß-öø-ſ]{2,24}';
const introduction = lazy(() => {
  const phrases = phrasesOf(({ cues }) => cues?.introduction).sort((a, b) => b.length - a.length);
  return new RegExp(`\\b(?:${phrases.join('|')}) `, 'gi');
});
const NAME = new RegExp(`(${WORD})(?: (${WORD}))?(?![\\w@]|[./-]\\w)`, 'y');
/** Someone who types a line like this may write names without capitals too. */
const CARELESS_LINE = /^[^\n](?:[^A-Z\n]|I[ ']|[A-Z]{1,4}\d){4,300}$/gm;
const WORD_START = new RegExp(`(?<![^ ,(\\n])${WORD}(?![\\w@]|[./-]\\w)`, 'g');

const isSurname = (traits: Traits): boolean => !traits.isBarred && traits.weight >= 1.5;

function take(scan: Scan, start: number, isIntroduced: boolean): void {
  const [, first, second] = groupsAt(NAME, scan.text, start);
  if (!first) return;
  const given = traitsOf(first);
  if (given.isBarred || given.weight < (given.asName === 'given' ? 1 : 1.5)) return;
  const hasSurname = second !== undefined && isSurname(traitsOf(second));
  const cue = cueBefore(scan.text, start);
  const isCued = isIntroduced || cue === 'sure' || cue === 'likely';
  if ((!hasSurname && !isCued) || scan.code.at(start) !== 'prose') return;
  if (!isCued && languageNear(scan.text, start) !== 'english') return;
  const end = start + first.length + (hasSurname ? second.length + 1 : 0);
  scan.found.push({ type: 'PERSON', start, end, ...(isIntroduced && { isSure: true }) });
}

/** Finds "my name is priya", and common names in a line that has no capitals. */
export function findLowerCaseNames(scan: Scan): void {
  eachMatch(introduction(), scan.text, ({ 0: phrase, index }) =>
    take(scan, index + phrase.length, true),
  );
  eachMatch(CARELESS_LINE, scan.text, ({ 0: line, index: lineStart }) => {
    eachMatch(WORD_START, line, ({ 0: word, index }) => {
      const { asName, otherwise } = useOf(plainWord(word));
      if (asName === 'given' && otherwise === 'none' && word.length > 2)
        take(scan, lineStart + index, false);
    });
  });
}
