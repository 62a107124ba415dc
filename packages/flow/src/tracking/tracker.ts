import {
  type AnyContext,
  type AutoFunctionInvocationContext,
  type ChatCompletionContext,
  type ChatHistory,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  KernelError,
  type Next,
  textIfAny,
} from 'kernel-filters';
import { noteProvenance } from 'kernel-filters/governance';
import { hasMark } from '../marks.js';
import { Conversation, MARKED, type Settings } from './conversation.js';
import { Frame } from './frame.js';

const trackers = new WeakMap<FunctionInvocationContext, Tracker>();

/** The tracker of the first `flowFilter` that follows this prompt. */
export const trackerOf = (context: FunctionInvocationContext): Tracker | undefined =>
  trackers.get(context);

/** Follows untrusted text, and the values that can be trusted, through every call of a run. */
export class Tracker {
  readonly #settings: Settings;
  readonly #conversations = new WeakMap<ChatHistory, Conversation>();
  readonly #frames = new WeakMap<AnyContext, Frame>();

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Its places in the chains. They also tell rules, logs and `linkFilter` what it finds. */
  get parts(): Filter[] {
    return [
      {
        order: FilterOrder.provenance,
        onFunctionInvocation: (context, next) => this.#followCall(context, next),
        onAutoFunctionInvocation: (context, next) => this.#followToolCall(context, next),
        onChatCompletion: (context, next) => this.readHistory(context, next),
        onToolCallRefused: ({ parent, toolCall }) =>
          this.frameOf(parent).conversation?.noteHarmless(toolCall.id),
      },
      {
        order: FilterOrder.lastCheck,
        onChatCompletion: (context, next) => this.#readRequest(context, next),
      },
    ];
  }

  frameOf(context: FunctionInvocationContext): Frame {
    const { toolCall } = context;
    const frames = toolCall ? this.#promptFrameOf(toolCall).toolCalls : this.#frames;
    const known = frames.get(toolCall ?? context);
    if (known) return known;
    const { history, parent, function: fn } = context;
    const label = fn.kind === 'inline' ? { trusted: true } : this.#settings.labels.of(fn.fullName);
    const outer = parent && this.frameOf(parent);
    const frame = new Frame(context, label, outer, history && this.#conversationOf(history));
    frames.set(toolCall ?? context, frame);
    return frame;
  }

  /** The frame of the prompt to which a request or a tool call belongs. */
  #promptFrameOf({ parent }: ChatCompletionContext | AutoFunctionInvocationContext): Frame {
    return this.frameOf(parent as FunctionInvocationContext);
  }

  #conversationOf(history: ChatHistory): Conversation {
    const known = this.#conversations.get(history);
    if (known?.record.isCurrentIn(history)) return known;
    const conversation = new Conversation(history, this.#settings);
    this.#conversations.set(history, conversation);
    return conversation;
  }

  #followCall(context: FunctionInvocationContext, next: Next): Promise<void> {
    context.allowStreaming();
    if (context.origin !== 'model') this.#settings.labels.check(context);
    const frame = this.frameOf(context);
    noteProvenance(context, frame.chosenAfter);
    if (frame.conversation && !trackers.has(context)) trackers.set(context, this);
    return watchCall(context, frame, next);
  }

  async #followToolCall(context: AutoFunctionInvocationContext, next: Next): Promise<void> {
    const prompt = this.#promptFrameOf(context);
    const conversation = prompt.conversation as Conversation;
    const { toolCallId } = context;
    conversation.noteCallStart(toolCallId, prompt.sourceBefore('model', toolCallId) !== undefined);
    await next(context);
    const frame = prompt.toolCalls.get(context);
    prompt.toolCalls.delete(context);
    const { hasRun, function: fn } = context;
    if (!hasRun && context.result.value === undefined) return conversation.noteHarmless(toolCallId);
    if (hasRun && !frame) throw misplaced(fn.fullName);
    if (frame?.source !== undefined) return;
    const { trusted, vouches } = frame?.label ?? this.#settings.labels.of(fn.fullName);
    if (fn.kind !== 'native') {
      if (trusted) conversation.noteHarmless(toolCallId);
    } else if ((trusted || vouches) && context.status === 'completed') {
      conversation.trustCall(toolCallId);
    }
  }

  readHistory(context: ChatCompletionContext, next: Next): Promise<void> {
    context.allowStreaming();
    const prompt = context.parent as FunctionInvocationContext;
    const frame = this.frameOf(prompt);
    const conversation = frame.conversation as Conversation;
    frame.readHistory(prompt);
    if (!frame.hasRequested && frame.trustsOwnPrompt) {
      const { messages } = context.request;
      const [first] = messages;
      const isSystemOption = first?.role === 'system' && messages.length > context.history.length;
      if (isSystemOption) conversation.texts.readSystem(first);
    }
    conversation.isWatched = true;
    frame.noteRequest();
    if (!prompt.isHosted) return next(context);
    return next(context).then(() => frame.noteResponse(context.response?.message.toolCalls ?? []));
  }

  #readRequest(context: ChatCompletionContext, next: Next): Promise<void> {
    context.allowStreaming();
    const frame = this.#promptFrameOf(context);
    if (frame.source === undefined) frame.conversation?.readRequest(context.request.messages);
    frame.noteRequest();
    return next(context);
  }
}

/** Runs a call, and passes on what it has brought in. */
export async function watchCall(
  context: FunctionInvocationContext,
  frame: Frame,
  next: Next,
): Promise<void> {
  try {
    await next();
  } catch (error) {
    // The error's message may be passed on. After an abort, nothing may change.
    if (context.hasRun && !context.signal.aborted) passUp(context, frame, undefined);
    throw error;
  }
  const { value } = context.result;
  if (value !== undefined || context.hasRun) passUp(context, frame, value);
}

/** Tells the frames around a finished call what its result brings in. */
function passUp(context: FunctionInvocationContext, frame: Frame, value: unknown): void {
  const { parent, label, fn } = frame;
  frame.readHistory(context);
  if (!parent) return;
  const source = frame.source ?? (label.trusted ? undefined : fn.fullName);
  if (source !== undefined) parent.noteUntrusted(source);
  // The result of a model's call is read from the history, as the filters left it.
  const isMessage = frame.origin === 'model';
  if (isMessage && !(label.private && parent.isNested)) return;
  const text = textIfAny(value) ?? '';
  if (label.private && text) {
    for (const receiver of isMessage ? parent.around : frame.around) receiver.notePrivate(text);
  }
  if (isMessage || text.trim() === '') return;

  if (hasMark(text)) parent.noteUntrusted(MARKED);
  if (parent.conversation && !parent.hasRequested) {
    parent.pasted.push(text.trim());
    parent.conversation.noteForeignText();
  }
  frame.offerResult(context, text, parent.sources);
}

function misplaced(tool: string): KernelError {
  return new KernelError(
    'invalid-filter',
    `flowFilter does not cover "${tool}", since it was added to one prompt or plugin. Add it to the kernel, or to the call.`,
  );
}
