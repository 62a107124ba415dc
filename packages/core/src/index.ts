export { ChatHistory, type HistoryJSON } from './chat/history.js';
export {
  type ChatMessage,
  type Content,
  type ContentPart,
  type ImagePart,
  type ProviderData,
  RichContent,
  type Role,
  type TextPart,
  type ToolCall,
  textOf,
  valueToText,
} from './chat/message.js';
export type {
  ChatModel,
  CompleteOptions,
  FinishReason,
  ModelRequest,
  ModelResponse,
  ModelSettings,
  OutputFormat,
  ToolChoice,
  ToolDefinition,
  Usage,
} from './chat/model.js';
export {
  checkOptions,
  invalidOption,
  MAX_TIMER_MS,
  type OptionRule,
  optionRule,
} from './check-options.js';
export { KernelError, ModelError, type ModelErrorDetails, ToolError } from './errors.js';
export type {
  AnswerCheck,
  AnyContext,
  AutoFunctionInvocationContext,
  ChatCompletionContext,
  FilterContext,
  FunctionInvocationContext,
  FunctionResult,
  MessageEdit,
  PromptRenderContext,
  Stage,
  StreamControls,
  TextMode,
  TextTransform,
} from './filters/context.js';
export {
  type Filter,
  type FilterFunction,
  type FilterInput,
  type FilterLayer,
  FilterOrder,
  type Next,
  type RefusedToolCall,
} from './filters/filter.js';
export type { FilterList } from './filters/filter-list.js';
export { validateArguments } from './functions/callable.js';
export {
  type Arguments,
  type ExecuteContext,
  type KernelFunction,
  type KernelFunctionOptions,
  kernelFunction,
} from './functions/kernel-function.js';
export { type PromptFunctionOptions, promptFunction } from './functions/prompt-function.js';
export type { Schema, SchemaIssue } from './functions/schema.js';
export {
  type FunctionPattern,
  type FunctionSelector,
  selectFunctions,
} from './functions/select-functions.js';
export { isRecord, type JsonObject, type JsonValue } from './json.js';
export { Kernel, type KernelOptions, type Plugin, type PluginOptions } from './kernel.js';
export { onAbort, raceAbort } from './run/abort.js';
export type { KernelState, PromptOptions, RunOptions } from './run/options.js';
export type {
  BlockedResult,
  CompletedResult,
  KernelResult,
  PausedResult,
  RoundLimitResult,
  Status,
  TerminatedResult,
} from './run/result.js';
export type {
  Decision,
  Decisions,
  PauseListener,
  PendingCall,
  Resumption,
  RunSnapshot,
} from './run/snapshot.js';
export { toStateId } from './run/state-id.js';
export type {
  KernelStream,
  StreamEvent,
  TextEvent,
  ToolCallEvent,
  ToolOutcome,
  ToolResultEvent,
} from './streaming/events.js';
export { compileWildcard } from './wildcard.js';
