import type { ChatCompletionContext, FunctionInvocationContext } from 'kernel-filters';

export type AttemptContext = ChatCompletionContext | FunctionInvocationContext;

/** What an error may say about itself. Any value can be thrown, so nothing is certain. */
export interface Failure {
  readonly retryable?: unknown;
  readonly retryAfterMs?: unknown;
  readonly status?: unknown;
  readonly code?: unknown;
}

export const toFailure = (error: unknown): Failure => error ?? {};

/** Whether the model or tool failed, as opposed to a filter throwing or the caller giving up. */
export function isWorkFailure(error: unknown, context: AttemptContext): boolean {
  return !context.signal.aborted && !context.isFilterError(error);
}
