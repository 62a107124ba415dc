import { isGuard } from '../events.js';
import { joinTexts, strictest } from './read-output.js';
import type { HookDecision, HookOutput, HookReport } from './report.js';

/** What the hooks of one event decided together. */
export type Verdict = Omit<HookOutput, 'fault' | 'message'>;

/** The model reads this, so it has neither the command nor its stderr. */
function explain({ handler: { event }, decision, reason, fault }: HookReport): string {
  if (fault && !(decision === 'deny' && reason)) {
    return `Hook error: a ${event} hook ${fault}. This is a fault in the hook, not a decision by it.`;
  }
  if (decision === 'ask') return reason ?? `A ${event} hook asks for confirmation.`;
  return reason ?? `Blocked by a ${event} hook.`;
}

/** The reports are in configuration order, however their hooks finished. */
export function combine(reports: readonly HookReport[], failOpen: boolean): Verdict {
  const decisionOf = ({ handler, fault, decision }: HookReport): HookDecision | undefined =>
    fault && !failOpen && isGuard(handler.event) ? 'deny' : decision;
  const decision = strictest(reports.map(decisionOf));
  const objections = reports.filter(
    (report) => decision && decision !== 'allow' && decisionOf(report) === decision,
  );
  return {
    decision,
    reason: joinTexts(objections.map(explain)),
    context: joinTexts(reports.map(({ context }) => context)),
    stopReason: joinTexts(reports.map(({ stopReason }) => stopReason)),
    updatedOutput: reports.findLast(({ updatedOutput }) => updatedOutput !== undefined)
      ?.updatedOutput,
  };
}
