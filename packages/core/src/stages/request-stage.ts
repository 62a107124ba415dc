import type { ChatCompletionContext } from '../contract/context.js';
import { ModelError } from '../data/errors.js';
import type { ChatHistory } from '../data/history.js';
import { isContent } from '../data/history-check.js';
import { copyData, isRecord } from '../data/json.js';
import { textOf } from '../data/message.js';
import type { ChatModel, ModelRequest, ModelResponse, ToolDefinition } from '../data/model.js';
import type { TextMender } from '../data/well-formed.js';
import { ArgumentTrail } from '../pipeline/argument-trail.js';
import { COMPLETED } from '../pipeline/base-stage.js';
import { Cancellation } from '../pipeline/cancellation.js';
import { dispatch } from '../pipeline/dispatch.js';
import type { Frame } from '../pipeline/frame.js';
import type { TextEditor, TextKind } from '../pipeline/text-editor.js';
import { type EventSink, TextPipe } from '../pipeline/text-pipe.js';
import { TextStage } from '../pipeline/text-stage.js';
import { completeOptions } from './complete-options.js';
import type { FunctionStage } from './function-stage.js';
import type { Offer } from './model-call.js';
import { defineContext, STREAM_CONTROLS } from './views.js';

/** Where a request is made. */
export interface RequestSite {
  readonly call: FunctionStage;
  readonly cancellation: Cancellation;
  readonly model: ChatModel;
  readonly history: ChatHistory;
  readonly mender: TextMender;
  readonly index: number;
  readonly sink: EventSink | undefined;
  readonly wantsReasoning: boolean;
}

const SHAPE = `{ message: { role: 'assistant', content, toolCalls? }, finishReason, usage? }`;

/** Returns nothing if it is not a response. Content may be missing beside tool calls. */
function toResponse(given: unknown): ModelResponse | undefined {
  if (!isRecord(given) || !isRecord(given.message)) return undefined;
  const { content, toolCalls } = given.message;
  if (toolCalls && !(Array.isArray(toolCalls) && toolCalls.every(isRecord))) return undefined;
  const response = given as unknown as ModelResponse;
  if (!isContent(content ?? '')) return undefined;
  if (content != null && response.finishReason) return response;
  const message = { ...response.message, content: response.message.content ?? '' };
  return { ...response, message, finishReason: response.finishReason || 'stop' };
}

const usableTools = ({ tools, toolChoice }: ModelRequest): readonly ToolDefinition[] =>
  toolChoice === 'none' ? [] : tools;

const has = (tools: readonly ToolDefinition[], wanted: ToolDefinition): boolean =>
  tools.some(({ name }) => name === wanted.name);

/** The chat-completion stage. */
export class RequestStage extends TextStage {
  readonly stage = 'chat-completion';
  declare readonly parent: FunctionStage;
  readonly site: RequestSite;
  model: ChatModel;
  readonly #original: ModelRequest;
  #response: ModelResponse | undefined;
  #modelText: string | undefined;
  #reasoning: readonly string[] = [];
  /** The innermost filter that the request has reached, and the tools that reached the model. */
  #lastReached: Frame | undefined;
  #sentTools: readonly ToolDefinition[] | undefined;

  constructor(site: RequestSite, request: ModelRequest) {
    const { call, cancellation } = site;
    const args = new ArgumentTrail(call.args.current, call.args.input);
    super(call.fn, args, { scope: call.scope, parent: call, cancellation });
    this.site = site;
    this.model = site.model;
    this.#original = request;
  }

  run(): Promise<void> {
    return dispatch(this, this.scope.chains.for(this.fn)[this.stage]);
  }

