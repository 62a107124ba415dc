import {
  type FunctionInvocationContext,
  type Next,
  raceAbort,
  type Resumption,
} from 'kernel-filters';
import { callText, type IsUnchanged, watchArguments } from '../fingerprint.js';
import { andThen, type Later } from '../later.js';
import { Claim, type Issuer } from './claim.js';
import { approverOf, type Decide } from './decide.js';
import { endForRestart, restartedWith } from './edits.js';
import type { ApprovalNeed, Gate } from './gate.js';
import { Judge, recordUnreached } from './judge.js';
import { spendTicket } from './resume-parts.js';

const CHANGED = 'Its arguments were changed after the approval check.';

interface Approval {
  /** Why it was asked for. Absent if the call needed none. */
  readonly need?: ApprovalNeed;
  /** `decide` wrote other arguments in place of the call's. */
  readonly isEdited?: boolean;
}

/** A call that may go on to the inner filters. */
interface Clearance extends Approval {
  /** Whether it still has the arguments that were judged. */
  isUnchanged: IsUnchanged;
  /** An approval covers one attempt. */
  isUsed?: boolean;
}

/** Another attempt at a prompt goes on from its recorded tool results, so it repeats nothing. */
const canRepeatWork = (context: FunctionInvocationContext): boolean =>
  context.function.kind === 'native';

const isRetry = (context: FunctionInvocationContext): boolean =>
  context.hasRun && canRepeatWork(context);

/** Takes a call through a gate. Each public method is one place in the chain, outermost first. */
export class Guard {
  readonly #gate: Gate;
  readonly #issuer: Issuer;
  readonly #judge: Judge;
  readonly #decide: Decide | undefined;
  readonly #cleared = new WeakMap<FunctionInvocationContext, Clearance>();
  readonly #resumed = new WeakSet<FunctionInvocationContext>();

  constructor(gate: Gate, issuer: Issuer, ttlMs: number, decide: Decide | undefined) {
    this.#gate = gate;
    this.#issuer = issuer;
    this.#judge = new Judge(gate.owner, issuer, ttlMs);
    this.#decide = decide;
  }

