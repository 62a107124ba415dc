import {
  checkOptions,
  type Filter,
  FilterOrder,
  invalidOption,
  type KernelState,
  optionRule,
} from 'kernel-filters';
import type { CallRule } from '../call-rules.js';
import { CallPolicy } from './call-policy.js';
import { type Enforcement, guardsOf } from './guards.js';
import { type ModelPredicate, modelPolicy } from './model-policy.js';
import { toolOffer } from './tool-offer.js';

export interface PolicyOptions<State = KernelState> {
  /** When given, a call that matches none of these is denied. */
  readonly allow?: readonly CallRule<State>[];
  /** A call that matches one of these is denied, whatever `allow` says. */
  readonly deny?: readonly CallRule<State>[];
  /** Whether a model may get this caller's requests. */
  readonly models?: ModelPredicate<State>;
  /** `shadow` stops nothing, and records what it would have stopped. Default `enforce`. */
  readonly mode?: 'enforce' | 'shadow';
  /** Recorded with each verdict. */
  readonly version?: string;
  /** Default `policy`. */
  readonly name?: string;
}

function modelParts(isAllowed: ModelPredicate, enforcement: Enforcement): Filter[] {
  const { first, last } = guardsOf(modelPolicy(isAllowed), enforcement);
  return [
    { order: FilterOrder.modelPolicy, onChatCompletion: first },
    { order: FilterOrder.lastCheck, onChatCompletion: last },
  ];
}

function callParts(policy: CallPolicy, enforcement: Enforcement): Filter[] {
  const { first, last } = guardsOf(policy, enforcement);
  const parts: Filter[] = [
    {
      onFunctionInvocation(context, next) {
        policy.checkNames(context);
        if (context.function.kind !== 'inline') return first(context, next);
        context.allowStreaming();
        return next();
      },
    },
  ];
  if (policy.hasPredicates)
    parts.push({ order: FilterOrder.lastCheck, onFunctionInvocation: last });
  if (!enforcement.isShadow) parts.push(toolOffer(policy, enforcement.version));
  return parts;
}

/**
 * Decides which functions a caller may run, and which models may get the caller's data. A tool that
 * the caller could never run is not offered to the model.
 *
 * @example kernel.filters.push(policyFilter({ allow: ['orders-*'], deny: [{ name: 'orders-refund', roles: ['trainee'] }] }));
 */
export function policyFilter<State = KernelState>(options: PolicyOptions<State>): Filter<State>;
export function policyFilter(options: PolicyOptions): Filter {
  checkOptions('policyFilter', options, {
    allow: optionRule.defined(optionRule.array),
    deny: optionRule.defined(optionRule.array),
    models: optionRule.defined(optionRule.function),
    mode: optionRule.oneOf('enforce', 'shadow'),
    version: optionRule.name,
    name: optionRule.name,
  });
  const { allow, deny, models, mode, version, name = 'policy' } = options;
  if (!allow && !deny && !models) throw invalidOption('policyFilter needs allow, deny or models.');
  const enforcement = { isShadow: mode === 'shadow', version };
  const parts = models ? modelParts(models, enforcement) : [];
  if (allow || deny) parts.push(...callParts(new CallPolicy(allow, deny), enforcement));
  return {
    name,
    order: FilterOrder.policy,
    parts,
    ignoresQuestion: true,
    requires: models && ['chat-completion'],
  };
}
