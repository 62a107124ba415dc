import type { ChatGenerationChunk, LLMResult } from '@langchain/core/outputs';
import type { CompleteOptions } from 'kernel-filters';
import { answerOf, reasoningOf } from '../mapping/ai-message.js';
import type { Block } from '../mapping/blocks.js';

/** How the app's callbacks want a model's answer. LangChain streams only for the first two. */
export type Delivery = 'events' | 'chunks' | 'whole' | 'none';

export type TextListeners = Pick<CompleteOptions, 'onText' | 'onReasoning'>;

interface StreamEvent {
  readonly event: string;
  readonly id?: string;
  readonly content?: Block;
  readonly delta?: Block;
}

/** One chunk of the provider's stream, and what it says. */
export interface ProviderPiece {
  readonly chunk: ChatGenerationChunk;
  readonly text: string;
  readonly reasoning: string;
}

/** What is told of the provider's stream, before the filters get its text. */
export interface Watcher {
  readonly delivery: Delivery;
  noteStart(): void;
  notePiece(id: string | undefined, piece?: ProviderPiece): void;
  noteReasoning(text: string): void;
}

/** The one callback handler that hears the real model. It hands the text to the filters. */
export class Tap {
  readonly name = 'kernel-filters';
  readonly awaitHandlers = true;
  readonly raiseError = true;
  readonly lc_prefer_streaming: boolean;
  readonly lc_prefer_chat_model_stream_events: boolean;
  /** LangChain does much less for a call that has no handler. */
  readonly isNeeded: boolean;
  llmOutput: LLMResult['llmOutput'];
  /** In a stream, only this may say why the response ended. */
  generationInfo: Record<string, unknown> | undefined;
  hasStreamed = false;
  readonly #listeners: TextListeners;
  readonly #watcher: Watcher | undefined;

  constructor(listeners: TextListeners, watcher: Watcher | undefined) {
    const delivery = watcher?.delivery ?? (listeners.onText ? 'chunks' : 'none');
    this.isNeeded = delivery !== 'none';
    this.lc_prefer_streaming = delivery === 'chunks';
    this.lc_prefer_chat_model_stream_events = delivery === 'events';
    this.#listeners = listeners;
    this.#watcher = watcher;
  }

  /** LangChain keeps a handler as it is only if it has this method and a name. */
  copy(): this {
    return this;
  }

  handleLLMNewToken(token: string, ...rest: unknown[]): Promise<void> | void {
    const { chunk } = (rest[4] ?? {}) as { chunk?: ChatGenerationChunk };
    const message = chunk?.message;
    const text = message ? answerOf(message) : token;
    const reasoning = message ? reasoningOf(message) : '';
    this.hasStreamed = true;
    this.#watcher?.notePiece(message?.id, message && { chunk, text, reasoning });
    const backPressure = this.writeReasoning(reasoning);
    return backPressure ? backPressure.then(() => this.#writeText(text)) : this.#writeText(text);
  }

  async handleChatModelStreamEvent({ event, id, content, delta }: StreamEvent): Promise<void> {
    this.hasStreamed = true;
    if (event === 'message-start') this.#watcher?.notePiece(id);
    const piece = event === 'content-block-start' ? content : delta;
    const isThought = piece?.thought === true;
    const text = piece?.type === 'text' || piece?.type === 'text-delta' ? piece.text : undefined;
    const reasoning = isThought ? text : (piece?.reasoning ?? piece?.thinking);
    if (typeof reasoning === 'string') await this.writeReasoning(reasoning);
    else if (typeof text === 'string') await this.#writeText(text);
  }

  handleLLMEnd({ llmOutput, generations }: LLMResult): void {
    this.generationInfo = generations[0]?.[0]?.generationInfo;
    this.llmOutput = llmOutput;
  }

  writeReasoning(text: string): Promise<void> | void {
    if (!text) return;
    this.#watcher?.noteReasoning(text);
    return this.#listeners.onReasoning?.(text);
  }

  #writeText(text: string): Promise<void> | void {
    if (text) return this.#listeners.onText?.(text);
  }
}
