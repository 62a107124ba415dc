import { isPromise, type Later } from '../later.js';
import type { AuditRecord } from './record.js';

type Hashed = Required<Omit<AuditRecord, 'hash' | 'resent'>>;

/** A record in the making. The fields that it lacks are `undefined`. */
export type AuditEvent = { -readonly [Name in keyof Hashed]: Hashed[Name] | undefined };

/** An event whose fields may still wait for masking or a pseudonym. */
export type Draft = { [Name in keyof AuditEvent]: Later<AuditEvent[Name]> };

let lastMs = 0;
let lastTime = '';

/** Many records share a millisecond, and formatting it costs as much as hashing one. */
function now(): string {
  const ms = Date.now();
  if (ms !== lastMs) {
    lastMs = ms;
    lastTime = new Date(ms).toISOString();
  }
  return lastTime;
}

/** Keep the fields sorted: they are hashed in this order, so that no record has to be sorted. */
export function newEvent(type: AuditRecord['type']): AuditEvent {
  return {
    alg: undefined,
    annotations: undefined,
    approvalNeeded: undefined,
    approvals: undefined,
    arguments: undefined,
    blockedBy: undefined,
    cached: undefined,
    callId: undefined,
    chain: undefined,
    endpoint: undefined,
    error: undefined,
    fields: undefined,
    fragment: undefined,
    function: undefined,
    lost: undefined,
    masked: undefined,
    model: undefined,
    origin: undefined,
    outcome: undefined,
    parentId: undefined,
    prev: undefined,
    provider: undefined,
    ran: undefined,
    reason: undefined,
    replaced: undefined,
    requests: undefined,
    result: undefined,
    rotated: undefined,
    rules: undefined,
    runId: undefined,
    seq: undefined,
    tenant: undefined,
    time: now(),
    toolCallId: undefined,
    type,
    usage: undefined,
    user: undefined,
    version: undefined,
    wouldBlock: undefined,
    writer: undefined,
  };
}

/** Waits for a draft's fields. A field that fails is left out, and its error is added to `errors`. */
export function complete(draft: Draft, errors: unknown[]): Later<AuditEvent> {
  const fields: Record<string, unknown> = draft;
  const event = draft as AuditEvent;
  const late: string[] = [];
  for (const name in fields) if (isPromise(fields[name])) late.push(name);
  if (late.length === 0) return event;
  const waits = late.map(async (name) => {
    try {
      fields[name] = await fields[name];
    } catch (error) {
      fields[name] = undefined;
      errors.push(error);
    }
  });
  return Promise.all(waits).then(() => event);
}
