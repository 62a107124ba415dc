import { KernelError, type KernelState } from 'kernel-filters';

const invalidState = (problem: string): KernelError =>
  new KernelError('invalid-state', `state.${problem}.`);

export function rolesOf({ roles }: KernelState): readonly string[] {
  if (roles === undefined || roles === null) return [];
  if (Array.isArray(roles) && roles.every((role) => typeof role === 'string')) return roles;
  throw invalidState('roles must be an array of strings');
}

/** An object is refused: as text, every user would be the same one. */
export function idOf(state: KernelState, field: 'user' | 'tenant'): string | undefined {
  const id: unknown = state[field];
  if (id === undefined || id === null || id === '') return undefined;
  if (typeof id === 'string' || typeof id === 'number' || typeof id === 'bigint') return String(id);
  throw invalidState(`${field} must be an id: a string or a number`);
}

/** Two tenants may each have a user of the same name. */
export function callerOf(state: KernelState): string {
  return JSON.stringify([idOf(state, 'tenant'), idOf(state, 'user')]);
}

export const NO_CALLER = callerOf({});
