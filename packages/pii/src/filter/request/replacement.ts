import { fold } from '../../detect/fold.js';
import { type PiiSpan, rangeFrom } from '../../span.js';
import type { Scanner } from '../find/scanner.js';
import { isWorthLearning } from '../find/value-index.js';
import { LargeMap } from '../large-map.js';
import type { Ledger } from '../ledger/ledger.js';
import { IS_LOOK_ALIKE } from '../placeholder.js';
import { type Cut, Rewrite } from './replace.js';

/** A placeholder, and what it stands for. */
export interface Hidden {
  readonly name: string;
  readonly type: string;
  /** Absent if it is masked for good. */
  readonly value?: string;
  /** It was a number in JSON. */
  readonly isNumber?: boolean;
  /** The value is itself a placeholder, which someone typed. */
  readonly isTyped?: boolean;
}

export interface MaskedText {
  readonly original: string;
  /** For the model. */
  readonly sent: string;
  /** For the history: only what is masked for good is gone. */
  readonly stored: string;
  /** Absent if nothing was found. */
  readonly hidden?: readonly Hidden[];
  /** The values in `stored` that it does not give away by itself. */
  readonly repeats?: readonly PiiSpan[];
  /** A type in it whose action is `block`. */
  readonly blocked?: string | undefined;
}

interface Masker {
  readonly scanner: Scanner;
  readonly ledger: Ledger;
  readonly outermost: Masker | undefined;
}

/** Replaces the values of one text, from left to right. */
export class Replacement {
  /** The placeholders that it has put in. */
  readonly names: string[] = [];
  /** The values that only other texts gave away. */
  readonly repeats: PiiSpan[] = [];
  /** A nested prompt's history ends with it, so the outermost one has these for its redactions. */
  readonly passedOn: string[] = [];
  readonly #text: string;
  readonly #own: readonly PiiSpan[];
  readonly #masker: Masker;
  readonly #isSaved: boolean;
  readonly #sent: Rewrite;
  readonly #stored: Rewrite;
  readonly #hidden: Hidden[] = [];
  /** Spares a value that comes again its hash. */
  readonly #byValue = new LargeMap<Hidden>();
  readonly #storedRepeats: PiiSpan[] = [];
  #blocked: string | undefined;

  /** `own` are the values that the text gives away by itself. */
  constructor(text: string, own: readonly PiiSpan[], masker: Masker, isSaved: boolean) {
    this.#text = text;
    this.#own = own;
    this.#masker = masker;
    this.#isSaved = isSaved;
    this.#sent = new Rewrite(text);
    this.#stored = new Rewrite(text);
  }

  hide(cut: Cut): void {
    const action = this.#masker.scanner.rules.actions.get(cut.type);
    if (action === 'block') this.#blocked ??= cut.type;
    if (action === 'mask') this.#mask(cut);
    else this.#redact(cut);
  }

  finish(): MaskedText {
    return {
      original: this.#text,
      sent: this.#sent.finish(),
      stored: this.#stored.finish(),
      hidden: this.#hidden,
      repeats: this.#storedRepeats,
      blocked: this.#blocked,
    };
  }

  #mask(cut: Cut): void {
    const { type, start, end, isNumber } = cut;
    const value = cut.unescaped ?? this.#text.slice(start, end);
    let hidden = this.#byValue.get(value);
    if (hidden?.type !== type || (isNumber && !hidden.isNumber)) {
      const name = this.#masker.ledger.placeholderFor(type, value, this.#isSaved);
      const isTyped = value.includes('_') && IS_LOOK_ALIKE.test(fold(value).text);
      hidden = this.#add(value, { name, type, value, isNumber, isTyped });
    }
    this.#sent.put(cut, hidden.name);
    const own = rangeFrom(this.#own, start);
    if (own?.start === start && own.end === end) return;
    const { shift } = this.#stored;
    this.repeats.push(cut);
    this.#storedRepeats.push(shift === 0 ? cut : { type, start: start + shift, end: end + shift });
  }

  #redact(cut: Cut): void {
    const { type, start, end } = cut;
    const value = fold(this.#text.slice(start, end)).text;
    let hidden = this.#byValue.get(value);
    if (hidden?.type !== type) {
      const { ledger, outermost } = this.#masker;
      const isRemembered = this.#isSaved && isWorthLearning(value, type);
      hidden = this.#add(value, { name: ledger.redactionFor(type, value, isRemembered), type });
      if (isRemembered && outermost) {
        this.passedOn.push(outermost.ledger.redactionFor(type, value, true));
      }
    }
    this.#sent.put(cut, hidden.name);
    this.#stored.put(cut, hidden.name);
  }

  #add(value: string, hidden: Hidden): Hidden {
    this.#byValue.set(value, hidden);
    this.#hidden.push(hidden);
    this.names.push(hidden.name);
    return hidden;
  }
}
