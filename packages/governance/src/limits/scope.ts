import {
  invalidOption,
  KernelError,
  type KernelState,
  optionRule,
  toStateId,
} from 'kernel-filters';
import { callerOf, idOf, NO_CALLER } from '../caller.js';

export interface ScopeOptions<State = KernelState> {
  /** Names whose allowance a call uses, in place of `state.user` and `state.tenant`. */
  readonly scope?: (state: State) => string | number | undefined;
  /** One allowance for all callers. */
  readonly shared?: boolean;
}

export const SCOPE_RULES = { scope: optionRule.function, shared: optionRule.boolean } as const;

/** Returns the function that tells whose allowance a call uses. It throws where it finds nobody. */
export function scopeKey(
  owner: string,
  per: 'user' | 'tenant' | undefined,
  { scope, shared }: ScopeOptions,
): (state: KernelState) => string {
  if (scope && shared) throw invalidOption(`Give ${owner} scope or shared, not both.`);
  if (shared) return () => 'shared';
  const missing = (what: string): KernelError =>
    new KernelError(
      'no-scope',
      `${owner} needs ${what}. Pass { state: { user, tenant } } to the call, or give it scope(state) or shared: true.`,
    );
  return (state) => {
    if (scope) {
      const key = toStateId(scope(state), 'What scope(state) returns');
      if (key) return `scope:${key}`;
      throw missing('its scope(state) to return a non-empty string');
    }
    if (per === 'tenant') {
      const tenant = idOf(state, 'tenant');
      if (tenant) return `tenant:${tenant}`;
      throw missing('state.tenant');
    }
    const caller = callerOf(state);
    if (caller !== NO_CALLER) return `user:${caller}`;
    throw missing('state.user or state.tenant');
  };
}