  async work(): Promise<void> {
    const { cancellation, model } = this;
    const { sink } = this.site;
    const request = this.site.mender.mend(this.#requestAt(this.frame));
    this.#sentTools = usableTools(request);
    const expected =
      this.#answerKind === 'answer' && this.#sentTools.length > 0 ? 'unknown' : this.#answerKind;
    const pipe = sink && TextPipe.open(sink, [this, this.parent], expected);
    if (pipe) return this.#stream(request, pipe, sink);
    if (!sink && this.site.wantsReasoning) return this.#completeWithReasoning(request);
    // While a filter holds the text, the model still streams, so that a long answer does not time out.
    const options = completeOptions(cancellation, sink && { onText: () => {} });
    const given = await cancellation.race(Promise.resolve(model.complete(request, options)));
    this.#finish(this.#accept(given));
  }

  get isStreaming(): boolean {
    return this.site.sink !== undefined;
  }

  get request(): ModelRequest {
    const { frame } = this;
    if (frame?.request) return frame.request;
    const given = this.#requestAt(frame);
    const { messages, tools, settings } = given;
    const copy = {
      ...given,
      messages: messages.slice(),
      tools: [...tools],
      settings: copyData(settings),
    };
    this.request = copy;
    return copy;
  }

  set request(request: ModelRequest) {
    if (!Array.isArray(request?.messages) || !Array.isArray(request.tools)) {
      throw this.misuse('set request to something other than { messages, tools, settings }');
    }
    if (this.frame) this.frame.request = request;
    if (!this.frame?.calledNext) this.#lastReached = this.frame;
  }

  get response(): ModelResponse | undefined {
    return this.#response;
  }

  set response(given: ModelResponse | undefined) {
    const response = given && toResponse(given);
    if (given && !response) throw this.misuse(`set response to something other than ${SHAPE}`);
    this.checkReplacement(response && textOf(response.message.content));
    this.#response = response;
  }

  get hasAnswer(): boolean {
    return this.#response !== undefined;
  }

  /** The text with which the model's reasoning may be stored. */
  get modelText(): string | undefined {
    return this.#modelText;
  }

  /** An unstreamed response's reasoning after the transforms. None if it may quote what a filter took out. */
  get reasoning(): readonly string[] {
    return this.shownValue === this.#modelText ? this.#reasoning : [];
  }

  /** Plain data, since a round that kept this stage would keep each of its copies of the messages. */
  offer(): Offer {
    const tools = this.#tools;
    const { settings } = this.#original;
    return { tools, removedBy: this.#removers(tools), settings, requestIndex: this.site.index };
  }

  /** Whether a response's text is the run's final answer. */
  kindOf({ message }: ModelResponse): TextKind {
    return message.toolCalls?.length && this.#tools.length > 0 ? 'other' : this.#answerKind;
  }

  override beginAttempt(frame: Frame): void {
    super.beginAttempt(frame);
    this.#lastReached = frame;
    this.#sentTools = undefined;
    this.#reasoning = [];
  }

  override async editText(editor: TextEditor): Promise<void> {
    const response = this.#response;
    if (!response) return;
    const before = textOf(response.message.content);
    const content = await editor.editWhole(before, this.kindOf(response));
    if (content === before) return;
    if (editor.keepsReasoning && before === this.#modelText) this.#modelText = content;
    this.#response = { ...response, message: { ...response.message, content } };
    this.noteStreamedAnswer();
  }

  protected get shownValue(): string | undefined {
    return this.#response && textOf(this.#response.message.content);
  }

  protected dropAnswer(): void {
    this.#response = undefined;
  }

  protected createView(): ChatCompletionContext {
    return createContext(this);
  }

  get #tools(): readonly ToolDefinition[] {
    return this.#sentTools ?? usableTools(this.#requestAt(this.#lastReached));
  }

  #removers(left: readonly ToolDefinition[]): Offer['removedBy'] {
    let removedBy: Map<string, string | undefined> | undefined;
    const given = usableTools(this.#original);
    for (let at = 0; at < given.length; at++) {
      const tool = given[at] as ToolDefinition;
      if (left[at] === tool || has(left, tool)) continue;
      removedBy ??= new Map();
      removedBy.set(tool.name, this.#filterThatRemoved(tool));
    }
    return removedBy;
  }

  #filterThatRemoved(tool: ToolDefinition): string | undefined {
    const frames = this.#lastReached?.outward() ?? [];
    return frames.findLast(({ request }) => request && !has(usableTools(request), tool))?.layer
      .name;
  }

  get #answerKind(): TextKind {
    return this.#original.output ? 'other' : this.parent.answerKind;
  }

  async #completeWithReasoning(request: ModelRequest): Promise<void> {
    const { cancellation, parent } = this;
    const blocks: string[] = [];
    const options = completeOptions(cancellation, {
      onReasoning: (text) => void blocks.push(text),
    });
    const given = await cancellation.race(Promise.resolve(this.model.complete(request, options)));
    const response = this.#accept(given);
    if (blocks.length > 0) this.#reasoning = await cancellation.race(this.#editReasoning(blocks));
    const block = this.lateBlock ?? parent.lateBlock;
    if (block) this.settle(block);
    else this.#finish(response);
  }

