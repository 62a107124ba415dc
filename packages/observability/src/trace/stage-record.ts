import type {
  Annotation,
  AnyContext,
  AutoFunctionInvocationContext as ToolCallContext,
  FilterFunction,
  Next,
  RefusedToolCall,
  Stage,
} from 'kernel-filters';
import type { Failure } from '../outcome.js';
import type { Detail } from './details.js';
import { FacetRecorder, detailsAtEntry, READERS } from './facets.js';
import type { TraceNode } from './node.js';
import { Pass } from './pass.js';

/** A tool call that the kernel answered itself. */
export interface Refusal {
  readonly call: RefusedToolCall;
  readonly time: number;
}

/** One context's way through its chain. */
export class StageRecord {
  readonly context: AnyContext;
  readonly stage: Stage;
  readonly isStreaming: boolean;
  /** The live list. */
  readonly annotations: readonly Annotation[];
  readonly inputs: FacetRecorder;
  readonly outputs: FacetRecorder;
  readonly details: readonly Detail[];
  /** The annotations that a pass has taken. The two stages of a tool call share theirs. */
  readonly claimed: WeakSet<Annotation>;
  /** In order of entry. The first is the tracer's own, around all others. */
  readonly passes: Pass[] = [];
  /** The innermost pass that has not returned. */
  current: Pass | undefined;
  readonly #openStages = new Set<StageRecord>();
  #outer: StageRecord | undefined;

  constructor(context: AnyContext, keepsContent: boolean, claimed: WeakSet<Annotation>) {
    this.context = context;
    this.stage = context.stage;
    this.isStreaming = context.isStreaming;
    this.annotations = context.annotations;
    this.inputs = new FacetRecorder(context, READERS[this.stage].inputs, keepsContent);
    this.outputs = new FacetRecorder(context, READERS[this.stage].outputs, keepsContent);
    this.details = keepsContent ? detailsAtEntry(context) : [];
    this.claimed = claimed;
  }

  get isTerminating(): boolean {
    return this.stage === 'auto-function-invocation' && (this.context as ToolCallContext).terminate;
  }

  adopt(inner: StageRecord): void {
    inner.#outer = this;
    this.#callerOf(inner.context)?.nested.push(inner);
    this.#openStages.add(inner);
  }

  noteRefusal(call: RefusedToolCall): void {
    this.current?.nested.push({ call, time: performance.now() });
  }

  /**
   * Runs a method and notes what it does. The kernel and the method get the very promises that they
   * would get untraced, since one tick more could hide a forgotten `await`.
   */
  watch(
    role: TraceNode['type'],
    name: string,
    method: FilterFunction<AnyContext>,
    next: Next,
  ): Promise<void> {
    const pass = new Pass(this, role, name);
    this.passes.push(pass);
    this.current = pass;
    const watchedNext: Next = (given) => {
      // A misuse, which the kernel will refuse.
      if (pass.busySince === undefined) return next(given);
      pass.goIn();
      return whenSettled(next(given), (failure) => pass.comeOut(failure));
    };
    let outcome: Promise<void>;
    try {
      outcome = Promise.resolve(method(this.context, watchedNext));
    } catch (error) {
      outcome = Promise.reject(error);
    }
    return whenSettled(outcome, (failure) => {
      pass.leave(failure);
      this.current = pass.outer?.exit ? undefined : pass.outer;
      if (role === 'stage' && this.#outer) this.#outer.#openStages.delete(this);
    });
  }

  /**
   * A call's `parent` is the prompt, also when a template, or a filter in one of the prompt's stages,
   * made it. Where concurrent stages could each be the caller, the call stays under the prompt.
   */
  #callerOf(context: AnyContext): Pass | undefined {
    if (context.stage !== 'function-invocation' || context.toolCall) return this.current;
    const callers = [...this.#openStages].flatMap(({ stage, current }) => {
      if (context.origin === 'template') return stage === 'prompt-render' ? [current] : [];
      return stage !== 'function-invocation' && current?.role === 'filter' ? [current] : [];
    });
    return callers.length === 1 ? callers[0] : this.current;
  }
}

/** The listener runs before any that the caller adds. */
function whenSettled(work: Promise<void>, listener: (failure?: Failure) => void): Promise<void> {
  void work.then(
    () => listener(),
    (error: unknown) => listener({ error }),
  );
  return work;
}
