import {
  checkOptions,
  type Filter,
  FilterOrder,
  invalidOption,
  type KernelState,
  optionRule,
} from 'kernel-filters';
import { type CallRule, CallRules } from './call-rules.js';
import { A_NAME } from './option-rules.js';

export interface PolicyOptions<State = KernelState> {
  /** When given, a call that matches none of these is denied. */
  readonly allow?: readonly CallRule<State>[];
  /** A call that matches one of these is denied, whatever `allow` says. */
  readonly deny?: readonly CallRule<State>[];
  /** Default `policy`. */
  readonly name?: string;
}

/**
 * Decides which functions a caller may run, from the model, a template or code. A tool that the
 * caller could never run is not offered to the model.
 *
 * @example kernel.filters.push(policyFilter({ allow: ['orders-*'], deny: [{ name: 'orders-refund', roles: ['trainee'] }] }));
 */
export function policyFilter<State = KernelState>(options: PolicyOptions<State>): Filter<State>;
export function policyFilter(options: PolicyOptions): Filter {
  checkOptions('policyFilter', options, {
    allow: optionRule.array,
    deny: optionRule.array,
    name: A_NAME,
  });
  if (!options.allow && !options.deny) throw invalidOption('policyFilter needs allow or deny.');
  const allow =
    options.allow && new CallRules(options.allow, 'the "allow" of policyFilter', 'permits');
  const deny = new CallRules(options.deny ?? [], 'the "deny" of policyFilter', 'restricts');

  const isNeverAllowed = (name: string, state: KernelState): boolean =>
    allow?.candidates(name, state).length === 0 ||
    deny.candidates(name, state).some((rule) => !rule.when);

  return {
    name: options.name ?? 'policy',
    order: FilterOrder.policy,

    async onFunctionInvocation(context, next) {
      context.allowStreaming();
      allow?.check(context);
      deny.check(context);
      if (context.function.kind !== 'inline') {
        const denial = await deny.find(context);
        if (denial || (allow && !(await allow.find(context)))) {
          const refusal = `"${context.function.fullName}" is not allowed`;
          if (denial?.roles && !context.state.roles) {
            return context.block(`${refusal} without state.roles.`);
          }
          return context.block(denial?.reason ?? `${refusal}.`);
        }
      }
      await next(context);
    },

    onChatCompletion(context, next) {
      context.allowStreaming();
      const { state } = context;
      // Reading `request` copies it, which most runs do not need.
      if (context.kernel.functions.some(({ fullName }) => isNeverAllowed(fullName, state))) {
        const { request } = context;
        const { toolChoice } = request;
        if (typeof toolChoice === 'object' && isNeverAllowed(toolChoice.name, state)) {
          return context.block(`"${toolChoice.name}" is not allowed.`);
        }
        request.tools = request.tools.filter(({ name }) => !isNeverAllowed(name, state));
      }
      return next(context);
    },
  };
}
