import type { Steps } from 'kernel-filters';
import { findInReply } from '../../detect/detect-pii.js';
import { fold } from '../../detect/fold.js';
import { nameParts } from '../../detect/name-parts.js';
import { type FoundSpan, isWithin, overlapOf, type PiiSpan } from '../../span.js';
import type { PlaceholderSpan, Scan, Scanner } from '../find/scanner.js';
import type { Slice } from '../find/slices.js';
import { isWorthLearning, spellingsOf, ValueIndex } from '../find/value-index.js';
import { LargeMap } from '../large-map.js';
import type { Ledger } from '../ledger/ledger.js';
import { forEach, isDue } from '../pace.js';
import { type Hidden, type MaskedText, Replacement } from './replacement.js';
import { cutsIn } from './replace.js';
import { findRestored, rememberRestored } from './restored-values.js';

/** A text to mask, and where it comes from. */
export interface Source {
  readonly text: string;
  /** A text from `elsewhere` is sent to no model, may be masked already, and leaves no trace in the history. */
  readonly place: 'history' | 'request' | 'elsewhere';
  readonly isModels?: boolean;
  /** What the model had said, if this is the user's reply. */
  readonly question?: string | undefined;
}

/** A text whose own values have been found and learnt. */
export interface Reading extends Scan {
  readonly source: Source;
  /** `spans`, and the values that were noted for this very text. */
  readonly known: FoundSpan[];
}

const NONE: readonly never[] = [];

const unmasked = (text: string): MaskedText => ({ original: text, sent: text, stored: text });

/** Masks the texts of one conversation. Read all texts that go out together before masking any. */
export class TextMasker {
  readonly scanner: Scanner;
  readonly ledger: Ledger;
  readonly stateValues = new ValueIndex();
  /** Whose run it is now. */
  caller = '';
  /** That of the run's outermost prompt, since values pass into and out of nested prompts. */
  outermost: TextMasker | undefined;
  /** What a PII filter further out has hidden in the current request. It restores those itself. */
  maskedOutside: { get(placeholder: string): Hidden | undefined } | undefined;
  /** Where values were put back into the latest answer, so that they are masked again exactly. */
  readonly #restored = new Map<string, PiiSpan[]>();
  /**
   * Values found so far. "Phone: 555 0132" shows what the number is, and it must stay hidden when
   * an answer or a tool repeats it without the label.
   */
  #learnt = new ValueIndex();
  /** The placeholders that someone other than the model has written. */
  readonly #typed = new LargeMap<true>();

  constructor(scanner: Scanner, ledger: Ledger) {
    this.scanner = scanner;
    this.ledger = ledger;
  }

  get learntCount(): number {
    return this.#learnt.size;
  }

  unlearn(): void {
    this.#learnt = new ValueIndex();
  }

