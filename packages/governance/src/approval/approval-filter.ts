import {
  checkOptions,
  type Decision,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type KernelState,
  type Next,
  optionRule,
  type PendingCall,
  raceAbort,
} from 'kernel-filters';
import { type Call, type CallRule, CallRules, callOf } from '../call-rules.js';
import { A_NAME, storeWith, wholeNumberFrom } from '../option-rules.js';
import { type ApprovalStore, processTickets } from './store.js';
import { callPrint, issueTicket, redeemTicket, vouchedCalls } from './tickets.js';
import { type ApprovalAnswer, noteVerdict, toDecision } from './verdicts.js';

export interface ApprovalOptions<State = KernelState> {
  /** The calls that need approval. Default: all. */
  readonly tools?: readonly CallRule<State>[];
  /** Decides while the run waits. Without it, the run pauses until `kernel.resume`. */
  readonly decide?: (call: Call<State>) => ApprovalAnswer | Promise<ApprovalAnswer>;
  /** How long a paused run can be resumed. Default: 24 hours. */
  readonly ttlMs?: number;
  /** Needed to resume in another process. */
  readonly store?: ApprovalStore;
  /** Default `approval`. */
  readonly name?: string;
}

const DAY_MS = 86_400_000;

/** A call that may go on to the inner filters. */
interface Clearance {
  /** The fingerprint of the arguments that were judged. */
  readonly print: string;
  attemptsLeft: number;
}

/** Another attempt at a prompt goes on from its recorded tool results, so it repeats nothing. */
const canRepeatWork = (context: FunctionInvocationContext): boolean =>
  context.function.kind === 'native';

/**
 * Lets a call run only once it is approved: by `decide`, or else by pausing the run.
 *
 * @example kernel.filters.push(approvalFilter({ tools: ['orders-refund'] }));
 */
export function approvalFilter<State = KernelState>(
  options?: ApprovalOptions<State>,
): Filter<State>;
export function approvalFilter(options: ApprovalOptions = {}): Filter {
  checkOptions('approvalFilter', options, {
    tools: optionRule.array,
    decide: optionRule.function,
    ttlMs: wholeNumberFrom(1),
    store: storeWith('putTicket', 'getTicket', 'deleteTicket'),
    name: A_NAME,
  });
  const { decide, ttlMs = DAY_MS, store = processTickets, name = 'approval' } = options;
  const tools = new CallRules(
    options.tools ?? [{ name: '*', optional: true }],
    'the "tools" of approvalFilter',
    'restricts',
  );
  const cleared = new WeakMap<FunctionInvocationContext, Clearance>();

  const isOurs = (call: PendingCall | undefined): boolean =>
    !decide && call?.pausedBy === name && tools.named(call.name).length > 0;

  /** Clears the call, or else blocks or pauses it, after which `next` does nothing. */
  async function judge(context: FunctionInvocationContext, print: string): Promise<void> {
    const { pending, decision: given } = context.resumption ?? {};
    let decision: Decision | undefined;
    if (decide) {
      const answer = await raceAbort(Promise.resolve(decide(callOf(context))), context.signal);
      decision = toDecision(answer, context.function.fullName);
    } else if (context.hasRun && canRepeatWork(context)) {
      return context.block('Its approval covered one attempt, which has been made.');
    } else if (pending && vouchedCalls(context)?.get(pending.id) === print) {
      decision = given;
    }
    if (!decision) return context.pause(issueTicket(context, store, ttlMs));
    noteVerdict(context, decision);
    if (!decision.approved) return context.block(decision.reason || 'It was not approved.');
    cleared.set(context, { print, attemptsLeft: canRepeatWork(context) ? 1 : Infinity });
  }

  async function guard(context: FunctionInvocationContext, next: Next): Promise<void> {
    const { resumption, function: fn } = context;
    const ids = resumption?.snapshot.pending.filter(isOurs).map(({ id }) => id);
    if (resumption && ids?.length) await redeemTicket(context, resumption.snapshot, ids, store);
    // A prompt that paused further in was approved before it began.
    const isUnderWay = resumption && !resumption.pending && vouchedCalls(context);
    if (fn.kind !== 'inline' && !isUnderWay && tools.named(fn.fullName).length > 0) {
      const print = callPrint(context);
      if (isOurs(resumption?.pending) || (await tools.find(context))) await judge(context, print);
      else cleared.set(context, { print, attemptsLeft: Infinity });
    }
    await next(context);
  }

  /** Sits next to the function, since filters in between may retry it or edit its arguments. */
  async function seal(context: FunctionInvocationContext, next: Next): Promise<void> {
    const first = cleared.get(context) as Clearance;
    if (first.attemptsLeft === 0) await judge(context, first.print);
    if (context.status === 'blocked') return;
    const clearance = cleared.get(context) as Clearance;
    if (callPrint(context) !== clearance.print) {
      return context.block('Its arguments were changed after the approval check.');
    }
    clearance.attemptsLeft--;
    await next(context);
  }

  return {
    name,
    order: FilterOrder.approval,
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      tools.check(context);
      const isConcerned = context.resumption || tools.named(context.function.fullName).length > 0;
      return isConcerned ? guard(context, next) : next(context);
    },
    parts: [
      {
        order: Infinity,
        onFunctionInvocation(context, next) {
          context.allowStreaming();
          return cleared.has(context) ? seal(context, next) : next(context);
        },
      },
    ],
  };
}
