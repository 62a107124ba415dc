import {
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type KernelState,
  type Next,
  optionRule,
} from 'kernel-filters';
import { type CallConditions, type CallRule, CallRules, toConditions } from '../call-rules.js';
import { type IsUnchanged, watchArguments } from '../fingerprint.js';
import { andThen, type Later } from '../later.js';
import type { Enforcer, Verdict } from './verdict.js';

const ALLOW = 'the "allow" of policyFilter';
const DENY = 'the "deny" of policyFilter';

/** A policy's `allow` and `deny` lists. */
export class CallPolicy {
  readonly hasPredicates: boolean;
  readonly #allow: CallRules | undefined;
  readonly #deny: CallRules;

  constructor(allow: readonly CallRule[] | undefined, deny: readonly CallRule[] = []) {
    const permits = allow && toConditions(allow, ALLOW);
    const denials = toConditions(deny, DENY, { reason: optionRule.name });
    this.#allow = permits && new CallRules(permits, ALLOW, 'permits');
    this.#deny = new CallRules(denials, DENY, 'restricts');
    this.hasPredicates = [...(permits ?? []), ...denials].some(({ when }) => when);
  }

  checkNames(context: FunctionInvocationContext): void {
    this.#allow?.check(context);
    this.#deny.check(context);
  }

  dependsOnArguments(name: string): boolean {
    const asks = ({ when }: CallConditions): boolean => when !== undefined;
    return this.#deny.named(name).some(asks) || Boolean(this.#allow?.named(name).some(asks));
  }

  judge(context: FunctionInvocationContext): Later<Verdict> {
    return andThen(this.#deny.find(context), (denial) =>
      denial ? refuse(context.function.fullName, context.state, denial) : this.#permit(context),
    );
  }

  /** The refusal that this caller would get whatever the arguments, if there is one. */
  standingRefusal(name: string, state: KernelState): Verdict | undefined {
    const allow = this.#allow;
    const deny = this.#deny;
    const denial = deny.named(name).find((rule) => !rule.when && deny.appliesTo(rule, state));
    if (denial) return refuse(name, state, denial);
    const mayBeAllowed = !allow || allow.named(name).some((rule) => allow.appliesTo(rule, state));
    return mayBeAllowed ? undefined : refuse(name, state);
  }

  #permit(context: FunctionInvocationContext): Later<Verdict> {
    if (!this.#allow) return {};
    return andThen(this.#allow.find(context), (permit) =>
      permit ? { id: permit.id } : refuse(context.function.fullName, context.state),
    );
  }
}

function refuse(name: string, state: KernelState, denial?: CallConditions): Verdict {
  const id = denial?.id;
  if (denial?.roles && !state.roles) {
    return { id, refusal: `"${name}" is not allowed without state.roles.` };
  }
  return { id, refusal: denial?.reason ?? `"${name}" is not allowed.` };
}

/** The parts that judge each call, and judge it again if a filter further in changed it. */
export function callGuards(policy: CallPolicy, enforce: Enforcer): Filter[] {
  const judged = new WeakMap<FunctionInvocationContext, IsUnchanged>();

  const judge = (context: FunctionInvocationContext): Later<Verdict> => policy.judge(context);

  function guard(context: FunctionInvocationContext, next: Next): Later<void> {
    const isUnchanged =
      policy.dependsOnArguments(context.function.fullName) && watchArguments(context);
    return andThen(enforce(context, judge), (mayGoOn) => {
      if (!mayGoOn) return undefined;
      if (isUnchanged) judged.set(context, isUnchanged);
      return next();
    });
  }

  function guardFirst(context: FunctionInvocationContext, next: Next): Later<void> {
    context.allowStreaming();
    policy.checkNames(context);
    return context.function.kind === 'inline' ? next() : guard(context, next);
  }

  function guardIfChanged(context: FunctionInvocationContext, next: Next): Later<void> {
    context.allowStreaming();
    const isUnchanged = judged.get(context);
    return !isUnchanged || isUnchanged(context) ? next() : guard(context, next);
  }

  const first = { order: FilterOrder.policy, onFunctionInvocation: guardFirst };
  const last = { order: FilterOrder.lastCheck, onFunctionInvocation: guardIfChanged };
  return policy.hasPredicates ? [first, last] : [first];
}
