export { PostChatCompletionEvent, PreChatCompletionEvent } from './chat-events.js';
export {
  FunctionFailedEvent,
  FunctionInvokedEvent,
  FunctionInvokingEvent,
  PreToolCallEvent,
  PromptRenderedEvent,
  PromptRenderingEvent,
} from './function-events.js';
export { FunctionResult, FunctionResultMetadata } from './function-result.js';
export type { KernelHookEvent } from './hook-event.js';
export { HookFunction } from './hook-function.js';
export { ContextVariable, KernelArguments } from './kernel-arguments.js';
export {
  FunctionFailedHook,
  FunctionInvokedHook,
  FunctionInvokingHook,
  KernelHook,
  PostChatCompletionHook,
  PreChatCompletionHook,
  PreToolCallHook,
  PromptRenderedHook,
  PromptRenderingHook,
} from './kernel-hook.js';
export { KernelHooks } from './kernel-hooks.js';
