import type { ChatCompletionContext, FunctionInvocationContext, Next } from 'kernel-filters';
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

type Judged = FunctionInvocationContext | ChatCompletionContext;
type Guard<Context> = (context: Context, next: Next) => Later<void>;

/** A policy on calls, or on requests. */
export interface Policy<Context> {
  judge(context: Context): Later<Verdict>;
  /** Gives a test of whether a verdict reached now still holds later, unless it always does. */
  watch(context: Context): ((later: Context) => boolean) | undefined;
}

export interface Enforcement {
  readonly isShadow: boolean;
  readonly version: string | undefined;
}

/** Records a verdict and acts on it. Tells whether the work may go on. */
function enforce(context: Judged, verdict: Verdict, { isShadow, version }: Enforcement): boolean {
  const { refusal, id, model } = verdict;
  if (refusal === undefined) {
    const isNamed = id !== undefined || version !== undefined;
    if (isNamed && !isShadow) context.annotate('rule', { effect: 'allow', id, version, model });
  } else if (isShadow) {
    context.annotate('would-block', { reason: refusal, id, version, model });
  } else {
    context.annotate('rule', { effect: 'block', id, version, model });
    context.block(refusal);
    return false;
  }
  return true;
}

/** Shadow mode stops nothing, not even where a rule throws. */
async function judgeInShadow<Context extends Judged>(
  policy: Policy<Context>,
  context: Context,
): Promise<Verdict> {
  try {
    return await policy.judge(context);
  } catch {
    context.signal.throwIfAborted();
    // The error's own message may quote the arguments.
    return { refusal: 'A rule threw an error, which would have failed the run.' };
  }
}

/** `first` judges. `last` judges again, if a filter in between has changed what was judged. */
export function guardsOf<Context extends Judged>(
  policy: Policy<Context>,
  enforcement: Enforcement,
): { first: Guard<Context>; last: Guard<Context> } {
  const judged = new WeakMap<Context, (later: Context) => boolean>();

  const first: Guard<Context> = (context, next) => {
    context.allowStreaming();
    const stillHolds = policy.watch(context);
    const found = enforcement.isShadow ? judgeInShadow(policy, context) : policy.judge(context);
    return andThen(found, (verdict) => {
      if (!enforce(context, verdict, enforcement)) return undefined;
      if (stillHolds) judged.set(context, stillHolds);
      return next();
    });
  };

  const last: Guard<Context> = (context, next) => {
    context.allowStreaming();
    const stillHolds = judged.get(context);
    return !stillHolds || stillHolds(context) ? next() : first(context, next);
  };

  return { first, last };
}
