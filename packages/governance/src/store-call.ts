import { KernelError } from 'kernel-filters';
import { isPromise, type Later } from './later.js';

/** A store's own error could pass for a model's, and be retried or sent to a fallback. */
function unavailable(cause: unknown): never {
  if (cause instanceof KernelError && cause.code === 'store-unavailable') throw cause;
  const detail = (cause as Error | undefined)?.message ?? 'no reason given';
  throw new KernelError('store-unavailable', `The store failed: ${detail}`, { cause });
}

export function fromStore<T>(ask: () => Later<T>): Later<T> {
  try {
    const answer = ask();
    return isPromise(answer) ? answer.then(undefined, unavailable) : answer;
  } catch (cause) {
    unavailable(cause);
  }
}
