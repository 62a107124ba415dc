import {
  type ChatCompletionContext,
  type ChatModel,
  type Filter,
  FilterOrder,
  type KernelState,
  type Next,
} from 'kernel-filters';
import { toBoolean } from '../call-rules.js';
import { andThen, type Later } from '../later.js';
import type { Enforcer, Verdict } from './verdict.js';

export type ModelPredicate<State = KernelState> = (request: {
  readonly model: ChatModel;
  readonly state: State;
  readonly signal: AbortSignal;
}) => boolean | Promise<boolean>;

/** The parts of a policy that judge where each request goes. */
export function modelPolicy(isAllowed: ModelPredicate, enforce: Enforcer): Filter[] {
  const judged = new WeakMap<ChatCompletionContext, ChatModel>();

  function judge({ model, state, signal }: ChatCompletionContext): Later<Verdict> {
    const { name } = model;
    const answer = isAllowed({ model, state, signal });
    return andThen(toBoolean(answer, signal, 'The "models" of policyFilter', name), (isYes) => ({
      model: name,
      refusal: isYes ? undefined : `The model "${name}" is not allowed.`,
    }));
  }

  function guard(context: ChatCompletionContext, next: Next): Later<void> {
    context.allowStreaming();
    const { model } = context;
    return andThen(enforce(context, judge), (mayGoOn) => {
      if (!mayGoOn) return undefined;
      judged.set(context, model);
      return next();
    });
  }

  function guardIfSwapped(context: ChatCompletionContext, next: Next): Later<void> {
    context.allowStreaming();
    return judged.get(context) === context.model ? next() : guard(context, next);
  }

  return [
    { order: FilterOrder.modelPolicy, onChatCompletion: guard },
    { order: FilterOrder.lastCheck, onChatCompletion: guardIfSwapped },
  ];
}
