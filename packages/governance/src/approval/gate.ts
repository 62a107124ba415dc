import type { FunctionInvocationContext } from 'kernel-filters';

/** Why a call must be approved, and by whom. */
export interface ApprovalNeed {
  /** The approver, the model and the audit log read it, so it must quote no value. */
  readonly reason?: string;
  /** The id of the rule that asks. */
  readonly id?: string;
  /** How many people other than the requester must approve, by name. Default 0: any yes will do. */
  readonly approvers?: number;
}

/** Which calls a filter asks about. */
export interface Gate {
  /** The function that makes the filter, for messages. */
  readonly owner: string;
  /** The filter's name, unless the options give one. */
  readonly name: string;
  readonly order: number;
  /** Runs for every invocation, and throws if the filter is set up wrongly. */
  check?(context: FunctionInvocationContext): void;
  /** Whether any call of this function could need approval. */
  covers(fullName: string): boolean;
  /** Why this call needs approval, or nothing if it does not. */
  need(
    context: FunctionInvocationContext,
  ): ApprovalNeed | undefined | Promise<ApprovalNeed | undefined>;
  /** Arguments that another filter's approver wrote need no further approval from this one. */
  readonly acceptsEdits?: boolean;
  /** Told just before an approved call runs. */
  onApproved?(context: FunctionInvocationContext): void | Promise<void>;
}
