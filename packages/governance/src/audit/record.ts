import type { JsonObject, JsonValue, Usage } from 'kernel-filters';

export type AuditOutcome =
  | 'completed'
  | 'terminated'
  | 'round-limit'
  | 'blocked'
  | 'paused'
  | 'failed'
  | 'aborted'
  | 'invalid'
  | 'skipped';

/** What a filter noted on a call, with the filter's name. */
export type AuditNote = { readonly filter: string } & JsonObject;

/** One person's decision. */
export interface AuditApproval {
  readonly approved: boolean;
  readonly by?: string;
  readonly reason?: string;
  readonly changedArguments?: boolean;
  /** On the outcome of a resumed run that ended early: the pending call that it was for. */
  readonly id?: string;
}

export interface AuditRecord {
  /**
   * `intent` precedes a function's work, `request` precedes a request to a model, `outcome` ends a
   * call, and `repair` tells of a fault of the log itself.
   */
  readonly type: 'intent' | 'request' | 'outcome' | 'repair';
  /** UTC. */
  readonly time: string;
  readonly runId?: string;
  /** Joins a call's intents and requests to its outcome. */
  readonly callId?: string;
  /** The `callId` of the call inside which this one was made. */
  readonly parentId?: string;
  readonly toolCallId?: string;
  readonly user?: string;
  readonly tenant?: string;
  /** What the option `fields` gave. */
  readonly fields?: JsonValue;
  /** The full name; `chat` and `prompt` for the kernel's own. Absent if the model made it up. */
  readonly function?: string;
  readonly origin?: 'code' | 'template' | 'model';
  readonly model?: string;
  readonly provider?: string;
  readonly endpoint?: string;
  /** How many values of each type were masked in a request. */
  readonly masked?: Readonly<Record<string, number>>;
  readonly outcome?: AuditOutcome;
  /** Whether the function's own work began. */
  readonly ran?: boolean;
  /** How many of a prompt's requests were sent. */
  readonly requests?: number;
  /** The caller got a filter's value, not the function's. */
  readonly replaced?: boolean;
  /** A cache gave the prompt's answer, and no model did. */
  readonly cached?: boolean;
  readonly blockedBy?: string;
  /** The rules that applied, each with its `id`, `version` and `effect`. */
  readonly rules?: readonly AuditNote[];
  /** What filters in shadow mode would have stopped the call for. */
  readonly wouldBlock?: readonly AuditNote[];
  /** Why approval was asked. */
  readonly approvalNeeded?: readonly AuditNote[];
  readonly approvals?: readonly AuditApproval[];
  /** All other annotations, each with its `type`. */
  readonly annotations?: readonly AuditNote[];
  /** The error's code, or else its name. */
  readonly error?: string;
  readonly usage?: Usage;
  readonly reason?: string;
  readonly arguments?: JsonValue;
  readonly result?: JsonValue;
  /** The unfinished text that a `repair` took off the end of the file. */
  readonly fragment?: JsonValue;
  /** How many outcomes were given up because the log could not be written for too long. */
  readonly lost?: number;

  readonly version: 1 | 2;
  /** The process that wrote it. Absent in version 1. */
  readonly writer?: string;
  /** Tells apart the chains that share a sink. */
  readonly chain?: string;
  /** From 1. */
  readonly seq: number;
  /** It is the first record of a new file, and `prev` is the last of the file before. */
  readonly rotated?: true;
  readonly alg: 'sha256' | 'hmac-sha256';
  readonly prev: string;
  readonly hash: string;
  /** The sink failed when it was first given this record, and so may hold it twice. Not hashed. */
  readonly resent?: true;
}
