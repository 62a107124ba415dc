import type { StreamEvent } from '../contract/events.js';
import type { Ending } from './base-stage.js';
import type { Cancellation } from './cancellation.js';
import type { Layer } from './chains.js';
import type { Editing, ExpectedKind, TextEditor, TextKind } from './text-editor.js';
import type { TextStage } from './text-stage.js';

/** Where a streamed run's events go. */
export interface EventSink {
  /** Returns a promise when the caller has fallen behind. */
  push(event: StreamEvent): Promise<void> | undefined;
  /** Waits until the caller asks for more, so that a `break` comes before the next side effect. */
  caughtUp(cancellation: Cancellation): Promise<void>;
}

const warned = new WeakSet<object>();

function warnOfHold({ name, source }: Layer): void {
  if (warned.has(source)) return;
  warned.add(source);
  process.emitWarning(
    `The filter "${name}" holds streamed text until it returns. If it only watches, call ` +
      'context.allowStreaming() before next(). If it must hold, call context.holdText().',
    { type: 'KernelFiltersWarning', code: 'KERNEL_FILTERS_STREAM_HELD' },
  );
}

/** One transform on the way of one message. */
class Station {
  readonly editor: TextEditor;
  readonly editing: Editing;
  /** The output is the input's first `#unchanged` characters and then `#rest`, so no copy is kept. */
  #unchanged = 0;
  #rest: string | undefined;

  constructor(editor: TextEditor, kind: ExpectedKind) {
    this.editor = editor;
    this.editing = editor.open(kind);
  }

  note(piece: string, edited: string): string {
    if (this.#rest === undefined && edited === piece) this.#unchanged += piece.length;
    else this.#rest = (this.#rest ?? '') + edited;
    return edited;
  }

  outputFor(input: string): string {
    return input.slice(0, this.#unchanged) + (this.#rest ?? '');
  }
}

interface Lane {
  readonly type: 'text' | 'reasoning';
  readonly stations: readonly Station[];
}

/** The stage whose text it is, and the function around it if that stage is a request. */
type Stages = readonly [TextStage] | readonly [TextStage, TextStage];

type Wait = Promise<void> | undefined;

/** Carries one message's text through the transforms of every filter around it to the caller. */
export class TextPipe {
  readonly #sink: EventSink;
  readonly #stages: Stages;
  readonly #editors: readonly TextEditor[];
  readonly #text: Lane;
  #reasoning: Lane | undefined;
  /** The pieces that are still on their way. It never rejects. */
  #backlog: Wait;
  #isClosed = false;
  #hasSentText = false;
  #onBlock: (() => void) | undefined;

  private constructor(sink: EventSink, stages: Stages, editors: TextEditor[], kind: ExpectedKind) {
    this.#sink = sink;
    this.#stages = stages;
    this.#editors = editors;
    this.#text = this.#openLane('text', kind);
  }

  /** There is no pipe while any filter holds; the text then leaves whole, as that filter left it. */
  static open(sink: EventSink, innermostFirst: Stages, kind: ExpectedKind): TextPipe | undefined {
    const frames = innermostFirst.flatMap(({ frame }) => frame?.outward() ?? []);
    for (const { flow, layer } of frames) if (flow === 'held') warnOfHold(layer);
    if (frames.some(({ flow }) => flow !== 'live')) return undefined;
    const editors = frames.flatMap((frame) => frame.editors ?? []);
    return new TextPipe(sink, innermostFirst, editors, kind);
  }

  /** The block that has stopped the text, if any. */
  get block(): Ending | undefined {
    return this.#stages[0].lateBlock ?? this.#stages[1]?.lateBlock;
  }

  /** The listener is called when a piece is held up by a block. */
  onBlock(listener: () => void): void {
    this.#onBlock = listener;
  }

  /** Returns a promise when a transform or the caller has fallen behind. */
  write(piece: string): Wait {
    if (this.#reasoning) this.#endReasoning(this.#reasoning);
    return this.#enqueue(this.#text, piece, undefined);
  }

  writeReasoning(piece: string): Wait {
    this.#reasoning ??= this.#openLane('reasoning', 'reasoning');
    return this.#enqueue(this.#reasoning, piece, undefined);
  }

  /** Sends the part of `text` after `written`, and resolves when all has passed the transforms. */
  async end(text: string, written: number, kind: TextKind): Promise<void> {
    if (this.#reasoning) this.#endReasoning(this.#reasoning);
    await this.#enqueue(this.#text, text.slice(written), kind);
    let input = text;
    for (const station of this.#text.stations) {
      const output = station.outputFor(input);
      station.editor.remember(input, output, kind);
      input = output;
    }
  }

  /** Drops what is still on its way, as after a failed request that may be made again. */
  close(): void {
    this.#isClosed = true;
  }

  #openLane(type: Lane['type'], kind: ExpectedKind): Lane {
    return { type, stations: this.#editors.map((editor) => new Station(editor, kind)) };
  }

  #endReasoning(lane: Lane): void {
    this.#reasoning = undefined;
    void this.#enqueue(lane, '', 'other');
  }

  /** Keeps pieces in order, even for a connector that does not wait. `kind` marks the last one. */
  #enqueue(lane: Lane, piece: string, kind: TextKind | undefined): Wait {
    let passing: Wait;
    try {
      passing = this.#backlog
        ? this.#backlog.then(() => this.#pass(lane, 0, piece, kind))
        : this.#pass(lane, 0, piece, kind);
    } catch {
      // A transform that throws has aborted the run, with its error as the reason.
      this.#isClosed = true;
    }
    if (!passing) return undefined;
    const backlog = passing.then(
      () => {
        if (this.#backlog === backlog) this.#backlog = undefined;
      },
      () => {
        this.#isClosed = true;
      },
    );
    this.#backlog = backlog;
    return backlog;
  }

  #pass(lane: Lane, from: number, piece: string, kind: TextKind | undefined): Wait {
    let text = piece;
    for (let at = from; !this.#isStopped(); at++) {
      const station = lane.stations[at];
      if (!station) return this.#emit(lane, text);
      const given = text;
      const edited = kind ? station.editing.end(given, kind) : station.editing.push(given);
      if (typeof edited !== 'string') {
        return edited.then((late) => this.#pass(lane, at + 1, station.note(given, late), kind));
      }
      text = station.note(given, edited);
    }
    return undefined;
  }

  #isStopped(): boolean {
    if (!this.block) return this.#isClosed;
    this.#onBlock?.();
    return true;
  }

  #emit({ type }: Lane, text: string): Wait {
    if (!text) return undefined;
    if (type === 'text' && !this.#hasSentText) {
      this.#hasSentText = true;
      for (const stage of this.#stages) stage.markStreamed();
    }
    return this.#sink.push({ type, text });
  }
}