  async #editReasoning(blocks: readonly string[]): Promise<string[]> {
    const frames = [this, this.parent].flatMap(({ frame }) => frame?.outward() ?? []);
    const editors = frames.flatMap((frame) => frame.editors ?? []);
    const edited: string[] = [];
    for (let text of blocks) {
      for (const editor of editors) text = await editor.open('reasoning').end(text, 'other');
      edited.push(text);
    }
    return edited;
  }

  async #stream(request: ModelRequest, pipe: TextPipe, sink: EventSink): Promise<void> {
    const { cancellation } = this;
    // A filter may block in mid-stream, which ends the request.
    const transfer = new Cancellation(cancellation);
    pipe.onBlock(() => transfer.abort(new DOMException('Blocked.', 'AbortError')));
    let written = '';
    let isOpen = true;
    const onText = (text: string): Promise<void> | void => {
      if (!isOpen || transfer.aborted) return;
      written += text;
      return pipe.write(text);
    };
    const onReasoning = (text: string): Promise<void> | void =>
      isOpen && !transfer.aborted ? pipe.writeReasoning(text) : undefined;
    try {
      const listeners = this.site.wantsReasoning ? { onText, onReasoning } : { onText };
      const options = completeOptions(transfer, listeners);
      const given = await transfer.race(Promise.resolve(this.model.complete(request, options)));
      isOpen = false;
      const response = this.#accept(given);
      const text = this.#modelText as string;
      if (!text.startsWith(written))
        throw this.#brokenModel('streamed other text than it returned');
      await cancellation.race(pipe.end(text, written.length, this.kindOf(response)));
      await sink.caughtUp(cancellation);
      if (!pipe.block) this.#finish(response);
    } catch (error) {
      if (cancellation.aborted || !pipe.block) throw error;
    } finally {
      isOpen = false;
      pipe.close();
      transfer.release();
    }
    if (pipe.block) this.settle(pipe.block);
  }

  #accept(given: unknown): ModelResponse {
    const response = toResponse(given);
    if (!response) throw this.#brokenModel(`did not return ${SHAPE}`);
    if (response.usage) this.parent.addUsage(response.usage);
    this.cancellation.throwIfAborted();
    this.#modelText = textOf(response.message.content);
    return response;
  }

  #finish(response: ModelResponse): void {
    this.#response = response;
    this.settle(COMPLETED);
    this.noteStreamedAnswer();
  }

  #requestAt(from: Frame | undefined): ModelRequest {
    for (let frame = from; frame; frame = frame.outer) if (frame.request) return frame.request;
    return this.#original;
  }

  #brokenModel(problem: string): ModelError {
    const details = { code: 'invalid-response', retryable: false } as const;
    return new ModelError(`The model "${this.model.name}" ${problem}.`, details);
  }
}

const createContext = defineContext<ChatCompletionContext, RequestStage>(
  {
    ...STREAM_CONTROLS,
    request: (stage) => stage.request,
    response: (stage) => stage.response,
    model: (stage) => stage.model,
    history: (stage) => stage.site.history,
    requestSequenceIndex: (stage) => stage.site.index,
    usage: (stage) => (stage.root as FunctionStage).usage,
  },
  ['request', 'response', 'model'],
);
