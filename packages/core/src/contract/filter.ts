import type { ToolCall } from '../data/message.js';
import type { KernelFunction } from './function.js';
import type { KernelState } from './options.js';
import type {
  AnyContext,
  AutoFunctionInvocationContext,
  ChatCompletionContext,
  FunctionInvocationContext,
  PromptRenderContext,
  Stage,
} from './context.js';

/** Runs the inner filters and the work. `next()` and `next(context)` are the same. */
export type Next = (context?: AnyContext<unknown>) => Promise<void>;

export type FilterFunction<Context> = (context: Context, next: Next) => Promise<void> | void;

/** A tool call that the kernel answered itself, so that no tool filter saw it. */
export interface RefusedToolCall<State = KernelState> {
  readonly toolCall: ToolCall;
  /**
   * `invalid`: an unknown or unoffered tool, or bad arguments. `blocked`: a filter took the tool out
   * of the request. `skipped`: the loop ended first.
   */
  readonly outcome: 'invalid' | 'blocked' | 'skipped';
  /** Quotes none of the arguments. */
  readonly reason: string;
  readonly blockedBy?: string;
  /** The prompt whose model made the call. */
  readonly parent: FunctionInvocationContext<State>;
}

/** One filter's place in one chain. */
export interface FilterLayer {
  readonly name: string;
  readonly stage: Stage;
}

export interface Filter<State = KernelState> {
  /** Shown in errors, traces and `blockedBy`. Defaults to the class or function name. */
  readonly name?: string;
  /** Lower is further out; the default is 0. See `FilterOrder`. */
  readonly order?: number;
  /** For a filter that needs several places in the chains. Parts inherit its name and order. */
  readonly parts?: readonly Filter<State>[];
  /**
   * True for a function on which it has no work. Its stage methods, and its parts', are then left out
   * of that function's chains. The answer is kept, so it must depend on the function alone.
   */
  readonly skips?: (fn: KernelFunction) => boolean;
  /** Stages that it cannot do without. It is refused on a function in which one cannot fire. */
  readonly requires?: readonly Stage[];
  /** It neither edits nor judges a chat's question, so a turn that skips it can still be stored. */
  readonly ignoresQuestion?: boolean;
  readonly onFunctionInvocation?: FilterFunction<FunctionInvocationContext<State>>;
  readonly onPromptRender?: FilterFunction<PromptRenderContext<State>>;
  readonly onAutoFunctionInvocation?: FilterFunction<AutoFunctionInvocationContext<State>>;
  readonly onChatCompletion?: FilterFunction<ChatCompletionContext<State>>;
  readonly onToolCallRefused?: (call: RefusedToolCall<State>) => Promise<void> | void;
  /** For masking filters: answers `context.mask(text)`. */
  readonly mask?: (text: string, context: AnyContext<State>) => string | Promise<string>;
  /** For tracers: wraps every other filter's method, once, when a chain is built. */
  readonly wrapFilter?: (
    method: FilterFunction<AnyContext>,
    layer: FilterLayer,
  ) => FilterFunction<AnyContext>;
}

/** A bare function is a function-invocation filter. */
export type FilterInput<State = KernelState> =
  Filter<State> | FilterFunction<FunctionInvocationContext<State>>;
