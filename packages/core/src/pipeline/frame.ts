import type { AnswerCheck } from '../contract/context.js';
import type { Arguments } from '../contract/function.js';
import type { ModelRequest } from '../data/model.js';
import type { ArgumentMarks } from './argument-trail.js';
import type { BaseStage } from './base-stage.js';
import type { Cancellation } from './cancellation.js';
import type { Layer } from './chains.js';
import type { CallHandle, OpenCall } from './open-call.js';
import type { TextEditor } from './text-editor.js';

/** One filter's pass over one stage. Filters share the context, so what is theirs alone is here. */
export class Frame implements OpenCall, ArgumentMarks {
  readonly stage: BaseStage;
  readonly layer: Layer;
  /** Its whole chain, and its place there. */
  readonly layers: readonly Layer[];
  readonly index: number;
  readonly outer: Frame | undefined;
  /** What the filter was given. */
  readonly cancellation: Cancellation;
  readonly handle: CallHandle = { call: this };
  /** Those of all of the stage's frames, in every attempt. */
  readonly #handles: CallHandle[];
  #hasReturned = false;
  #isStopped = false;

  // The dispatcher's part.
  /** The filter's `next`, until it settles. */
  pending: Promise<void> | undefined = undefined;
  calledNext = false;

  // What the filter chose through its context.
  signal: AbortSignal | undefined = undefined;
  /** `held-on-purpose` holds text without the warning. */
  flow: 'held' | 'held-on-purpose' | 'live' = 'held';
  editors: TextEditor[] | undefined = undefined;
  checks: AnswerCheck[] | undefined = undefined;
  /** Its own copy, made when it first looks. */
  request: ModelRequest | undefined = undefined;

  // The argument trail's part.
  hasArguments = false;
  passed: ArgumentMarks['passed'] = undefined;
  received: Arguments | undefined = undefined;

  constructor(stage: BaseStage, layers: readonly Layer[], outer: Frame | undefined) {
    this.stage = stage;
    this.layers = layers;
    this.index = outer ? outer.index + 1 : 0;
    this.layer = layers[this.index] as Layer;
    this.outer = outer;
    this.#handles = outer ? outer.#handles : [];
    this.#handles.push(this.handle);
    this.cancellation = stage.cancellation;
  }

  get isInnermost(): boolean {
    return this.index === this.layers.length - 1;
  }

  get innerLayers(): readonly Layer[] {
    return this.layers.slice(this.index + 1);
  }

  /** The filter blocked or paused, or the stage has a late block, so its `next` does nothing. */
  get isStopped(): boolean {
    return this.#isStopped || this.stage.lateBlock !== undefined;
  }

  stop(): void {
    this.#isStopped = true;
  }

  get isOpen(): boolean {
    return this.handle.call !== undefined;
  }

  get hasReturned(): boolean {
    return this.#hasReturned;
  }

  /** A filter's code stays in its call until the outermost filter has returned. */
  noteReturn(): void {
    this.#hasReturned = true;
    if (!this.outer) for (const handle of this.#handles) handle.call = undefined;
  }

  /** This frame and those around it, from the inside out. */
  outward(): Frame[] {
    const frames: Frame[] = [this];
    for (let frame = this.outer; frame; frame = frame.outer) frames.push(frame);
    return frames;
  }
}
