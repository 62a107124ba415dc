import {
  type ChatCompletionContext,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  raceAbort,
} from 'kernel-filters';
import { type CallContext, callContextOf } from '../call-context.js';
import { callText } from '../fingerprint.js';
import type { Later } from '../later.js';
import { Claim, type Issuer } from './claim.js';
import { nextWithRestart } from './edits.js';

const resumedTexts = new WeakMap<CallContext, string>();

function noteText(context: CallContext): void {
  if (!resumedTexts.has(context)) resumedTexts.set(context, callText(context));
}

/** A pending call's `callText` before users' filters met it: the approver's own arguments, if any. */
export const textAtResume = (context: FunctionInvocationContext): string | undefined =>
  resumedTexts.get(callContextOf(context));

/**
 * Sits outside users' filters, to restart a call that an approver changed, and so that filters of
 * one name have all looked for the ticket before any misses it.
 */
export function outerPart(issuer: Issuer): Filter {
  return {
    order: FilterOrder.observer,
    onAutoFunctionInvocation(context, next) {
      if (context.parent?.resumption) noteText(context);
      return nextWithRestart(context, next);
    },
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      const { resumption, toolCall } = context;
      const goOn = (): Promise<void> => (toolCall ? next() : nextWithRestart(context, next));
      if (!resumption) return goOn();
      if (resumption.pending && !toolCall) noteText(context);
      const lookUp = Claim.of(context, resumption.snapshot).lookUp(issuer);
      return raceAbort(lookUp, context.signal).then(goOn);
    },
  };
}

/** Uses up the ticket of the resumed run, if there is one, in which this work is about to begin. */
export function spendTicket(
  context: FunctionInvocationContext | ChatCompletionContext,
): Later<void> {
  const claim = Claim.around(context.stage === 'chat-completion' ? context.parent : context);
  if (!claim) return undefined;
  const { signal } = context;
  signal.throwIfAborted();
  return raceAbort(claim.spend(), signal);
}
