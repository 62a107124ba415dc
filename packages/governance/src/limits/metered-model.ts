import type { ChatModel, CompleteOptions, ModelRequest, ModelResponse } from 'kernel-filters';
import { noteRefusedLimit, withOutputLimit } from './output-limit.js';

/** One request as the provider saw it. With neither outcome, it was cut or is still open. */
export interface Exchange {
  readonly startedAt: number;
  /** Of the text and reasoning that were streamed. */
  receivedBytes: number;
  response?: ModelResponse;
  /** The status of an HTTP error that came before any text. A provider bills nothing for that. */
  refusedWith?: number;
}

/** How servers refuse an output limit that is above the model's own. */
const BAD_REQUEST_STATUSES: readonly unknown[] = [400, 413, 422];

type Listener = CompleteOptions['onText'];

/**
 * Stands in for one request's model, to see what really goes there, whatever inner filters make of
 * it. The output limit is added here, where no cache's key can change with it.
 */
export class MeteredModel implements ChatModel {
  readonly name: string;
  readonly provider: ChatModel['provider'];
  readonly endpoint: ChatModel['endpoint'];
  readonly settings: ChatModel['settings'];
  readonly exchanges: Exchange[] = [];
  readonly original: ChatModel;
  #outputLimit = Infinity;

  constructor(model: ChatModel) {
    this.name = model.name;
    this.provider = model.provider;
    this.endpoint = model.endpoint;
    this.settings = model.settings;
    this.original = model;
  }

  /** Of several budgets, the one with least left counts. */
  limitOutput(tokens: number): void {
    this.#outputLimit = Math.min(this.#outputLimit, tokens);
  }

  complete(request: ModelRequest, options: CompleteOptions): Promise<ModelResponse> {
    const limited = withOutputLimit(request, this.original, this.#outputLimit);
    if (!limited) return this.#send(request, options);
    return this.#send(limited, options).catch(async (error: unknown) => {
      const isRefused = BAD_REQUEST_STATUSES.includes(this.exchanges.at(-1)?.refusedWith);
      if (!isRefused || options.signal.aborted) throw error;
      const response = await this.#send(request, options);
      noteRefusedLimit(this.original, this.#outputLimit);
      return response;
    });
  }

  async #send(request: ModelRequest, options: CompleteOptions): Promise<ModelResponse> {
    const exchange: Exchange = { startedAt: performance.now(), receivedBytes: 0 };
    this.exchanges.push(exchange);
    try {
      exchange.response = await this.original.complete(request, counting(options, exchange));
      return exchange.response;
    } catch (error) {
      const status = statusOf(error);
      if (status >= 400 && exchange.receivedBytes === 0) exchange.refusedWith = status;
      throw error;
    }
  }
}

/** A request that the connector itself refuses never leaves, and counts as a bad one. */
function statusOf(error: unknown): number {
  const { status = 0, code } = (error ?? {}) as { status?: number; code?: string };
  return code === 'invalid-request' ? 400 : status;
}

function counting(options: CompleteOptions, exchange: Exchange): CompleteOptions {
  if (!options.onText && !options.onReasoning) return options;
  const count = (listener: Listener): Listener =>
    listener &&
    ((text) => {
      exchange.receivedBytes += Buffer.byteLength(text);
      return listener(text);
    });
  return { ...options, onText: count(options.onText), onReasoning: count(options.onReasoning) };
}
