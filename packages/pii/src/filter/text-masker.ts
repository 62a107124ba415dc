import { type Folded, fold } from '../detect/fold.js';
import { eachMatch, type PiiSpan, without } from '../span.js';
import type { Ledger } from './ledger.js';
import { IS_PLACEHOLDER, LOOK_ALIKE } from './placeholder.js';
import { replaceSpans } from './replace.js';
import type { Scanner } from './scanner.js';
import { ValueIndex } from './value-index.js';

export interface MaskedText {
  readonly original: string;
  /** For the model. */
  readonly sent: string;
  /** For the history: only what is masked for good is gone. */
  readonly stored: string;
  /** The real value of each reversible placeholder. Absent if nothing was found. */
  readonly values?: ReadonlyMap<string, string>;
  /** A type in it whose action is `block`. */
  readonly blocked?: string | undefined;
}

/** Initials, or a password such as "postgres", would match ordinary words. Long values need no help. */
function isWorthLearning(value: string, type: string): boolean {
  if (value.length > 256 || IS_PLACEHOLDER.test(value)) return false;
  if (type === 'SECRET') return !/^[a-z]{1,12}$/i.test(value);
  return value.length > 2 || /\p{Lo}/u.test(value);
}

/** Masks the texts of one conversation. */
export class TextMasker {
  readonly scanner: Scanner;
  readonly ledger: Ledger;
  readonly stateValues = new ValueIndex();
  /**
   * Values found so far. "Phone: 555 0132" shows what the number is, and it must stay hidden when
   * an answer or a tool repeats it without the label.
   */
  readonly learnt = new ValueIndex();
  /** The same for the whole run, since values pass into and out of nested prompts. */
  learntInRun: ValueIndex = this.learnt;
  /** Values that the latest texts alone may not give away: restored ones, and replies to a question. */
  readonly placed = new Map<string, PiiSpan[]>();

  constructor(scanner: Scanner, ledger: Ledger) {
    this.scanner = scanner;
    this.ledger = ledger;
  }

  /** `asked` is what the user's detectors found. */
  mask(text: string, asked?: readonly PiiSpan[]): MaskedText {
    const folded = fold(text);
    const spans = this.find(text, asked, folded);
    const typed = folded.text.includes('_') ? this.#typedIn(text, folded) : [];
    return this.#replace(
      text,
      typed.length === 0 ? spans : this.scanner.merge(spans.concat(typed)),
    );
  }

  /** What the detectors find in this text alone. */
  findOwn(text: string, asked: readonly PiiSpan[] = [], folded = fold(text)): PiiSpan[] {
    const { scanner } = this;
    const found = scanner.find(text, folded, this.stateValues);
    const spans = scanner.settle(text, asked.length > 0 ? found.concat(asked) : found);
    if (spans.length === 0) return spans;
    // A detector may take a piece of a placeholder, such as "PERSON", for a value.
    return without(
      spans,
      this.#placeholdersIn(folded),
      (a, b) => a.start >= b.start && a.end <= b.end,
    );
  }

  /** Adds the values that the conversation has shown elsewhere, and learns this text's. */
  find(text: string, asked: readonly PiiSpan[] = [], folded = fold(text)): PiiSpan[] {
    const { scanner, ledger, learnt, learntInRun } = this;
    const own = this.findOwn(text, asked, folded);
    const placed = (this.placed.size > 0 && this.placed.get(text)) || ledger.repeatsIn(text);
    if (own.length + placed.length + learnt.size + learntInRun.size === 0) return own;
    // The model gets its own "<EMAIL_1>s" back, not a new placeholder for a longer address.
    const exact = scanner.settle(text, placed);
    const spans = exact.concat(without(own, exact, (a, b) => a.type === b.type));
    const indexes = new Set([learnt, learntInRun]);
    for (const { type, start, end } of spans) {
      const value = fold(text.slice(start, end)).text;
      if (isWorthLearning(value, type)) for (const index of indexes) index.add(value, type);
    }
    const repeated = [...indexes].flatMap((index) => index.find(folded.text).map(folded.unfold));
    const all = scanner.settle(text, spans.concat(repeated));
    const ends = new Map(own.map(({ start, end }) => [start, end]));
    const repeats = all.filter(
      ({ type, start, end }) => ends.get(start) !== end && this.#isReversible(type),
    );
    if (repeats.length > 0) ledger.noteRepeats(text, repeats);
    return all;
  }

  #isReversible(type: string): boolean {
    return this.scanner.rules.actions.get(type) === 'mask';
  }

  /** A placeholder that someone typed is masked like a value, so that it comes back as typed. */
  #typedIn(text: string, folded: Folded): PiiSpan[] {
    return this.#placeholdersIn(folded).filter(({ type, start, end }) => {
      if (!this.#isReversible(type)) this.ledger.reserve(text.slice(start, end));
      return this.#isReversible(type);
    });
  }

  #placeholdersIn({ text, unfold }: Folded): PiiSpan[] {
    const spans: PiiSpan[] = [];
    eachMatch(LOOK_ALIKE, text, ({ 0: written, 1: type = '', index: start }) => {
      if (this.scanner.rules.actions.has(type))
        spans.push(unfold({ type, start, end: start + written.length }));
    });
    return spans;
  }

  #replace(text: string, spans: readonly PiiSpan[]): MaskedText {
    if (spans.length === 0) return { original: text, sent: text, stored: text };
    const { ledger } = this;
    const { actions } = this.scanner.rules;
    const values = new Map<string, string>();
    const sent = replaceSpans(text, spans, (type, value) => {
      if (!this.#isReversible(type)) return ledger.redactionFor(type, value);
      const placeholder = ledger.placeholderFor(type, value);
      values.set(placeholder, value);
      return placeholder;
    });
    const forGood = spans.filter(({ type }) => !this.#isReversible(type));
    if (forGood.length === 0) return { original: text, sent, stored: text, values };
    const stored = replaceSpans(text, forGood, (type, value) => ledger.redactionFor(type, value));
    const blocked = forGood.find(({ type }) => actions.get(type) === 'block')?.type;
    return { original: text, sent, stored, values, blocked };
  }
}
