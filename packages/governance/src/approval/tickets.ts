import {
  type Caller,
  isRecord,
  KernelError,
  type PauseListener,
  type PendingCall,
  type RunSnapshot,
} from 'kernel-filters';
import { fingerprint } from '../fingerprint.js';
import { fromStore } from '../store-call.js';
import type { ApprovalStore } from './store.js';

const TICKET_VERSION = 2;

/** What a ticket says of one pending call. */
export interface TicketCall {
  readonly id: string;
  /** The fingerprint of its name and arguments. */
  readonly call: string;
  /** The fingerprint of whoever may resume it. */
  readonly caller: string;
  /** Who has approved it so far, where one person is not enough. */
  readonly approvedBy?: readonly string[];
}

/** Stored under the fingerprint of its snapshot, so a changed snapshot has none. */
export interface Ticket {
  readonly version: 1 | typeof TICKET_VERSION;
  readonly calls: readonly TicketCall[];
}

export function callerPrint({ tenant, user, scope, isShared }: Caller): string {
  if (isShared) return 'anyone';
  return fingerprint(JSON.stringify(scope === undefined ? [tenant, user] : [tenant, user, scope]));
}

const isText = (value: unknown): value is string => typeof value === 'string';

function isTicketCall(value: unknown): value is TicketCall {
  if (!isRecord(value)) return false;
  const { id, call, caller, approvedBy = [] } = value;
  return Array.isArray(approvedBy) && [id, call, caller, ...approvedBy].every(isText);
}

/** Version 1 had one caller for all calls, and each call as a pair. */
const fromVersion1 = (pairs: [unknown, unknown][], caller: unknown): unknown[] =>
  pairs.map(([id, call]) => ({ id, call, caller }));

export function parseTicket(text: string): Ticket {
  try {
    const { version, caller, calls: stored } = JSON.parse(text) as Record<string, unknown>;
    const calls = version === 1 ? fromVersion1(stored as [], caller) : (stored as unknown[]);
    const isKnown = version === 1 || version === TICKET_VERSION;
    if (isKnown && calls.every(isTicketCall)) return { version, calls };
  } catch {
    // Reported below, like any other ticket that cannot be read.
  }
  const message = `The store holds a ticket that is damaged, or newer than version ${TICKET_VERSION}.`;
  throw new KernelError('approval-invalid', message);
}

/** The filters that pause one run build one ticket, so that a resume takes all of it or none. */
class Draft {
  readonly #key: string;
  readonly #lastCallOf: ReadonlyMap<string, string>;
  readonly #calls: TicketCall[] = [];
  /** The stores that wait for a write, each with the number of calls up to its own last one. */
  readonly #unwritten = new Map<ApprovalStore, number>();
  #ttlMs = Infinity;

  constructor(snapshot: RunSnapshot) {
    this.#key = fingerprint(snapshot);
    this.#lastCallOf = new Map(snapshot.pending.map(({ pausedBy, id }) => [pausedBy, id]));
  }

  add(call: TicketCall, store: ApprovalStore, ttlMs: number): void {
    this.#calls.push(call);
    this.#ttlMs = Math.min(this.#ttlMs, ttlMs);
    // Two stores may be views of one, in which the longest ticket must be written last.
    this.#unwritten.delete(store);
    this.#unwritten.set(store, this.#calls.length);
  }

  isLastOfItsFilter({ id, pausedBy }: PendingCall): boolean {
    return this.#lastCallOf.get(pausedBy) === id;
  }

  async write(): Promise<void> {
    const writes = [...this.#unwritten];
    this.#unwritten.clear();
    for (const [store, count] of writes) {
      const ticket: Ticket = { version: TICKET_VERSION, calls: this.#calls.slice(0, count) };
      await fromStore(() => store.putTicket(this.#key, JSON.stringify(ticket), this.#ttlMs));
    }
  }
}

const drafts = new WeakMap<RunSnapshot, Draft>();

export function issueTicket(
  call: Omit<TicketCall, 'id'>,
  store: ApprovalStore,
  ttlMs: number,
): PauseListener {
  return async (snapshot, pending) => {
    const draft = drafts.get(snapshot) ?? new Draft(snapshot);
    drafts.set(snapshot, draft);
    draft.add({ id: pending.id, ...call }, store, ttlMs);
    if (draft.isLastOfItsFilter(pending)) await draft.write();
  };
}
