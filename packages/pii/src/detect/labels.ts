import { eachMatch, groupsAt, holdsAt } from '../patterns.js';
import type { LabelKind } from './languages/language.js';
import { lazy, type Phrase, Phrases, wordSet } from './vocabulary.js';
import { plainWord, type Word, wordAfter, wordBefore } from './words.js';

export type { LabelKind };

export interface Label {
  readonly kind: LabelKind;
  readonly written: string;
  /** How many words of substance stand between the label and the value. */
  readonly distance: number;
  /** The text between the two. */
  readonly gap: string;
  /** "Order no. 5" names the number; "about my order on 555 0132" does not. */
  readonly isDirect: boolean;
}

/** The kinds whose values are words. The others' values are told by their digits. */
export const TEXT_KINDS: readonly string[] = [
  'PERSON',
  'NAME',
  'ROLE',
  'ADDRESS',
  'STREET',
  'HOUSE',
  'THING',
];

export const labelPhrases = lazy(() => new Phrases<LabelKind>(({ labels }) => labels));
const unspacedLabels = lazy(() => new RegExp([...labelPhrases().unspaced.keys()].join('|'), 'g'));
const namingWords = wordSet(
  ({ numberWords }) => numberWords,
  ({ copulas }) => copulas,
  () => 'of',
);
const fillers = wordSet(
  ({ numberWords }) => numberWords,
  ({ fillers }) => fillers,
);

