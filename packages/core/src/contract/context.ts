import type { ChatHistory } from '../data/history.js';
import type { JsonObject } from '../data/json.js';
import type { ChatMessage, Content, Role } from '../data/message.js';
import type {
  ChatModel,
  FinishReason,
  ModelRequest,
  ModelResponse,
  ModelSettings,
} from '../data/model.js';
import type { Usage } from '../data/usage.js';
import type { Arguments, BoundKernel, KernelFunction } from './function.js';
import type { KernelState } from './options.js';
import type { Status } from './result.js';
import type { PauseListener, Resumption } from './snapshot.js';

export type Stage =
  'function-invocation' | 'prompt-render' | 'auto-function-invocation' | 'chat-completion';

export interface FunctionResult {
  value: unknown;
  usage?: Usage;
  metadata?: Record<string, unknown>;
}

export interface Annotation {
  readonly type: string;
  /** The name of the filter that made it. */
  readonly by: string;
  readonly data: JsonObject;
}

/** What the contexts of all four stages have. */
export interface FilterContext<State = KernelState> {
  readonly stage: Stage;
  readonly kernel: BoundKernel<State>;
  readonly function: KernelFunction;
  /** A change, assigned or in place, is validated at `next`. `chat`'s text is `message`. */
  arguments: Arguments;
  readonly state: State;
  /** An assigned signal ends the work and reaches the inner filters, beside the one before. */
  signal: AbortSignal;
  readonly isStreaming: boolean;
  /** The same for every call of a run, and after `resume`. */
  readonly runId: string;
  /** The function invocation inside which this happens. */
  readonly parent: FunctionInvocationContext<State> | undefined;
  /** The run's outermost invocation. Use it as a `WeakMap` key for data that lasts one run. */
  readonly root: FunctionInvocationContext<State>;
  /** Set after `next`, unless it threw. */
  readonly status: Status | undefined;
  readonly reason: string | undefined;
  /** The name of the filter that blocked. */
  readonly blockedBy: string | undefined;
  /**
   * Stops the work, or after `next` withholds its result. A result set afterwards does not undo it.
   * The model reads the reason of a blocked tool call.
   */
  block(reason?: string): void;
  /** Whether an error from `next` is a filter's own, which must not be retried, or the work's. */
  isFilterError(error: unknown): boolean;
  /** The text as the run's masking filter, if any, would send it: for a third party or a log. */
  mask(text: string): string | Promise<string>;
  /** Notes a fact about this stage for the audit log, logs and traces. Give it no raw values. */
  annotate(type: string, data?: JsonObject): void;
  /** What filters have noted so far. The two stages of a tool call share them. */
  readonly annotations: readonly Annotation[];
}

export interface TransformOptions {
  /** Edits the run's final answer alone: no remark, tool result, nested answer or structured output. */
  readonly answerOnly?: boolean;
}

/**
 * Edits text as it flows. One is made for each message. Both methods give the text to pass on, and
 * may call `context.block()` to end the stream there.
 */
export interface TextTransform {
  push(text: string): string | Promise<string>;
  flush?(): string | Promise<string>;
  /** It takes nothing out of the text, so the model's reasoning may be stored with the answer. */
  readonly keepsReasoning?: boolean;
}

/** Called for each message, and for the reasoning that streams before it. */
export type CreateTransform = (text: { readonly isReasoning: boolean }) => TextTransform;

/** `held` is the default: text waits until the filter has returned. Choose before `next`. */
export type TextMode = 'held' | 'live' | 'transformed';

export interface StreamControls {
  /** This filter will not replace or block the text, so it may flow at once. */
  allowStreaming(): void;
  /** Passes the text through a transform, streamed or not. */
  transformText(create: CreateTransform, options?: TransformOptions): void;
  /** Holds the text on purpose, without the warning. */
  holdText(): void;
  /** What the current filter chose. */
  readonly textMode: TextMode;
  /** Text has reached the caller. From then on replacing it, retrying and a block after `next` throw. */
  readonly hasStreamed: boolean;
}

export type MessageEdit = (message: ChatMessage) => ChatMessage | Promise<ChatMessage>;

/** Returns a message that sends the model back to work, or nothing to accept its answer. */
export type AnswerCheck = (answer: string) => Promise<string | undefined> | string | undefined;

