import { type FunctionInvocationContext, runSteps, type Steps } from 'kernel-filters';
import { isReadOnly } from '../labels.js';
import type { Frame } from '../tracking/frame.js';
import { argumentValues } from './argument-values.js';
import { Evidence } from './evidence.js';
import { approvedKeys, findObjection, findUnexplained } from './rule.js';

/** Why a person must be asked about a call, if so. The reason quotes no value. */
type Need = { readonly reason: string } | undefined;

const afterUntrusted = ({ chosenAfter }: Frame, objection: string): Need => ({
  reason: `Untrusted text was read (from ${chosenAfter}), and ${objection}.`,
});

function* judgeAfterUntrusted(context: FunctionInvocationContext, frame: Frame): Steps<Need> {
  const values = argumentValues(context.arguments, frame);
  if (!values) return afterUntrusted(frame, 'the arguments cannot be checked');
  const objection = yield* findObjection(values, new Evidence(frame.around));
  return objection === undefined ? undefined : afterUntrusted(frame, objection);
}

/** An app that keeps only questions and answers has dropped the results that an answer may quote. */
function* judgeAfterAnswers(context: FunctionInvocationContext, frame: Frame): Steps<Need> {
  const values = argumentValues(context.arguments, frame) ?? [];
  const argument = yield* findUnexplained(values, new Evidence(frame.around));
  if (argument === undefined) return undefined;
  return {
    reason: `The argument "${argument}" holds a destination that only an earlier answer gave, whose sources are not in the history.`,
  };
}

export function findNeed(context: FunctionInvocationContext, frame: Frame): Need | Promise<Need> {
  const { label, fn, chosenAfter } = frame;
  const isAfterUntrusted = chosenAfter !== undefined;
  if (isAfterUntrusted && label.ask) {
    return afterUntrusted(frame, 'this tool then always needs approval');
  }
  if (isReadOnly(label, fn)) return undefined;
  if (isAfterUntrusted) return runSteps(judgeAfterUntrusted(context, frame), context);
  const hasEarlierAnswers = frame.around.some((outer) => outer.conversation?.hasEarlierAnswers);
  return hasEarlierAnswers ? runSteps(judgeAfterAnswers(context, frame), context) : undefined;
}

export function noteApproved(context: FunctionInvocationContext, frame: Frame): void {
  const keys = approvedKeys(argumentValues(context.arguments, frame) ?? []);
  new Evidence(frame.around).noteApproved(keys);
}
