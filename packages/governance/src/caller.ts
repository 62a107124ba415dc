import { KernelError, type KernelState } from 'kernel-filters';

const invalidState = (problem: string): KernelError =>
  new KernelError('invalid-state', `${problem}.`);

export function rolesOf({ roles }: KernelState): readonly string[] | undefined {
  if (roles === undefined || roles === null) return undefined;
  if (Array.isArray(roles) && roles.every((role) => typeof role === 'string')) return roles;
  throw invalidState('state.roles must be an array of strings');
}

/** An object and `NaN` are refused: as text, every such user would be the same one. */
export function toId(id: unknown, what: string): string | undefined {
  if (id === undefined || id === null || id === '') return undefined;
  if (typeof id === 'string') return id;
  if (typeof id === 'bigint' || Number.isFinite(id)) return (id as number).toString();
  throw invalidState(`${what} must be an id: a string or a number`);
}

export const idOf = (state: KernelState, field: 'user' | 'tenant'): string | undefined =>
  toId(state[field], field === 'user' ? 'state.user' : 'state.tenant');

/** Two tenants may each have a user of the same name. */
export function callerOf(state: KernelState): string {
  return JSON.stringify([idOf(state, 'tenant'), idOf(state, 'user')]);
}

export const NO_CALLER = callerOf({});
