import {
  type ChatHistory,
  type ChatMessage,
  type Content,
  type KernelFunction,
  type ToolCall,
  textOf,
} from 'kernel-filters';
import type { Labels } from '../labels.js';
import { hasMark } from '../marks.js';
import { Sources } from '../sources/sources.js';
import { NewMessages } from './new-messages.js';
import { PromptTexts, type Question } from './prompt-texts.js';
import { FlowRecord } from './record.js';

export const MARKED = 'marked input';
const ATTACHMENT = 'an attachment';
const UNKNOWN_TOOL = 'an unknown tool';

export interface Settings {
  readonly labels: Labels;
  /** The key of the record in a history's metadata. */
  readonly key: string;
  readonly trustsAttachments: boolean;
}

/** What is known of the turn whose messages are being read. */
export interface Turn {
  readonly functionNamed: (fullName: string) => KernelFunction | undefined;
  readonly isNested: boolean;
  /** Absent after the first request, and if it came from untrusted text. */
  readonly question: Question | undefined;
}

const textsOf = (content: Content): string[] =>
  typeof content === 'string'
    ? [content]
    : content.flatMap((part) => (part.type === 'text' ? part.text : []));

interface KnownCall {
  readonly call: ToolCall;
  /** It was chosen after untrusted text. */
  readonly isSuspect: boolean;
  /** The result that has been read. */
  content?: Content;
}

/** Providers' ids are shorter, and are kept as they are. */
const LONGEST_PLAIN_ID = 64;

const SAMPLE_LENGTH = 512 * 1024;

/** Hashing all of a very large result would hold the event loop, so its length and its ends stand for it. */
function sampleOf(text: string): string {
  if (text.length <= 2 * SAMPLE_LENGTH) return text;
  return `${text.length} ${text.slice(0, SAMPLE_LENGTH)}${text.slice(-SAMPLE_LENGTH)}`;
}

/** What one history holds: whether untrusted text has entered it, and which values can be trusted. */
export class Conversation {
  readonly sources = new Sources();
  readonly record: FlowRecord;
  readonly texts: PromptTexts;
  /** Set at the first request. From then on, the filter knows what each answer was based on. */
  isWatched = false;
  hasEarlierAnswers = false;
  readonly #settings: Settings;
  readonly #stored = new NewMessages();
  readonly #sent = new NewMessages();
  readonly #calls = new Map<string, KnownCall>();
  readonly #chosenBeforeUntrusted = new Set<string>();
  readonly #privateInMemory = new Set<string>();

  constructor(history: ChatHistory, settings: Settings) {
    this.record = new FlowRecord(history, settings.key);
    this.texts = new PromptTexts(this.sources, this.record);
    this.#settings = settings;
  }

  get source(): string | undefined {
    return this.record.source;
  }

  /** A private result was read whose values are not known here, as after trimming and reloading. */
  get hasLostPrivate(): boolean {
    return this.record.sizeOf('private') > this.#privateInMemory.size;
  }

  noteUntrusted(source: string): void {
    if (this.source !== undefined) return;
    this.record.source = source;
    this.noteForeignText();
  }

  /** Text that is neither the user's nor the app's may now be in any new message. */
  noteForeignText(): void {
    this.record.makeStrict();
    this.record.save();
  }

  notePrivate(text: string): void {
    const entry = this.record.entryFor(sampleOf(text));
    this.record.add('private', entry);
    this.sources.privateValues.add(text);
    this.#privateInMemory.add(entry);
    this.record.save();
  }

  noteCallStart(id: string, isAfterUntrusted: boolean): void {
    const known = this.#calls.get(id);
    if (known) this.#calls.set(id, { call: known.call, isSuspect: isAfterUntrusted });
    if (isAfterUntrusted) this.#chosenBeforeUntrusted.delete(id);
    else this.#chosenBeforeUntrusted.add(id);
    // An id may be used again once its call has left the history.
    const entry = this.#entryOfCall(id);
    this.record.remove('trusted', entry);
    this.record.remove('harmless', entry);
  }

