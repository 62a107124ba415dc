import type { AutoFunctionInvocationContext, FunctionInvocationContext } from 'kernel-filters';

/** The outermost context of a call: the tool call's if a model made it. */
export type CallContext = FunctionInvocationContext | AutoFunctionInvocationContext;

export const callContextOf = (context: FunctionInvocationContext): CallContext =>
  context.toolCall ?? context;
