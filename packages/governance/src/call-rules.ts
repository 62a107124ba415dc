import {
  type Arguments,
  checkOptions,
  type FunctionInvocationContext,
  invalidOption,
  KernelError,
  type KernelState,
  type OptionRule,
  optionRule,
  rolesOf,
  selectFunctions,
} from 'kernel-filters';
import { andThen, isPromise, type Later, unlessAborted } from './later.js';
import { hasReadUntrusted } from './provenance.js';

/** A call that is about to run. */
export interface Call<State = KernelState> {
  /** The function's full name. */
  readonly name: string;
  /** Validated, and as the function will get them. */
  readonly arguments: Arguments;
  /** Who made the call. */
  readonly origin: FunctionInvocationContext['origin'];
  /** Whether untrusted text was read before the call was chosen. Unknown without `flowFilter`. */
  readonly untrusted: boolean | undefined;
  readonly state: State;
  readonly signal: AbortSignal;
}

export type CallPredicate<State = KernelState> = (call: Call<State>) => boolean | Promise<boolean>;

/** Matches a call that meets all of its conditions. */
export interface CallConditions<State = KernelState> {
  /** Names the rule in the audit log and in traces. */
  readonly id?: string;
  /** A full name, in which `*` is any run of characters. Default: every function. */
  readonly name?: string;
  /** The name may match no function. */
  readonly optional?: boolean;
  /** The caller has one of these in `state.roles`. */
  readonly roles?: readonly string[];
  readonly when?: CallPredicate<State>;
  /** Why the call is denied, or needs approval. */
  readonly reason?: string;
}

/** A string is short for `{ name }`, and a function for `{ when }`. */
export type CallRule<State = KernelState> = string | CallPredicate<State> | CallConditions<State>;

export function callOf(context: FunctionInvocationContext): Call {
  const { function: fn, arguments: args, origin, state, signal } = context;
  const untrusted = hasReadUntrusted(context);
  return { name: fn.fullName, arguments: args, origin, untrusted, state, signal };
}

const ROLES = optionRule.where(
  'an array of at least one string',
  (value) =>
    Array.isArray(value) && value.length > 0 && value.every((role) => typeof role === 'string'),
);

// `{ name, roles: config.missing }` must not turn into a rule for everyone.
const CONDITION_RULES = {
  id: optionRule.name,
  name: optionRule.defined(optionRule.name),
  optional: optionRule.boolean,
  roles: optionRule.defined(ROLES),
  when: optionRule.defined(optionRule.function),
};

/** Checks the rules that a user gave, and spells out the short forms. `option` names them in errors. */
export function toConditions<Conditions extends CallConditions>(
  rules: readonly (string | CallPredicate | Conditions)[],
  option: string,
  furtherKeys: Readonly<Record<string, OptionRule>> = {},
): Conditions[] {
  return Array.from(rules, (rule) => {
    let conditions = rule as CallConditions;
    if (typeof rule === 'string') conditions = { name: rule };
    if (typeof rule === 'function') conditions = { when: rule };
    checkOptions<object>(`a rule in ${option}`, conditions, { ...CONDITION_RULES, ...furtherKeys });
    if (!conditions.name && !conditions.roles && !conditions.when) {
      throw invalidOption(`A rule in ${option} needs a name, roles or when.`);
    }
    return { ...conditions } as Conditions;
  });
}

/**
 * A list of rules. `option` names it in errors. A caller without `state.roles` could have any role,
 * so meets every rule that `restricts` and none that `permits`.
 */
export class CallRules<Conditions extends CallConditions = CallConditions> {
  /** Throws if a name matches no function. */
  readonly check: (context: FunctionInvocationContext) => void;
  /** How errors name a rule's `when`. */
  readonly #predicate: string;
  readonly #restricts: boolean;
  readonly #rules: readonly { conditions: Conditions; matches(name: string): boolean }[];
  readonly #byName = new Map<string, readonly Conditions[]>();

  constructor(rules: readonly Conditions[], option: string, effect: 'permits' | 'restricts') {
    const patterns = rules.flatMap(({ name, optional }) => (name ? { name, optional } : []));
    const selector = selectFunctions(patterns, option);
    // Looking up the kernel's functions is not free, and many lists name none.
    const isNamed = patterns.some(({ optional }) => !optional);
    this.check = isNamed ? (context) => selector.check(context) : () => {};
    this.#predicate = `A predicate in ${option}`;
    this.#restricts = effect === 'restricts';
    this.#rules = rules.map((conditions) => ({
      ...selectFunctions([conditions.name ?? '*'], option),
      conditions,
    }));
  }

  named(name: string): readonly Conditions[] {
    let rules = this.#byName.get(name);
    if (!rules) {
      rules = this.#rules.filter((rule) => rule.matches(name)).map((rule) => rule.conditions);
      this.#byName.set(name, rules);
    }
    return rules;
  }

  /** Whether the caller meets a rule's `roles`. */
  appliesTo({ roles }: Conditions, state: KernelState): boolean {
    if (!roles) return true;
    return rolesOf(state)?.some((role) => roles.includes(role)) ?? this.#restricts;
  }

  /** The first rule that matches. A promise only where a predicate gave one. */
  find(context: FunctionInvocationContext): Later<Conditions | undefined> {
    return this.#findAmong(this.named(context.function.fullName), context);
  }

  #findAmong(
    rules: readonly Conditions[],
    context: FunctionInvocationContext,
  ): Later<Conditions | undefined> {
    let call: Call | undefined;
    for (const rule of rules) {
      if (!this.appliesTo(rule, context.state)) continue;
      if (!rule.when) return rule;
      call ??= callOf(context);
      const answer = toBoolean(rule.when(call), call.signal, this.#predicate, call.name);
      if (isPromise(answer)) {
        const rest = rules.slice(rules.indexOf(rule) + 1);
        return answer.then((isMatch) => (isMatch ? rule : this.#findAmong(rest, context)));
      }
      if (answer) return rule;
    }
    return undefined;
  }
}

/** A predicate that forgets to return must not pass for a no. */
export function toBoolean(
  given: unknown,
  signal: AbortSignal,
  predicate: string,
  subject: string,
): Later<boolean> {
  return andThen(unlessAborted(given, signal), (answer) => {
    if (typeof answer === 'boolean') return answer;
    const message = `${predicate} gave ${typeof answer} for "${subject}", not true or false.`;
    throw new KernelError('invalid-decision', message);
  });
}
