import type { ModelSettings } from 'kernel-filters';
import type { PostChatCompletionEvent, PreChatCompletionEvent } from './chat-events.js';
import type {
  FunctionFailedEvent,
  FunctionInvokedEvent,
  FunctionInvokingEvent,
  PreToolCallEvent,
  PromptRenderedEvent,
  PromptRenderingEvent,
} from './function-events.js';
import type { KernelHookEvent } from './hook-event.js';

/** Each kind of hook, and the stage in which it fires. */
export const STAGE_OF = {
  FunctionInvoking: 'function-invocation',
  FunctionInvoked: 'function-invocation',
  FunctionFailed: 'function-invocation',
  PromptRendering: 'prompt-render',
  PromptRendered: 'prompt-render',
  PreChatCompletion: 'chat-completion',
  PostChatCompletion: 'chat-completion',
  PreToolCall: 'auto-function-invocation',
} as const;

export type HookKind = keyof typeof STAGE_OF;

export const HOOK_KINDS = Object.keys(STAGE_OF) as HookKind[];

/**
 * What the eight hook classes share. Extend one of those.
 *
 * @example override get priority(): number { return KernelHook.DEFAULT_PRIORITY + 1; }
 */
export abstract class KernelHook<Event extends KernelHookEvent = KernelHookEvent> {
  static readonly DEFAULT_PRIORITY = 50;
  abstract readonly kind: HookKind;

  /** Higher runs first. Read when the hook is added. */
  get priority(): number {
    return KernelHook.DEFAULT_PRIORITY;
  }

  /** Return `false` to let an event pass without `execute`. */
  test(_event: Event): boolean | Promise<boolean> {
    return true;
  }

  /** Change the event, or return a new one. Returning nothing keeps it. */
  execute(event: Event): Event | void | Promise<Event | void> {
    return event;
  }
}

/** A hook that may replace or withhold the model's text, for which a stream therefore waits. */
export abstract class AnswerHook<Event extends KernelHookEvent> extends KernelHook<Event> {
  /** Set it to `true` in a hook that only watches, and text flows at once. */
  readonly allowsStreaming: boolean = false;
}

/**
 * Runs before a function, and so before its prompt is rendered.
 *
 * @example class Log extends FunctionInvokingHook { override execute(e: FunctionInvokingEvent) { log(e.getFunction().getName()); } }
 */
export abstract class FunctionInvokingHook<T = unknown> extends KernelHook<
  FunctionInvokingEvent<T>
> {
  readonly kind = 'FunctionInvoking';
}

/**
 * Runs once after a function has given a result.
 *
 * @example class Hide extends FunctionInvokedHook { override execute(e: FunctionInvokedEvent) { e.result = new FunctionResult('***'); } }
 */
export abstract class FunctionInvokedHook<T = unknown> extends AnswerHook<FunctionInvokedEvent<T>> {
  readonly kind = 'FunctionInvoked';
}

/**
 * Runs when a function, its model or a filter further in throws.
 *
 * @example class Report extends FunctionFailedHook { override execute(e: FunctionFailedEvent) { report(e.error); } }
 */
export abstract class FunctionFailedHook<T = unknown> extends KernelHook<FunctionFailedEvent<T>> {
  readonly kind = 'FunctionFailed';
}

/**
 * Runs before a template is rendered.
 *
 * @example class Style extends PromptRenderingHook { override execute(e: PromptRenderingEvent) { e.getArguments().set('style', 'dry'); } }
 */
export abstract class PromptRenderingHook extends KernelHook<PromptRenderingEvent> {
  readonly kind = 'PromptRendering';
}

/**
 * Runs after a template is rendered, before the model sees it.
 *
 * @example class Brief extends PromptRenderedHook { override execute(e: PromptRenderedEvent) { e.setPrompt(`${e.getPrompt()} Be brief.`); } }
 */
export abstract class PromptRenderedHook extends KernelHook<PromptRenderedEvent> {
  readonly kind = 'PromptRendered';
}

/**
 * Runs before each request to the model.
 *
 * @example class Cold extends PreChatCompletionHook { override execute(e: PreChatCompletionEvent) { e.options.temperature = 0; } }
 */
export abstract class PreChatCompletionHook<Options = ModelSettings> extends KernelHook<
  PreChatCompletionEvent<Options>
> {
  readonly kind = 'PreChatCompletion';
}

/**
 * Runs after each response, before its tool calls.
 *
 * @example class NoTools extends PostChatCompletionHook { override execute(e: PostChatCompletionEvent) { e.cancelToolCalls(); } }
 */
export abstract class PostChatCompletionHook extends AnswerHook<PostChatCompletionEvent> {
  readonly kind = 'PostChatCompletion';
}

/**
 * Runs before each tool call that the model asks for.
 *
 * @example class Deny extends PreToolCallHook { override execute(e: PreToolCallEvent) { e.context.block('No tools today.'); } }
 */
export abstract class PreToolCallHook extends KernelHook<PreToolCallEvent> {
  readonly kind = 'PreToolCall';
}
