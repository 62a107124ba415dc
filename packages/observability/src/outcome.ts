import {
  type AnyContext,
  type ChatCompletionContext,
  type FunctionInvocationContext,
  isRecord,
  type Status,
  subtractUsage,
  type Usage,
} from 'kernel-filters';

/** How a call ended. `invalid` and `skipped` are tool calls that the kernel answered itself. */
export type Outcome = Status | 'failed' | 'aborted' | 'invalid' | 'skipped';

/** Wrapped, because anything can be thrown, even `undefined`. */
export interface Failure {
  readonly error: unknown;
}

/** A time-out and a broken filter abort the run too, with errors that make it a failure. */
function isCancellation(context: AnyContext, error: unknown): boolean {
  const { aborted, reason } = context.signal as { aborted: boolean; reason: unknown };
  if (!aborted || error !== reason || context.isFilterError(error)) return false;
  return errorTypeOf(error) !== 'TimeoutError' && errorCodeOf(error) !== 'timeout';
}

export function outcomeOf(context: AnyContext, failure?: Failure): Outcome {
  if (failure) return isCancellation(context, failure.error) ? 'aborted' : 'failed';
  const { status = 'completed' } = context;
  const isTerminating = context.stage === 'auto-function-invocation' && context.terminate;
  return status === 'completed' && isTerminating ? 'terminated' : status;
}

export function usageOf(context: AnyContext): Usage | undefined {
  if (context.stage === 'chat-completion') return context.response?.usage;
  if (context.stage === 'auto-function-invocation') return context.result.usage;
  if (context.stage === 'prompt-render') return undefined;
  // A resumed run's total includes what was reported when it paused.
  const earlier = context.origin === 'model' ? undefined : context.resumption?.snapshot.usage;
  const usage = earlier ? subtractUsage(context.usage, earlier) : context.usage;
  const hasSpent = usage.inputTokens + usage.outputTokens > 0;
  return hasSpent || context.function.kind !== 'native' ? usage : undefined;
}

/** Whether the model's text passes through this stage. */
export const hasText = (
  context: AnyContext,
): context is FunctionInvocationContext | ChatCompletionContext =>
  context.stage === 'function-invocation' || context.stage === 'chat-completion';

/** An error's name, or its class where it kept the name `Error`. Never its message: that is content. */
export function errorTypeOf(error: unknown): string {
  if (!isRecord(error)) return typeof error;
  if (typeof error.name === 'string' && error.name !== 'Error') return error.name;
  return (error.constructor as { name: string } | undefined)?.name || 'Error';
}

export const errorCodeOf = (error: unknown): string | undefined =>
  isRecord(error) && typeof error.code === 'string' ? error.code : undefined;