export interface FunctionInvocationContext<State = KernelState>
  extends FilterContext<State>,
    StreamControls {
  readonly stage: 'function-invocation';
  /** Who made the call. */
  readonly origin: 'code' | 'template' | 'model';
  /** The tool call that this invocation serves, when the origin is `model`. */
  readonly toolCall: AutoFunctionInvocationContext<State> | undefined;
  /** Its `value` is `undefined` until `next` has given one. */
  result: FunctionResult;
  /** The model that a prompt will use. Assign another before a retry. */
  model: ChatModel | undefined;
  /** A prompt's conversation. The answer joins it after the last filter has returned. */
  readonly history: ChatHistory | undefined;
  /** After `next`. */
  readonly renderedPrompt: string | undefined;
  /** After `next`. */
  readonly finishReason: FinishReason | undefined;
  /** Tokens spent inside this invocation so far. */
  readonly usage: Usage;
  /** Whether the function's own work has begun, in any attempt. */
  readonly hasRun: boolean;
  /**
   * Edits each message that this turn adds, before the history keeps it, however the turn ends.
   * If an edit throws, its message is kept without content and the run rejects.
   */
  beforeStore(edit: MessageEdit): void;
  /** The work is an app's own loop, in `kernel.run`. */
  readonly isHosted: boolean;
  /** The messages that an app's own loop began with, if it gave them. `history` has them only from its first request. */
  readonly conversation: readonly ChatMessage[] | undefined;
  /** False where an app's own loop says that the turn goes on, in later runs on the same history. */
  readonly endsTurn: boolean;
  /** False where an app's own loop has given the kernel no history to keep. `beforeStore` then throws. */
  readonly canStore: boolean;
  /**
   * Checks the model's answer without holding a stream. A rejected answer stays in the conversation,
   * followed by the check's message as the user's, and counts as a tool round. Call it before `next`.
   */
  beforeFinish(check: AnswerCheck): void;
  /** False inside a template, a filter, a native function or an app's own loop: none can be resumed. */
  readonly canPause: boolean;
  /**
   * Call it instead of `next`: the run ends as `paused`, with this call pending. `onPaused` gets the
   * finished snapshot before the run resolves. Blocks the call where `canPause` is false.
   */
  pause(onPaused?: PauseListener, reason?: string): void;
  /** Set on a pending call that `resume` runs again, and on the invocations around it. */
  readonly resumption: Resumption | undefined;
}

export interface PromptMessage {
  readonly role: Exclude<Role, 'tool'>;
  readonly content: Content;
}

export interface PromptRenderContext<State = KernelState> extends FilterContext<State> {
  readonly stage: 'prompt-render';
  readonly settings: Readonly<ModelSettings>;
  /** `''` until `next` has rendered it. */
  renderedPrompt: string;
  /** Set it and the model is not called. */
  result: FunctionResult | undefined;
  /** Adds a message before the prompt's own, or with `at: 'end'` after them. Its content stays text. */
  addMessage(message: PromptMessage, options?: { readonly at?: 'start' | 'end' }): void;
  /**
   * This is an earlier question, which an app's own loop sends again. Edits apply, added messages are
   * ignored, and a block or a result takes that turn out of the request.
   */
  readonly isReplay: boolean;
}

export interface AutoFunctionInvocationContext<State = KernelState> extends FilterContext<State> {
  readonly stage: 'auto-function-invocation';
  /** Its `value` is `undefined` until `next` has given one. */
  result: FunctionResult;
  /** Ends the tool loop. Set before `next`, this tool does not run either. */
  terminate: boolean;
  readonly toolCallId: string;
  /** The live conversation. A message added here follows the results of this round's calls. */
  readonly history: ChatHistory;
  readonly settings: Readonly<ModelSettings>;
  readonly requestSequenceIndex: number;
  readonly functionSequenceIndex: number;
  readonly functionCount: number;
  /** Whether the tool's own work has begun, in any attempt. */
  readonly hasRun: boolean;
}

export interface ChatCompletionContext<State = KernelState>
  extends FilterContext<State>,
    StreamControls {
  readonly stage: 'chat-completion';
  /** Edits reach inner filters and the model, never outer filters or the history. */
  request: ModelRequest;
  response: ModelResponse | undefined;
  /** Assign another before `next` to send this request there. */
  model: ChatModel;
  /** The conversation from which the request was made. */
  readonly history: ChatHistory;
  readonly requestSequenceIndex: number;
  /** Tokens spent by the whole run so far. */
  readonly usage: Usage;
}

export type AnyContext<State = KernelState> =
  | FunctionInvocationContext<State>
  | PromptRenderContext<State>
  | AutoFunctionInvocationContext<State>
  | ChatCompletionContext<State>;
