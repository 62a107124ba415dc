import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import type { ModelSettings } from 'kernel-filters';
import type { AIMessage, BaseMessage } from 'langchain';
import { GUARDED, hasListener, joinCallbacks } from '../callbacks.js';
import { outsideGraph } from '../library.js';
import type { Session } from '../session.js';
import { Binding } from './binding.js';
import {
  type BoundModel,
  type CallOptions,
  defaultOptionsOf,
  pipelineOf,
  toMessages,
  unwrap,
  viewOf,
} from './bound-model.js';
import { ModelStep, type StepResult } from './model-step.js';
import { Relay } from './relay.js';

interface AgentRequest {
  readonly model: object;
  readonly tools: readonly object[];
  readonly modelSettings?: ModelSettings;
}

type Generate = (
  messages: BaseMessage[],
  manager?: CallbackManagerForLLMRun,
) => Promise<StepResult>;

/** If the app has callbacks, they hear one run of its own model, whose `_generate` is `generate`. */
async function invokeAs(
  { chat, options }: BoundModel,
  input: BaseMessage[],
  config: CallOptions,
  generate: Generate,
): Promise<AIMessage> {
  const own = { ...defaultOptionsOf(chat), ...options };
  const callbacks = joinCallbacks(config.callbacks, own.callbacks);
  if (!hasListener(callbacks) && !chat.callbacks && !chat.verbose) {
    return (await generate(toMessages(chat, input))).message;
  }
  let metadata: AIMessage['response_metadata'] = {};
  const view = viewOf(chat, {
    ...pipelineOf(chat),
    // The real model's call, behind the filters, uses its own cache and output version.
    cache: undefined,
    outputVersion: 'v0',
    disableStreaming: true,
    async _generate(messages: BaseMessage[], _: unknown, manager?: CallbackManagerForLLMRun) {
      const { message, llmOutput } = await generate(messages, manager);
      metadata = message.response_metadata;
      return { generations: [{ text: message.text, message }], llmOutput };
    },
  });
  const message = await view.invoke(input, {
    ...config,
    runName: own.runName ?? config.runName,
    tags: [...(own.tags ?? []), ...(config.tags ?? [])],
    metadata: { ...own.metadata, ...config.metadata, [GUARDED]: true },
    callbacks,
  });
  // LangChain has merged `llmOutput` into it, which the real model's call did where that was due.
  message.response_metadata = metadata;
  return message;
}

/** What the agent gets in place of its model. Each of its requests is one of the kernel. */
export async function guardedModel(session: Session, request: AgentRequest): Promise<object> {
  const { library, conversation, unguarded, agentTools } = session;
  const offered = new Map(request.tools.map((tool) => [tool, agentTools.definitionOf(tool)]));
  const model = await unwrap(request.model, session.config);

  function ask(binding: Binding, input: BaseMessage[], config: CallOptions): Promise<AIMessage> {
    const site = { model, conversation, unguarded, config };
    return invokeAs(model, input, config, (messages, manager) => {
      const relay = new Relay(library, manager, session.isStreamed);
      const step = new ModelStep(session, site, binding, relay);
      return outsideGraph(() => step.generate(messages)).catch((error: unknown) => {
        throw session.report(error);
      });
    });
  }

  return {
    // The agent reads the profile to choose how to ask for structured output.
    profile: model.chat.profile,
    // It takes an object with these two members for a chat model.
    invoke: () => Promise.reject(new TypeError('Call bindTools first.')),
    _streamResponseChunks: undefined,
    bindTools(bound: readonly object[], options: CallOptions) {
      const answerTools = bound.slice(request.tools.length);
      const binding = new Binding({
        offered,
        answerTools,
        settings: request.modelSettings,
        options,
      });
      return {
        // With this, `includeAgentName` takes the object for a runnable.
        lc_runnable: true,
        invoke: (input: BaseMessage[], config: CallOptions) => ask(binding, input, config),
      };
    },
  };
}
