import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import type { ChatGenerationChunk } from '@langchain/core/outputs';
import type { AIMessage, AIMessageChunk } from 'langchain';
import type { Library } from '../library.js';
import type { Delivery, ProviderPiece, TextListeners, Watcher } from './tap.js';
import { ChunkWriter, EventWriter, type Kind, type Writer } from './writers.js';

type Manager = CallbackManagerForLLMRun;

function deliveryFor(manager: Manager | undefined): Delivery {
  if (!manager) return 'none';
  const anyHandlerHas = (key: string): boolean =>
    manager.handlers.some((handler) => Reflect.get(handler, key));
  if (anyHandlerHas('lc_prefer_chat_model_stream_events')) return 'events';
  return anyHandlerHas('lc_prefer_streaming') ? 'chunks' : 'whole';
}

/** A tracer takes tokens too, but shows them to no user. */
const readsTokens = ({ handlers }: Manager): boolean =>
  handlers.some((handler) => handler.handleLLMNewToken && handler.name !== 'langchain_tracer');

/** Whether the provider's chunk holds this text and nothing else. */
function isJust(piece: ProviderPiece, kind: Kind, text: string): boolean {
  const message = piece.chunk.message as AIMessageChunk;
  const { content, tool_call_chunks: calls, usage_metadata: usage } = message;
  const isOneBlock = typeof content === 'string' || content.length === 1;
  const hasBothKinds = piece.text !== '' && piece.reasoning !== '';
  return piece[kind] === text && isOneBlock && !hasBothKinds && !usage && !calls?.length;
}

/** Gives the app's callbacks, and through them each of LangChain's streams, what the filters release. */
export class Relay implements Watcher {
  readonly delivery: Delivery;
  /** Absent when the app reads nothing before the end. */
  readonly listeners: TextListeners | undefined;
  /** The text that the filters have released. */
  text = '';
  readonly #writer: Writer | undefined;
  #reasoning = { written: '', released: '' };
  /** The provider's chunk that the filters are looking at. */
  #current: ProviderPiece | undefined;
  /** The chunks without text, such as those of calls. They wait for the filters' verdict. */
  #held: ChatGenerationChunk[] = [];
  /** All text has gone out in the provider's own chunks. */
  #isVerbatim = true;
  #id: string | undefined;
  #hasWritten = false;
  #isProviderStreaming = false;
  #hasAskedProvider = false;

  constructor(library: Library, manager: Manager | undefined, isGraphStreamed: boolean) {
    this.delivery = deliveryFor(manager);
    if (manager && this.delivery === 'events') this.#writer = new EventWriter(manager);
    else if (manager && readsTokens(manager)) this.#writer = new ChunkWriter(library, manager);
    this.#id = manager && `run-${manager.runId}`;
    if (!this.#writer && !isGraphStreamed) return;
    this.listeners = {
      onText: (text) => this.#release('text', text),
      onReasoning: (text) => this.#release('reasoning', text),
    };
  }

  get hasReleasedReasoning(): boolean {
    return this.#reasoning.written === this.#reasoning.released;
  }

  noteStart(): void {
    if (this.#hasWritten) this.#isVerbatim = false;
    this.#hasAskedProvider = true;
    this.#reasoning = { written: '', released: '' };
    this.#current = undefined;
    this.#held = [];
  }

  notePiece(id: string | undefined, piece?: ProviderPiece): void {
    this.#isProviderStreaming = true;
    if (id && !this.#hasWritten) this.#id = id;
    if (this.#current || !piece) this.#isVerbatim = false;
    const hasText = Boolean(piece?.text || piece?.reasoning);
    this.#current = hasText ? piece : undefined;
    if (piece && !hasText && this.#writer) this.#held.push(piece.chunk);
  }

  noteReasoning(text: string): void {
    this.#reasoning.written += text;
  }

  /** Ends the stream with the rest of `message`, which is the provider's own if `isUnchanged`. */
  async finish(message: AIMessage, isUnchanged: boolean): Promise<void> {
    if (!this.#writer || !this.#isInPieces) return;
    const id = this.#id as string;
    // LangGraph tells by the id that it has streamed this message already.
    if (this.#hasWritten || !message.id) message._updateId(id);
    const isIntact = isUnchanged && this.#isVerbatim && !this.#current;
    await this.#writer.finish(message, isIntact ? this.#held : undefined);
  }

  /** A model that does not stream gives its callbacks the whole message, as it does without filters. */
  get #isInPieces(): boolean {
    return this.#hasWritten || this.#isProviderStreaming || !this.#hasAskedProvider;
  }

  #release(kind: Kind, text: string): Promise<void> | void {
    if (kind === 'text') this.text += text;
    else this.#reasoning.released += text;
    if (!this.#writer || !this.#isInPieces) return;
    const piece = this.#current;
    const isOwn = piece && piece.chunk.message.id === this.#id && isJust(piece, kind, text);
    if (!isOwn) this.#isVerbatim = false;
    this.#current = undefined;
    this.#hasWritten = true;
    return this.#writer.write(
      { kind, text, id: this.#id as string },
      isOwn ? piece.chunk : undefined,
    );
  }
}
