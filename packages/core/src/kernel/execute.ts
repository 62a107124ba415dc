import { Turn } from '../agent/turn.js';
import { recordUnrendered } from '../agent/unrendered.js';
import type { Arguments } from '../contract/function.js';
import type { CallOptions } from '../contract/options.js';
import type { KernelResult } from '../contract/result.js';
import { Output } from '../data/output.js';
import { validateWith } from '../data/schema.js';
import { ArgumentTrail } from '../pipeline/argument-trail.js';
import { acceptArguments } from '../pipeline/callable.js';
import { Cancellation } from '../pipeline/cancellation.js';
import { Run } from '../pipeline/run.js';
import { FunctionStage } from '../stages/function-stage.js';
import { Progress } from '../stages/progress.js';
import { checkEntry, type Entry } from './entries.js';
import { enclosingCall, type Origin, scopeFor } from './nesting.js';
import { PartialAnswer } from './partial-answer.js';
import { toPausedResult, toResult } from './result.js';
import type { StreamOutput } from './run-stream.js';

const outputs = new WeakMap<object, Output>();

function outputOf({ output }: CallOptions): Output | undefined {
  if (!output) return undefined;
  const known = outputs.get(output) ?? new Output(output, 'answer');
  outputs.set(output, known);
  return known;
}

/** The one path that every entry point takes. `describe` is late so that its errors reject. */
export async function execute(
  origin: Origin,
  describe: () => Entry,
  stream?: StreamOutput,
): Promise<KernelResult> {
  const entry = describe();
  checkEntry(entry);
  const { fn, options, question, resumed, host } = entry;
  const enclosing = enclosingCall(origin, options);
  const cancellation = stream
    ? Cancellation.abortable(enclosing?.cancellation)
    : new Cancellation(enclosing?.cancellation);
  cancellation.follow(options.signal).follow(enclosing?.signal);
  stream?.onStart(cancellation);
  const run =
    enclosing?.stage.scope.run ?? new Run(cancellation, origin.madeIn, resumed?.snapshot.runId);
  let partial: PartialAnswer | undefined;
  let turn: Turn | undefined;
  let call: FunctionStage | undefined;
  try {
    cancellation.throwIfAborted();
    enclosing?.throwIfFaulted?.();
    const scope = scopeFor(origin, enclosing, run, options, host?.options.functions);
    const output = outputOf(options);
    const canStore = !host || options.history !== undefined;
    if (fn.kind !== 'native') turn = new Turn(options.history, canStore);
    if (turn && stream && options.keepOnAbort) partial = new PartialAnswer(stream.queue, turn);
    const restored = resumed && (await resumed.restore(fn, scope, turn));
    const input = { ...(restored?.input ?? (entry.args as Arguments)) };
    const validation = validateWith(fn.schema, { ...input });
    // Always awaited: each call then starts on a fresh stack, however deeply calls nest.
    const checked = await ('then' in validation ? cancellation.race(validation) : validation);
    cancellation.throwIfAborted();
    // A resumed prompt has asked its question, and may lack an argument that a filter took out.
    const valid = checked.issues && turn?.question ? input : acceptArguments(fn, checked);
    const sink = partial ?? stream?.queue ?? host?.sink(run);
    const progress = restored?.progress ?? new Progress(turn);
    call = new FunctionStage(fn, new ArgumentTrail(progress.restore(valid), input), {
      origin: 'code',
      scope,
      parent: enclosing?.stage.call as FunctionStage | undefined,
      cancellation,
      progress,
      options,
      output,
      question,
      sink,
    });
    if (resumed) call.addUsage(resumed.snapshot.usage);
    await cancellation.raceSoon(call.run());
    cancellation.throwIfAborted();

    if (turn) await storeTurn(call, turn);
    // A stream's reader may be waiting for the result, so it is not waited for.
    if (host) await host.sendRest(call);
    else if (sink) void call.sendUnsentText(sink);
    return call.ending?.status === 'paused' ? await toPausedResult(call) : toResult(call);
  } catch (thrown) {
    const error = cancellation.aborted ? cancellation.reason : thrown;
    const isStopped = options.keepOnAbort && cancellation.isFromOutside;
    // The first error is the one to report.
    await turn
      ?.fail(call, cancellation, isStopped ? (partial?.text ?? '') : undefined)
      .catch(() => {});
    if (run.isFault(error)) enclosing?.onFault?.(error);
    throw error;
  } finally {
    turn?.release();
    cancellation.release();
    if (!enclosing) run.end();
  }
}

function storeTurn(call: FunctionStage, turn: Turn): Promise<void> {
  const { skipped, scope, fn } = call;
  if (skipped && call.hasAnswer && !turn.question) {
    recordUnrendered(turn, call, [...skipped, ...scope.chains.for(fn)['prompt-render']]);
  }
  return turn.finish(call, call.cancellation);
}
