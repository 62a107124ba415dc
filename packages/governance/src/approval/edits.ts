import type { Arguments, FunctionInvocationContext, Next } from 'kernel-filters';
import { type CallContext, callContextOf } from '../call-context.js';
import type { Issuer } from './claim.js';
import type { ApprovalNeed } from './gate.js';

/** Arguments that `decide` wrote. The call starts again with them, so that every filter judges them. */
export interface Edit {
  readonly by: Issuer;
  readonly need: ApprovalNeed | undefined;
  /** As validated, so that a default which the schema made up stays the same. */
  readonly arguments: Arguments;
  /** The `callText` with them. */
  readonly text: string;
  hasRestarted?: boolean;
}

const edits = new WeakMap<CallContext, Edit>();

/** The edit with which this call has started again, if it has. */
export function restartedWith(context: FunctionInvocationContext): Edit | undefined {
  const edit = edits.get(callContextOf(context));
  return edit?.hasRestarted ? edit : undefined;
}

export function endForRestart(context: FunctionInvocationContext, edit: Edit): void {
  edits.set(callContextOf(context), edit);
  context.block('The approver changed its arguments, so it starts again with them.');
}

/** Runs the rest of a call's outermost stage, and once more if an approver changed its arguments. */
export function nextWithRestart(context: CallContext, next: Next): Promise<void> {
  return next().then(() => {
    const edit = edits.get(context);
    if (!edit || edit.hasRestarted) return undefined;
    edit.hasRestarted = true;
    context.arguments = edit.arguments;
    return next();
  });
}
