import type { ChatCompletionContext, ChatModel, KernelState } from 'kernel-filters';
import { toBoolean } from '../call-rules.js';
import { andThen } from '../later.js';
import { MeteredModel } from '../limits/metered-model.js';
import type { Policy } from './guards.js';

export type ModelPredicate<State = KernelState> = (request: {
  readonly model: ChatModel;
  readonly state: State;
  readonly signal: AbortSignal;
}) => boolean | Promise<boolean>;

/** A predicate may know a model by its identity or its own fields, which a budget's stand-in lacks. */
const modelOf = ({ model }: ChatCompletionContext): ChatModel =>
  model instanceof MeteredModel ? model.original : model;

/** Judges where each request goes. */
export function modelPolicy(isAllowed: ModelPredicate): Policy<ChatCompletionContext> {
  return {
    judge(context) {
      const { state, signal } = context;
      const model = modelOf(context);
      const { name } = model;
      const answer = isAllowed({ model, state, signal });
      return andThen(toBoolean(answer, signal, 'The "models" of policyFilter', name), (isYes) => ({
        model: name,
        refusal: isYes ? undefined : `The model "${name}" is not allowed.`,
      }));
    },
    watch(context) {
      const model = modelOf(context);
      return (later) => modelOf(later) === model;
    },
  };
}
