import type { FunctionInvocationContext } from 'kernel-filters';
import type { ToolPlanner } from '../matching/tool-planner.js';
import type { Conversation, HookRunner, Occasion } from '../running/runner.js';

export type Invocation = FunctionInvocationContext;

/** What the parts of the filter share. */
export interface HookScope {
  readonly runner: HookRunner;
  readonly planner: ToolPlanner;
  /** Whether an invocation is a user's turn, as opposed to a call nested in one. */
  isTurn(context: Invocation): boolean;
  conversationOf(context: Invocation): Conversation;
}

export function occasionOf(scope: HookScope, context: Invocation): Occasion {
  const callId = context.toolCall?.toolCallId ?? crypto.randomUUID();
  return { conversation: scope.conversationOf(context), signal: context.signal, callId };
}

/** Why a hook halted a run, by the run's outermost invocation. */
export const stopReasons = new WeakMap<Invocation, string>();

/** `continue: false` ends every tool loop around the call, not only the nearest. */
export function halt(context: Invocation, stopReason: string): void {
  stopReasons.set(context.root, stopReason);
  for (let call: Invocation | undefined = context; call; call = call.parent) {
    if (call.toolCall) call.toolCall.terminate = true;
  }
}
