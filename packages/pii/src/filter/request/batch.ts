import { type ChatMessage, type Steps, textOf } from 'kernel-filters';
import { forEach, isDue } from '../pace.js';
import type { Edit } from '../texts.js';
import type { MaskedText } from './replacement.js';
import type { Reading, Source, TextMasker } from './text-masker.js';

interface Entry {
  source: Source;
  reading: Reading | undefined;
  masked: MaskedText | undefined;
}

type Origin = Omit<Source, 'text'>;

export function originOf(
  place: Source['place'],
  { role }: ChatMessage,
  previous?: ChatMessage,
): Origin {
  const isReply = role === 'user' && previous?.role === 'assistant';
  const question = isReply ? textOf(previous.content) : undefined;
  return { place, isModels: role === 'assistant', question };
}

/**
 * Texts that go out together. All are read before any is masked, so that a label in one hides its
 * value in the others.
 */
export class Batch {
  readonly #entries: Entry[] = [];
  readonly #byText = new Map<string, Entry>();
  /** Apart, since a placeholder means something else where the model wrote it. */
  #byModelsText: Map<string, Entry> | undefined;

  /**
   * An edit that adds each text that it is given. `earlier` spares the work on a text that is made
   * anew for each request, such as a setting.
   */
  adding({ place, isModels, question }: Origin, earlier?: Batch): Edit {
    return (text) => {
      this.#add({ text, place, isModels, question }, earlier);
      return text;
    };
  }

  /** Once the batch is masked: an edit that masks each text, and lists those that held a value. */
  taking(found: MaskedText[], isModels?: boolean): Edit {
    return (text) => {
      const masked = this.#maskedForm(text, isModels) as MaskedText;
      if (masked.hidden) found.push(masked);
      return masked.sent;
    };
  }

  *mask(masker: TextMasker, signal: AbortSignal | undefined): Steps {
    const open = this.#entries.filter(({ masked }) => !masked);
    for (const entry of open) entry.reading = yield* masker.read(entry.source, signal);
    const fromOutside: string[] = [];
    for (const entry of open) {
      const reading = entry.reading as Reading;
      entry.reading = undefined;
      entry.masked = masker.maskIfClean(reading) ?? (yield* masker.mask(reading));
      if (isDue(entry.source.text.length)) yield;
      const { hidden } = entry.masked;
      if (hidden && entry.source.place === 'request') {
        yield* forEach(hidden, ({ name }) => fromOutside.push(name));
      }
    }
    if (fromOutside.length > 0) yield* masker.ledger.notes.adopt(fromOutside);
  }

  #add(source: Source, earlier?: Batch): void {
    const { text, isModels, place } = source;
    const known = this.#entriesOf(isModels).get(text);
    if (known && place === 'history') {
      known.source = { ...source, question: source.question ?? known.source.question };
      known.masked = undefined;
    }
    if (known) return;
    const masked = earlier && place !== 'history' ? earlier.#maskedForm(text, isModels) : undefined;
    const entry = { source, reading: undefined, masked };
    this.#entriesOf(isModels).set(text, entry);
    this.#entries.push(entry);
  }

  #maskedForm(text: string, isModels?: boolean): MaskedText | undefined {
    return this.#entriesOf(isModels).get(text)?.masked;
  }

  #entriesOf(isModels: boolean | undefined): Map<string, Entry> {
    return isModels ? (this.#byModelsText ??= new Map()) : this.#byText;
  }
}
