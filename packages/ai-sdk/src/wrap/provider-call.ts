import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamResult,
} from '@ai-sdk/provider';
import {
  type ChatModel,
  type CompleteOptions,
  KernelError,
  type ModelRequest,
  type ModelResponse,
} from 'kernel-filters';
import { originOf } from '../mapping/provider-data.js';
import { fromResult } from '../mapping/response.js';
import { cutShort, ReportedError, type Phase, toModelError } from '../model/errors.js';
import { identityOf } from '../model/language-model.js';
import { readStream } from '../model/read-stream.js';
import type { Unguarded } from '../unguarded.js';
import { hasReasoning } from './edited-reasoning.js';
import type { SdkRequest } from './host-request.js';
import type { ProviderAnswer } from './host-response.js';
import type { StreamRelay } from './stream-relay.js';

export interface ProviderFailure {
  /** What the filters get. */
  readonly error: KernelError;
  /** What the AI SDK gets. The provider's own error, unless a filter does the retrying in its place. */
  readonly forSdk: unknown;
  readonly phase: Phase;
}

export interface ProviderSite {
  readonly model: LanguageModelV4;
  readonly request: SdkRequest;
  /** The AI SDK's, with its time-outs, where the run's own does not cover it. */
  readonly signal: AbortSignal | undefined;
  readonly relay: StreamRelay | undefined;
  readonly unguarded: Unguarded;
}

interface ModelNames {
  readonly origin: string;
  readonly identity: Omit<ChatModel, 'complete'>;
}

const knownNames = new WeakMap<LanguageModelV4, ModelNames>();

export function namesOf(model: LanguageModelV4): ModelNames {
  let names = knownNames.get(model);
  if (!names) {
    names = { origin: originOf(model), identity: identityOf(model) };
    knownNames.set(model, names);
  }
  return names;
}

/** The app's model as the kernel calls it, for one request. It keeps what our format does not hold. */
export class ProviderCall {
  readonly model: ChatModel;
  readonly origin: string;
  /** A stream's headers and request body. */
  streamDetails: Omit<LanguageModelV4StreamResult, 'stream'> | undefined;
  readonly site: ProviderSite;
  readonly #answers: ProviderAnswer[] = [];
  #failure: ProviderFailure | undefined;
  #phase: Phase = 'request';

  constructor(site: ProviderSite) {
    this.site = site;
    const { origin, identity } = namesOf(site.model);
    this.origin = origin;
    const complete: ChatModel['complete'] = (request, options) => this.#complete(request, options);
    this.model = { complete, ...identity };
  }

  /** The answer that a response was made from, if this model gave any. */
  answerFor(response: ModelResponse | undefined): ProviderAnswer | undefined {
    const answers = this.#answers;
    return (
      answers.findLast((answer) => answer.response.usage === response?.usage) ?? answers.at(-1)
    );
  }

  /** The provider's failure, if that is what this error is. */
  failureBehind(error: unknown): ProviderFailure | undefined {
    return this.#failure?.error === error ? this.#failure : undefined;
  }

  async #complete(request: ModelRequest, options: CompleteOptions): Promise<ModelResponse> {
    const { model, signal, unguarded } = this.site;
    // A filter may put a question of its own to `context.model`.
    const relay = options.onText && this.site.relay;
    this.#phase = 'request';
    const callOptions = this.site.request.toCallOptions(request, model, this.origin);
    callOptions.abortSignal = signal ? AbortSignal.any([signal, options.signal]) : options.signal;
    let result: LanguageModelV4GenerateResult;
    try {
      result = await (relay
        ? this.#stream(callOptions, options, relay)
        : model.doGenerate(callOptions));
    } catch (thrown) {
      options.signal.throwIfAborted();
      signal?.throwIfAborted();
      relay?.restart();
      if (thrown instanceof KernelError) throw thrown;
      const error = toModelError(thrown, this.#phase);
      const original = thrown instanceof ReportedError ? thrown.error : thrown;
      this.#failure = {
        error,
        forSdk: request.maxRetries === 0 ? error : original,
        phase: this.#phase,
      };
      throw error;
    }
    if (result.finishReason.unified === 'interrupted') throw cutShort();
    for (const part of result.content) unguarded.checkResponsePart(part);
    if (!relay)
      for (const { text } of result.content.filter(hasReasoning)) await options.onReasoning?.(text);
    const response = fromResult(result, this.origin);
    this.#answers.push({ result, response });
    // Filters may assign to what they get, and their edits are found by comparing with our own.
    return { ...response, message: { ...response.message } };
  }

  async #stream(
    callOptions: LanguageModelV4CallOptions,
    options: CompleteOptions,
    relay: StreamRelay,
  ): Promise<LanguageModelV4GenerateResult> {
    const { model, unguarded } = this.site;
    relay.restart();
    const { stream, ...details } = await model.doStream(callOptions);
    this.streamDetails = details;
    this.#phase = 'stream';
    return readStream(stream, callOptions.abortSignal as AbortSignal, (part) => {
      if (part.type.startsWith('tool-') || part.type === 'custom')
        unguarded.checkResponsePart(part);
      return relay.take(part, options);
    });
  }
}
