import {
  type FunctionInvocationContext,
  KernelError,
  type PauseListener,
  raceAbort,
  type RunSnapshot,
} from 'kernel-filters';
import { callerOf } from '../caller.js';
import { fromStore } from '../store-call.js';
import { fingerprint } from './fingerprint.js';
import { type ApprovalStore, processTickets } from './store.js';

const TICKET_VERSION = 1;

/** Stored under the fingerprint of its snapshot, so a changed snapshot has none. */
interface Ticket {
  readonly version: typeof TICKET_VERSION;
  /** The fingerprint of the tenant and the user. */
  readonly caller: string;
  /** Each pending call's id, with the fingerprint of its name and arguments. */
  readonly calls: [id: string, call: string][];
}

/** What the tickets of one resumed run vouch for. Every approval filter of the run shares it. */
interface Redeemed {
  readonly calls: Map<string, string>;
  /** Filters take their turns one after another, since one ticket may cover them all. */
  last: Promise<void>;
}

/** The filters that pause one run build one ticket, so that a resume takes all of it or none. */
const drafts = new WeakMap<RunSnapshot, { key: string; ticket: Ticket; ttlMs: number }>();
const redeemed = new WeakMap<FunctionInvocationContext, Redeemed>();

/** The invocation that `resume` began. It is not the root if a tool or a filter called `resume`. */
function entryOf(context: FunctionInvocationContext): FunctionInvocationContext {
  return context.origin === 'model' && context.parent ? entryOf(context.parent) : context;
}

export const callPrint = ({ function: fn, arguments: args }: FunctionInvocationContext): string =>
  fingerprint([fn.fullName, args]);

export function issueTicket(
  context: FunctionInvocationContext,
  store: ApprovalStore,
  ttlMs: number,
): PauseListener {
  const print = callPrint(context);
  const caller = fingerprint(callerOf(context.state));
  return async (snapshot, { id }) => {
    const draft = drafts.get(snapshot) ?? {
      key: fingerprint(snapshot),
      ticket: { version: TICKET_VERSION, caller, calls: [] },
      ttlMs,
    };
    drafts.set(snapshot, draft);
    draft.ticket.calls.push([id, print]);
    draft.ttlMs = Math.min(draft.ttlMs, ttlMs);
    const text = JSON.stringify(draft.ticket);
    await fromStore(() => store.putTicket(draft.key, text, draft.ttlMs));
  };
}

function noTicket(store: ApprovalStore): KernelError {
  const hint =
    store === processTickets
      ? ' If it paused in another process or before a restart, both sides need a shared store: approvalFilter({ store: redisStore(client) }).'
      : '';
  const message = `This snapshot cannot be resumed: it was resumed before, has expired, or was changed.${hint}`;
  return new KernelError('approval-invalid', message);
}

function parseTicket(text: string): Ticket {
  try {
    const ticket = JSON.parse(text) as Ticket;
    if (ticket.version === TICKET_VERSION && Array.isArray(ticket.calls)) return ticket;
  } catch {
    // Reported below, like any other ticket that cannot be read.
  }
  const message = `The store holds a ticket that is damaged, or newer than version ${TICKET_VERSION}.`;
  throw new KernelError('approval-invalid', message);
}

async function takeTicket(
  { state, signal }: FunctionInvocationContext,
  snapshot: RunSnapshot,
  store: ApprovalStore,
): Promise<Ticket> {
  const key = fingerprint(snapshot);
  const text = await fromStore(() => store.getTicket(key));
  if (!text) throw noTicket(store);
  const ticket = parseTicket(text);
  if (ticket.caller !== fingerprint(callerOf(state))) {
    const message = 'The run paused for another user or tenant. Give resume() the same state.';
    throw new KernelError('approval-wrong-user', message);
  }
  signal.throwIfAborted();
  if (!(await fromStore(() => store.deleteTicket(key)))) throw noTicket(store);
  return ticket;
}

/** Makes sure that a ticket vouches for these pending calls, and uses it up. Throws if none does. */
export function redeemTicket(
  context: FunctionInvocationContext,
  snapshot: RunSnapshot,
  ids: readonly string[],
  store: ApprovalStore,
): Promise<void> {
  const entry = entryOf(context);
  const run = redeemed.get(entry) ?? { calls: new Map(), last: Promise.resolve() };
  redeemed.set(entry, run);
  const take = async (): Promise<void> => {
    if (ids.every((id) => run.calls.has(id))) return;
    const { calls } = await takeTicket(context, snapshot, store);
    for (const [id, print] of calls) run.calls.set(id, print);
  };
  run.last = run.last.then(take, take);
  return raceAbort(run.last, context.signal);
}

/** The pending calls that a ticket vouched for. Nothing unless the snapshot proved genuine. */
export function vouchedCalls(
  context: FunctionInvocationContext,
): ReadonlyMap<string, string> | undefined {
  const calls = redeemed.get(entryOf(context))?.calls;
  return calls?.size ? calls : undefined;
}
