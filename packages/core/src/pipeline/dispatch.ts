import type { Next } from '../contract/filter.js';
import { KernelError } from '../data/errors.js';
import type { BaseStage } from './base-stage.js';
import { Cancellation } from './cancellation.js';
import type { Layer } from './chains.js';
import { Frame } from './frame.js';
import { runAs } from './open-call.js';
import type { TextEditor } from './text-editor.js';

const DONE = Promise.resolve();
/** Filters call each other synchronously, so a very long chain goes on from a fresh stack. */
const LAYERS_PER_STACK = 256;
const ignore = (): void => {};

/** Runs a stage through its filters and its work. */
export function dispatch(stage: BaseStage, layers: readonly Layer[]): Promise<void> {
  return layers.length === 0 ? stage.work() : enter(new Frame(stage, layers, undefined));
}

function enter(frame: Frame): Promise<void> {
  const { stage } = frame;
  stage.moveTo(frame);
  const next: Next = (given) => {
    try {
      if (!begin(frame, given)) return DONE;
    } catch (error) {
      return handledRejection(error);
    }
    const isEdited = stage.args.isEditedBy(frame, frame.isInnermost);
    const isStackFull = (frame.index + 1) % LAYERS_PER_STACK === 0;
    frame.pending = isEdited || isStackFull ? goInLater(frame, isEdited) : goIn(frame);
    return frame.pending;
  };
  let returned: Promise<void>;
  try {
    returned = Promise.resolve(runAs(frame.handle, frame.layer.method, stage.view, next));
  } catch (error) {
    returned = Promise.reject(error);
  }
  return returned.then(
    () => leave(frame),
    (error: unknown) => fail(frame, error),
  );
}

/** Goes on to the next filter, or after the last one to the work. */
function goIn(outer: Frame): Promise<void> {
  const { stage } = outer;
  if (!outer.isInnermost) return enter(new Frame(stage, outer.layers, outer));
  return stage.work().then(
    () => {
      stage.keepLateBlock();
      return handBack(outer);
    },
    (error: unknown) => {
      stage.noteWorkError(error);
      throwTo(stage, outer, error);
    },
  );
}

/** Validates edited arguments first: inner guards must judge them as the function will get them. */
async function goInLater(frame: Frame, isEdited: boolean): Promise<void> {
  const { stage } = frame;
  try {
    const source = ` from the filter "${frame.layer.name}"`;
    await (isEdited ? stage.args.revalidate(frame, stage.fn, source) : DONE);
    stage.cancellation.throwIfAborted();
  } catch (error) {
    throwTo(stage, frame, error);
  }
  return stage.lateBlock ? handBack(frame) : goIn(frame);
}

/** Prepares a call of `next`, and tells whether it goes ahead. */
function begin(frame: Frame, given: unknown): boolean {
  const { stage } = frame;
  if (frame.hasReturned) throw misuse(frame, 'called next() after it had returned');
  if (frame.pending) {
    throw stage.scope.run.fail(misuse(frame, 'called next() while its last next() was pending'));
  }
  if (given !== undefined && given !== stage.view) {
    throw misuse(frame, 'passed next() another object. Assign to the context instead');
  }
  if (frame.isStopped) return false;
  const { signal, cancellation } = frame;
  cancellation.throwIfAborted();
  stage.beginAttempt(frame);
  frame.calledNext = true;
  if (signal) {
    if (signal.aborted) {
      stage.noteWorkError(signal.reason);
      throw signal.reason;
    }
    stage.moveTo(frame, new Cancellation(cancellation).follow(signal));
  }
  return true;
}

function leave(frame: Frame): Promise<void> | void {
  const { stage } = frame;
  frame.noteReturn();
  if (frame.pending) {
    const message = `The filter "${frame.layer.name}" returned while its next() was pending. Await it.`;
    return fail(frame, new KernelError('next-not-awaited', message));
  }
  try {
    stage.conclude(frame);
  } catch (error) {
    return fail(frame, error);
  }
  const { outer } = frame;
  if (!outer) return;
  // A filter that skips `next` may finish in the very tick of an outer one that forgot to await it.
  return frame.calledNext ? handBack(outer) : DONE.then(() => handBack(outer));
}

function fail(frame: Frame, error: unknown): never {
  const { stage } = frame;
  frame.noteReturn();
  const { run } = stage.scope;
  // The inner work still holds this stage, so no outer filter could safely recover.
  if (frame.pending) run.fail(error);
  const { aborted, reason } = frame.cancellation;
  const isPassedOn = stage.isWorkError(error) || (aborted && error === reason);
  if (!isPassedOn) run.blameFilter(error);
  throwTo(stage, frame.outer, error);
}

/** Hands the finished work back to a filter that waits in `next`. */
function handBack(frame: Frame): Promise<void> | void {
  return frame.editors ? editAndRestore(frame, frame.editors) : restore(frame);
}

async function editAndRestore(frame: Frame, editors: readonly TextEditor[]): Promise<void> {
  const { stage } = frame;
  try {
    for (const editor of editors) {
      await stage.editText(editor);
      stage.keepLateBlock();
    }
  } catch (error) {
    throwTo(stage, frame, error);
  }
  restore(frame);
}

function throwTo(stage: BaseStage, frame: Frame | undefined, error: unknown): never {
  stage.discard();
  // The filter may not be listening; the chain's own promise reports the failure.
  frame?.pending?.catch(ignore);
  if (frame) restore(frame);
  throw error;
}

function restore(frame: Frame): void {
  const { stage } = frame;
  if (frame.signal && stage.cancellation !== frame.cancellation) stage.cancellation.release();
  stage.moveTo(frame);
  frame.pending = undefined;
  stage.args.noteReturn(frame);
}

function misuse(frame: Frame, what: string): KernelError {
  return new KernelError('next-misused', `The filter "${frame.layer.name}" ${what}.`);
}

function handledRejection(error: unknown): Promise<void> {
  const rejected = Promise.reject(error);
  rejected.catch(ignore);
  return rejected;
}
