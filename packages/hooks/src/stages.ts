import {
  type AnyContext,
  type Arguments,
  type AutoFunctionInvocationContext,
  type ChatCompletionContext,
  ChatHistory,
  type FunctionInvocationContext,
  type Next,
  type PromptRenderContext,
  type StreamControls,
} from 'kernel-filters';
import { PostChatCompletionEvent, PreChatCompletionEvent } from './chat-events.js';
import {
  FunctionFailedEvent,
  FunctionInvokedEvent,
  FunctionInvokingEvent,
  PreToolCallEvent,
  PromptRenderedEvent,
  PromptRenderingEvent,
} from './function-events.js';
import { FunctionResult, FunctionResultMetadata } from './function-result.js';
import { HookFunction } from './hook-function.js';
import type { HookSequence, HookTable } from './hook-table.js';
import { KernelArguments } from './kernel-arguments.js';

const functionOf = (context: AnyContext): HookFunction => new HookFunction(context.function);
const argumentsOf = (context: AnyContext): KernelArguments =>
  new KernelArguments(context.arguments);

/** Assigning has the kernel validate again, so arguments that no hook changed are left alone. */
function adoptArguments(context: AnyContext, original: Arguments, args: KernelArguments): void {
  if (args.toJSON() !== original) context.arguments = args.toJSON();
}

/** In place, since validation would drop a variable that is not among the function's parameters. */
function adoptVariables(variables: Arguments, args: KernelArguments): void {
  if (args.toJSON() === variables) return;
  for (const name of Object.keys(variables)) if (!args.has(name)) delete variables[name];
  Object.defineProperties(variables, Object.getOwnPropertyDescriptors({ ...args.toJSON() }));
}

function chooseTextMode(context: StreamControls, after: HookSequence | undefined): void {
  if (after?.holdsText) context.holdText();
  else context.allowStreaming();
}

function hasResult({ status, hasRun, result }: FunctionInvocationContext): boolean {
  if (status === 'terminated') return hasRun || result.value !== undefined;
  return status !== 'blocked' && status !== 'paused';
}

export async function aroundFunction(
  { FunctionInvoking: before, FunctionInvoked: after, FunctionFailed: failed }: HookTable,
  context: FunctionInvocationContext,
  next: Next,
): Promise<void> {
  chooseTextMode(context, after);
  if (before) {
    const original = context.arguments;
    const given = new FunctionInvokingEvent(functionOf(context), argumentsOf(context));
    const event = await before.run(given, context);
    if (!event) return;
    adoptArguments(context, original, event.getArguments());
  }
  try {
    await next(context);
  } catch (error) {
    if (!failed) throw error;
    const given = new FunctionFailedEvent(functionOf(context), argumentsOf(context), error);
    const reported = failed.run(given, context);
    if (!context.isFilterError(error)) throw (await reported)?.error ?? error;
    // A hook that turns every error into a `ToolError` must not let the run outlive a broken guard.
    await reported.catch(() => {});
    throw error;
  }
  if (!after || !hasResult(context)) return;
  const { value, usage } = context.result;
  const result = new FunctionResult(value, new FunctionResultMetadata(usage));
  const given = new FunctionInvokedEvent(functionOf(context), argumentsOf(context), result);
  const event = await after.run(given, context);
  if (event && !Object.is(event.result.result, value)) {
    context.result = { ...context.result, value: event.result.result };
  }
}

export async function aroundRender(
  { PromptRendering: before, PromptRendered: after }: HookTable,
  context: PromptRenderContext,
  next: Next,
): Promise<void> {
  if (before) {
    const original = context.arguments;
    const given = new PromptRenderingEvent(functionOf(context), argumentsOf(context));
    const event = await before.run(given, context);
    if (!event) return;
    adoptVariables(original, event.getArguments());
  }
  await next(context);
  const { status, result, renderedPrompt } = context;
  if (!after || status === 'blocked' || (result && !renderedPrompt)) return;
  const given = new PromptRenderedEvent(functionOf(context), argumentsOf(context), renderedPrompt);
  const event = await after.run(given, context);
  if (event && event.getPrompt() !== renderedPrompt) context.renderedPrompt = event.getPrompt();
}

export async function aroundRequest(
  { PreChatCompletion: before, PostChatCompletion: after }: HookTable,
  context: ChatCompletionContext,
  next: Next,
): Promise<void> {
  chooseTextMode(context, after);
  if (before) {
    const { settings } = context.request;
    const history = new ChatHistory(context.request.messages);
    const { messages } = history;
    const event = await before.run(new PreChatCompletionEvent(settings, history), context);
    if (!event) return;
    if (event.options !== settings) context.request.settings = event.options;
    const { chatHistory } = event;
    if (chatHistory.messages !== messages) context.request.messages = chatHistory.slice();
  }
  await next(context);
  const { response } = context;
  if (!after || !response) return;
  const event = await after.run(new PostChatCompletionEvent(response), context);
  if (event && event.response !== response) context.response = event.response;
}

export async function aroundToolCall(
  { PreToolCall: before }: HookTable,
  context: AutoFunctionInvocationContext,
  next: Next,
): Promise<void> {
  if (before) {
    const original = context.arguments;
    const { fullName } = context.function;
    const given = new PreToolCallEvent(fullName, argumentsOf(context), functionOf(context));
    const event = await before.run(given, context);
    if (!event) return;
    adoptArguments(context, original, event.getArguments());
  }
  await next(context);
}
