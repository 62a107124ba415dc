import type { ChatMessage, ModelRequest, Steps } from 'kernel-filters';
import { isDue } from '../pace.js';
import {
  type Edit,
  editDefinition,
  editMessage,
  editSettings,
  hasReasoning,
  isDeeplyFrozen,
  isUnreadable,
  lengthOf,
  textsOf,
} from '../texts.js';
import { Batch, originOf } from './batch.js';
import { ReasoningGuard } from './reasoning-guard.js';
import type { MaskedText } from './replacement.js';
import type { TextMasker } from './text-masker.js';

interface MaskedMessage {
  readonly sent: ChatMessage;
  /** Those of its texts that held a value. */
  readonly texts: readonly MaskedText[];
  /** It holds an image, or a file that is not text. */
  readonly isUnreadable: boolean;
  /** That of the ledger's notes when it was masked. */
  readonly revision: number;
}

/** A text that held a value, with its message if it has one. */
export type Finding = readonly [MaskedText, ChatMessage?];

export interface MaskedRequest {
  readonly request: ModelRequest;
  readonly findings: readonly Finding[];
  /** The positions of the messages that hold something that cannot be scanned. */
  readonly unreadable: readonly number[];
}

/** The signal for the user's detectors, which are not asked without one. */
type Signal = AbortSignal | undefined;

/** How many values of removed messages may stay in memory. */
const MAX_LEARNT = 100_000;

/** Masks the requests of one conversation, and scans each of its messages once. */
export class Conversation {
  readonly masker: TextMasker;
  readonly reasoning: ReasoningGuard;
  /** That of the run's outermost prompt, if this is a nested one. */
  outermost: Conversation | undefined;
  /** Those that an app's own loop began with. */
  appsMessages: readonly ChatMessage[] | undefined;
  /** Definitions in which nothing was found. All of a filter's conversations may share it. */
  #clean: WeakSet<object>;
  #masked = new WeakMap<ChatMessage, MaskedMessage>();
  /** Messages whose values have been learnt, although they have not been masked. */
  #read = new WeakSet<ChatMessage>();
  /** The last request's clean messages by position, which spares each round a look-up for each. */
  #unchanged: (ChatMessage | undefined)[] = [];
  /** The `appsMessages` at the last request. */
  #sentAppsMessages: readonly ChatMessage[] | undefined;
  #lastBatch: Batch | undefined;
  #revision = 0;
  #maxLearnt = MAX_LEARNT;
  #hasReadHistory = false;
  #isPruned = false;

  constructor(masker: TextMasker, clean: WeakSet<object>) {
    this.masker = masker;
    this.reasoning = new ReasoningGuard(masker);
    this.#clean = clean;
  }

  /** Has everything scanned again, because there are new values to look for. */
  forget(): void {
    this.#clean = new WeakSet();
    this.#masked = new WeakMap();
    this.#read = new WeakSet();
    this.#unchanged = [];
    this.#hasReadHistory = false;
    this.#lastBatch = undefined;
  }

