import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamResult,
} from '@ai-sdk/provider';
import {
  type ChatMessage,
  type ModelResponse,
  raceAbort,
  textOf,
  valueToText,
} from 'kernel-filters';
import type { Unguarded } from '../unguarded.js';
import type { Conversation } from './conversation.js';
import { withReasoning } from './edited-reasoning.js';
import type { GuardedTools } from './guarded-tools.js';
import { SdkRequest } from './host-request.js';
import { leadsOn, runsTools, toResult } from './host-response.js';
import { LiveCalls } from './live-calls.js';
import { namesOf, ProviderCall, type ProviderFailure } from './provider-call.js';
import { checkRequest } from './refusals.js';
import type { Session } from './session.js';
import { StreamRelay } from './stream-relay.js';

export interface ModelSite {
  readonly session: Session;
  readonly conversation: Conversation;
  readonly tools: GuardedTools;
  readonly unguarded: Unguarded;
  /** The app's, which the run has too. */
  readonly signal: AbortSignal | undefined;
  readonly maxRetries: number;
  readonly hasFilters: boolean;
  readonly needsHeartbeat: boolean;
  /** Told of each error with which the whole call must reject. */
  readonly onRejection: (error: unknown) => void;
}

const answerOf = (content: string): ModelResponse => ({
  message: { role: 'assistant', content },
  finishReason: 'stop',
});

/** A model that gives the function filters' text as one more step. */
export function answeringModel(model: LanguageModelV4, text: string): LanguageModelV4 {
  const result = toResult(answerOf(text), undefined, '');
  const { specificationVersion, provider, modelId, supportedUrls } = model;
  async function doStream(): Promise<LanguageModelV4StreamResult> {
    const relay = new StreamRelay(() => {});
    void relay.release('text', text);
    relay.finish(result);
    return { stream: relay.stream };
  }
  return {
    specificationVersion,
    provider,
    modelId,
    supportedUrls,
    doGenerate: async () => result,
    doStream,
  };
}

/**
 * The model that the AI SDK calls for one step. The run ends before the AI SDK is given the last
 * answer, so that its results and callbacks hold only what the function filters have passed.
 */
export class GuardedModel implements LanguageModelV4 {
  readonly specificationVersion = 'v4';
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls: LanguageModelV4['supportedUrls'];
  readonly #model: LanguageModelV4;
  readonly #site: ModelSite;
  #failures = 0;

  constructor(model: LanguageModelV4, site: ModelSite) {
    this.provider = model.provider;
    this.modelId = model.modelId;
    this.supportedUrls = model.supportedUrls;
    this.#model = model;
    this.#site = site;
  }

  async doGenerate(options: LanguageModelV4CallOptions): Promise<LanguageModelV4GenerateResult> {
    const call = this.#prepare(options, undefined);
    try {
      return await this.#ask(call, options);
    } catch (error) {
      const failure = call.failureBehind(error);
      if (!failure) this.#site.onRejection(error);
      throw failure ? failure.forSdk : error;
    }
  }

  /** Resolves with the first part, so that a refused request rejects as it does without us. */
  doStream(options: LanguageModelV4CallOptions): Promise<LanguageModelV4StreamResult> {
    const { session, onRejection, hasFilters, needsHeartbeat, conversation } = this.#site;
    // Only a call that the kernel will leave as it is can be shown while it is written.
    const mayShow = (id: string, name: string): boolean =>
      id !== '' && !conversation.hasCall(id) && !!options.tools?.some((tool) => tool.name === name);
    const liveCalls = hasFilters ? undefined : new LiveCalls(mayShow);
    return new Promise((resolve, reject) => {
      const onFirstPart = (): void => resolve({ ...call.streamDetails, stream: relay.stream });
      const relay = new StreamRelay(onFirstPart, { liveCalls, needsHeartbeat });
      const call = this.#prepare(options, relay);
      const fail = (error: unknown): void => {
        const failure = call.failureBehind(error);
        const shown = failure ? failure.forSdk : error;
        const isAborted = options.abortSignal?.aborted === true;
        if (!relay.hasStarted && (isAborted || failure?.phase === 'request')) return reject(shown);
        if (failure && failure.error.code !== 'stream-cut') return relay.report(shown);
        if (!isAborted) onRejection(shown);
        relay.reject(shown);
      };
      const detach = (): void => {
        if (session.relay === relay) session.relay = undefined;
      };
      session.relay = relay;
      this.#ask(call, options)
        .finally(detach)
        .then((result) => relay.finish(result), fail);
    });
  }

