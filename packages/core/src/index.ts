export {
  type Caller,
  type CallerOptions,
  callerOf,
  callerReader,
  callerRules,
  rolesOf,
  toStateId,
} from './contract/caller.js';
export type {
  Annotation,
  AnswerCheck,
  AnyContext,
  AutoFunctionInvocationContext,
  ChatCompletionContext,
  CreateTransform,
  FilterContext,
  FunctionInvocationContext,
  FunctionResult,
  MessageEdit,
  PromptMessage,
  PromptRenderContext,
  Stage,
  StreamControls,
  TextMode,
  TextTransform,
  TransformOptions,
} from './contract/context.js';
export type {
  ApprovalRequestEvent,
  KernelStream,
  ReasoningEvent,
  StreamEvent,
  TextEvent,
  ToolCallEvent,
  ToolOutcome,
  ToolResultEvent,
} from './contract/events.js';
export type {
  Filter,
  FilterFunction,
  FilterInput,
  FilterLayer,
  Next,
  RefusedToolCall,
} from './contract/filter.js';
export { QuestionMemory } from './contract/question-memory.js';
export { FilterOrder } from './contract/filter-order.js';
export type {
  Arguments,
  BoundKernel,
  ExecuteContext,
  KernelFunction,
} from './contract/function.js';
export type {
  HostOptions,
  HostRequest,
  HostRequestOptions,
  HostRun,
  ToolCallResult,
} from './contract/host.js';
export type { KernelState, OutputOption, PromptOptions, RunOptions } from './contract/options.js';
export type {
  BlockedResult,
  CompletedResult,
  KernelResult,
  PausedResult,
  RoundLimitResult,
  Status,
  TerminatedResult,
} from './contract/result.js';
export {
  type FunctionPattern,
  type FunctionSelector,
  selectFunctions,
} from './contract/select-functions.js';
export {
  type Decision,
  type Decisions,
  decisionRules,
  type PauseListener,
  type PendingCall,
  type Resumption,
  type RunSnapshot,
} from './contract/snapshot.js';
export { UnguardedPolicy } from './contract/unguarded.js';
export { onAbort, raceAbort } from './data/abort.js';
export {
  checkOptions,
  invalidOption,
  MAX_TIMER_MS,
  type OptionRule,
  optionRule,
} from './data/check-options.js';
export {
  BlockedError,
  KernelError,
  ModelError,
  type ModelErrorDetails,
  ToolError,
} from './data/errors.js';
export type { ErrorCode } from './data/error-codes.js';
export { type ExactJson, parseExactJson } from './data/exact-json.js';
export { expectsJson } from './data/expects-json.js';
export { ChatHistory, type HistoryJSON } from './data/history.js';
export { isRecord, type JsonObject, type JsonValue } from './data/json.js';
export { fromJsonSchema, type JsonSchema } from './data/json-schema.js';
export {
  type ChatMessage,
  type Content,
  type ContentPart,
  type FilePart,
  type ImagePart,
  type ProviderData,
  RichContent,
  type Role,
  type TextPart,
  type ToolCall,
  textOf,
} from './data/message.js';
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
} from './data/model.js';
export { toLegalName } from './data/names.js';
export { estimatePartTokens } from './data/part-tokens.js';
export { type Schema, type SchemaIssue, withJsonSchema } from './data/schema.js';
export { finishSteps, runSteps, type Steps } from './data/steps.js';
export { addUsage, subtractUsage, type Usage } from './data/usage.js';
export { textIfAny, toJsonData, valueToText } from './data/value-text.js';
export { type RecordingOptions, toRecordedValue } from './data/recorded-value.js';
export { compileWildcard } from './data/wildcard.js';
export { Kernel, type KernelOptions, type Plugin, type PluginOptions } from './kernel/kernel.js';
export { type KernelFunctionOptions, kernelFunction } from './kernel/kernel-function.js';
export { OpenRun, type OpenRunHost } from './kernel/open-run.js';
export { type PromptFunctionOptions, promptFunction } from './kernel/prompt-function.js';
export { validateArguments } from './pipeline/callable.js';
export type { FilterList } from './pipeline/filter-list.js';
