import { isDeepStrictEqual } from 'node:util';
import { type Arguments, KernelError } from 'kernel-filters';
import type { PlannedCall } from '../matching/tool-plan.js';
import type { Match } from '../matching/hook-index.js';
import type { HookReport } from './report.js';
import type { HookRunner, Occasion } from './runner.js';
import type { Verdict } from './verdict.js';

export interface Judgement extends Verdict {
  /** The call as it will run. */
  readonly call: PlannedCall;
  /** The last rewrite, before validation. */
  readonly rewrite?: Arguments;
}

export const isRefusal = ({ decision, stopReason }: Verdict): boolean =>
  decision === 'deny' || stopReason !== undefined;

/**
 * Hears the PreToolUse hooks on one call. Rewrites apply one at a time in configuration order, at
 * most one for each hook. After each, the other hooks judge the arguments as `validate` gives them,
 * since a schema's defaults and transforms are part of what will run.
 */
export async function judge(
  runner: HookRunner,
  asMade: PlannedCall,
  occasion: Occasion,
  validate: (args: Arguments) => Arguments | Promise<Arguments>,
): Promise<Judgement> {
  const reports: HookReport[] = [];
  const rewriters: Match[] = [];
  let call = asMade;
  let rewrite: Arguments | undefined;
  const conclude = (verdict: Verdict): Judgement => {
    runner.startBackground(call.select('PreToolUse'), { ...occasion, input: call.input });
    return { ...verdict, call, rewrite };
  };
  for (;;) {
    const due = call.select('PreToolUse').filter((m) => !m.handler.async && m !== rewriters.at(-1));
    const heard = await runner.run(due, { ...occasion, input: call.input });
    reports.push(...heard);
    const verdict = runner.combine(reports);
    const { input, plan } = call;
    const at = heard.findIndex(
      ({ updatedInput }, i) =>
        updatedInput &&
        !rewriters.includes(due[i] as Match) &&
        !isDeepStrictEqual(updatedInput, input),
    );
    if (at < 0 || isRefusal(verdict)) return conclude(verdict);
    rewriters.push(due[at] as Match);
    rewrite = plan.toArguments(heard[at]?.updatedInput as Arguments);
    try {
      call = plan.callWith(await validate(rewrite));
    } catch (error) {
      if (!(error instanceof KernelError && error.code === 'invalid-arguments')) throw error;
      const reason = `Hook error: a PreToolUse hook rewrote the arguments. ${error.message}`;
      return conclude({ ...verdict, decision: 'deny', reason });
    }
  }
}
