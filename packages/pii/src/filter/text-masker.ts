import { fold } from '../detect/fold.js';
import { eachMatch, type PiiSpan } from '../span.js';
import type { Ledger } from './ledger.js';
import { IS_PLACEHOLDER, PLACEHOLDER } from './placeholder.js';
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

/** Shorter values, such as initials, would match ordinary words. */
const isDistinct = (value: string): boolean => value.length > 2 || /[^\0-\u052f]/.test(value);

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
  /** Where values were put back into the model's latest texts. */
  readonly restored = new Map<string, PiiSpan[]>();

  constructor(scanner: Scanner, ledger: Ledger) {
    this.scanner = scanner;
    this.ledger = ledger;
  }

  /** `asked` is what the user's detectors found. */
  mask(text: string, asked?: readonly PiiSpan[]): MaskedText {
    const spans = this.find(text, asked);
    const typed = this.#typedIn(text);
    return this.#replace(
      text,
      typed.length === 0 ? spans : this.scanner.merge(spans.concat(typed)),
    );
  }

  /** What the detectors find in this text alone. */
  findOwn(text: string, asked: readonly PiiSpan[] = [], folded = fold(text)): PiiSpan[] {
    const { scanner } = this;
    const spans = scanner.settle(text, scanner.find(text, folded, this.stateValues).concat(asked));
    const placeholders = spans.length > 0 ? this.#placeholdersIn(text) : [];
    let next = 0;
    // A detector may take a piece of a placeholder, such as "PERSON", for a value.
    return spans.filter(({ start, end }) => {
      while ((placeholders[next]?.end ?? Infinity) < end) next++;
      return (placeholders[next]?.start ?? Infinity) > start;
    });
  }

  /** Adds the values that the conversation has shown elsewhere, and learns this text's. */
  find(text: string, asked: readonly PiiSpan[] = []): PiiSpan[] {
    const { scanner, ledger } = this;
    const folded = fold(text);
    const found = this.findOwn(text, asked, folded);
    const placed = ledger.repeatsIn(text);
    if (this.restored.size > 0) {
      for (const span of this.restored.get(text) ?? []) placed.push(span);
    }
    const indexes =
      this.learntInRun === this.learnt ? [this.learnt] : [this.learnt, this.learntInRun];
    for (const { type, start, end } of scanner.settle(text, placed).concat(found)) {
      const value = fold(text.slice(start, end)).text;
      if (!isDistinct(value) || IS_PLACEHOLDER.test(value)) continue;
      for (const index of indexes) index.add(value, type);
    }
    for (const index of indexes) {
      for (const span of index.find(folded.text)) placed.push(folded.unfold(span));
    }
    if (placed.length === 0) return found;
    const spans = scanner.settle(text, found.concat(placed));
    const ends = new Map(found.map(({ start, end }) => [start, end]));
    const repeats = spans.filter(
      ({ type, start, end }) => ends.get(start) !== end && this.#isReversible(type),
    );
    if (repeats.length > 0) ledger.noteRepeats(text, repeats);
    return spans;
  }

  #isReversible(type: string): boolean {
    return this.scanner.rules.actions.get(type) === 'mask';
  }

  /** A placeholder that someone typed is masked like a value, so that it comes back as typed. */
  #typedIn(text: string): PiiSpan[] {
    return this.#placeholdersIn(text).filter(({ type, start, end }) => {
      if (!this.#isReversible(type)) this.ledger.reserve(text.slice(start, end));
      return this.#isReversible(type);
    });
  }

  #placeholdersIn(text: string): PiiSpan[] {
    const spans: PiiSpan[] = [];
    eachMatch(PLACEHOLDER, text, ({ 0: written, 2: type = '', index: start }) => {
      if (this.scanner.rules.actions.has(type))
        spans.push({ type, start, end: start + written.length });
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