  startAnswer(): void {
    if (this.#restored.size > 0) this.#restored.clear();
  }

  noteRestoredValue(type: string, value: string, before: string): void {
    rememberRestored(this.caller, type, value, before);
  }

  noteRestoredText(text: string, spans: PiiSpan[]): void {
    this.#restored.set(text, spans);
  }

  /** The user's detectors are asked only with a signal. */
  scan(text: string, signal?: AbortSignal): Steps<Scan> {
    return this.scanner.scan(text, { stateValues: this.stateValues, signal });
  }

  *read(source: Source, signal?: AbortSignal): Steps<Reading> {
    const { text, question, isModels } = source;
    const { slices, spans, placeholders } = yield* this.scan(text, signal);
    if (placeholders.length > 0) yield* this.#notePlaceholders(placeholders, source);
    const notes = this.ledger.savedNotes;
    let noted: readonly FoundSpan[] | undefined =
      this.#restored.size > 0 ? this.#restored.get(text) : undefined;
    noted ??= notes?.hasRepeats ? yield* notes.repeatsIn(text) : NONE;
    if (question) noted = noted.concat(findInReply(question, text));
    let known = spans;
    if (noted.length > 0) known = yield* this.#withNoted(source, spans, noted);
    else if (isModels) known = yield* this.#withRestoredEarlier(text, spans);
    if (known.length > 0) yield* this.#learn(text, isModels ? known : spans);
    return { source, slices, spans, placeholders, known };
  }

  /** Most texts are short and hold nothing. For those this is all the work, and far cheaper than `mask`. */
  maskIfClean({ source, slices, known, placeholders }: Reading): MaskedText | undefined {
    if (slices.length > 1 || known.length + placeholders.length > 0) return undefined;
    return this.#repeatsIn(slices[0] as Slice).length === 0 ? unmasked(source.text) : undefined;
  }

  /** All that must be hidden in a text: its own values, and those that others have shown. */
  *find({ source, slices, known, placeholders }: Reading): Steps<FoundSpan[]> {
    const repeated: PiiSpan[] = [];
    for (const slice of slices) {
      for (const span of this.#repeatsIn(slice)) {
        const own = overlapOf(span, known);
        if (own?.type !== span.type || !isWithin(span, own)) repeated.push(span);
      }
      if (isDue(slice.text.length)) yield;
    }
    if (repeated.length === 0) return known;
    const settled = yield* this.scanner.settle(source.text, repeated, placeholders);
    return yield* this.scanner.merge(known.concat(settled));
  }

  *mask(reading: Reading): Steps<MaskedText> {
    const { text, place } = reading.source;
    const found = yield* this.find(reading);
    const hasPlaceholders = reading.placeholders.length > 0 && place !== 'elsewhere';
    const spans = hasPlaceholders ? yield* this.#withTyped(found, reading) : found;
    if (spans.length === 0) return unmasked(text);
    const replacement = new Replacement(text, reading.spans, this, place !== 'elsewhere');
    yield* forEach(yield* cutsIn(text, spans), (cut) => replacement.hide(cut));
    const { names, repeats, passedOn } = replacement;
    if (passedOn.length > 0) yield* (this.outermost as TextMasker).ledger.notes.adopt(passedOn);
    if (place === 'history') yield* this.ledger.notes.keep(text, names, repeats);
    return replacement.finish();
  }

  #notePlaceholders(placeholders: readonly PlaceholderSpan[], { isModels, place }: Source): Steps {
    return forEach(placeholders, ({ type, name }) => {
      if (!this.#isReversible(type)) this.ledger.reserve(name);
      else if (!isModels && place !== 'elsewhere') this.#typed.set(name, true);
    });
  }

  /** The model gets its own "<EMAIL_1>s" back, not a new placeholder for a longer address. */
  *#withNoted(
    { text, isModels }: Source,
    spans: readonly FoundSpan[],
    noted: readonly FoundSpan[],
  ): Steps<FoundSpan[]> {
    const exact = yield* this.scanner.settle(text, noted);
    const known = exact.slice();
    yield* forEach(spans, (span) => {
      const other = overlapOf(span, exact);
      const isSameValue = other?.type === span.type && (isModels || isWithin(span, other));
      if (!isSameValue) known.push(span);
    });
    yield* this.#learn(text, exact);
    return yield* this.scanner.merge(known);
  }

  /** Unlike a note on this very text, what was restored elsewhere cannot overrule a detector. */
  *#withRestoredEarlier(text: string, spans: FoundSpan[]): Steps<FoundSpan[]> {
    const restored = yield* findRestored(this.caller, text);
    if (restored.length === 0) return spans;
    return yield* this.scanner.merge(spans.concat(yield* this.scanner.settle(text, restored)));
  }

  #repeatsIn(slice: Slice): PiiSpan[] {
    const found: PiiSpan[] = [];
    this.#findRepeats(slice, found);
    if (this.outermost) this.outermost.#findRepeats(slice, found);
    return found;
  }

  #findRepeats(slice: Slice, found: PiiSpan[]): void {
    const { text } = slice.folded;
    slice.reportFolded(this.#learnt.find(text), found);
    if (this.ledger.hasUnknownValues) slice.reportFolded(this.ledger.findRedacted(text), found);
  }

  /**
   * A placeholder that someone typed is masked like a value, so that it comes back as typed. One that
   * another filter has put into the request is left to that filter.
   */
  *#withTyped(found: FoundSpan[], { placeholders, source }: Reading): Steps<FoundSpan[]> {
    const spans = found.slice();
    yield* forEach(placeholders, (span) => {
      const { type, name } = span;
      if (source.isModels) this.ledger.reserve(name);
      if (!this.#isReversible(type) || this.maskedOutside?.get(name)) return;
      if (!source.isModels || this.#typed.get(name)) spans.push(span);
    });
    return yield* this.scanner.merge(spans);
  }

  #isReversible(type: string): boolean {
    return this.scanner.rules.actions.get(type) === 'mask';
  }

  #learn(text: string, spans: readonly FoundSpan[]): Steps {
    return forEach(spans, ({ type, start, end, isSure }) => {
      const value = fold(text.slice(start, end)).text;
      const spellings = isSure ? spellingsOf(value).concat(nameParts(value)) : spellingsOf(value);
      for (const spelling of spellings) {
        if (!isWorthLearning(spelling, type)) continue;
        this.#learnt.add(spelling, type);
        if (this.outermost) this.outermost.#learnt.add(spelling, type);
      }
    });
  }
}