  check(context: FunctionInvocationContext, next: Next): Later<void> {
    this.#gate.check?.(context);
    const { resumption } = context;
    if (resumption) return this.#checkResumed(context, next, resumption);
    if (!this.#covers(context)) return next();
    return andThen(this.#clear(context), () => next());
  }

  /** Straight after `check`, where an approver's own arguments have been validated. */
  adoptEdit(context: FunctionInvocationContext, next: Next): Later<void> {
    const clearance = this.#cleared.get(context);
    if (!clearance?.isEdited) return next();
    const { need } = clearance;
    const { arguments: edited } = context;
    const text = callText(context);
    const earlier = restartedWith(context);
    if (!earlier)
      return endForRestart(context, { by: this.#issuer, need, arguments: edited, text });
    // A call restarts once, or an approver and a filter could undo each other's edits for ever.
    if (earlier.text !== text) return context.block(CHANGED);
    clearance.isUnchanged = watchArguments(context);
    return next();
  }

  /** Filters further in may have edited the arguments, or may be retrying the call. */
  recheck(context: FunctionInvocationContext, next: Next): Later<void> {
    const clearance = this.#cleared.get(context);
    if (!clearance) return next();
    if (!clearance.isUnchanged(context)) {
      // An edit voids an approval. A call that needed none may go on if it still needs none.
      const need = clearance.need ?? this.#gate.need(context);
      return andThen(need, (found) => (found ? context.block(CHANGED) : next()));
    }
    if (clearance.isUsed) return this.#askAgain(context, next, clearance);
    clearance.isUsed = clearance.need !== undefined && canRepeatWork(context);
    return next();
  }

  /** Next to the work, so that a run which ends before its first tool or request spends no ticket. */
  release(context: FunctionInvocationContext, next: Next): Later<void> {
    const spent = context.function.kind === 'native' ? spendTicket(context) : undefined;
    const isApproved = this.#cleared.get(context)?.need !== undefined;
    const told = isApproved ? andThen(spent, () => this.#gate.onApproved?.(context)) : spent;
    return andThen(told, () => next());
  }

  #covers({ function: fn }: FunctionInvocationContext): boolean {
    return fn.kind !== 'inline' && this.#gate.covers(fn.fullName);
  }

  async #checkResumed(
    context: FunctionInvocationContext,
    next: Next,
    { snapshot, pending }: Resumption,
  ): Promise<void> {
    const { name } = this.#issuer;
    const claim = Claim.of(context, snapshot);
    const isEntry = context.origin !== 'model';
    this.#resumed.add(context);
    // Fail at the start where possible. A call that this filter would not have paused is checked
    // when it is reached, since a plugin's filter of the same name may keep its ticket elsewhere.
    if (isEntry && !this.#decide) {
      for (const call of snapshot.pending) {
        if (call.pausedBy === name && this.#gate.covers(call.name)) claim.vouchFor(call.id);
      }
    }
    // A prompt that paused further in was approved before it began.
    const isUnderWay = !pending && claim.isGenuine;
    const isJudged = pending?.pausedBy === name || (this.#covers(context) && !isUnderWay);
    try {
      if (isJudged) await this.#clear(context, claim);
      await next();
    } finally {
      if (isEntry) recordUnreached(context, claim);
    }
    // A run that paused again, or that a filter answered, has used its snapshot too.
    const isOutermost = isEntry || !this.#resumed.has(context.parent as FunctionInvocationContext);
    if (isOutermost && context.status !== 'blocked') await raceAbort(claim.spend(), context.signal);
  }

  async #askAgain(context: FunctionInvocationContext, next: Next, used: Clearance): Promise<void> {
    const approval = await this.#getApproval(context, used.need);
    if (!approval) return;
    if (!used.isUnchanged(context)) return context.block(CHANGED);
    await next();
  }

  /** Clears the call, or else blocks or pauses it, after which `next` does nothing. */
  #clear(context: FunctionInvocationContext, claim?: Claim): Later<void> {
    const isUnchanged = watchArguments(context);
    const gate = this.#gate;
    const found = gate.covers(context.function.fullName) ? gate.need(context) : undefined;
    const approval = andThen(found, (need) => this.#getApproval(context, need, claim));
    return andThen(approval, (given) => {
      if (given) this.#cleared.set(context, { isUnchanged, ...given });
    });
  }

  /** Gives nothing if the call was blocked or paused. */
  #getApproval(
    context: FunctionInvocationContext,
    need: ApprovalNeed | undefined,
    claim?: Claim,
  ): Later<Approval | undefined> {
    const edit = context.hasRun ? undefined : restartedWith(context);
    const isAccepted = edit && (edit.by === this.#issuer || this.#gate.acceptsEdits);
    if (isAccepted && edit.text === callText(context)) return { need: edit.need };
    const pending = context.resumption?.pending;
    const isPausedHere = pending?.pausedBy === this.#issuer.name;
    if (!need && !isPausedHere) return {};
    const asked = need ?? {};
    const hasTicket = pending && (isPausedHere || (!this.#decide && claim?.has(pending.id)));
    if (!claim || !hasTicket || isRetry(context)) return this.#ask(context, asked);
    return this.#judge.resume(context, asked, claim, pending.id).then((isApproved) => {
      if (!isApproved) return undefined;
      return this.#decide && need ? this.#ask(context, need) : { need: asked };
    });
  }

  #ask(context: FunctionInvocationContext, need: ApprovalNeed): Later<Approval | undefined> {
    const decide = this.#decide ?? approverOf(context);
    if (!decide) {
      if (isRetry(context)) context.block('Its approval covered one attempt, which has been made.');
      else this.#judge.pause(context, need);
      return undefined;
    }
    return andThen(this.#judge.ask(context, need, decide), (decision) => {
      if (decision?.arguments) context.arguments = decision.arguments;
      return decision && { need, isEdited: decision.arguments !== undefined };
    });
  }
}
