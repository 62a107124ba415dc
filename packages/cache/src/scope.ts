import { KernelError, type KernelState, toStateId } from 'kernel-filters';
import type { CacheOptions } from './options.js';

/** Returns the function that says who may share entries. */
export function scopeReader(
  { scope, shared }: CacheOptions,
  allowsAnonymous: boolean,
): (state: KernelState) => unknown {
  if (shared) return () => 'shared';
  if (scope) {
    return (state) => {
      const id = toStateId(scope(state), 'What "scope" returns');
      if (id !== undefined) return [id];
      throw new KernelError('no-scope', 'The "scope" function of a cache returned nothing.');
    };
  }
  return (state) => {
    const ids = [toStateId(state.tenant, 'state.tenant'), toStateId(state.user, 'state.user')];
    if (allowsAnonymous || ids.some((id) => id !== undefined)) return ids;
    throw new KernelError(
      'no-scope',
      'semanticCacheFilter found neither state.user nor state.tenant. Pass one in the state of ' +
        'the call, or give the filter scope(state) or shared: true.',
    );
  };
}
