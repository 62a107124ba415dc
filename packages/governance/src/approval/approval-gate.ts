import {
  type CallerOptions,
  callerReader,
  callerRules,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type KernelState,
  type Next,
  optionRule,
} from 'kernel-filters';
import { andThen, type Later } from '../later.js';
import { wholeNumberFrom } from '../option-rules.js';
import type { Issuer } from './claim.js';
import type { Decide } from './decide.js';
import type { Gate } from './gate.js';
import { Guard } from './guard.js';
import { outerPart, spendTicket } from './resume-parts.js';
import { type ApprovalStore, processTickets } from './store.js';

/** How a filter reaches a person. */
export interface AskOptions<State = KernelState> extends CallerOptions<State> {
  /** Decides while the run waits. Without it, the run pauses until `kernel.resume`. */
  readonly decide?: Decide<State>;
  /** How long a paused run can be resumed. Default: 24 hours. */
  readonly ttlMs?: number;
  /** Needed to resume in another process. */
  readonly store?: ApprovalStore;
  /** Keep it the same between a pause and its resume. */
  readonly name?: string;
}

/**
 * The rules for `AskOptions`, for `checkOptions`.
 *
 * @example checkOptions('nightFilter', options, { ...askRules, from: optionRule.count(0) });
 */
export const askRules = Object.freeze({
  ...callerRules,
  decide: optionRule.function,
  ttlMs: wholeNumberFrom(1),
  store: optionRule.having(
    ['putTicket', 'getTicket', 'deleteTicket'],
    'a store with putTicket, getTicket, deleteTicket, such as redisStore(client)',
  ),
  name: optionRule.name,
});

const DAY_MS = 86_400_000;

const partAt = (
  order: number,
  method: (context: FunctionInvocationContext, next: Next) => Later<void>,
): Filter => ({
  order,
  onFunctionInvocation(context, next) {
    context.allowStreaming();
    return method(context, next);
  },
});

/**
 * Makes a filter that asks a person about the calls that `gate` picks, with all that `approvalFilter`
 * guarantees. Check the options first, with `askRules`.
 *
 * @example approvalGate({ owner: 'nightFilter', name: 'night', order: FilterOrder.approval, covers: () => true, need: () => (isNight() ? { reason: 'It is night.' } : undefined) }, options);
 */
export function approvalGate<State = KernelState>(
  gate: Gate,
  options: AskOptions<State>,
): Filter<State>;
export function approvalGate(gate: Gate, options: AskOptions): Filter {
  const { decide, ttlMs = DAY_MS, store = processTickets, name = gate.name } = options;
  const readCaller = callerReader(gate.owner, options, 'user-if-any');
  const issuer: Issuer = { name, store, readCaller };
  const guard = new Guard(gate, issuer, ttlMs, decide);
  return {
    name,
    order: gate.order,
    ignoresQuestion: true,
    parts: [
      outerPart(issuer),
      partAt(gate.order, (context, next) => guard.check(context, next)),
      partAt(gate.order, (context, next) => guard.adoptEdit(context, next)),
      partAt(FilterOrder.lastCheck, (context, next) => guard.recheck(context, next)),
      partAt(FilterOrder.seal, (context, next) => guard.release(context, next)),
      {
        order: FilterOrder.seal,
        onChatCompletion(context, next) {
          context.allowStreaming();
          return andThen(spendTicket(context), () => next());
        },
      },
    ],
  };
}
