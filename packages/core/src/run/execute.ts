import { Turn } from '../chat/turn.js';
import { KernelError } from '../errors.js';
import { type Callable, parseArguments } from '../functions/callable.js';
import { Invocation, Progress } from '../functions/invocation.js';
import type { Arguments } from '../functions/kernel-function.js';
import { isRecord } from '../json.js';
import type { StreamOutput } from '../streaming/run-stream.js';
import { LinkedAbort, onAbort } from './abort.js';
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
  const abort = new LinkedAbort(options.signal, caller?.signal);
  const { signal } = abort;
  if (output) output.abort = abort;
  const run = caller?.scope.run ?? new Run(abort, resumed?.snapshot.runId);
  const progress = new Progress();

  const invoke = async (scope: Scope): Promise<Invocation> => {
    const valid = await parseArguments(fn, { ...given });
    signal.throwIfAborted();
    const parent = caller?.invocation;
    const site = {
      origin: 'code',
      scope,
      parent,
      signal,
      progress,
      options,
      queue: output?.queue,
    } as const;
    const invocation = new Invocation(fn, valid, site);
    if (resumed) invocation.addUsage(resumed.snapshot.usage);
    await invocation.run();
    return invocation;
  };

  try {
    signal.throwIfAborted();
    const scope = host.scopeFor(run, options);
    if (fn.kind !== 'native') progress.turn = new Turn(options.history);
    resumed?.restore(progress);
    let invocation: Invocation;
    try {
      invocation = await untilAborted(
        openRun(fn.fullName, () => invoke(scope)),
        signal,
      );
    } finally {
      closeRun();
    }
    signal.throwIfAborted();
    return await conclude(invocation, given);
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    await progress.turn?.close(undefined);
    if (caller && fromBody && run.isFault(error)) caller.invocation.nestedFault ??= { error };
    throw error;
  } finally {
    abort.release();
  }
}

/**
 * An abort normally unwinds through the filters, whose clean-up then comes before the rejection.
 * A filter that waits without its signal gets until the next turn of the event loop.
 */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, (reason) => setImmediate(reject, reason));
    work.then(stop, stop);
    work.then(resolve, reject);
  });
}

async function conclude(invocation: Invocation, args: Arguments): Promise<KernelResult> {
  const { status, queue, finishReason, usage, progress } = invocation;
  const isAnswer = status === 'completed' || status === 'round-limit';
  const unsent = queue && isAnswer && !invocation.hasStreamed ? invocation.answerText : '';
  await progress.turn?.close(invocation);
  if (unsent) void queue?.push({ type: 'text', text: unsent });
  const outcome = { value: undefined, finishReason, usage };
  if (status === 'blocked') {
    const { reason, blockedBy } = invocation;
    return { status, ...outcome, reason: reason as string, blockedBy: blockedBy as string };
  }
  if (status === 'paused') {
    const snapshot = await takeSnapshot(invocation, args);
    return { status, ...outcome, pending: structuredClone(snapshot.pending), snapshot };
  }
  const { value, metadata } = invocation.result;
  return { status: status ?? 'completed', ...outcome, value, ...(metadata && { metadata }) };
}
