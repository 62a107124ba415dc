import { type Annotation, KernelError, type Usage } from 'kernel-filters';
import { errorMessageOf } from '../content.js';
import {
  errorTypeOf,
  type Failure,
  hasText,
  type Outcome,
  outcomeOf,
  usageOf,
} from '../outcome.js';
import type { Detail } from './details.js';
import type { FacetRecorder, Facets } from './facets.js';
import type { TraceAction, TraceNode } from './node.js';
import type { Refusal, StageRecord } from './stage-record.js';

/** The kernel raises these once a filter has returned, so only the filter outside sees them. */
const RAISED_ON_RETURN = new Set(['next-not-awaited', 'already-streamed']);

/** What a filter seemed to do, until it turned out to have blocked or thrown. */
const ANSWERS = new Set(['answered', 'recovered', 'changed-result', 'changed-response']);

/** How the context stood when a pass returned. */
interface Exit {
  readonly time: number;
  readonly outputs: Facets;
  readonly usage: Usage | undefined;
  failure: Failure | undefined;
  outcome: Outcome;
  blockedBy: string | undefined;
}

/**
 * One filter's pass over one context, or the work inside them all. What a filter did is the
 * difference between the context as it came in and as it went on, in each direction.
 */
export class Pass {
  readonly name: string;
  readonly role: TraceNode['type'];
  readonly outer: Pass | undefined;
  readonly start: number;
  readonly busy: [number, number][] = [];
  actions: TraceAction[] = [];
  readonly details: Detail[] = [];
  readonly annotations: Annotation[] = [];
  /** Stages that began while this pass's own code ran. */
  readonly nested: (StageRecord | Refusal)[] = [];
  /** Unset while it waits in `next`, and once it has returned. */
  busySince: number | undefined;
  exit: Exit | undefined;
  /** Set where the error began, not where it passed through. */
  errorType: string | undefined;
  readonly #record: StageRecord;
  #inputs: Facets;
  /** What its last `next` got. The kernel puts those arguments back for a retry. */
  #lastPassed: Facets | undefined;
  #wasTerminating: boolean;
  #attempts = 0;
  #inner: Pass | undefined;

  constructor(record: StageRecord, role: TraceNode['type'], name: string) {
    const outer = record.current;
    this.name = name;
    this.role = role;
    this.outer = outer;
    this.#record = record;
    this.#inputs = record.inputs.take();
    this.#wasTerminating = record.isTerminating;
    if (outer) {
      outer.#inner = this;
      outer.#noteChanges(record.inputs, outer.#inputs, this.#inputs, outer.#lastPassed);
      outer.#lastPassed = this.#inputs;
    }
    this.start = this.busySince = performance.now();
  }

  /** The filter calls `next`. */
  goIn(): void {
    this.#rest();
    const { context, isStreaming } = this.#record;
    this.#inner = undefined;
    if (this.#attempts++ > 0) this.#note('retried');
    if (isStreaming && hasText(context) && context.textMode === 'held') this.#note('held-stream');
    this.#noteTermination();
  }

  /** Its `next` has settled. */
  comeOut(failure?: Failure): void {
    if (this.exit) return;
    if (this.#inner) this.#inner.#takeVerdict(failure);
    // Inner filters' changes stay on the context, and a retry must not be blamed for them.
    this.#inputs = this.#record.inputs.take();
    this.#wasTerminating = this.#record.isTerminating;
    this.busySince = performance.now();
  }

  /** The filter has returned or thrown. */
  leave(failure?: Failure): void {
    const time = this.#rest();
    const record = this.#record;
    const { context } = record;
    const outcome = outcomeOf(context, failure);
    const blockedBy = outcome === 'blocked' ? context.blockedBy : undefined;
    const outputs = failure ? [] : record.outputs.take();
    const usage = this.role === 'filter' ? undefined : usageOf(context);
    this.exit = { time, outputs, usage, failure, outcome, blockedBy };
    this.#noteTermination();
    const inner = this.#inner?.exit;
    if (failure) {
      if (!inner?.failure || inner.failure.error !== failure.error) this.#noteError(failure);
    } else if (outcome === 'blocked') {
      if (inner?.blockedBy !== blockedBy) this.#noteBlock();
    } else if (outcome === 'paused') {
      if (!inner) this.#note('paused');
    } else if (inner && !inner.failure) {
      this.#noteChanges(record.outputs, inner.outputs, outputs);
    } else if (!this.#inner || inner) {
      this.#note(inner ? 'recovered' : 'answered');
    }
  }

  /** Adds what the kernel made of the filter's return: one that left no answer has blocked. */
  #takeVerdict(failure?: Failure): void {
    const { exit } = this;
    if (!exit || exit.failure) return;
    const { context } = this.#record;
    if (failure?.error instanceof KernelError && RAISED_ON_RETURN.has(failure.error.code)) {
      Object.assign(exit, { failure, outcome: 'failed' });
      this.#noteError(failure);
    } else if (context.status === 'blocked' && exit.outcome !== 'blocked') {
      Object.assign(exit, { blockedBy: context.blockedBy, outcome: 'blocked' });
      this.#noteBlock();
    }
  }

  #rest(): number {
    const now = performance.now();
    if (this.busySince !== undefined) this.busy.push([this.busySince, now]);
    this.busySince = undefined;
    this.claimAnnotations();
    return now;
  }

  /** Takes the annotations that bear this filter's name, and that no other pass of it has taken. */
  claimAnnotations(): void {
    if (this.role !== 'filter') return;
    const { annotations, claimed } = this.#record;
    for (const annotation of annotations) {
      if (annotation.by !== this.name || claimed.has(annotation)) continue;
      claimed.add(annotation);
      this.annotations.push(annotation);
    }
  }

  #note(action: TraceAction): void {
    if (!this.actions.includes(action)) this.actions.push(action);
  }

  #noteChanges(recorder: FacetRecorder, before: Facets, after: Facets, earlier?: Facets): void {
    if (before === after) return;
    for (const detail of recorder.changes(before, after, earlier)) {
      this.#note(`changed-${detail.label}`);
      this.details.push(detail);
    }
  }

  #noteTermination(): void {
    if (!this.#wasTerminating && this.#record.isTerminating) this.#note('terminated');
  }

  #noteBlock(): void {
    this.#noteInsteadOfAnswer('blocked');
    this.details.push({ label: 'reason', value: this.#record.context.reason });
  }

  #noteError({ error }: Failure): void {
    this.#noteInsteadOfAnswer('threw');
    this.errorType = errorTypeOf(error);
    this.details.push({ label: 'error', value: errorMessageOf(error) });
  }

  #noteInsteadOfAnswer(action: TraceAction): void {
    this.actions = this.actions.filter((earlier) => !ANSWERS.has(earlier));
    this.#note(action);
  }
}
