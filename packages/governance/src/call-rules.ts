import {
  type Arguments,
  checkOptions,
  type FunctionInvocationContext,
  invalidOption,
  KernelError,
  type KernelState,
  optionRule,
  raceAbort,
  selectFunctions,
} from 'kernel-filters';
import { rolesOf } from './caller.js';
import { A_NAME, rule } from './option-rules.js';

/** A call that is about to run. */
export interface Call<State = KernelState> {
  /** The function's full name. */
  readonly name: string;
  /** Validated, and as the function will get them. */
  readonly arguments: Arguments;
  readonly state: State;
  readonly signal: AbortSignal;
}

export type CallPredicate<State = KernelState> = (call: Call<State>) => boolean | Promise<boolean>;

/** Matches a call that meets all of its conditions. */
export interface CallConditions<State = KernelState> {
  /** A full name, in which `*` is any run of characters. Default: every function. */
  readonly name?: string;
  /** The name may match no function. */
  readonly optional?: boolean;
  /** The caller has one of these in `state.roles`. */
  readonly roles?: readonly string[];
  readonly when?: CallPredicate<State>;
  /** For a `deny` rule: what the model and the caller are told. */
  readonly reason?: string;
}

/** A string is short for `{ name }`, and a function for `{ when }`. */
export type CallRule<State = KernelState> = string | CallPredicate<State> | CallConditions<State>;

export function callOf(context: FunctionInvocationContext): Call {
  const { function: fn, arguments: args, state, signal } = context;
  return { name: fn.fullName, arguments: args, state, signal };
}

function toConditions(given: CallRule, option: string): CallConditions {
  let conditions = given as CallConditions;
  if (typeof given === 'string') conditions = { name: given };
  if (typeof given === 'function') conditions = { when: given };
  checkOptions(`a rule in ${option}`, conditions, {
    name: A_NAME,
    optional: optionRule.boolean,
    roles: rule(
      'an array of at least one string',
      (v) => Array.isArray(v) && v.length > 0 && v.every((role) => typeof role === 'string'),
    ),
    when: optionRule.function,
    reason: A_NAME,
  });
  // `{ name, roles: config.missing }` must not turn into a rule for everyone.
  const unset = (['name', 'roles', 'when'] as const).find((k) => k in conditions && !conditions[k]);
  if (unset) throw invalidOption(`A rule in ${option} has "${unset}" set to undefined.`);
  if (conditions.name || conditions.roles || conditions.when) return { ...conditions };
  throw invalidOption(`A rule in ${option} needs a name, roles or when.`);
}

/**
 * A list of rules. `option` names it in errors. A caller without `state.roles` could have any role,
 * so meets every rule that `restricts` and none that `permits`.
 */
export class CallRules {
  /** Throws if a name matches no function. */
  readonly check: (context: FunctionInvocationContext) => void;
  readonly #option: string;
  readonly #restricts: boolean;
  readonly #rules: readonly { conditions: CallConditions; matches(name: string): boolean }[];
  readonly #byName = new Map<string, readonly CallConditions[]>();

  constructor(given: readonly CallRule[], option: string, effect: 'permits' | 'restricts') {
    const all = given.map((rule) => toConditions(rule, option));
    const patterns = all.flatMap(({ name, optional }) => (name ? { name, optional } : []));
    const selector = selectFunctions(patterns, option);
    this.check = (context) => selector.check(context);
    this.#option = option;
    this.#restricts = effect === 'restricts';
    this.#rules = all.map((conditions) => ({
      ...selectFunctions([conditions.name ?? '*'], option),
      conditions,
    }));
  }

  named(name: string): readonly CallConditions[] {
    let rules = this.#byName.get(name);
    if (!rules) {
      rules = this.#rules.filter((rule) => rule.matches(name)).map((rule) => rule.conditions);
      this.#byName.set(name, rules);
    }
    return rules;
  }

  /** The rules that match, if the arguments are left aside. */
  candidates(name: string, state: KernelState): readonly CallConditions[] {
    const rules = this.named(name);
    if (rules.length === 0) return rules;
    return rules.filter(
      ({ roles }) => !roles || (rolesOf(state)?.some((r) => roles.includes(r)) ?? this.#restricts),
    );
  }

  /** The first rule that matches. A promise only where a predicate had to be asked. */
  find(
    context: FunctionInvocationContext,
  ): CallConditions | undefined | Promise<CallConditions | undefined> {
    const rules = this.candidates(context.function.fullName, context.state);
    return rules[0]?.when ? this.#ask(rules, callOf(context)) : rules[0];
  }

  async #ask(rules: readonly CallConditions[], call: Call): Promise<CallConditions | undefined> {
    for (const rule of rules) {
      let answer = rule.when ? rule.when(call) : true;
      if (typeof answer !== 'boolean')
        answer = await raceAbort(Promise.resolve(answer), call.signal);
      if (typeof answer !== 'boolean') {
        const message = `A predicate in ${this.#option} gave ${typeof answer} for "${call.name}", not true or false.`;
        throw new KernelError('invalid-decision', message);
      }
      if (answer) return rule;
    }
    return undefined;
  }
}
