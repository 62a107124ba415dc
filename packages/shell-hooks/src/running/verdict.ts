import { isGuard } from '../events.js';
import type { HookDecision, HookOutput, HookReport } from './report.js';

/** What the hooks of one event decided together. */
export type Verdict = Omit<HookOutput, 'fault' | 'message'>;

export const strictest = (
  decisions: readonly (HookDecision | undefined)[],
): HookDecision | undefined =>
  (['deny', 'ask', 'allow'] as const).find((decision) => decisions.includes(decision));

export function joinTexts(values: readonly unknown[]): string | undefined {
  const texts = values.flatMap((value) => (typeof value === 'string' && value.trim()) || []);
  return [...new Set(texts)].join('\n\n') || undefined;
}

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
  const isObjection = decision === 'deny' || decision === 'ask';
  const objections = reports.filter((report) => isObjection && decisionOf(report) === decision);
  return {
    decision,
    reason: joinTexts(objections.map(explain)),
    context: joinTexts(reports.map(({ context }) => context)),
    stopReason: joinTexts(reports.map(({ stopReason }) => stopReason)),
    updatedOutput: reports.findLast(({ updatedOutput }) => updatedOutput !== undefined)
      ?.updatedOutput,
  };
}
