import {
  checkOptions,
  type Filter,
  FilterOrder,
  type KernelState,
  optionRule,
} from 'kernel-filters';
import { type CallConditions, type CallRule, CallRules, toConditions } from '../call-rules.js';
import { wholeNumberFrom } from '../option-rules.js';
import { type AskOptions, approvalGate, askRules } from './approval-gate.js';
import type { Gate } from './gate.js';

export interface ApprovalConditions<State = KernelState> extends CallConditions<State> {
  /** How many people other than the requester must approve, by name. Default: any yes will do. */
  readonly approvers?: number;
}

export type ApprovalRule<State = KernelState> = CallRule<State> | ApprovalConditions<State>;

export interface ApprovalOptions<State = KernelState> extends AskOptions<State> {
  /** The calls that need approval. Default: all. */
  readonly tools?: readonly ApprovalRule<State>[];
}

const TOOLS = 'the "tools" of approvalFilter';

/**
 * Lets a call run only once it is approved: by `decide`, or else by pausing the run.
 *
 * @example kernel.filters.push(approvalFilter({ tools: ['orders-refund'] }));
 */
export function approvalFilter<State = KernelState>(
  options?: ApprovalOptions<State>,
): Filter<State>;
export function approvalFilter(options: ApprovalOptions = {}): Filter {
  checkOptions('approvalFilter', options, { tools: optionRule.array, ...askRules });
  const given = options.tools ?? [{ name: '*', optional: true }];
  const conditions = toConditions<ApprovalConditions>(given, TOOLS, {
    reason: optionRule.name,
    approvers: optionRule.defined(wholeNumberFrom(1)),
  });
  // Of several rules that match, the strictest applies.
  conditions.sort((a, b) => (b.approvers ?? 0) - (a.approvers ?? 0));
  const rules = new CallRules(conditions, TOOLS, 'restricts');

  const gate: Gate = {
    owner: 'approvalFilter',
    name: 'approval',
    order: FilterOrder.approval,
    check: rules.check,
    covers: (fullName) => rules.named(fullName).length > 0,
    need: (context) => rules.find(context),
  };
  return approvalGate(gate, options);
}
