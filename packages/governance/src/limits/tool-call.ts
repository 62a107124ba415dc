import type { FunctionInvocationContext } from 'kernel-filters';

/** A prompt that goes on after a pause further in was counted when it began. */
export const isUnderWay = ({ resumption }: FunctionInvocationContext): boolean =>
  resumption !== undefined && !resumption.pending;

/** Whatever a model calls, and any native function. A prompt that code starts is a run. */
export const isToolCall = (context: FunctionInvocationContext): boolean =>
  (context.origin === 'model' || context.function.kind === 'native') && !isUnderWay(context);
