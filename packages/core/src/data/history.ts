import { KernelError } from './errors.js';
import { isRecord, type JsonValue } from './json.js';
import { documentTypeOf, findMessageProblem, findPairingProblem } from './history-check.js';
import { type ChatMessage, type Content, freezeMessage } from './message.js';
import { findEnvelopeProblem } from './stored-form.js';

/** Version 2 has file parts. A history without any is written as version 1, which is a subset. */
const VERSIONS = [1, 2] as const;
const SHAPE = '{ version, messages }';

export interface HistoryJSON {
  readonly version: (typeof VERSIONS)[number];
  readonly messages: readonly ChatMessage[];
  readonly metadata?: Readonly<Record<string, JsonValue>>;
}

export function invalidHistory(problem: string): KernelError {
  return new KernelError('invalid-history', `Invalid chat history: ${problem}.`);
}

function accept(message: ChatMessage, index: number): ChatMessage {
  const problem = findMessageProblem(message);
  if (problem) throw invalidHistory(`messages[${index}] ${problem}`);
  return freezeMessage(message);
}

const removalListeners = new Set<(history: ChatHistory) => void>();

/** The histories whose removals are not announced yet, each with whether it has had one. */
const deferred = new WeakMap<ChatHistory, boolean>();

function announceRemoval(history: ChatHistory): void {
  for (const listener of removalListeners) listener(history);
}

function noteRemoval(history: ChatHistory): void {
  if (deferred.has(history)) deferred.set(history, true);
  else announceRemoval(history);
}

/** A listener reads the whole history, and a turn may replace thousands of messages one by one. */
export function deferRemovals(history: ChatHistory): void {
  deferred.set(history, deferred.get(history) ?? false);
}

export function stopDeferringRemovals(history: ChatHistory): void {
  const hasRemoval = deferred.get(history);
  deferred.delete(history);
  if (hasRemoval) announceRemoval(history);
}

const hasFile = ({ content }: ChatMessage): boolean =>
  typeof content !== 'string' && content.some(({ type }) => type === 'file');

/** Version 1 had no file parts, so a document could only be stored as an image. */
function withFileParts(message: unknown): unknown {
  if (!isRecord(message) || !Array.isArray(message.content)) return message;
  const content = message.content.map((part: unknown) => {
    if (!isRecord(part) || part.type !== 'image' || typeof part.url !== 'string') return part;
    const mediaType = documentTypeOf(part.url);
    return mediaType ? { type: 'file', mediaType, url: part.url } : part;
  });
  return { ...message, content };
}

/**
 * A conversation. Its messages are frozen: replace one, never edit it.
 *
 * @example const history = new ChatHistory().addSystemMessage('Be brief.');
 */
export class ChatHistory implements Iterable<ChatMessage> {
  /** Filters' own data about this conversation. It is saved with it, and never sent to a model. */
  readonly metadata: Record<string, JsonValue> = {};
  #messages: ChatMessage[];
  #view: readonly ChatMessage[] | undefined;

  constructor(messages: Iterable<ChatMessage> = []) {
    this.#messages = [...messages].map(accept);
  }

  /** Opens what `JSON.stringify(history)` wrote, once parsed. */
  static fromJSON(json: unknown): ChatHistory {
    const envelopeProblem = findEnvelopeProblem(json, VERSIONS, SHAPE);
    if (envelopeProblem) throw invalidHistory(envelopeProblem);
    const { version, messages: stored, metadata = {} } = json as Record<string, unknown>;
    if (!Array.isArray(stored)) throw invalidHistory(`expected ${SHAPE}`);
    if (!isRecord(metadata)) throw invalidHistory('metadata is not an object');
    const messages = version === 1 ? stored.map(withFileParts) : stored;
    const history = new ChatHistory(messages as ChatMessage[]);
    const problem = findPairingProblem(history.#messages);
    if (problem) throw invalidHistory(problem);
    Object.defineProperty(history, 'metadata', { value: { ...metadata } });
    return history;
  }

  /**
   * For a filter whose `metadata` must go when messages do, even in a history that it has not seen.
   * During a run, the listener is called when the history is saved, and when the run ends.
   */
  static onRemoval(listener: (history: ChatHistory) => void): void {
    removalListeners.add(listener);
  }

  /** The messages at this moment. Change them through the methods below. */
  get messages(): readonly ChatMessage[] {
    return (this.#view ??= Object.freeze(this.#messages.slice()));
  }

  get length(): number {
    return this.#messages.length;
  }

  at(index: number): ChatMessage | undefined {
    return this.#messages.at(index);
  }

  slice(start?: number, end?: number): ChatMessage[] {
    return this.#messages.slice(start, end);
  }

  add(message: ChatMessage): this {
    this.#messages.push(accept(message, this.#messages.length));
    this.#view = undefined;
    return this;
  }

  addSystemMessage(content: string): this {
    return this.add({ role: 'system', content });
  }

  addUserMessage(content: Content): this {
    return this.add({ role: 'user', content });
  }

  addAssistantMessage(content: string): this {
    return this.add({ role: 'assistant', content });
  }

  /** As on an array. Remove a tool call together with its results. */
  splice(start: number, deleteCount = Infinity, ...messages: ChatMessage[]): ChatMessage[] {
    const accepted = messages.map((message, i) => accept(message, start + i));
    this.#view = undefined;
    const removed = this.#messages.splice(start, deleteCount, ...accepted);
    if (removed.length > 0) noteRemoval(this);
    return removed;
  }

  /** Replaces all of the messages. */
  reset(messages: Iterable<ChatMessage> = []): void {
    this.#messages = [...messages].map(accept);
    this.#view = undefined;
    noteRemoval(this);
  }

  toJSON(): HistoryJSON {
    if (deferred.get(this)) announceRemoval(this);
    const { messages, metadata } = this;
    const hasMetadata = Object.keys(metadata).length > 0;
    const version = messages.some(hasFile) ? 2 : 1;
    return { version, messages, ...(hasMetadata && { metadata }) };
  }

  [Symbol.iterator](): Iterator<ChatMessage> {
    return this.messages.values();
  }
}
