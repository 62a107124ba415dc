import type { Steps } from 'kernel-filters';
import { eachMatch } from '../../patterns.js';
import type { Rules } from '../options.js';
import { isDue } from '../pace.js';
import { placeholderOf } from '../placeholder.js';

/** A placeholder in what the model wrote. */
export interface Mention {
  readonly name: string;
  readonly type: string;
  readonly start: number;
  readonly end: number;
  /**
   * `exact` is as it was sent. `escaped` is one of those that are masked where a user types them,
   * such as `&lt;EMAIL_1&gt;`. A `loose` one, such as `EMAIL_1`, may be a word of the user's.
   */
  readonly form: 'exact' | 'escaped' | 'loose';
}

const EXACT = /^(?:<|\\u003[cC])[A-Z0-9_]+(?:>|\\u003[eE])$/;
const ESCAPED = /^(?:<|&lt;|%3[cC]) ?[A-Z0-9_]+ ?(?:>|&gt;|%3[eE])$/;

/** What may follow the first character of a spelling, or make it part of a host's name. */
const GOES_ON = String.raw`(?:[\w\\%&#;<>＜＞[\].@:/?+-]|(?<=[<＜;]|3[cC]|_\d{1,9}) )*`;
const UNFINISHED = new RegExp(
  String.raw`[<＜[&%\\]${GOES_ON}$|[A-Z][A-Z0-9]*(?:[_\\%]${GOES_ON})?$`,
);
const MAY_START = /[<＜[&%\\A-Z]/;
const MAX_UNFINISHED = 200;

/** A number after an underscore, other than in a placeholder as it is sent. */
const MAY_BE_NAME = /_\d(?!(?<=<[A-Z][A-Z\d_]{0,41}\d)\d{0,8}>)|%5[fF]\d/;
const SEARCHED_AT_ONCE = 32_000;
/** More than any spelling of a placeholder. */
const OVERLAP = 200;

const typeFrom = (spelt: string): string => spelt.replaceAll('\\', '').toUpperCase();

/** The groups are the type and the number, once for each way of bracketing them. */
function mentionPattern(name: string, isJson: boolean): RegExp {
  const slash = isJson ? String.raw`\\\\` : String.raw`\\`;
  const bracket = (sign: string, wide: string, entity: string, code: string): string =>
    String.raw`(?:[${sign}${wide}]|(?:&|\\u0026)(?:amp;)?(?:${entity}|#x${code}|#${parseInt(code, 16)});` +
    String.raw`|%(?:25)?${code}|(?:\\|${slash})u00${code})`;
  const forms = [
    `${slash}< ?${name} ?${slash}>`,
    `${bracket('<', '＜', 'lt', '3c')} ?${name} ?${bracket('>', '＞', 'gt', '3e')}`,
    // Neither an index in code nor the text of a link.
    String.raw`(?:(?<!\w)|(?<=\\[nrt]))(?:${slash})?\[${name}(?:${slash})?\](?!\()`,
    // Neither part of a longer name, nor a variable, nor a closing tag.
    String.raw`(?:(?<![a-z\d$]|[a-z\d]\\{0,2}[_.]|<\/)|(?<=\\[nrt]|%[\da-f]{2}))${name}(?!(?:(?:${slash})?_)?[a-z\d]| ?=)`,
  ];
  // An escape is read whole, so that none is taken for the start of a placeholder.
  if (isJson) forms.push(String.raw`\\.`);
  return new RegExp(forms.join('|'), 'gi');
}

/** The ways in which models write one filter's placeholders. */
export class Spellings {
  readonly #word: RegExp;
  readonly #types: readonly string[];
  readonly #inText: RegExp;
  readonly #inJson: RegExp;

  constructor({ actions }: Rules) {
    this.#types = [...actions.keys()].filter((type) => actions.get(type) !== 'ignore');
    const underscore = String.raw`\\{0,2}_`;
    const types = this.#types.map((type) => type.replaceAll('_', underscore)).join('|') || '$.';
    const name = String.raw`(${types})(?:${underscore}|%5f)(\d{1,9})`;
    this.#word = new RegExp(String.raw`<?${name}(?!\d)>?`, 'gi');
    this.#inText = mentionPattern(name, false);
    this.#inJson = mentionPattern(name, true);
  }

  /** The mentions from an offset on. What stands before it only tells where a word begins. */
  find(text: string, from: number, isJson: boolean): Mention[] {
    const mentions: Mention[] = [];
    if (!text.includes('_', from) && !text.includes('%', from)) return mentions;
    const pattern = isJson ? this.#inJson : this.#inText;
    pattern.lastIndex = from;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [written, spelt, number] = match.filter((group) => group !== undefined);
      if (!written || !spelt || !number) continue;
      const type = typeFrom(spelt);
      const isBare = written.startsWith(spelt);
      if (isBare && spelt !== spelt.toUpperCase()) continue;
      const form = EXACT.test(written) ? 'exact' : ESCAPED.test(written) ? 'escaped' : 'loose';
      const name = placeholderOf(type, number);
      mentions.push({ name, type, form, start: match.index, end: pattern.lastIndex });
    }
    return mentions;
  }

  /** Visits the placeholders whose names a text has in any spelling but the exact one. */
  *eachNameIn(text: string, visit: (name: string) => void): Steps {
    for (let from = 0; from < text.length; from += SEARCHED_AT_ONCE) {
      const start = Math.max(0, from - OVERLAP);
      const part = text.slice(start, from + SEARCHED_AT_ONCE + OVERLAP);
      if (isDue(part.length)) yield;
      if (!MAY_BE_NAME.test(part)) continue;
      eachMatch(this.#word, part, ({ 0: written, 1: spelt = '', 2: number = '', index }) => {
        const name = placeholderOf(typeFrom(spelt), number);
        const isInOverlap = start + index < from || start + index >= from + SEARCHED_AT_ONCE;
        if (written !== name && !isInOverlap) visit(name);
      });
    }
  }

  /** Where the end of a text begins that more text could make a mention, or another one. */
  unfinishedFrom(text: string, from: number): number {
    const offset = Math.max(from, text.length - MAX_UNFINISHED);
    const tail = text.slice(offset);
    const match = MAY_START.test(tail) ? UNFINISHED.exec(tail) : null;
    if (!match) return text.length;
    const [unfinished] = match;
    const isOtherWord =
      /^[A-Z\d]+$/.test(unfinished) && !this.#types.some((type) => type.startsWith(unfinished));
    return isOtherWord ? text.length : offset + match.index;
  }
}
