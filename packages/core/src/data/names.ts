import { KernelError } from './errors.js';

/** The strictest limit among providers. */
const MAX_NAME_LENGTH = 64;

const LEGAL_NAME = /^[\w-]+$/;

function isLegalName(name: unknown): name is string {
  return typeof name === 'string' && name.length <= MAX_NAME_LENGTH && LEGAL_NAME.test(name);
}

export function checkName(name: unknown, what: string): void {
  if (isLegalName(name)) return;
  throw new KernelError(
    'invalid-name',
    `${JSON.stringify(String(name).slice(0, 2 * MAX_NAME_LENGTH))} is not a legal ${what} name. ` +
      `Use 1 to ${MAX_NAME_LENGTH} letters (a-z, A-Z), digits, "_" or "-".`,
  );
}

/**
 * A name that a model made up, in a form that servers accept in a history.
 *
 * @example toLegalName('orders refund'); // 'orders_refund'
 */
export function toLegalName(name: string | undefined): string {
  if (isLegalName(name)) return name;
  const start = String(name ?? '').slice(0, MAX_NAME_LENGTH);
  return start.replace(/[^\w-]/g, '_') || '_';
}

/** Users may type `plugin.name` for `plugin-name`. */
export function toFullName(name: string): string {
  return name.replace('.', '-');
}
