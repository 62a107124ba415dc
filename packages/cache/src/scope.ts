import { KernelError, type KernelState } from 'kernel-filters';
import type { CacheOptions } from './options.js';

/** Anything else could print the same for two users, as `[object Object]` does. */
function toId(value: unknown, what: string): string | null {
  if (value === undefined || value === null || value === '') return null;
  if (typeof value === 'string') return value;
  if (typeof value === 'bigint' || Number.isFinite(value)) return (value as number).toString();
  throw new KernelError('invalid-state', `A cache needs ${what} to be a string or a number.`);
}

/** Returns the function that says who may share entries. */
export function scopeReader(
  { scope, shared }: CacheOptions,
  allowsAnonymous: boolean,
): (state: KernelState) => unknown {
  if (shared) return () => 'shared';
  if (scope) {
    return (state) => {
      const id = toId(scope(state), 'what "scope" returns');
      if (id !== null) return [id];
      throw new KernelError('no-scope', 'The "scope" function of a cache returned nothing.');
    };
  }
  return (state) => {
    const ids = [toId(state.tenant, 'state.tenant'), toId(state.user, 'state.user')];
    if (allowsAnonymous || ids.some((id) => id !== null)) return ids;
    throw new KernelError(
      'no-scope',
      'semanticCacheFilter found neither state.user nor state.tenant. Pass one in the state of ' +
        'the call, or give the filter scope(state) or shared: true.',
    );
  };
}
