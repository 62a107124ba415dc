import type { CallbackHandlerMethods } from '@langchain/core/callbacks/base';
import type { RunnableConfig } from '@langchain/core/runnables';
import type {
  ChatModel,
  CompleteOptions,
  ModelRequest,
  ModelResponse,
  ModelSettings,
} from 'kernel-filters';
import type { AIMessage } from 'langchain';
import { outsideGraph } from '../library.js';
import { checkParts, reasoningOf } from '../mapping/ai-message.js';
import type { Conversation } from '../mapping/conversation.js';
import { gistOf, toModelError, toResponse } from '../mapping/response.js';
import type { Unguarded } from '../unguarded.js';
import { Binding } from './binding.js';
import { type BoundModel, unwrap, viewOf, withSampling } from './bound-model.js';
import { Tap, type Watcher } from './tap.js';

export interface ModelSite {
  readonly model: BoundModel;
  readonly conversation: Conversation;
  readonly unguarded: Unguarded;
  readonly config: RunnableConfig;
}

/** What the provider sent, before any filter. */
export interface Reply {
  readonly message: AIMessage;
  /** Taken at once, since filters may edit the response in place. */
  readonly gist: string;
  readonly offered: readonly string[];
  readonly tap: Tap;
  /** Set if a tool call was a structured answer. */
  readonly answerCallId: string | undefined;
}

/** The app's LangChain model, as the kernel calls it. The app's callbacks hear nothing of it. */
export class ProviderModel implements ChatModel {
  readonly name: string;
  readonly provider: string | undefined;
  /** Filters may ask more than once. */
  readonly replies: Reply[] = [];
  readonly #site: ModelSite;
  readonly #binding: Binding;
  readonly #watcher: Watcher | undefined;

  constructor(site: ModelSite, binding = new Binding(), watcher?: Watcher) {
    const { chat, options } = site.model;
    const { ls_model_name: name, ls_provider: provider } = chat.getLsParams(options);
    this.name = name ?? Reflect.get(chat, 'model') ?? chat._llmType();
    this.provider = provider;
    this.#site = site;
    this.#binding = binding;
    this.#watcher = watcher;
  }

  get endpoint(): string | undefined {
    const { clientConfig, apiUrl, baseUrl } = this.#site.model.chat as {
      clientConfig?: { baseURL?: string };
      apiUrl?: string;
      baseUrl?: string;
    };
    const given = clientConfig?.baseURL ?? apiUrl ?? baseUrl;
    if (!given || !URL.canParse(given)) return undefined;
    const { origin, pathname } = new URL(given);
    return origin + pathname;
  }

  get settings(): ModelSettings {
    const { chat, options } = this.#site.model;
    return JSON.parse(JSON.stringify(chat.invocationParams(options)));
  }

  async complete(request: ModelRequest, options: CompleteOptions): Promise<ModelResponse> {
    const binding = this.#binding;
    // Text beside a structured answer is not the answer, and it comes before we can tell.
    const tap = new Tap(binding.hasAnswerTools ? {} : options, this.#watcher);
    this.#watcher?.noteStart();
    const message = await this.#invoke(request, tap, options.signal);
    checkParts(message, this.#site.unguarded);
    if (!tap.hasStreamed) await tap.writeReasoning(reasoningOf(message));

    let response = toResponse(message, tap.generationInfo);
    const answer = await binding.answerIn(response, request);
    if (answer) {
      const answered = { role: 'assistant', content: answer.arguments } as const;
      response = { ...response, message: answered, finishReason: 'stop' };
    }
    const offered = request.toolChoice === 'none' ? [] : request.tools.map(({ name }) => name);
    const gist = gistOf(response.message);
    this.replies.push({ message, gist, offered, tap, answerCallId: answer?.id });
    return response;
  }

  async #invoke(request: ModelRequest, tap: Tap, signal: AbortSignal): Promise<AIMessage> {
    const { model, conversation, config } = this.#site;
    const binding = this.#binding;
    const sampled = withSampling(model.chat, binding.changedSettings(request));
    const bound = sampled.bindTools?.(binding.toolsFor(request), binding.optionsFor(request));
    const { chat, options } = await unwrap(bound ?? sampled, config);
    const hasOwnCallbacks = chat.callbacks !== undefined || chat.verbose;
    const quiet = hasOwnCallbacks ? viewOf(chat, { callbacks: undefined, verbose: false }) : chat;
    const messages = conversation.fromKernel(request.messages);
    const { configurable, metadata, tags } = config;
    const callbacks = tap.isNeeded ? [tap as CallbackHandlerMethods] : undefined;
    const all = { configurable, metadata, tags, ...model.options, ...options, signal, callbacks };
    try {
      return (await outsideGraph(() => quiet.invoke(messages, all))) as AIMessage;
    } catch (error) {
      throw signal.aborted ? error : toModelError(error);
    }
  }
}
