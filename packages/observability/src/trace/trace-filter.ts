import {
  type Annotation,
  type AnyContext,
  type Filter,
  type FilterFunction,
  FilterOrder,
  type Next,
  onAbort,
  optionRule,
} from 'kernel-filters';
import { type ContentOptions, checkObserverOptions } from '../content.js';
import { hasText } from '../outcome.js';
import { StageRecord } from './stage-record.js';
import { toTree } from './to-tree.js';
import { Trace } from './trace.js';

export interface TraceOptions extends ContentOptions {
  /** Gets each run's trace, however the run ended. The default prints it on stderr. */
  readonly onTrace?: (trace: Trace) => unknown;
}

function printTrace(trace: Trace): void {
  const { stderr } = process;
  stderr.write(`${trace.toString({ color: stderr.isTTY && stderr.hasColors() })}\n`);
}

const inEveryStage = (method: FilterFunction<AnyContext>): Filter => ({
  onFunctionInvocation: method,
  onPromptRender: method,
  onAutoFunctionInvocation: method,
  onChatCompletion: method,
});

function pass(context: AnyContext, next: Next): Promise<void> {
  if (hasText(context)) context.allowStreaming();
  return next();
}

const nameOf = (context: AnyContext): string =>
  context.stage === 'chat-completion' ? context.model.name : context.function.fullName;

/**
 * Records each run as a tree of stages and filters, with each filter's own time and what it did.
 *
 * @example await kernel.chat(text, { filters: [traceFilter({ onTrace: (trace) => trace.save('trace.html') })] });
 */
export function traceFilter(options: TraceOptions = {}): Filter {
  checkObserverOptions('traceFilter', options, { onTrace: optionRule.function });
  const { onTrace = printTrace, content = false } = options;
  const records = new WeakMap<AnyContext, StageRecord>();
  const claimed = new WeakSet<Annotation>();

  /** None for the outermost traced call, which need not be the run's: a plugin can have the tracer. */
  function recordAround(context: AnyContext): StageRecord | undefined {
    let outer: AnyContext | undefined =
      (context.stage === 'function-invocation' && context.toolCall) || context.parent;
    for (; outer; outer = outer.parent) {
      const record = records.get(outer);
      if (record?.current) return record;
    }
    return undefined;
  }

  function enterStage(context: AnyContext, next: Next): Promise<void> {
    const record = new StageRecord(context, content, claimed);
    const outer = recordAround(context);
    records.set(context, record);
    outer?.adopt(record);
    const running = record.watch('stage', nameOf(context), pass, next);
    // A record refers to its key, and so would outlive every minor garbage collection.
    const forget = (): boolean => records.delete(context);
    void running.then(forget, forget);
    return outer ? running : deliverAfter(running, record);
  }

  async function deliverAfter(running: Promise<void>, record: StageRecord): Promise<void> {
    const { runId, signal } = record.context;
    const startedAt = new Date();
    let delivery: Promise<unknown> | undefined;
    const deliver = (): Promise<unknown> => {
      delivery ??= toTree(record, options).then((tree) =>
        onTrace(new Trace(runId, startedAt, tree)),
      );
      return delivery;
    };
    // The run's own error outranks one from `onTrace`.
    const deliverQuietly = (): Promise<unknown> => deliver().catch(() => {});
    // An aborted run does not wait for a filter that hangs, and that filter is what to look for.
    const stop = onAbort(signal, () => setImmediate(() => void deliverQuietly()));
    try {
      await running;
    } catch (error) {
      await deliverQuietly();
      throw error;
    } finally {
      stop();
    }
    await deliver();
  }

  const watch =
    (role: 'filter' | 'work', name: string | undefined, method: FilterFunction<AnyContext>) =>
    (context: AnyContext, next: Next) => {
      const record = records.get(context);
      if (!record) return method(context, next);
      return record.watch(role, name ?? nameOf(context), method, next);
    };

  return {
    name: 'trace',
    order: FilterOrder.trace,
    ...inEveryStage(enterStage),
    parts: [{ order: FilterOrder.traceWork, ...inEveryStage(watch('work', undefined, pass)) }],
    wrapFilter: (method, { name }) => watch('filter', name, method),
    onToolCallRefused: (call) => records.get(call.parent)?.noteRefusal(call),
  };
}
