import {
  type Caller,
  callerReader,
  type Decision,
  type FunctionInvocationContext,
  type KernelState,
  raceAbort,
} from 'kernel-filters';
import { callOf } from '../call-rules.js';
import { callText, digest } from '../fingerprint.js';
import { andThen, type Later, unlessAborted } from '../later.js';
import { describeMissing, namesIn, otherPeople } from './approvers.js';
import type { Claim, Issuer } from './claim.js';
import { type Decide, toDecision } from './decide.js';
import type { ApprovalNeed } from './gate.js';
import { textAtResume } from './resume-parts.js';
import { callerPrint, issueTicket } from './tickets.js';

const NOT_APPROVED = 'It was not approved.';
const DOES_NOT_COUNT = 'The yes named nobody new, other than the requester.';

const join = (...sentences: (string | undefined)[]): string => sentences.filter(Boolean).join(' ');

/** Gets a decision on a call and records it. Where the call may not run, it blocks or pauses it. */
export class Judge {
  readonly #owner: string;
  readonly #issuer: Issuer;
  readonly #ttlMs: number;
  readonly #readRequester: (state: KernelState) => Caller;

  constructor(owner: string, issuer: Issuer, ttlMs: number) {
    this.#owner = owner;
    this.#issuer = issuer;
    this.#ttlMs = ttlMs;
    this.#readRequester = callerReader(`a rule with "approvers" in ${owner}`, {}, 'user');
  }

  /** Asks while the run waits. Gives the decision if it lets the call run. */
  ask(
    context: FunctionInvocationContext,
    need: ApprovalNeed,
    decide: Decide,
  ): Later<Decision | undefined> {
    const { reason, approvers = 0 } = need;
    this.#announce(context, need, reason);
    const request = Object.assign(callOf(context), { reason, approvers });
    const { name, signal } = request;
    return andThen(unlessAborted(decide(request), signal), (answer) => {
      const decision = toDecision(answer, name);
      if (!decision.approved) {
        deny(context, decision);
        return undefined;
      }
      const people = this.#count(context, need, decision, []);
      if (people.length >= approvers) return decision;
      context.block(describeMissing(approvers - people.length, people.length > 0));
      return undefined;
    });
  }

  /** Applies the decision that `resume` was given, and tells whether it lets the call run. */
  async resume(
    context: FunctionInvocationContext,
    need: ApprovalNeed,
    claim: Claim,
    id: string,
  ): Promise<boolean> {
    const { approvers = 0 } = need;
    const decision = context.resumption?.decision;
    const ticket = claim.vouchFor(id);
    claim.recorded.add(id);
    if (decision?.approved === false) {
      // A no is final, even if the run goes no further.
      await raceAbort(claim.spend(), context.signal);
      deny(context, decision);
      return false;
    }
    const text = callText(context);
    const isUnchanged = ticket.call === digest(text);
    const earlier = (isUnchanged && ticket.approvedBy) || [];
    const isAsEdited = decision?.arguments !== undefined && textAtResume(context) === text;
    const isDecided = decision !== undefined && (isUnchanged || isAsEdited);
    const people = isDecided ? this.#count(context, need, decision, earlier) : earlier;
    if (isDecided && people.length >= approvers) return true;
    this.pause(context, need, people);
    return false;
  }

  pause(
    context: FunctionInvocationContext,
    need: ApprovalNeed,
    approvedBy: readonly string[] = [],
  ): void {
    const missing = (need.approvers ?? 0) - approvedBy.length;
    const whom = missing > 0 ? describeMissing(missing, approvedBy.length > 0) : undefined;
    const reason = join(need.reason, whom) || undefined;
    this.#announce(context, need, reason);
    if (!context.canPause) {
      const remedy = `It needs approval, and cannot pause here. Give ${this.#owner} a "decide" function.`;
      return context.block(join(need.reason, remedy));
    }
    const { store, readCaller } = this.#issuer;
    const call = {
      call: digest(callText(context)),
      caller: callerPrint(readCaller(context.state)),
      approvedBy: approvedBy.length > 0 ? approvedBy : undefined,
    };
    context.pause(issueTicket(call, store, this.#ttlMs), reason);
  }

  #announce(
    context: FunctionInvocationContext,
    need: ApprovalNeed,
    reason: string | undefined,
  ): void {
    const { id, approvers } = need;
    // Fails before anyone is asked, if nobody could be told from the requester.
    if (approvers) this.#readRequester(context.state);
    context.annotate('approval-needed', { reason, id, approvers });
  }

  /** Records a yes. Gives the people whose yes counts, those of earlier resumes included. */
  #count(
    context: FunctionInvocationContext,
    need: ApprovalNeed,
    decision: Decision,
    earlier: readonly string[],
  ): string[] {
    const names = [...earlier, ...namesIn(decision)];
    if (!need.approvers) {
      record(context, decision, names);
      return names;
    }
    const people = otherPeople(names, this.#readRequester(context.state).user as string);
    if (people.length > earlier.length) record(context, decision, people);
    else record(context, { approved: false, reason: DOES_NOT_COUNT }, namesIn(decision));
    return people;
  }
}

/** A spent ticket takes its decisions with it, so those whose calls were never reached go on record too. */
export function recordUnreached(entry: FunctionInvocationContext, claim: Claim): void {
  if (!claim.isSpent) return;
  for (const [id, decision] of entry.resumption?.decisions ?? []) {
    if (!claim.has(id) || claim.recorded.has(id)) continue;
    claim.recorded.add(id);
    entry.annotate('approval', { id, approved: decision.approved, by: namesIn(decision) });
  }
}

function deny(context: FunctionInvocationContext, decision: Decision): void {
  record(context, decision, namesIn(decision));
  context.block(decision.reason || NOT_APPROVED);
}

function record(context: FunctionInvocationContext, decision: Decision, names: string[]): void {
  const { approved, reason } = decision;
  const by = names.length > 0 ? names : undefined;
  const changedArguments = (approved && decision.arguments !== undefined) || undefined;
  const data = { approved, by, reason, changedArguments };
  // One decision from `resume` serves every filter that asks, and is recorded once.
  const isRepeat =
    decision === context.resumption?.decision &&
    context.annotations.some(
      (known) => known.type === 'approval' && JSON.stringify(known.data) === JSON.stringify(data),
    );
  if (!isRepeat) context.annotate('approval', data);
}
