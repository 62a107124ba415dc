import { type ChatMessage, type ModelRequest, type ProviderData, textOf } from 'kernel-filters';
import { findInReply } from '../detect/reply.js';
import type { PiiSpan } from '../span.js';
import type { MaskedText, TextMasker } from './text-masker.js';
import {
  type Edit,
  editContent,
  editDefinition,
  editMessage,
  editSettings,
  filterReasoning,
  isDeeplyFrozen,
  reasoningText,
} from './texts.js';

/** The outcome for one message, one definition, or the settings. */
export interface Masked<Data> {
  readonly sent: Data;
  /** Those of its texts that held a value. */
  readonly texts: readonly MaskedText[];
}

interface MaskedMessage extends Masked<ChatMessage> {
  readonly stored: ChatMessage;
  readonly isFrozen: boolean;
}

/** A text that held a value, with its message if it has one. */
type Finding = readonly [MaskedText, ChatMessage?];

export interface MaskedRequest {
  readonly request: ModelRequest;
  readonly findings: readonly Finding[];
}

const NONE: readonly never[] = [];

/** Masks the requests of one conversation, and scans each of its messages once. */
export class Conversation {
  readonly masker: TextMasker;
  /** Definitions in which nothing was found. All of a filter's conversations may share it. */
  #clean: WeakSet<object>;
  #frozen = new WeakMap<object, Masked<unknown>>();
  /** The last request's clean messages by position, which spares each round a look-up for each. */
  #unchanged: (ChatMessage | undefined)[] = [];
  /** Settings, and messages that a filter makes anew for each request, are known by their text. */
  #recent = new Map<string, MaskedText>();
  #older = new Map<string, MaskedText>();
  /** What the user's detectors found in texts that are about to be masked. */
  #asked: Map<string, readonly PiiSpan[]> | undefined;

  constructor(masker: TextMasker, clean: WeakSet<object>) {
    this.masker = masker;
    this.#clean = clean;
  }

  /** Has everything scanned again, because there are new values to look for. */
  forget(): void {
    this.#clean = new WeakSet();
    this.#frozen = new WeakMap();
    this.#unchanged = [];
    this.#recent.clear();
    this.#older.clear();
  }

  /** Runs the user's detectors on what is new, one text at a time, so that masking need not wait. */
  async prepare(request: Partial<ModelRequest>, signal: AbortSignal): Promise<void> {
    const texts = new Set<string>();
    const collect: Edit = (text) => (texts.add(text), text);
    const collectReasoning = (data: ProviderData): boolean => {
      const text = reasoningText(data);
      if (text && !this.masker.ledger.knowsReasoning(text)) texts.add(text);
      return true;
    };
    for (const message of request.messages ?? NONE) {
      if (!this.#frozen.has(message))
        editMessage(filterReasoning(message, collectReasoning), collect);
    }
    for (const definition of [...(request.tools ?? NONE), request.output]) {
      if (!definition || this.#clean.has(definition) || this.#frozen.has(definition)) continue;
      editDefinition(definition, collect);
    }
    editSettings(request.settings, collect);
    const asked = (this.#asked ??= new Map());
    for (const text of texts) {
      if (asked.has(text) || this.#recent.has(text)) continue;
      asked.set(text, await this.masker.scanner.ask(text, signal));
    }
  }

  /** Messages come first, so that the numbers follow the conversation. */
  maskRequest(given: ModelRequest): MaskedRequest {
    this.#older = this.#recent;
    if (this.#older.size > 0) this.#recent = new Map();
    const findings: Finding[] = [];
    const take = <Data>({ sent, texts }: Masked<Data>): Data => {
      for (const text of texts) findings.push([text]);
      return sent;
    };
    const maskDefinition = <Data extends object>(definition: Data): Data =>
      this.#clean.has(definition) ? definition : take(this.#definition(definition));
    const request = {
      ...given,
      messages: this.#maskMessages(given.messages, findings),
      settings: take(this.#mask(given.settings, editSettings, false)),
      tools: given.tools.map(maskDefinition),
    };
    if (given.output) request.output = maskDefinition(given.output);
    this.#asked = undefined;
    return { request, findings };
  }

  #maskMessages(messages: readonly ChatMessage[], findings: Finding[]): ChatMessage[] {
    const unchanged = this.#unchanged;
    const sent = messages.slice();
    for (let i = 0; i < messages.length; i++) {
      const message = messages[i] as ChatMessage;
      if (unchanged[i] === message) continue;
      const masked = this.message(message, true, messages[i - 1]);
      sent[i] = masked.sent;
      for (const text of masked.texts) findings.push([text, message]);
      const isSame = masked.sent === message && masked.texts === NONE && masked.isFrozen;
      unchanged[i] = isSame ? message : undefined;
    }
    unchanged.length = messages.length;
    return sent;
  }

  /** `isComplete` is false where the user's detectors have not seen it, so it is not remembered. */
  message(message: ChatMessage, isComplete = true, previous?: ChatMessage): MaskedMessage {
    const known = this.#frozen.get(message);
    if (known) return known as MaskedMessage;
    if (message.role === 'user' && previous?.role === 'assistant')
      this.#readAsReply(message, previous);
    const isFrozen = isDeeplyFrozen(message);
    const signed = filterReasoning(message, this.#isSafeReasoning);
    const { sent, texts } = this.#mask(signed, editMessage, isFrozen || !isComplete);
    let stored = message;
    if (texts.length > 0) {
      const forms = new Map(texts.map((text) => [text.original, text.stored]));
      stored = editMessage(message, (text) => forms.get(text) ?? text);
    }
    const masked = { sent, stored, texts, isFrozen };
    if (isFrozen && isComplete) this.#frozen.set(message, masked);
    if (stored !== message && isComplete) {
      this.#frozen.set(stored, {
        ...masked,
        texts: texts.map((text) => ({ ...text, blocked: undefined })),
      });
    }
    return masked;
  }

  #readAsReply(reply: ChatMessage, question: ChatMessage): void {
    editContent(reply, (text) => {
      const spans = findInReply(textOf(question.content), text);
      if (spans.length > 0) this.masker.placed.set(text, spans);
      return text;
    });
  }

  /** Signed reasoning cannot be edited. If it is from an unmasked turn and has a value, it stays home. */
  readonly #isSafeReasoning = (data: ProviderData): boolean => {
    const text = reasoningText(data);
    const { masker } = this;
    return (
      masker.ledger.knowsReasoning(text) || masker.find(text, this.#asked?.get(text)).length === 0
    );
  };

  #definition<Data extends object>(definition: Data): Masked<Data> {
    let masked = this.#frozen.get(definition) as Masked<Data> | undefined;
    if (masked) return masked;
    const isFrozen = Object.isFrozen(definition);
    masked = this.#mask(definition, editDefinition, isFrozen);
    if (isFrozen && masked.texts.length === 0) this.#clean.add(definition);
    else if (isFrozen) this.#frozen.set(definition, masked);
    return masked;
  }

  #mask<Data>(
    data: Data,
    editAll: (data: Data, edit: Edit) => Data,
    isOnce: boolean,
  ): Masked<Data> {
    let texts: MaskedText[] | undefined;
    const sent = editAll(data, (text) => {
      const earlier =
        this.#recent.size + this.#older.size > 0
          ? (this.#recent.get(text) ?? this.#older.get(text))
          : undefined;
      const masked = earlier ?? this.masker.mask(text, this.#asked?.get(text));
      if (!isOnce) this.#recent.set(text, masked);
      if (masked.values) (texts ??= []).push(masked);
      return masked.sent;
    });
    return { sent, texts: texts ?? NONE };
  }
}