/** As in "Kundennummer" and `passportno`. */
const JOINED_NUMBER_WORD = /(?<=...)(?:nummer|number|num|nr|no)$/;
const AFTER_KEY = /^(?:["'*]* ?[:=][\s"'*[]*|>\s*)$/;
const BETWEEN_FIELDS = /[,;|&\n\d<]/;
const INTERRUPTION = /[\d,;]|(?<!:\W{0,3})\n/;
const HAS_UNSPACED = /[\u2600-\uffff]/;
const REACH = 72;
const UNSPACED_REACH = 24;

const MIN_FIRST_PART = 4;
const MIN_LAST_PART = 6;

/** A compound means what its last part means, as in "Dienstausweis" and "Zweitanschrift". */
function labelInCompound({ plain, start, end }: Word): Phrase<LabelKind> | undefined {
  for (let at = MIN_FIRST_PART; at <= plain.length - MIN_LAST_PART; at++) {
    const kind = labelPhrases().kindOf(plain.slice(at));
    if (kind) return { kind, start, end };
  }
  return undefined;
}

function labelEndingWith(text: string, word: Word): Phrase<LabelKind> | undefined {
  const phrases = labelPhrases();
  const phrase = phrases.endingWith(text, word);
  if (phrase || word.plain.length < 5) return phrase;
  const mayEndInNumber = 'rmo'.includes(word.plain.at(-1) ?? '');
  const plain = mayEndInNumber ? word.plain.replace(JOINED_NUMBER_WORD, '') : word.plain;
  if (plain === word.plain) return labelInCompound(word);
  const stem = { ...word, plain };
  return phrases.endingWith(text, stem) ?? labelInCompound(word) ?? labelInCompound(stem);
}

function unspacedLabelBefore(text: string, from: number, at: number): Label | undefined {
  const window = text.slice(Math.max(from, at - UNSPACED_REACH), at);
  let label: Label | undefined;
  if (!HAS_UNSPACED.test(window)) return undefined;
  eachMatch(unspacedLabels(), window, ({ 0: phrase, index }) => {
    const kind = labelPhrases().unspaced.get(phrase) as LabelKind;
    label = {
      kind,
      written: phrase,
      distance: 0,
      gap: window.slice(index + phrase.length),
      isDirect: false,
    };
  });
  return label;
}

/** The labels between two offsets and `within` so many words, nearest first. Those of another field are left out. */
export function labelsBefore(text: string, from: number, at: number, within: number): Label[] {
  const unspaced = unspacedLabelBefore(text, from, at);
  const labels = unspaced ? [unspaced] : [];
  const limit = Math.max(from, at - REACH);
  let word = wordBefore(text, limit, at);
  const hasKey = word !== undefined && AFTER_KEY.test(text.slice(word.end, at));
  let distance = 0;
  let isDirect = true;
  for (let end = at; word && distance <= within; word = wordBefore(text, limit, end)) {
    if (hasKey && distance > 0 && BETWEEN_FIELDS.test(text.slice(word.end, end))) break;
    const isFiller = fillers().has(word.plain);
    if (!isFiller && text.startsWith('</', word.start - 2)) break;
    const phrase = labelEndingWith(text, word);
    if (phrase) {
      const gap = text.slice(word.end, at);
      isDirect &&= !INTERRUPTION.test(gap);
      labels.push({
        kind: phrase.kind,
        written: text.slice(phrase.start, word.end),
        distance,
        gap,
        isDirect,
      });
    }
    if (phrase || !isFiller) distance++;
    isDirect &&= !phrase && (namingWords().has(word.plain) || (hasKey && word.plain === 'at'));
    end = (phrase ?? word).start;
  }
  return labels;
}

const LABEL_AFTER =
  / \(([^()\n\d]{2,40})\)| (?:is|as) (?:my|his|her|your|their|the) ([a-z' ]{2,40}?)(?: number|(?=[.,;]|$))| (?:als|comme|como|come|jako) ([^\d.,;\n]{3,40})/iy;

/** Whether no word of substance comes before a label. */
function isFirst(label: string, words: string): boolean {
  const before = plainWord(words.slice(0, words.indexOf(label))).split(/[ ']/);
  return before.every((word) => word === '' || fillers().has(word));
}

/** As in "4471 (passport)", "4471 als Kundennummer" and "4471 is my account number". */
export function labelAfter(text: string, end: number): Label | undefined {
  const [, aside, stated, used] = groupsAt(LABEL_AFTER, text, end);
  if (used)
    return labelsBefore(used, 0, used.length, 8).findLast(({ written }) => isFirst(written, used));
  const words = aside ?? stated;
  return words ? labelsBefore(words, 0, words.length, 0)[0] : undefined;
}

const AFTER_ASIDE = /(?<=[^\s(] ?\([^()\n]{1,24}\))/y;
const BEFORE_KEY = /[^\w .'-]|\. /;
/** Room for a closing quote and a number, as in `"line_1"`. */
const KEY_TAIL = 5;

/** "Patient name" and "name of the child" are a person's, and "product name" is not. */
function qualify(text: string, from: number, phrase: Phrase<LabelKind>): LabelKind | undefined {
  const partner = phrase.kind === 'NAME' ? 'ROLE' : 'NAME';
  for (let end = phrase.start; ; ) {
    const word = wordBefore(text, Math.max(from, phrase.start - 16), end);
    if (!word || BEFORE_KEY.test(text.slice(word.end, end))) return phrase.kind;
    const kind = labelEndingWith(text, word)?.kind;
    if (kind === partner || kind === 'PERSON' || kind === 'CALL') return 'PERSON';
    if (!fillers().has(word.plain)) return phrase.kind === 'ROLE' ? 'ROLE' : undefined;
    end = word.start;
  }
}

/** The label that ends a key or a heading. "Name (in print)" ends with "Name". */
export function labelOfKey(text: string, from: number, end: number): LabelKind | undefined {
  const hasAside = text[end - 1] === ')' && holdsAt(AFTER_ASIDE, text, end);
  const at = hasAside ? text.lastIndexOf('(', end) : end;
  const word = wordBefore(text, Math.max(from, at - KEY_TAIL), at);
  const isOnLine = word !== undefined && !/[\n,;:]/.test(text.slice(word.end, at));
  const phrase = isOnLine ? labelEndingWith(text, word) : undefined;
  if (phrase?.kind !== 'NAME' && phrase?.kind !== 'ROLE') return phrase?.kind;
  return qualify(text, from, phrase);
}

/** The kinds of all the labels in a sentence. */
export function kindsIn(sentence: string): Set<LabelKind> {
  const kinds = new Set<LabelKind>();
  for (let word = wordBefore(sentence, 0, sentence.length); word; ) {
    const phrase = labelEndingWith(sentence, word);
    const isQualified = phrase?.kind === 'NAME';
    const kind = isQualified ? qualify(sentence, 0, phrase) : phrase?.kind;
    if (kind) kinds.add(kind);
    word = wordBefore(sentence, 0, (phrase ?? word).start);
  }
  for (const [phrase, kind] of HAS_UNSPACED.test(sentence) ? labelPhrases().unspaced : []) {
    if (sentence.includes(phrase)) kinds.add(kind);
  }
  return kinds;
}

/** Whether a text is nothing but a label, as a table's next heading is. */
export function isLabel(text: string): boolean {
  const last = wordBefore(text, 0, text.length);
  const phrase = last && labelEndingWith(text, last);
  return phrase !== undefined && phrase.start === wordAfter(text, 0, text.length)?.start;
}