  /** Messages come first, so that the numbers follow the conversation. */
  *maskRequest(given: ModelRequest, signal: Signal): Steps<MaskedRequest> {
    const { messages } = given;
    this.#sentAppsMessages = this.appsMessages;
    yield* this.#prepare(messages);
    const batch = new Batch();
    const changed: number[] = [];
    let inHistory: Set<ChatMessage> | undefined;
    const { history } = this.masker.ledger;
    for (let i = 0; i < messages.length; i++) {
      const message = messages[i] as ChatMessage;
      if (this.#unchanged[i] === message) continue;
      changed.push(i);
      if (this.#known(message)) continue;
      const isInHistory =
        history.at(i - messages.length) === message ||
        (inHistory ??= new Set(history.messages)).has(message);
      const origin = originOf(isInHistory ? 'history' : 'request', message, messages[i - 1]);
      editMessage(message, batch.adding(origin, this.#lastBatch));
      if (isDue()) yield;
    }
    const add = batch.adding({ place: 'request' }, this.#lastBatch);
    editSettings(given.settings, add);
    for (const definition of given.tools) this.#editDefinition(definition, add);
    if (given.output) this.#editDefinition(given.output, add);
    yield* batch.mask(this.masker, signal);
    this.#lastBatch = batch;
    const masked = yield* this.#assemble(given, changed, batch, signal);
    const notes = this.masker.ledger.savedNotes;
    if (notes) yield* notes.finishUpgrade();
    return masked;
  }

  /** Whether it is known to need no edit before it is stored. */
  isFitToStore(message: ChatMessage): boolean {
    return this.#masked.get(message)?.texts.length === 0 && !hasReasoning(message);
  }

  /**
   * A message as the history may keep it. Other messages that are longer than `maxLength` are not
   * searched for its values' labels. The next request masks it anew, unless the search was complete.
   */
  *toStored(message: ChatMessage, signal: Signal, maxLength?: number): Steps<ChatMessage> {
    const { ledger, scanner } = this.masker;
    const { history } = ledger;
    yield* ledger.load();
    const index = history.messages.lastIndexOf(message);
    let masked = this.#known(message);
    const skipsDetectors = !signal && scanner.rules.detectors.length > 0;
    const isComplete = masked !== undefined || (!skipsDetectors && maxLength === undefined);
    if (!masked) {
      yield* this.#readHistory([message], maxLength);
      const batch = new Batch();
      const place = index < 0 ? 'elsewhere' : 'history';
      editMessage(message, batch.adding(originOf(place, message, history.messages[index - 1])));
      yield* batch.mask(this.masker, signal);
      masked = this.#take(message, batch);
      if (hasReasoning(message)) masked = yield* this.#guardReasoning(masked, signal);
    }
    yield* this.reasoning.keep(message);
    const edited = masked.texts.filter(({ original, stored }) => stored !== original);
    const forms = new Map(edited.map(({ original, stored }) => [original, stored]));
    const stored = editMessage(message, (text) => forms.get(text) ?? text);
    if (index < 0) return stored;
    for (const text of edited) yield* ledger.notes.move(text.original, text.stored, text.repeats);
    if (!isComplete) return stored;
    const texts = masked.texts.map((text) => ({
      ...text,
      original: text.stored,
      blocked: undefined,
    }));
    this.#masked.set(stored, { ...masked, texts });
    return stored;
  }

  /** Masks a text that goes somewhere other than to the model. */
  *maskAside(text: string, signal: Signal): Steps<string> {
    if (this.outermost) yield* this.outermost.#readHistory();
    yield* this.#readHistory();
    const last = this.#messages.findLast(({ role }) => role !== 'user');
    const origin = originOf('elsewhere', { role: 'user', content: text }, last);
    const reading = yield* this.masker.read({ text, ...origin }, signal);
    return (yield* this.masker.mask(reading)).sent;
  }

  /** An app's own loop fills the history only at its first request. */
  get #messages(): readonly ChatMessage[] {
    const { messages } = this.masker.ledger.history;
    const isInHistory = this.appsMessages === this.#sentAppsMessages;
    return isInHistory ? messages : messages.concat(this.appsMessages ?? []);
  }

  *#prepare(messages: readonly ChatMessage[]): Steps {
    const { ledger } = this.masker;
    if (!this.#isPruned) {
      yield* ledger.load();
      // The messages may have been edited while the history was saved.
      if (ledger.savedNotes) yield* ledger.notes.prune();
      this.#isPruned = true;
    }
    const notes = ledger.savedNotes;
    if (notes && notes.revision !== this.#revision) {
      this.#revision = notes.revision;
      this.#lastBatch = undefined;
      if (this.masker.learntCount > this.#maxLearnt) this.#unlearn();
    }
    if (this.outermost) yield* this.outermost.#readHistory();
    if (!this.#hasReadHistory) yield* this.#readHistory(messages);
    this.#hasReadHistory = true;
  }

  /** A conversation whose old messages are removed may go on for ever, so their values go too. */
  #unlearn(): void {
    this.#maxLearnt = MAX_LEARNT + 4 * this.masker.ledger.size;
    this.masker.unlearn();
    this.forget();
  }

  /** Learns the values of messages that no request has held, such as those that were trimmed. */
  *#readHistory(except: readonly ChatMessage[] = [], maxLength = Infinity): Steps {
    yield* this.masker.ledger.load();
    const messages = this.#messages;
    let skipped: Set<ChatMessage> | undefined;
    for (let i = 0; i < messages.length; i++) {
      const message = messages[i] as ChatMessage;
      if (except.at(i - messages.length) === message) continue;
      if (this.#masked.has(message) || this.#read.has(message)) continue;
      if ((skipped ??= new Set(except)).has(message)) continue;
      if (lengthOf(message) > maxLength) continue;
      const origin = originOf('elsewhere', message, messages[i - 1]);
      for (const text of textsOf(message)) yield* this.masker.read({ text, ...origin });
      this.#read.add(message);
    }
  }

  /** A message that left the history and came back has lost its notes. */
  #known(message: ChatMessage): MaskedMessage | undefined {
    const masked = this.#masked.get(message);
    const notes = this.masker.ledger.savedNotes;
    if (!masked || !notes || masked.revision === notes.revision) return masked;
    if (masked.texts.every(({ original }) => notes.keeps(original))) return masked;
    this.#masked.delete(message);
    return undefined;
  }

  *#assemble(
    given: ModelRequest,
    changed: readonly number[],
    batch: Batch,
    signal: Signal,
  ): Steps<MaskedRequest> {
    const findings: Finding[] = [];
    const unreadable: number[] = [];
    const messages = given.messages.slice();
    const { history } = this.masker.ledger;
    for (const i of changed) {
      const message = messages[i] as ChatMessage;
      let masked = this.#masked.get(message);
      const isInHistory = history.at(i - messages.length) === message;
      const isFrozen = masked !== undefined || isInHistory || isDeeplyFrozen(message);
      if (!masked) {
        masked = this.#take(message, batch);
        if (hasReasoning(message)) masked = yield* this.#guardReasoning(masked, signal);
        if (isFrozen) this.#masked.set(message, masked);
      }
      messages[i] = masked.sent;
      for (const text of masked.texts) findings.push([text, message]);
      if (masked.isUnreadable) unreadable.push(i);
      const isPlain = masked.sent === message && masked.texts.length === 0 && !masked.isUnreadable;
      this.#unchanged[i] = isPlain && isFrozen ? message : undefined;
      if (isDue()) yield;
    }
    this.#unchanged.length = messages.length;
    const found: MaskedText[] = [];
    const take = batch.taking(found);
    const maskDefinition = <Data extends object>(definition: Data): Data => {
      const { length } = found;
      const sent = this.#editDefinition(definition, take);
      if (found.length === length && Object.isFrozen(definition)) this.#clean.add(definition);
      return sent;
    };
    const settings = editSettings(given.settings, take);
    const request = { ...given, messages, settings, tools: given.tools.map(maskDefinition) };
    if (given.output) request.output = maskDefinition(given.output);
    for (const text of found) findings.push([text]);
    return { request, findings, unreadable };
  }

  #take(message: ChatMessage, batch: Batch): MaskedMessage {
    const { role, content } = message;
    const texts: MaskedText[] = [];
    return {
      sent: editMessage(message, batch.taking(texts, role === 'assistant')),
      texts,
      isUnreadable: typeof content !== 'string' && content.some(isUnreadable),
      revision: this.masker.ledger.savedNotes?.revision ?? 0,
    };
  }

  *#guardReasoning(masked: MaskedMessage, signal: Signal): Steps<MaskedMessage> {
    return { ...masked, sent: yield* this.reasoning.toSend(masked.sent, signal) };
  }

  #editDefinition<Data extends object>(definition: Data, edit: Edit): Data {
    return this.#clean.has(definition) ? definition : editDefinition(definition, edit);
  }
}
