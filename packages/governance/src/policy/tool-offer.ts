import type { ChatCompletionContext, Filter, Next } from 'kernel-filters';
import type { CallPolicy } from './call-policy.js';

/** The part of a policy that keeps from the model the tools that the caller could never run. */
export function toolOffer(policy: CallPolicy, version: string | undefined): Filter {
  async function offerLess(context: ChatCompletionContext, next: Next): Promise<void> {
    const { request, state } = context;
    const noteRefusal = (tool: string): void => {
      const verdict = policy.standingRefusal(tool, state);
      if (verdict) context.annotate('rule', { effect: 'block', id: verdict.id, version, tool });
    };
    const { toolChoice, tools } = request;
    if (typeof toolChoice === 'object' && policy.standingRefusal(toolChoice.name, state)) {
      noteRefusal(toolChoice.name);
      return context.block(`"${toolChoice.name}" is not allowed.`);
    }
    request.tools = tools.filter(({ name }) => !policy.standingRefusal(name, state));
    await next(context);
    // A call to a withheld tool meets no tool filter, so its rule is recorded here.
    for (const call of context.response?.message.toolCalls ?? []) {
      if (tools.some(({ name }) => name === call.name)) noteRefusal(call.name);
    }
  }

  return {
    onChatCompletion(context, next) {
      context.allowStreaming();
      const { state, request } = context;
      const isAnyRefused = request.tools.some(({ name }) => policy.standingRefusal(name, state));
      return isAnyRefused ? offerLess(context, next) : next(context);
    },
  };
}