  #prepare(options: LanguageModelV4CallOptions, relay: StreamRelay | undefined): ProviderCall {
    const { conversation, unguarded } = this.#site;
    const model = this.#model;
    const messages = conversation.read(options.prompt, namesOf(model).origin);
    const request = new SdkRequest(options, messages, conversation.isExact);
    const signal = options.abortSignal === this.#site.signal ? undefined : options.abortSignal;
    return new ProviderCall({ model, request, signal, relay, unguarded });
  }

  async #ask(
    call: ProviderCall,
    options: LanguageModelV4CallOptions,
  ): Promise<LanguageModelV4GenerateResult> {
    const { session, unguarded } = this.#site;
    const { request, signal, relay } = call.site;
    checkRequest(options, unguarded);
    const open = await session.openForRequest(
      call.model,
      request.forFilters.messages,
      options.tools,
    );
    let answer: { text: string; result: LanguageModelV4GenerateResult } | undefined;
    // Once more for each time that a function filter retries.
    for (let run = await open.attempt(); run; run = await open.attempt()) {
      let response: ModelResponse;
      const reasoning: string[] = [];
      const collect = (text: string): void => {
        reasoning.push(text);
      };
      const onReasoning = relay ? undefined : collect;
      try {
        const asking = run.request(request.forFilters, { model: call.model, onReasoning });
        response = await (signal ? raceAbort(asking, signal) : asking);
      } catch (error) {
        if (signal?.aborted || this.#sdkMayRetry(call.failureBehind(error))) throw error;
        open.failAttempt(error);
        continue;
      }
      const whole = this.#resultOf(response, call);
      const result = relay ? whole : withReasoning(whole, reasoning);
      answer = { text: textOf(response.message.content), result };
      if (leadsOn(result)) {
        this.#noteCalls(response.message, answer.text, relay);
        if (result !== whole) this.#site.conversation.noteWithheld(response.message, answer.text);
        return result;
      }
      open.endAttempt(answer.text);
    }
    const text = open.result?.status === 'terminated' ? '' : valueToText(open.result?.value);
    session.noteResponse(text);
    return answer?.text === text
      ? answer.result
      : toResult(answerOf(text), call.answerFor(undefined), call.origin);
  }

  /** The kernel drops the calls of a response that was cut off. They are shown if no filter can object. */
  #resultOf(response: ModelResponse, call: ProviderCall): LanguageModelV4GenerateResult {
    const answer = call.answerFor(response);
    const isCutOff = answer && !runsTools(answer.result.finishReason.unified);
    const isSameText = answer?.response.message.content === response.message.content;
    if (isCutOff && isSameText && !this.#site.hasFilters) return answer.result;
    return toResult(response, answer, call.origin);
  }

  /** If so, the run stays open. Otherwise it fails at once, where a function filter can still answer. */
  #sdkMayRetry(failure: ProviderFailure | undefined): boolean {
    if (!failure || failure.forSdk === failure.error || failure.error.code === 'stream-cut')
      return false;
    if (failure.phase !== 'request') return true;
    const isRetryable =
      (failure.forSdk as { isRetryable?: unknown } | undefined)?.isRetryable === true;
    return isRetryable && ++this.#failures <= this.#site.maxRetries;
  }

  #noteCalls(message: ChatMessage, text: string, relay: StreamRelay | undefined): void {
    const { session, tools, conversation } = this.#site;
    const { toolCalls = [] } = message;
    relay?.liveCalls?.checkKept(toolCalls);
    tools.plan(toolCalls);
    conversation.noteCalls(message);
    session.noteResponse(text);
    const isShownWhole = !relay || (relay.hasExactReasoning && relay.text === text);
    if (!isShownWhole) conversation.noteWithheld(message, relay.text);
  }
}
