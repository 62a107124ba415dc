import {
  type Decision,
  type FunctionInvocationContext,
  isRecord,
  KernelError,
} from 'kernel-filters';

/** A string, or `{ reason }` alone, is a denial. */
export type ApprovalAnswer = boolean | string | Decision | { readonly reason: string };

export function toDecision(answer: unknown, name: string): Decision {
  if (typeof answer === 'boolean') return { approved: answer };
  if (typeof answer === 'string') return { approved: false, reason: answer };
  if (isRecord(answer)) {
    if (typeof answer.approved === 'boolean') return answer as unknown as Decision;
    if (answer.approved === undefined && typeof answer.reason === 'string') {
      return { ...answer, approved: false };
    }
  }
  const message = `decide() must resolve to true, false or { approved, reason, by }, and for "${name}" it did not.`;
  throw new KernelError('invalid-decision', message);
}

/** The decisions that were honoured, by call. The audit reads these, not what a caller claims. */
const verdicts = new WeakMap<object, Decision[]>();

export function noteVerdict(context: FunctionInvocationContext, decision: Decision): void {
  const call = context.toolCall ?? context;
  const known = verdicts.get(call) ?? [];
  if (!known.includes(decision)) verdicts.set(call, [...known, decision]);
}

/** `call` is the tool call's context if a model made the call, and else the invocation's. */
export const verdictsOn = (call: object): readonly Decision[] | undefined => verdicts.get(call);
