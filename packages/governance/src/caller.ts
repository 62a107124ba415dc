import { KernelError, type KernelState, toStateId } from 'kernel-filters';

const invalidState = (problem: string): KernelError =>
  new KernelError('invalid-state', `${problem}.`);

export function rolesOf({ roles }: KernelState): readonly string[] | undefined {
  if (roles === undefined || roles === null) return undefined;
  if (Array.isArray(roles) && roles.every((role) => typeof role === 'string')) return roles;
  throw invalidState('state.roles must be an array of strings');
}

export const idOf = (state: KernelState, field: 'user' | 'tenant'): string | undefined =>
  toStateId(state[field], field === 'user' ? 'state.user' : 'state.tenant');

/** Two tenants may each have a user of the same name. */
export function callerOf(state: KernelState): string {
  return JSON.stringify([idOf(state, 'tenant'), idOf(state, 'user')]);
}

export const NO_CALLER = callerOf({});
