import type { TextTransform } from 'kernel-filters';
import type { PiiSpan } from '../../span.js';
import { LEAD_LENGTH } from '../request/restored-values.js';
import type { TextMasker } from '../request/text-masker.js';
import type { SentValues } from './sent-values.js';
import type { Mention } from './spellings.js';
import { UrlWatch } from './url-watch.js';

/** Enough to tell whether a word begins after it. */
const LOOK_BACK = 4;

export interface RestorerOptions {
  readonly isJson: boolean;
  /** Is told where the values went, so that it can mask them again. */
  readonly masker?: Pick<TextMasker, 'noteRestoredValue' | 'noteRestoredText'>;
  /** What a reader sees straight before this text. A URL may begin there. */
  readonly follows?: string;
  /** Whether a mention gets its value. By default each does that is not in a composed URL. */
  readonly allows?: (mention: Mention, isInUrl: boolean) => boolean;
}

/** Puts values back into one text, holding back only what is not yet clear. */
export class Restorer implements TextTransform {
  readonly keepsReasoning = true;
  readonly #values: SentValues;
  readonly #options: RestorerOptions;
  readonly #urls: UrlWatch;
  readonly #spans: PiiSpan[] = [];
  #before = '';
  #held = '';
  #output = '';
  /** The end of the output. Slicing all of it would copy it for each value. */
  #tail = '';

  constructor(values: SentValues, options: RestorerOptions) {
    this.#values = values;
    this.#options = options;
    this.#urls = new UrlWatch(values, options.isJson);
    this.#urls.pass(options.follows ?? '');
  }

  push(piece: string): string {
    return this.#advance(piece, false);
  }

  /** Ends the text, with a last piece if there is one. */
  flush(piece = ''): string {
    const output = this.#advance(piece, true);
    if (this.#spans.length > 0) this.#options.masker?.noteRestoredText(this.#output, this.#spans);
    return output;
  }

  #advance(piece: string, isLast: boolean): string {
    const { spellings } = this.#values;
    const from = this.#before.length;
    const text = this.#before + this.#held + piece;
    let end = isLast ? text.length : spellings.unfinishedFrom(text, from);
    const mentions: Mention[] = [];
    for (const mention of spellings.find(text, from, this.#options.isJson)) {
      if (mention.end > end) end = Math.min(end, mention.start);
      else if (this.#isMeant(mention)) mentions.push(mention);
    }
    const verdicts = this.#urls.judge(text.slice(0, end), from, mentions, isLast);
    end = mentions[verdicts.length]?.start ?? end;
    let output = '';
    let copied = from;
    for (const [i, isInUrl] of verdicts.entries()) {
      const mention = mentions[i] as Mention;
      const value = this.#valueOf(mention, isInUrl);
      if (value === undefined) continue;
      output += this.#write(text.slice(copied, mention.start));
      const start = this.#output.length;
      this.#spans.push({ type: mention.type, start, end: start + value.length });
      this.#options.masker?.noteRestoredValue(mention.type, value, this.#tail);
      output += this.#write(value);
      copied = mention.end;
    }
    output += this.#write(text.slice(copied, end));
    this.#urls.pass(text.slice(mentions[verdicts.length - 1]?.end ?? from, end));
    this.#before = text.slice(Math.max(0, end - LOOK_BACK), end);
    this.#held = text.slice(end);
    return output;
  }

  #write(piece: string): string {
    this.#output += piece;
    this.#tail = (this.#tail + piece).slice(-LEAD_LENGTH);
    return piece;
  }

  #isMeant({ name, form }: Mention): boolean {
    if (form === 'exact') return true;
    return this.#values.wasIssued(name) && (form === 'escaped' || !this.#values.isUsersWord(name));
  }

  #valueOf(mention: Mention, isInUrl: boolean): string | undefined {
    const { allows, isJson } = this.#options;
    const { value, isTyped } = this.#values.get(mention.name) ?? {};
    const isAllowed = isTyped || (allows ? allows(mention, isInUrl) : !isInUrl);
    if (!isAllowed || value === undefined) return undefined;
    return isJson ? JSON.stringify(value).slice(1, -1) : value;
  }
}
