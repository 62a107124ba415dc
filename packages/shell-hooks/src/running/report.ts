import type { HookHandler } from '../handler.js';

/** On Stop, `deny` refuses to stop; after a tool, it objects to the result. */
export type HookDecision = 'allow' | 'ask' | 'deny';

/** What a hook's exit code and output say, in either host's shape. */
export interface HookOutput {
  readonly decision?: HookDecision;
  readonly reason?: string;
  /** Text for the model. */
  readonly context?: string;
  /** Text for the user: `systemMessage`. */
  readonly message?: string;
  /** Set by `continue: false`. */
  readonly stopReason?: string;
  readonly updatedInput?: Record<string, unknown>;
  readonly updatedOutput?: unknown;
  /** The hook failed, as opposed to refusing: "timed out after 5 s". */
  readonly fault?: string;
}

/** One run of one hook. */
export interface HookReport extends HookOutput {
  readonly handler: HookHandler;
  readonly exitCode: number | undefined;
  readonly stdout: string;
  readonly stderr: string;
  readonly durationMs: number;
}
