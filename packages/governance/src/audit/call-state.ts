import { randomUUID } from 'node:crypto';
import type { Annotation } from 'kernel-filters';
import { toShortText } from './content.js';
import { type Draft, newEvent } from './event.js';
import type { AuditRecord } from './record.js';

/** What each record of a call says of it. */
type Identity = Pick<AuditRecord, 'runId' | 'toolCallId' | 'function' | 'origin'>;

/** What the parts of the filter have seen of one call. */
export class CallState {
  /** Of the call inside which this one was made. */
  readonly around: CallState | undefined;
  /** `open` while its outcome is still to be recorded. Unset for a call that the filter is not on. */
  phase: 'open' | 'ended' | undefined;
  /** Those of the last attempt, as the function got them. */
  arguments: Draft['arguments'];
  /** The function's own value, to tell later whether a filter replaced it. */
  work: { readonly value: unknown } | undefined;
  /** Whether a cache answered the prompt's last request. */
  isCached: boolean | undefined;
  requests = 0;
  /** Annotations of the prompt's render and requests that no `request` record holds. */
  readonly unrecorded: Annotation[] = [];
  /** By tool: the rule that took it out of the prompt's request, for the calls that are then refused. */
  toolRules: Map<string, Annotation> | undefined;
  readonly #id = randomUUID();
  readonly #identity: Identity;

  constructor(identity: Identity, around: CallState | undefined) {
    this.#identity = identity;
    this.around = around;
  }

  /** Absent for a tool that the model made up. */
  get functionName(): string | undefined {
    return this.#identity.function;
  }

  newDraft(type: AuditRecord['type']): Draft {
    const event = newEvent(type);
    const identity = this.#identity;
    event.runId = toShortText(identity.runId);
    event.callId = this.#id;
    event.parentId = this.around && this.around.#id;
    event.toolCallId = toShortText(identity.toolCallId);
    event.function = identity.function;
    event.origin = identity.origin;
    return event;
  }
}
