import {
  type AnyContext,
  type ChatHistory,
  type FunctionInvocationContext,
  type Kernel,
  type KernelFunction,
  type ToolCall,
  textIfAny,
} from 'kernel-filters';
import type { ToolLabel } from '../labels.js';
import { hasMark } from '../marks.js';
import { Sources } from '../sources/sources.js';
import type { Conversation } from './conversation.js';
import type { Question } from './prompt-texts.js';

/**
 * What has been read around one function invocation, and inside it. It does not keep the context:
 * a `WeakMap` value that refers to its key would hold the whole run until a full garbage collection.
 */
export class Frame {
  readonly parent: Frame | undefined;
  readonly fn: KernelFunction;
  readonly label: ToolLabel;
  readonly origin: FunctionInvocationContext['origin'];
  /** A prompt has one. */
  readonly conversation: Conversation | undefined;
  /** The source of the untrusted text that was read before this call was chosen. */
  readonly chosenAfter: string | undefined;
  /** The results that a prompt's question may quote. */
  readonly pasted: string[] = [];
  readonly #typed: string | undefined;
  /** The source of untrusted text that a prompt's arguments may hold. */
  readonly #inherited: string | undefined;
  readonly #sourceAtStart: string | undefined;
  #toolCalls: Map<AnyContext, Frame> | undefined;
  #lastRequest: { readonly source: string | undefined; callIds?: ReadonlySet<string> } | undefined;
  /** These two are for a native function, whose own code makes calls. */
  #sourceInside: string | undefined;
  #sources: Sources | undefined;

  constructor(
    context: FunctionInvocationContext,
    label: ToolLabel,
    parent: Frame | undefined,
    conversation: Conversation | undefined,
  ) {
    this.fn = context.function;
    this.origin = context.origin;
    this.label = label;
    this.parent = parent;
    this.conversation = conversation;
    this.chosenAfter = parent?.sourceBefore(this.origin, context.toolCall?.toolCallId);
    if (!conversation) return;
    const message = this.fn.isChat ? context.arguments.message : undefined;
    if (typeof message === 'string') this.#typed = message;
    this.readHistory(context);
    this.#inherited = this.chosenAfter ?? (parent && parent.#unseenSource);
    if (this.#inherited !== undefined) conversation.noteUntrusted(this.#inherited);
    this.#sourceAtStart = conversation.source;
  }

  /** The source of the untrusted text that this invocation has met. */
  get source(): string | undefined {
    return this.conversation ? this.conversation.source : this.#sourceInside;
  }

  get sources(): Sources {
    return this.conversation?.sources ?? (this.#sources ??= new Sources());
  }

  /** The frames of a prompt's running tool calls. A `WeakMap` entry for each would cost more. */
  get toolCalls(): Map<AnyContext, Frame> {
    return (this.#toolCalls ??= new Map());
  }

  /** The frames around this one, innermost first. */
  get around(): Frame[] {
    return this.parent ? [this.parent, ...this.parent.around] : [];
  }

  get isNested(): boolean {
    return this.parent !== undefined;
  }

  get trustsOwnPrompt(): boolean {
    return this.#inherited === undefined;
  }

  get hasRequested(): boolean {
    return this.#lastRequest !== undefined;
  }

  /** Reads the messages that have joined the history of this prompt, whose context is given. */
  readHistory(context: FunctionInvocationContext): void {
    let kernel: Kernel | undefined;
    this.conversation?.read(context.history as ChatHistory, {
      isNested: this.isNested,
      question: this.#questionOf(context),
      functionNamed: (fullName) => (kernel ??= context.kernel).findFunction(fullName),
    });
  }

  #questionOf(context: FunctionInvocationContext): Question | undefined {
    if (this.hasRequested || !this.trustsOwnPrompt) return undefined;
    const rendered = context.renderedPrompt;
    if (rendered === undefined) return undefined;
    return { rendered, typed: this.#typed, pasted: this.pasted };
  }

  /** A function whose results are untrusted may have fetched a stranger's text with its own code. */
  get #unseenSource(): string | undefined {
    if (this.conversation) return undefined;
    if (!this.label.trusted) return this.fn.fullName;
    return this.parent && this.parent.#unseenSource;
  }

  /** What may have swayed a call that is made inside this invocation now. */
  sourceBefore(origin: Frame['origin'], toolCallId = ''): string | undefined {
    if (!this.conversation) return this.#sourceInside ?? this.chosenAfter;
    // One call of a template cannot feed another, and a model has not read its own round's results.
    if (origin === 'template') return this.#sourceAtStart;
    const request = origin === 'model' ? this.#lastRequest : undefined;
    if (request && (request.callIds?.has(toolCallId) ?? true)) return request.source;
    return this.conversation.source;
  }

  noteRequest(): void {
    this.#lastRequest = { source: this.source };
  }

  /** An app's own loop may also make calls that this request's model never chose. */
  noteResponse(calls: readonly ToolCall[]): void {
    if (this.#lastRequest) this.#lastRequest.callIds = new Set(calls.map(({ id }) => id));
  }

  noteUntrusted(source: string): void {
    if (this.conversation) this.conversation.noteUntrusted(source);
    else this.#sourceInside ??= source;
  }

  /** Adds this call's result to the sources, if its label says so and it brings nothing untrusted. */
  offerResult(context: { readonly arguments: unknown }, text: string, sources: Sources): void {
    const { label, fn } = this;
    if (!label.trusted && !label.vouches) return;
    if (this.conversation || this.source !== undefined || hasMark(text)) return;
    const isSuspect = this.chosenAfter !== undefined;
    const suspectArguments = isSuspect ? (textIfAny(context.arguments) ?? '') : undefined;
    // Arguments that have no text could not be told from their echo.
    if (suspectArguments === '') return;
    sources.addResult({ label, fn, texts: [text], suspectArguments });
  }

  notePrivate(text: string): void {
    if (this.conversation) this.conversation.notePrivate(text);
    else this.sources.privateValues.add(text);
  }
}
