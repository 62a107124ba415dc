import type { ChatCompletionContext, FunctionInvocationContext } from 'kernel-filters';
import { andThen, type Later } from '../later.js';

/** What a policy says of one call or request. */
export interface Verdict {
  /** Present if it is refused. */
  readonly refusal?: string;
  /** The id of the rule that decided. */
  readonly id?: string;
  /** The name of the model, in a verdict on a request. */
  readonly model?: string;
}

/** Reaches a verdict, records it and acts on it. Tells whether the work may go on. */
export type Enforcer = <Context extends FunctionInvocationContext | ChatCompletionContext>(
  context: Context,
  judge: (context: Context) => Later<Verdict>,
) => Later<boolean>;

export function enforcer(version: string | undefined): Enforcer {
  return (context, judge) =>
    andThen(judge(context), ({ refusal, id, model }) => {
      if (refusal !== undefined) {
        context.annotate('rule', { effect: 'block', id, version, model });
        context.block(refusal);
      } else if (id !== undefined || version !== undefined) {
        context.annotate('rule', { effect: 'allow', id, version, model });
      }
      return refusal === undefined;
    });
}

/** The error's own message may quote the arguments. */
const THREW: Verdict = { refusal: 'A rule threw an error, which would have failed the run.' };

/** Stops nothing, not even where a rule throws. */
export function shadowEnforcer(version: string | undefined): Enforcer {
  return async (context, judge) => {
    let verdict = THREW;
    try {
      verdict = await judge(context);
    } catch {
      context.signal.throwIfAborted();
    }
    const { refusal: reason, id, model } = verdict;
    if (reason !== undefined) context.annotate('would-block', { reason, id, version, model });
    return true;
  };
}
