import type { LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { ModelMessage } from 'ai';
import {
  ChatHistory,
  type ChatMessage,
  type ChatModel,
  type HostOptions,
  type HostRun,
  type Kernel,
  OpenRun,
  valueToText,
} from 'kernel-filters';
import { earlierMessages } from './earlier-messages.js';
import type { GuardedTools } from './guarded-tools.js';
import type { StreamRelay } from './stream-relay.js';

export interface SessionSite {
  readonly kernel: Kernel;
  readonly options: Pick<HostOptions, 'state' | 'signal' | 'concurrency'>;
  readonly tools: GuardedTools;
  readonly isStreaming: boolean;
}

type OfferedTools = LanguageModelV4CallOptions['tools'];

/** The kernel's run for one call of the AI SDK. It opens at the first request or tool. */
export class Session {
  /** Where released text goes while a streamed request is open. */
  relay: StreamRelay | undefined;
  readonly #site: SessionSite;
  #opening: Promise<OpenRun> | undefined;
  #run: OpenRun | undefined;
  #abandonedBy: { readonly error: unknown } | undefined;
  /** That of the latest request. Function filters see one model, which passes on to this. */
  #model: ChatModel | undefined;
  /** The text of the last response that the AI SDK was given. */
  #lastText = '';
  #hasAnswered = false;
  /** What the function filters released after the last request. */
  #lateText: string | undefined;

  constructor(site: SessionSite) {
    this.#site = site;
  }

  get failure(): { readonly error: unknown } | undefined {
    return this.#run?.failure;
  }

  /** The function filters have returned, or the run has failed. */
  get isOver(): boolean {
    return this.#run?.result !== undefined || this.failure !== undefined;
  }

  openForRequest(
    model: ChatModel,
    messages: readonly ChatMessage[],
    offered: OfferedTools,
  ): Promise<OpenRun> {
    this.#model = model;
    // Steering can put a new question after an answer. That is a run of its own.
    if (this.#hasAnswered) this.#opening = undefined;
    this.#hasAnswered = false;
    this.#opening ??= this.#open(messages, offered);
    return this.#opening;
  }

  noteResponse(text: string): void {
    this.#lastText = text;
    this.#hasAnswered = this.isOver;
  }

  /** Does a step that is no request in the run. Resolves to nothing if the run is over, or ends. */
  async withRun<Value>(
    messages: readonly ModelMessage[],
    step: (run: HostRun) => Promise<Value>,
  ): Promise<Value | undefined> {
    this.#opening ??= this.#openForApprovedCalls(messages);
    const open = await this.#opening;
    try {
      const run = await open.attempt();
      return run && (await step(run));
    } catch (error) {
      await open.fail(error);
      return undefined;
    }
  }

  /** Ends the run after a round of tools. Resolves to the filters' text, if the AI SDK lacks it. */
  async end(): Promise<string | undefined> {
    // The caller reads a failure from the run.
    if (!this.#run?.failure) await this.#run?.end(this.#lastText).catch(() => {});
    const result = this.#run?.result;
    if (!result || result.status === 'terminated') return undefined;
    if (this.#site.isStreaming) return this.#lateText;
    const text = valueToText(result.value);
    return text === this.#lastText ? undefined : text;
  }

  /** Ends the run, if it is still open, since the AI SDK has failed or nobody reads its stream. */
  async abandon(error: unknown): Promise<void> {
    this.#abandonedBy ??= { error };
    const open = await this.#opening?.catch(() => undefined);
    await open?.fail(error);
  }

  #openForApprovedCalls(given: readonly ModelMessage[]): Promise<OpenRun> {
    const messages = earlierMessages(given);
    return this.#open(messages, undefined, new ChatHistory(messages));
  }

  async #open(
    messages: readonly ChatMessage[],
    offered: OfferedTools,
    history?: ChatHistory,
  ): Promise<OpenRun> {
    const { kernel, options, tools, isStreaming } = this.#site;
    const functions = await tools.toFunctions(offered);
    if (this.#abandonedBy) throw this.#abandonedBy.error;
    const complete: ChatModel['complete'] = (...given) =>
      (this.#model as ChatModel).complete(...given);
    this.#run = new OpenRun(
      kernel,
      {
        ...options,
        functions,
        model: this.#model && { ...this.#model, complete },
        history,
        message: messages.findLast(({ role }) => role === 'user')?.content,
        conversation: messages,
        // The app's `stopWhen` is the limit.
        maxToolRounds: Infinity,
        onText: isStreaming ? (text) => this.#releaseText(text) : undefined,
        onReasoning: isStreaming ? (text) => this.relay?.release('reasoning', text) : undefined,
      },
      { name: 'an AI SDK call' },
    );
    return this.#run;
  }

  #releaseText(text: string): Promise<void> | void {
    if (this.relay) return this.relay.release('text', text);
    this.#lateText = (this.#lateText ?? '') + text;
  }
}
