import { KernelError } from 'kernel-filters';
import { tokenName } from './tokens.js';
import type { Registered } from './tsyringe-internals.js';

/** Names a registration in errors, such as `FILTER (LoggingFilter)`. */
export function describe({ token, provider }: Registered): string {
  const { useClass, useToken, useValue } = provider;
  const source = (useClass ?? useToken ?? useValue) as { name?: unknown } | undefined;
  const name = typeof useToken === 'string' ? useToken : source?.name;
  return tokenName(token) + (name && typeof name === 'string' ? ` (${name})` : '');
}

function adviceFor({ provider: { useClass } }: Registered, problem: string): string {
  // tsyringe takes whatever is not a provider for a class.
  if (useClass && !(useClass as { prototype?: unknown }).prototype) {
    return ' Register a function or an object as { useValue }, and check that it is defined.';
  }
  if (!problem.includes('TypeInfo not known')) return '';
  return " Mark the class with tsyringe's @injectable(), and each constructor parameter with @inject(token).";
}

/** `what` names the value in the error. */
export function refusePromise(value: unknown, what: () => string): void {
  if (typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then !== 'function') return;
  // The error below is the one to report, whatever becomes of the promise.
  Promise.resolve(value).catch(() => {});
  const message = `${what()} is a promise. Await it first, and register the result.`;
  throw new KernelError('invalid-registration', message);
}

export function resolve(entry: Registered): unknown {
  let value: unknown;
  try {
    value = entry.resolve();
  } catch (cause) {
    const problem = String((cause as Error | undefined)?.message ?? cause).replace(/\.?$/, '.');
    const message = `Cannot resolve ${describe(entry)}: ${problem}${adviceFor(entry, problem)}`;
    throw new KernelError('unresolved-registration', message, { cause });
  }
  refusePromise(value, () => describe(entry));
  return value;
}

/** Runs `add`, and names the registration if the kernel refuses what it gave. */
export function nameInErrors(entry: Registered, add: () => void): void {
  try {
    add();
  } catch (cause) {
    if (!(cause instanceof KernelError)) throw cause;
    throw new KernelError(cause.code, `${describe(entry)}: ${cause.message}`, { cause });
  }
}
