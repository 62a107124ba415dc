import { KernelError } from '../data/errors.js';
import type { BaseStage } from './base-stage.js';
import type { Run } from './run.js';

export const MAX_DEPTH = 32;

/** Recursion that branches would fill the heap long before it got to `MAX_DEPTH`. */
const DEEP = 4;
const MAX_DEEP_CALLS = 10_000;

interface DeepCalls {
  count: number;
  /** Once the limit is hit, no deep call starts until all have ended, or the recursion would refill it. */
  overflow?: unknown;
}

/** By the outermost run, so that a busy process is no recursion. */
const deepCalls = new WeakMap<Run, DeepCalls>();

function runaway({ scope, fn }: BaseStage, problem: string): unknown {
  const message = `${problem}, at "${fn.fullName}". Does a filter or a tool invoke itself?`;
  return scope.run.fail(new KernelError('max-depth', message));
}

async function runDeep(call: BaseStage, outermost: Run, run: () => Promise<void>): Promise<void> {
  const deep = deepCalls.get(outermost) ?? { count: 0 };
  deepCalls.set(outermost, deep);
  if (deep.count >= MAX_DEEP_CALLS) {
    deep.overflow ??= runaway(call, `Over ${MAX_DEEP_CALLS} calls are nested ${DEEP} or more deep`);
  }
  if (deep.overflow) throw call.scope.run.fail(deep.overflow);
  deep.count++;
  try {
    await run();
  } finally {
    deep.count--;
    if (deep.count === 0) deepCalls.delete(outermost);
  }
}

/** It leads through runs of their own too, since recursion can pass through one. */
const callAround = ({ parent, scope }: BaseStage): BaseStage | undefined =>
  parent ?? scope.run.startedIn?.stage.call;

/** Runs a function's stage, unless it is part of a runaway recursion. */
export function withinDepth(call: BaseStage, run: () => Promise<void>): Promise<void> {
  let depth = 1;
  let outermost = call;
  for (let outer = callAround(call); outer; outer = callAround(outer)) {
    outermost = outer;
    depth++;
    if (depth > MAX_DEPTH) throw runaway(call, `Calls are nested over ${MAX_DEPTH} deep`);
  }
  return depth < DEEP ? run() : runDeep(call, outermost.scope.run, run);
}
