import type { FunctionInvocationContext, FunctionResult } from '../contract/context.js';
import type { ToolOutcome } from '../contract/events.js';
import type { RefusedToolCall } from '../contract/filter.js';
import type { Arguments } from '../contract/function.js';
import { listChoices, ToolError } from '../data/errors.js';
import { isContent } from '../data/history-check.js';
import { type Content, RichContent, type ToolCall } from '../data/message.js';
import { describeIssues, type Validation } from '../data/schema.js';
import { valueToText } from '../data/value-text.js';
import { ArgumentTrail } from '../pipeline/argument-trail.js';
import type { Callable } from '../pipeline/callable.js';
import { runAs } from '../pipeline/open-call.js';
import type { FunctionStage } from './function-stage.js';
import { type PlannedCall, validateCall } from './model-call.js';
import { NOTICE, notRun, RUN_ENDED, withoutResult } from './notices.js';
import { type ToolSite, ToolStage } from './tool-stage.js';

export interface ToolAnswer {
  readonly outcome: ToolOutcome;
  /** What the model is told. */
  readonly content: Content;
  /** As the filters left it. */
  readonly result?: FunctionResult;
  /** Why the call was blocked, if it was. */
  readonly reason?: string | undefined;
  readonly terminate?: boolean;
}

type Refusal = Omit<RefusedToolCall, 'toolCall' | 'parent'>;

/** Tells the filters of a call that none of their tool stages will see. */
export async function reportRefusal(
  call: FunctionStage,
  toolCall: ToolCall,
  refusal: Refusal,
): Promise<void> {
  const parent = call.view as FunctionInvocationContext;
  try {
    for (const listener of call.scope.chains.for(call.fn).refusalListeners) {
      await runAs({ call: call.openCall }, listener, { ...refusal, toolCall, parent });
    }
  } catch (error) {
    call.scope.run.blameFilter(error);
    throw error;
  }
}

async function refuse(
  site: ToolSite,
  planned: PlannedCall,
  refusal: Refusal,
  detail = '',
): Promise<ToolAnswer> {
  await reportRefusal(site.call, planned.stored, refusal);
  return { outcome: refusal.outcome, content: notRun(refusal.reason + detail) };
}

function findTarget({ call, offer, stoppers }: ToolSite, planned: PlannedCall): Callable | Refusal {
  if (stoppers.size > 0 || call.isCalledOff) return { outcome: 'skipped', reason: RUN_ENDED };
  const { name, blocked } = planned.given;
  if (blocked) return { outcome: 'blocked', reason: blocked.reason, blockedBy: blocked.by };
  const fn = offer.tools.some((tool) => tool.name === name) && call.scope.registry.find(name);
  if (fn && planned.arguments) return fn;
  if (fn) {
    const reason = `Its arguments are not a valid JSON object: the text ${planned.problem}. Correct them.`;
    return { outcome: 'invalid', reason };
  }
  const blockedBy = offer.removedBy?.get(name);
  const available = `Available tools: ${listChoices(offer.tools.map((tool) => tool.name))}.`;
  if (blockedBy)
    return { outcome: 'blocked', reason: `It is not allowed. ${available}`, blockedBy };
  return { outcome: 'invalid', reason: `There is no tool "${planned.stored.name}". ${available}` };
}

function toContent(value: unknown): Content {
  if (!(value instanceof RichContent)) return valueToText(value);
  if (!isContent(value.parts)) throw new TypeError('A RichContent has a malformed part.');
  return structuredClone(value.parts);
}

function answerOf(stage: ToolStage): ToolAnswer {
  const { state, pause } = stage.planned.progress;
  const { status, reason = RUN_ENDED } = stage.ending ?? {};
  if (status === 'paused') {
    return { outcome: 'paused', content: pause ? NOTICE.waiting : NOTICE.waitingInside };
  }
  if (!stage.hasAnswer) {
    if (state === 'failed') return { outcome: 'failed', content: `${NOTICE.failed} ${reason}` };
    return {
      outcome: status === 'blocked' ? 'blocked' : 'skipped',
      content: withoutResult(state, reason),
    };
  }
  const { result } = stage;
  try {
    return { outcome: 'completed', content: toContent(result.value), result };
  } catch {
    return { outcome: 'failed', content: NOTICE.unreadable };
  }
}

/** Only a `ToolError`'s text reaches the model. */
function answerAfter(error: unknown, { progress: { state } }: PlannedCall): ToolAnswer {
  if (error instanceof ToolError) return { outcome: 'failed', content: error.message };
  if (state === 'failed' || state === 'done') return { outcome: 'failed', content: NOTICE.failed };
  return {
    outcome: 'failed',
    content: withoutResult(state, 'It took too long, or was cancelled.'),
  };
}

/**
 * One tool call, from finding its function to what the model is told. It writes no history and no
 * event. It rejects only on an abort or a filter's error.
 */
export async function runToolCall(site: ToolSite, planned: PlannedCall): Promise<ToolAnswer> {
  const { cancellation } = site;
  const target = findTarget(site, planned);
  if ('outcome' in target) return refuse(site, planned, target);

  let checked: Validation<Arguments>;
  try {
    const validation = validateCall(target, planned);
    checked = 'then' in validation ? await cancellation.race(validation) : validation;
  } catch {
    checked = { issues: [{ message: 'they could not be checked' }] };
  }
  cancellation.throwIfAborted();
  if (checked.issues) {
    const refusal = { outcome: 'invalid', reason: 'Its arguments are invalid.' } as const;
    return refuse(site, planned, refusal, ` Correct them: ${describeIssues(checked.issues)}`);
  }

  const validated = planned.progress.restore(checked.value);
  const args = new ArgumentTrail(validated, planned.arguments as Arguments);
  const stage = new ToolStage(site, planned, target, args);
  let answer: ToolAnswer;
  try {
    await stage.run();
    answer = answerOf(stage);
  } catch (error) {
    if (cancellation.aborted || stage.scope.run.isFault(error)) throw error;
    answer = answerAfter(error, planned);
  }
  if (!stage.terminate) return answer;
  return { ...answer, result: stage.result, reason: stage.ending?.reason, terminate: true };
}
