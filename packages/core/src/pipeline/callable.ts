import type { FilterInput } from '../contract/filter.js';
import type { Arguments, KernelFunction } from '../contract/function.js';
import { KernelError } from '../data/errors.js';
import { isRecord } from '../data/json.js';
import { describeIssues, type Schema, type Validation, validateWith } from '../data/schema.js';

interface Internals {
  readonly schema: Schema<unknown, Arguments> | undefined;
  readonly filters: readonly FilterInput[];
  readonly pluginFilters: readonly FilterInput[];
  /** The function stage's `Work`. */
  readonly work: object;
}

/** A function as the kernel sees it. */
export interface Callable extends KernelFunction, Internals {
  /** The same function as users see it. */
  readonly info: KernelFunction;
}

/** A function as users hold it. A `WeakMap` to its work would keep that alive until a full collection. */
class SealedFunction {
  readonly #callable: Callable;

  constructor(info: KernelFunction, { schema, filters, pluginFilters, work }: Internals) {
    const sealed = Object.assign(this, info);
    this.#callable = { ...info, schema, filters, pluginFilters, work, info: sealed };
    Object.freeze(this);
  }

  static open(fn: unknown): Callable | undefined {
    return isRecord(fn) && #callable in fn ? fn.#callable : undefined;
  }
}

export function createCallable(info: KernelFunction, internals: Internals): Callable {
  return SealedFunction.open(new SealedFunction(info, internals)) as Callable;
}

export function toCallable(info: KernelFunction): Callable {
  const fn = SealedFunction.open(info);
  if (fn) return fn;
  const message = 'Expected a function made by kernelFunction() or promptFunction().';
  throw new KernelError('invalid-function', message);
}

export function inPlugin(
  fn: Callable,
  pluginName: string,
  filters: readonly FilterInput[],
): Callable {
  return createCallable(
    { ...fn.info, pluginName, fullName: `${pluginName}-${fn.name}` },
    { ...fn, pluginFilters: [...filters, ...fn.pluginFilters] },
  );
}

/** `source` says where the arguments came from, if not from the caller. */
export function acceptArguments(
  fn: Callable,
  validation: Validation<Arguments>,
  source = '',
): Arguments {
  if (!validation.issues) return validation.value;
  throw new KernelError(
    'invalid-arguments',
    `Invalid arguments for "${fn.fullName}"${source}: ${describeIssues(validation.issues)}`,
  );
}

export async function parseArguments(
  fn: Callable,
  args: Arguments,
  source?: string,
): Promise<Arguments> {
  return acceptArguments(fn, await validateWith(fn.schema, args), source);
}

/**
 * The arguments as the function would get them. Throws `invalid-arguments` if they do not fit.
 *
 * @example judge(await validateArguments(context.function, rewritten));
 */
export function validateArguments(fn: KernelFunction, args: Arguments): Promise<Arguments> {
  return parseArguments(toCallable(fn), args);
}
