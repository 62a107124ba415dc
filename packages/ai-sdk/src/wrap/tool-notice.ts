import type { ToolOutcome } from 'kernel-filters';

/**
 * What a tool throws in place of a result. The model reads its text, in this call and from a stored
 * conversation, so a tool's own error is only its `cause`.
 */
export class ToolNotice extends Error {
  override readonly name = 'ToolNotice';
  readonly outcome: ToolOutcome;

  constructor(outcome: ToolOutcome, message: string, cause?: unknown) {
    super(message, cause === undefined ? undefined : { cause });
    this.outcome = outcome;
  }

  override toString(): string {
    return this.message;
  }
}
