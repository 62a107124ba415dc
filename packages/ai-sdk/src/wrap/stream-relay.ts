import type {
  LanguageModelV4Content,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamPart,
  LanguageModelV4ToolCall,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import type { CompleteOptions } from 'kernel-filters';
import { markEdited } from './edited-reasoning.js';
import { HEARTBEAT } from './heartbeat.js';
import { isClientCall, isSameList } from './host-response.js';
import type { LiveCalls } from './live-calls.js';

type Part = LanguageModelV4StreamPart;
type Kind = 'text' | 'reasoning';
type Start = Extract<Part, { type: `${Kind}-start` }>;
type Delta = Extract<Part, { type: `${Kind}-delta` }>;
type End = Extract<Part, { type: `${Kind}-end` }>;
type Wait = Promise<void> | void;

interface RelayOptions {
  readonly liveCalls?: LiveCalls;
  readonly needsHeartbeat?: boolean;
}

const MAX_QUEUED_PARTS = 64;

/** The text or the reasoning of one response, on its way through the filters. */
class Lane {
  written = '';
  released = '';
  /** The block that released text joins. */
  openId: string | undefined;
  /** The provider's piece that the filters are looking at. */
  delta: Delta | undefined;
  /** Kept back while the filters may release more of its block. */
  end: End | undefined;
  /** The provider's latest for the open block. */
  metadata: SharedV4ProviderMetadata | undefined;
  /** The filters have released something other than the provider's text. */
  isEdited = false;
  /** What the provider has written and the filters have not released, while that is all they did. */
  pending = '';
}

function toStreamParts(call: LanguageModelV4ToolCall): Part[] {
  const { toolCallId: id, toolName, input: delta } = call;
  return [
    { type: 'tool-input-start', id, toolName },
    { type: 'tool-input-delta', id, delta },
    { type: 'tool-input-end', id },
    call,
  ];
}

/**
 * The stream that the AI SDK reads in place of the provider's. Its text is what the filters
 * release, in the provider's own blocks. Calls wait until the filters have seen the whole response,
 * except the `liveCalls`.
 */
export class StreamRelay {
  readonly stream: ReadableStream<Part>;
  readonly liveCalls: LiveCalls | undefined;
  readonly #onFirstPart: () => void;
  readonly #needsHeartbeat: boolean;
  #controller!: ReadableStreamDefaultController<Part>;
  readonly #lanes = { text: new Lane(), reasoning: new Lane() };
  /** The first call, and all that came after it. */
  readonly #held: Part[] = [];
  readonly #clientCallIds = new Set<string>();
  /** The provider's parts have been passed on as they came, since no filter holds. */
  #isLive = false;
  #hasStarted = false;
  #isCancelled = false;
  #ownBlocks = 0;
  #room: Promise<void> | undefined;
  #makeRoom: (() => void) | undefined;

  constructor(onFirstPart: () => void, { liveCalls, needsHeartbeat = false }: RelayOptions = {}) {
    this.liveCalls = liveCalls;
    this.#needsHeartbeat = needsHeartbeat;
    this.#onFirstPart = onFirstPart;
    const source = {
      start: (controller: ReadableStreamDefaultController<Part>) => {
        this.#controller = controller;
      },
      pull: () => this.#resume(),
      cancel: () => {
        this.#isCancelled = true;
        this.#resume();
      },
    };
    this.stream = new ReadableStream<Part>(source, { highWaterMark: MAX_QUEUED_PARTS });
  }

  get hasStarted(): boolean {
    return this.#hasStarted;
  }

  /** The text that the AI SDK has been given. */
  get text(): string {
    return this.#lanes.text.released;
  }

  /** Whether the AI SDK has the reasoning as the provider signed it. */
  get hasExactReasoning(): boolean {
    const { written, released } = this.#lanes.reasoning;
    return this.#isLive && written === released;
  }

  /** Takes text that the filters have released. */
  release(kind: Kind, text: string): Wait {
    const lane = this.#lanes[kind];
    lane.released += text;
    lane.isEdited ||= !lane.pending.startsWith(text);
    lane.pending = lane.isEdited ? '' : lane.pending.slice(text.length);
    if (lane.openId === undefined) {
      lane.openId = `filtered-${this.#ownBlocks++}`;
      this.#send({ type: `${kind}-start`, id: lane.openId });
    }
    const { delta } = lane;
    lane.delta = undefined;
    const part: Delta =
      delta?.delta === text
        ? delta
        : { ...delta, type: `${kind}-delta`, id: lane.openId, delta: text };
    this.#sendOfBlock(kind, part);
    return this.#room;
  }

  /** Takes a part from the provider. The kernel gives no `onReasoning` while a filter holds. */
  take(part: Part, { onText, onReasoning }: CompleteOptions): Wait {
    if (this.#isCancelled) throw new DOMException('The stream was closed early.', 'AbortError');
    this.#isLive = onReasoning !== undefined;
    switch (part.type) {
      case 'stream-start':
        // A filter's second attempt starts again.
        return this.#hasStarted ? undefined : this.#enqueue(part);
      case 'response-metadata':
      case 'ping':
        return this.#send(part);
      case 'finish':
        return;
    }
    if (this.#needsHeartbeat && this.#isHeldOutput(part)) this.#enqueue(HEARTBEAT);
    if (!this.#isLive) return;
    switch (part.type) {
      case 'text-start':
      case 'reasoning-start':
        return this.#startBlock(part.type === 'text-start' ? 'text' : 'reasoning', part);
      case 'text-delta':
        return this.#write('text', part, onText);
      case 'reasoning-delta':
        return this.#write('reasoning', part, onReasoning);
      case 'text-end':
      case 'reasoning-end':
        return this.#endBlock(part.type === 'text-end' ? 'text' : 'reasoning', part);
      case 'tool-input-start':
        if (!part.providerExecuted) this.#clientCallIds.add(part.id);
    }
    if (this.liveCalls?.admit(part, this.#held.length > 0)) this.#enqueue(part);
    else if (this.#isOfClientCall(part)) this.#held.push(part);
    else this.#send(part);
  }

  /** Forgets a response that failed, or that a filter sent back. */
  restart(): void {
    this.#flush((part) => !this.#isOfClientCall(part));
    this.#lanes.reasoning = new Lane();
    this.#lanes.text.written = this.#lanes.text.released;
    this.#isLive = false;
  }

  /** Ends the stream with the response as the filters left it. Its text has been released. */
  finish({ content, usage, finishReason, providerMetadata }: LanguageModelV4GenerateResult): void {
    const calls = content
      .filter(isClientCall)
      .filter((call) => !this.liveCalls?.has(call.toolCallId));
    const isSame = isSameList(calls, this.#held.filter(isClientCall));
    this.#flush((part) => isSame || !this.#isOfClientCall(part));
    if (!this.#isLive) for (const part of content) if (isWholePart(part)) this.#enqueue(part);
    if (!isSame) for (const part of calls.flatMap(toStreamParts)) this.#enqueue(part);
    this.#enqueue({ type: 'finish', usage, finishReason, providerMetadata });
    if (!this.#isCancelled) this.#controller.close();
  }

  /** Ends the stream with an error that the provider reported, which the AI SDK may retry. */
  report(error: unknown): void {
    this.restart();
    this.#enqueue({ type: 'error', error });
    if (!this.#isCancelled) this.#controller.close();
  }

  /** Makes every reader of the call reject. The AI SDK's `textStream` would drop an error part. */
  reject(error: unknown): void {
    this.#begin();
    this.#controller.error(error);
  }

  #startBlock(kind: Kind, part: Start): void {
    const lane = this.#lanes[kind];
    if (lane.end) this.#closeBlock(kind);
    lane.openId = part.id;
    lane.metadata = part.providerMetadata;
    this.#send(part);
  }

  #write(kind: Kind, part: Delta, toFilters: CompleteOptions['onText']): Wait {
    const lane = this.#lanes[kind];
    lane.metadata = part.providerMetadata ?? lane.metadata;
    if (!part.delta) return this.#sendOfBlock(kind, part);
    lane.pending += part.delta;
    lane.written += part.delta;
    lane.openId = part.id;
    lane.delta = part;
    const wait = toFilters?.(part.delta);
    // A signature may come with a piece that the filters have not released yet.
    if (lane.delta && part.providerMetadata) this.#sendOfBlock(kind, { ...part, delta: '' });
    lane.delta = undefined;
    return wait;
  }

  #endBlock(kind: Kind, part: End): void {
    const lane = this.#lanes[kind];
    if (lane.openId !== part.id) return this.#sendOfBlock(kind, part);
    const isChanged = lane.written !== lane.released;
    // Citations count characters of the provider's text.
    lane.end = isChanged
      ? { type: part.type, id: part.id, providerMetadata: part.providerMetadata }
      : part;
    if (!isChanged) this.#closeBlock(kind);
  }

  #closeBlock(kind: Kind): void {
    const lane = this.#lanes[kind];
    lane.isEdited ||= lane.pending !== '';
    if (lane.openId !== undefined)
      this.#sendOfBlock(kind, lane.end ?? { type: `${kind}-end`, id: lane.openId });
    lane.metadata = undefined;
    lane.openId = undefined;
    lane.end = undefined;
  }

  /** The AI SDK keeps the last metadata of a block, so each part of edited reasoning has the mark. */
  #sendOfBlock(kind: Kind, part: Delta | End): void {
    const { isEdited, metadata } = this.#lanes[kind];
    if (kind === 'text' || !isEdited) return this.#send(part);
    this.#send({ ...part, providerMetadata: markEdited(part.providerMetadata ?? metadata) });
  }

  #isHeldOutput(part: Part): boolean {
    const isOutput = part.type === 'tool-call' || ('delta' in part && part.delta !== '');
    return isOutput && (!this.#isLive || this.#held.length > 0);
  }

  #isOfClientCall(part: Part): boolean {
    if (isClientCall(part)) return true;
    return (
      part.type.startsWith('tool-input-') &&
      'id' in part &&
      this.#clientCallIds.has(part.id as string)
    );
  }

  #flush(keeps: (part: Part) => boolean): void {
    for (const part of this.#held.splice(0)) if (keeps(part)) this.#enqueue(part);
    this.#closeBlock('reasoning');
    this.#closeBlock('text');
  }

  #send(part: Part): void {
    if (this.#held.length > 0) this.#held.push(part);
    else this.#enqueue(part);
  }

  #enqueue(part: Part): void {
    if (this.#isCancelled) return;
    this.#begin();
    this.#controller.enqueue(part);
    if ((this.#controller.desiredSize ?? 0) > 0) return;
    this.#room ??= new Promise((resolve) => (this.#makeRoom = resolve));
  }

  #begin(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    this.#onFirstPart();
  }

  #resume(): void {
    this.#makeRoom?.();
    this.#room = undefined;
  }
}

/** A part that a stream carries in one piece, other than a call of ours. */
function isWholePart(part: LanguageModelV4Content): part is LanguageModelV4Content & Part {
  return part.type !== 'text' && !part.type.startsWith('reasoning') && !isClientCall(part);
}
