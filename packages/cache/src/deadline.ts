import { KernelError } from 'kernel-filters';

/** Rejects when the work takes too long. The work itself goes on. */
export function withDeadline<T>(work: T | PromiseLike<T>, ms: number, what: string): Promise<T> {
  if (typeof (work as PromiseLike<T> | undefined)?.then !== 'function')
    return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const late = (): void =>
      reject(new KernelError('cache-timeout', `${what} did not answer within ${ms} ms.`));
    const timer = setTimeout(late, ms);
    void Promise.resolve(work)
      .then(resolve, reject)
      .then(() => clearTimeout(timer));
  });
}
