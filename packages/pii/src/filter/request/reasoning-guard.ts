import { randomUUID } from 'node:crypto';
import type { ChatMessage, ProviderData, Steps } from 'kernel-filters';
import { editReasoning, reasoningOf, reasoningText } from '../texts.js';
import type { TextMasker } from './text-masker.js';

/** The provider of a marker that stands in for reasoning. */
const WITHHELD = 'pii-filter';

export const withoutMarkers = (message: ChatMessage): ChatMessage =>
  editReasoning(message, (data) => (data.provider === WITHHELD ? undefined : data));

/** Signed reasoning cannot be edited, so it is sent and stored whole, or not at all. */
export class ReasoningGuard {
  readonly #masker: TextMasker;
  /** Reasoning that may be sent: it came from a masked request, or holds no value. */
  readonly #safe = new Set<string>();
  readonly #withheld = new Map<unknown, ProviderData>();

  constructor(masker: TextMasker) {
    this.#masker = masker;
  }

  startTurn(): void {
    this.#withheld.clear();
    this.#safe.clear();
  }

  /**
   * Takes in a response. With `maskOutput`, reasoning that holds a value stays in memory, since a
   * provider may want it back with the results of the calls.
   */
  *receive(message: ChatMessage, signal: AbortSignal | undefined): Steps<ChatMessage> {
    const { maskOutput } = this.#masker.scanner.rules;
    const unfit = new Set<ProviderData>();
    for (const data of reasoningOf(message)) {
      const text = reasoningText(data);
      if (maskOutput && (yield* this.#masker.scan(text, signal)).spans.length > 0) unfit.add(data);
      else this.#safe.add(text);
    }
    return editReasoning(message, (data) => {
      if (!unfit.has(data)) return data;
      if (!message.toolCalls?.length) return undefined;
      const id = randomUUID();
      this.#withheld.set(id, data);
      return { provider: WITHHELD, fields: { id } };
    });
  }

  /** Notes in the history that a message's reasoning came from a masked request. */
  *keep(message: ChatMessage): Steps {
    for (const text of reasoningOf(message).map(reasoningText)) {
      if (this.#safe.has(text)) yield* this.#masker.ledger.notes.noteReasoning(text);
    }
  }

  /** Leaves out reasoning that comes from an unmasked turn and holds a value. */
  *toSend(message: ChatMessage, signal: AbortSignal | undefined): Steps<ChatMessage> {
    const unsafe = new Set<ProviderData>();
    for (const data of reasoningOf(message)) {
      if (data.provider === WITHHELD) continue;
      if (!(yield* this.#isSafe(reasoningText(data), signal))) unsafe.add(data);
    }
    return editReasoning(message, (data) => {
      if (data.provider === WITHHELD) return this.#withheld.get(data.fields.id);
      return unsafe.has(data) ? undefined : data;
    });
  }

  *#isSafe(text: string, signal: AbortSignal | undefined): Steps<boolean> {
    const masker = this.#masker;
    const notes = masker.ledger.savedNotes;
    if (this.#safe.has(text) || (notes && (yield* notes.knowsReasoning(text)))) return true;
    const reading = yield* masker.read({ text, place: 'elsewhere', isModels: true }, signal);
    return (yield* masker.find(reading)).length === 0;
  }
}
