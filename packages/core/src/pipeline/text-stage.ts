import type {
  CreateTransform,
  StreamControls,
  TextMode,
  TransformOptions,
} from '../contract/context.js';
import { checkOptions, optionRule } from '../data/check-options.js';
import { KernelError } from '../data/errors.js';
import { BaseStage } from './base-stage.js';
import type { Frame } from './frame.js';
import { NOT_A_TRANSFORM, TextEditor, type TransformHost } from './text-editor.js';

const TRANSFORM_RULES = { answerOnly: optionRule.boolean };

/** A stage through which text leaves the kernel. Streamed text cannot be taken back, so it guards it. */
export abstract class TextStage extends BaseStage implements StreamControls, TransformHost {
  /** Present once text has reached the caller. It gets the `shownValue` when the work is done. */
  declare private streamed: { answer?: unknown } | undefined;
  declare private transformingFrame: Frame | undefined;

  /** The part of the outcome that the caller sees as text. */
  protected abstract get shownValue(): unknown;

  get hasStreamed(): boolean {
    return this.streamed !== undefined;
  }

  get textMode(): TextMode {
    if (this.frame?.flow !== 'live') return 'held';
    return this.frame.editors ? 'transformed' : 'live';
  }

  allowStreaming(): void {
    if (this.frame?.flow === 'held') this.frame.flow = 'live';
  }

  holdText(): void {
    if (this.frame) this.frame.flow = 'held-on-purpose';
  }

  transformText(create: CreateTransform, options?: TransformOptions): void {
    const { frame } = this;
    if (!frame || frame.calledNext) throw this.misuse('called transformText() after next()');
    if (typeof create !== 'function') throw this.misuse(NOT_A_TRANSFORM);
    if (options) checkOptions('transformText', options, TRANSFORM_RULES);
    (frame.editors ??= []).push(new TextEditor(this, frame, create, options?.answerOnly === true));
    this.allowStreaming();
  }

  markStreamed(): void {
    this.streamed ??= {};
  }

  /** Names the filter whose transform is at work, until it is called without one. */
  markTransforming(frame: Frame | undefined): void {
    this.transformingFrame = frame;
  }

  override block(reason?: string): void {
    // A terminating call's value is never streamed, so it can still be withheld.
    const canStillStop = this.isBesideWork || this.ending?.status === 'terminated';
    if (this.streamed && !canStillStop) throw this.tooLate('block it');
    super.block(reason);
  }

  override beginAttempt(frame: Frame): void {
    if (this.streamed) throw this.tooLate('retry');
    super.beginAttempt(frame);
  }

  override conclude(frame: Frame): void {
    if (this.streamed && !this.lateBlock && this.ending?.status !== 'blocked') {
      // This runs in the async context of the filter outside, so `filterName` would name that one.
      const { name } = frame.layer;
      if (!this.ending) throw this.tooLate('recover from an error', name);
      if (!Object.is(this.shownValue, this.streamed.answer)) throw this.tooLate('replace it', name);
    }
    super.conclude(frame);
  }

  protected override get callingFrame(): Frame | undefined {
    return this.transformingFrame ?? super.callingFrame;
  }

  /** Records the outcome that matches the streamed text. */
  protected noteStreamedAnswer(): void {
    if (this.streamed) this.streamed.answer = this.shownValue;
  }

  protected checkReplacement(answer: unknown): void {
    if (this.streamed && !Object.is(answer, this.streamed.answer)) throw this.tooLate('replace it');
  }

  private tooLate(action: string, name = this.filterName): KernelError {
    return new KernelError(
      'already-streamed',
      `Text has reached the caller, so the filter "${name}" cannot ${action}. ` +
        'Check context.hasStreamed, or leave out allowStreaming(). To edit text as it flows, use transformText().',
    );
  }
}
