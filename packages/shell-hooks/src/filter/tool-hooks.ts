import { type Arguments, type Next, raceAbort, validateArguments } from 'kernel-filters';
import type { HookEvent } from '../events.js';
import type { PlannedCall } from '../matching/tool-plan.js';
import { isRefusal, type Judgement, judge } from '../running/judgement.js';
import type { Facts } from '../running/payload.js';
import { encodeResult, fromBlocks } from '../running/tool-result.js';
import { joinTexts, type Verdict } from '../running/verdict.js';
import { type HookScope, halt, type Invocation, occasionOf } from './hook-scope.js';

/**
 * A hook may quote what a tool returned, so its words go to the model as a user's, never as a
 * system message. A call from code or a template has no model to tell.
 */
function tell(context: Invocation, event: HookEvent, text: string | undefined): void {
  if (!text) return;
  context.toolCall?.history.addUserMessage(
    `${event} hook on ${context.function.fullName}: ${text}`,
  );
}

/** Returns the verdict as a denial unless a person confirms the call. */
async function confirm(
  { runner }: HookScope,
  context: Invocation,
  judged: Judgement,
): Promise<Verdict> {
  const { ask } = runner.options;
  const { function: fn, state, signal } = context;
  const reason = judged.reason as string;
  const request = { tool: fn.fullName, arguments: judged.call.arguments, reason, state, signal };
  if (ask && (await raceAbort(Promise.resolve(ask(request)), signal)) === true) return judged;
  const answer = ask ? 'It was not confirmed.' : 'It needs confirmation, and nobody can be asked.';
  return { ...judged, decision: 'deny', reason: `${answer} ${reason}` };
}

/** Returns the call as it will run, unless it is refused. */
async function guard(
  scope: HookScope,
  context: Invocation,
  call: PlannedCall,
): Promise<PlannedCall | undefined> {
  const validate = (args: Arguments): Promise<Arguments> =>
    validateArguments(context.function, args);
  const judged = await judge(scope.runner, call, occasionOf(scope, context), validate);
  const isAsking = judged.decision === 'ask' && !isRefusal(judged);
  const verdict = isAsking ? await confirm(scope, context, judged) : judged;
  const { reason, stopReason } = verdict;
  tell(context, 'PreToolUse', verdict.context);
  if (!isRefusal(verdict)) {
    if (judged.rewrite) context.arguments = judged.rewrite;
    return judged.call;
  }
  if (stopReason) halt(context, stopReason);
  // The reason for a halt is meant for the user, and the model reads the reason of a tool call.
  context.block(reason ?? (context.parent ? 'A hook stopped the run.' : stopReason));
  return undefined;
}

async function watch(
  scope: HookScope,
  context: Invocation,
  next: Next,
  call: PlannedCall,
): Promise<void> {
  const afterwards = call.select('PostToolUse');
  if (afterwards.some(({ handler }) => !handler.async)) context.holdText();
  const start = performance.now();
  const elapsed = (): number => Math.round(performance.now() - start);
  const fire = async (event: HookEvent, facts: Facts): Promise<Verdict> => {
    const occasion = { ...occasionOf(scope, context), call, ...facts };
    const verdict = await scope.runner.fire(call.select(event), occasion);
    if (event === 'ErrorOccurred') return {};
    tell(context, event, joinTexts([verdict.reason, verdict.context]));
    if (verdict.stopReason) halt(context, verdict.stopReason);
    return verdict;
  };
  try {
    await next();
  } catch (error) {
    if (!context.hasRun || context.signal.aborted) throw error;
    await fire('PostToolUseFailure', { error, durationMs: elapsed() });
    // Any other call's error goes to its caller, and counts only if it ends the run.
    if (context.toolCall && !context.isFilterError(error)) {
      await fire('ErrorOccurred', { error, errorContext: 'tool_execution' });
    }
    throw error;
  }
  const { status, hasRun, result } = context;
  if (status === 'blocked' || status === 'paused' || (status === 'terminated' && !hasRun)) return;
  if (afterwards.length === 0) return;
  const facts = { durationMs: elapsed(), result: await encodeResult(result.value) };
  const { updatedOutput } = await fire('PostToolUse', facts);
  if (updatedOutput !== undefined) context.result = { ...result, value: fromBlocks(updatedOutput) };
}

/** The hooks before and after one call of a named function. */
export async function aroundCall(
  scope: HookScope,
  context: Invocation,
  next: Next,
  call: PlannedCall,
): Promise<void> {
  const admitted = call.select('PreToolUse').length > 0 ? await guard(scope, context, call) : call;
  if (admitted) await watch(scope, context, next, admitted);
}
