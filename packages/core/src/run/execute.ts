import { Turn } from '../chat/turn.js';
import { KernelError } from '../errors.js';
import { acceptArguments, type Callable, validate } from '../functions/callable.js';
import { Invocation, Progress } from '../functions/invocation.js';
import type { Arguments } from '../functions/kernel-function.js';
import { isRecord } from '../json.js';
import type { StreamOutput } from '../streaming/run-stream.js';
import { race } from './abort.js';
import { Cancellation } from './cancellation.js';
import { closeRun, openRun } from './nesting.js';
import { type RunOptions, toRunOptions } from './options.js';
import { takeSnapshot } from './pause.js';
import type { KernelResult } from './result.js';
import type { ResumedRun } from './resume.js';
import { type Binding, Run, type Scope } from './scope.js';

/** One call of a kernel's method. */
export interface Entry {
  readonly fn: Callable;
  readonly args: unknown;
  readonly options: object;
  readonly resumed?: ResumedRun;
}

export interface Host {
  readonly binding: Binding | undefined;
  scopeFor(run: Run, options: RunOptions): Scope;
}

/** The one path that every entry point takes. `describe` is late so that its errors reject. */
export async function execute(
  host: Host,
  describe: () => Entry,
  output?: StreamOutput,
): Promise<KernelResult> {
  const { fn, args, options: unchecked, resumed } = describe();
  const options = toRunOptions(unchecked);
  if (!isRecord(args)) {
    throw new KernelError(
      'invalid-arguments',
      `The arguments of "${fn.fullName}" must be an object.`,
    );
  }
  const given = { ...args };
  const { caller, fromBody } = host.binding ?? {};
  const cancellation = new Cancellation(caller?.cancellation);
  cancellation.follow(options.signal).follow(caller?.assignedSignal);
  if (output) {
    output.cancellation = cancellation;
    cancellation.isAbortable = true;
  }
  const run = caller?.scope.run ?? new Run(cancellation, resumed?.snapshot.runId);
  const progress = new Progress();
  try {
    cancellation.throwIfAborted();
    const scope = host.scopeFor(run, options);
    if (fn.kind !== 'native') progress.turn = new Turn(options.history);
    resumed?.restore(progress);
    const validation = validate(fn, { ...given });
    // Always awaited: each call then starts on a fresh stack, however deeply calls nest.
    const valid = acceptArguments(
      fn,
      await ('then' in validation ? cancellation.race(validation) : validation),
    );
    cancellation.throwIfAborted();
    const invocation = new Invocation(fn, valid, {
      origin: 'code',
      scope,
      parent: caller?.invocation,
      cancellation,
      progress,
      options,
      queue: output?.queue,
    });
    if (resumed) invocation.addUsage(resumed.snapshot.usage);
    try {
      await untilAborted(openRun(invocation), cancellation);
    } finally {
      closeRun();
    }
    cancellation.throwIfAborted();
    const unsent = output ? invocation.unsentText : '';
    if (progress.turn) await progress.turn.close(invocation);
    if (unsent) void output?.queue.push({ type: 'text', text: unsent });
    return invocation.status === 'paused'
      ? await toPaused(invocation, given)
      : toResult(invocation);
  } catch (thrown) {
    const error = cancellation.aborted ? cancellation.reason : thrown;
    await progress.turn?.close(undefined);
    if (caller && fromBody && run.isFault(error)) caller.invocation.nestedFault ??= { error };
    throw error;
  } finally {
    cancellation.release();
  }
}

/**
 * An abort normally unwinds through the filters, whose clean-up then comes before the rejection.
 * A filter that waits without its signal gets until the next turn of the event loop.
 */
function untilAborted(work: Promise<void>, cancellation: Cancellation): Promise<void> {
  return race(work, (reject) => cancellation.listen((reason) => setImmediate(reject, reason)));
}

async function toPaused(invocation: Invocation, args: Arguments): Promise<KernelResult> {
  const { finishReason, usage } = invocation;
  const snapshot = await takeSnapshot(invocation, args);
  const pending = structuredClone(snapshot.pending);
  return { status: 'paused', value: undefined, finishReason, usage, pending, snapshot };
}

function toResult(invocation: Invocation): KernelResult {
  const { status, finishReason, usage, reason, blockedBy } = invocation;
  const { value, metadata } = invocation.result;
  const result = { status, value, finishReason, usage } as KernelResult;
  if (status === 'blocked') return Object.assign(result, { reason, blockedBy });
  return metadata ? Object.assign(result, { metadata }) : result;
}