  /** The call's answer is a notice, or a trusted prompt's. */
  noteHarmless(id: string): void {
    this.record.add('harmless', this.#entryOfCall(id));
    this.record.save();
  }

  /** The call's result is as its label says. */
  trustCall(id: string): void {
    this.record.trust(() => this.#entryOfCall(id));
  }

  /** Reads the messages that have joined the history. */
  read(history: ChatHistory, turn: Turn): void {
    const fresh = this.#stored.among(history.slice());
    if (fresh.length === 0) return;
    const { question, isNested } = turn;
    for (const message of fresh) {
      if (message.role === 'tool') {
        this.#readResult(message, turn);
        continue;
      }
      this.record.source ??= this.#untrustedPartOf(message);
      if (message.role === 'assistant') this.#readReply(message);
      else this.texts.read(message, question, isNested);
    }
    if (this.source !== undefined) this.record.makeStrict();
    this.record.save();
  }

  /** Looks for untrusted text that filters put into a request. None of what they add is trusted. */
  readRequest(messages: readonly ChatMessage[]): void {
    for (const message of this.#sent.among(messages)) {
      const { role, toolCallId = '' } = message;
      const isStray = role === 'tool' && !this.#calls.has(toolCallId);
      const source = isStray ? UNKNOWN_TOOL : this.#untrustedPartOf(message);
      if (source !== undefined) return this.noteUntrusted(source);
    }
  }

  #untrustedPartOf({ role, content }: ChatMessage): string | undefined {
    if (typeof content === 'string') return hasMark(content) ? MARKED : undefined;
    if (textsOf(content).some(hasMark)) return MARKED;
    const isAttached = role === 'user' && content.some(({ type }) => type !== 'text');
    return isAttached && !this.#settings.trustsAttachments ? ATTACHMENT : undefined;
  }

  #readReply({ content, toolCalls = [] }: ChatMessage): void {
    if (!this.isWatched && this.source === undefined && content.length > 0) {
      this.sources.earlierAnswers.add(textOf(content));
      this.hasEarlierAnswers = true;
    }
    for (const call of toolCalls) {
      const known = this.#calls.get(call.id)?.call;
      if (known?.name === call.name && known.arguments === call.arguments) continue;
      const isSuspect = this.source !== undefined && !this.#chosenBeforeUntrusted.has(call.id);
      this.#calls.set(call.id, { call, isSuspect });
    }
  }

  #readResult({ toolCallId = '', content, isError }: ChatMessage, turn: Turn): void {
    const { record } = this;
    const known = this.#calls.get(toolCallId);
    if (known?.content === content) return;
    if (known) known.content = content;
    const label = known ? this.#settings.labels.of(known.call.name) : {};
    const isSource = label.trusted || label.vouches;
    if (this.source !== undefined && !isSource && !label.private) return;

    const entry = this.#entryOfCall(toolCallId);
    const fn = known && turn.functionNamed(known.call.name);
    // A prompt's answer is a model's words, which may be based on anything that it read.
    const isPrompt = fn?.kind === 'prompt';
    const isHarmless = record.has('harmless', entry);
    const texts = textsOf(content);
    if (label.private && (isPrompt || !isHarmless)) {
      for (const text of texts) this.notePrivate(text);
    }
    if (isHarmless) return;
    // The name of a tool that does not exist is the model's own text.
    if (!label.trusted || isPrompt) record.source ??= fn?.fullName ?? UNKNOWN_TOOL;
    if (!isSource) return;
    if (texts.some(hasMark)) {
      record.source ??= MARKED;
      return;
    }
    if (isError || isPrompt || (record.isStrict && !record.has('trusted', entry))) return;
    if (!record.isStrict) this.trustCall(toolCallId);
    const suspectArguments = known?.isSuspect ? known.call.arguments : undefined;
    this.sources.addResult({ label, fn, texts, suspectArguments });
  }

  #entryOfCall(id: string): string {
    return id.length > LONGEST_PLAIN_ID ? this.record.entryFor(id) : id;
  }
}
