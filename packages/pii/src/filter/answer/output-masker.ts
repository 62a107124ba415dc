import { finishSteps, type Steps, type TextTransform } from 'kernel-filters';
import { fold } from '../../detect/fold.js';
import { particles, traitsOf } from '../../detect/names/tokens.js';
import { lowerCase } from '../find/scanner.js';
import type { Rules } from '../options.js';
import { cutsIn, Rewrite } from '../request/replace.js';
import type { TextMasker } from '../request/text-masker.js';

/** A space, or the end of a clause in a script that has none. */
const BOUNDARY = /[\s\u3001\u3002\uff0c\uff01\uff1f]/g;
/** A digit group, "[at]" or the like. */
const MAY_START_NUMBER = /[\p{Nd}+＋@]|[[(](?:at|dot)|^\(?[A-Z]{2}\s$/u;
const OPENS_QUOTE = /(?:[:=]|\bis) ?["'`][^\s"'`]*\s$/;
const ENDS_QUOTE = /["'`\n]/;
/** A name may have two small words in it, as in "van der", and a phone number a label after it. */
const WORDS_TO_SETTLE = 3;
/** A quoted secret may be a phrase of up to 24 words. */
const WORDS_IN_QUOTE = 24;
/** Enough for the labels before a number, and for a small table's headings. */
const CONTEXT = 400;
const MAX_KEY_LENGTH = 16_384;
const MAY_MATCH_SPACE = /\s|\\[sSWDnrtpPux]|\[\^|(?<!\\)\.|\(\?[=!]|[^\0-\u2fff]/;

function mayStartValue(written: string): boolean {
  if (MAY_START_NUMBER.test(written)) return true;
  const word = /\p{L}+/u.exec(written)?.[0];
  if (!word) return false;
  const { asName, otherwise, isBarred } = traitsOf(word);
  if (isBarred) return false;
  return /\p{Lu}/u.test(written) || (asName === 'given' && otherwise === 'none');
}

/** Nothing tells how much text a detector needs, a field, or a pattern that reaches past a word. */
export const canMaskStream = ({ detectors, fields, patterns }: Rules): boolean =>
  detectors.length + fields.size === 0 &&
  !patterns.some(([, { source }]) => MAY_MATCH_SPACE.test(source));

/** Hides the values in a whole text. A model's own value gets no number, so nothing can restore it. */
export function* hideValues(text: string, masker: TextMasker, signal?: AbortSignal): Steps<string> {
  const { spans } = yield* masker.scan(text, signal);
  const rewrite = new Rewrite(text);
  for (const cut of yield* cutsIn(text, spans)) rewrite.put(cut, `<${cut.type}>`);
  return rewrite.finish();
}

/**
 * Hides the values that a model writes. It cuts the text where no value can go on, and the cuts
 * depend on the text alone, so every split of a stream gives the same result.
 */
export class OutputMasker implements TextTransform {
  readonly #masker: TextMasker;
  readonly #openings: readonly string[];
  #context = '';
  #held = '';
  #word = '';
  #previous = '';
  #wordsToWait = 0;
  #quotedWords = 0;
  #isInKey = false;

  constructor(masker: TextMasker) {
    this.#masker = masker;
    this.#openings = [masker.scanner.given, masker.stateValues].flatMap((index) =>
      index.openings(BOUNDARY),
    );
  }

  push(piece: string): string {
    let output = '';
    let from = 0;
    for (const { index } of piece.matchAll(BOUNDARY)) {
      const word = this.#word + piece.slice(from, index + 1);
      from = index + 1;
      this.#word = '';
      this.#held += word;
      if (this.#canCutAfter(word)) output += this.#release();
    }
    this.#word += piece.slice(from);
    return output;
  }

  flush(): string {
    this.#held += this.#word;
    return this.#release();
  }

  #canCutAfter(word: string): boolean {
    const pair = this.#previous + word;
    this.#previous = word;
    if (word.includes('-----BEGIN')) this.#isInKey = true;
    else if (word.includes('-----END') || this.#held.length > MAX_KEY_LENGTH) this.#isInKey = false;
    if (OPENS_QUOTE.test(pair) && !ENDS_QUOTE.test(word.slice(-2)))
      this.#quotedWords = WORDS_IN_QUOTE;
    else this.#quotedWords = ENDS_QUOTE.test(word) ? 0 : Math.max(0, this.#quotedWords - 1);
    if (word.endsWith('\n') && !/\d{4}\s+$/.test(pair)) this.#wordsToWait = 0;
    else if (mayStartValue(word) || word.includes('-----END')) this.#wordsToWait = WORDS_TO_SETTLE;
    else if (this.#wordsToWait > 0 && /\p{L}/u.test(word) && !particles().has(word.trim())) {
      this.#wordsToWait--;
    }
    if (this.#isInKey || this.#wordsToWait + this.#quotedWords > 0) return false;
    if (this.#openings.length === 0) return true;
    const tail = lowerCase(fold(this.#held.slice(-CONTEXT)).text);
    return !this.#openings.some((opening) => tail.endsWith(opening));
  }

  #release(): string {
    const text = this.#context + this.#held;
    let copied = this.#context.length;
    let output = '';
    const { scanner, stateValues } = this.#masker;
    const { spans } = finishSteps(scanner.scan(text, { stateValues, isPassing: true }));
    for (const { type, start, end } of spans) {
      if (end <= copied) continue;
      output += `${text.slice(copied, Math.max(copied, start))}<${type}>`;
      copied = end;
    }
    this.#context = text.slice(-CONTEXT);
    this.#held = '';
    return output + text.slice(copied);
  }
}
