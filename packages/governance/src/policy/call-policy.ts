import { type FunctionInvocationContext, type KernelState, optionRule } from 'kernel-filters';
import { type CallConditions, type CallRule, CallRules, toConditions } from '../call-rules.js';
import { type IsUnchanged, watchArguments } from '../fingerprint.js';
import { andThen, type Later } from '../later.js';
import type { Policy, Verdict } from './guards.js';

const ALLOW = 'the "allow" of policyFilter';
const DENY = 'the "deny" of policyFilter';

const hasPredicate = ({ when }: CallConditions): boolean => when !== undefined;

/** A policy's `allow` and `deny` lists. */
export class CallPolicy implements Policy<FunctionInvocationContext> {
  readonly hasPredicates: boolean;
  readonly #allow: CallRules | undefined;
  readonly #deny: CallRules;

  constructor(allow: readonly CallRule[] | undefined, deny: readonly CallRule[] = []) {
    const permits = allow && toConditions(allow, ALLOW);
    const denials = toConditions(deny, DENY, { reason: optionRule.name });
    this.#allow = permits && new CallRules(permits, ALLOW, 'permits');
    this.#deny = new CallRules(denials, DENY, 'restricts');
    this.hasPredicates = [...(permits ?? []), ...denials].some(hasPredicate);
  }

  checkNames(context: FunctionInvocationContext): void {
    this.#allow?.check(context);
    this.#deny.check(context);
  }

  watch(context: FunctionInvocationContext): IsUnchanged | undefined {
    const { fullName } = context.function;
    const dependsOnArguments =
      this.#deny.named(fullName).some(hasPredicate) ||
      this.#allow?.named(fullName).some(hasPredicate);
    return dependsOnArguments ? watchArguments(context) : undefined;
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
