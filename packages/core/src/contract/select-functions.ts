import { checkOptions, optionRule } from '../data/check-options.js';
import { KernelError, listChoices } from '../data/errors.js';
import { compileWildcard } from '../data/wildcard.js';
import { toFullName } from '../data/names.js';
import type { KernelFunction } from './function.js';

/** A full name, in which `*` is any run of characters. An optional one may match no function. */
export type FunctionPattern = string | { readonly name: string; readonly optional?: boolean };

export interface FunctionSelector {
  /** Whether a pattern matches this function, or this full name. */
  matches(fn: KernelFunction | string): boolean;
  /**
   * Throws if a pattern that is not optional matches no function, so that a typo cannot switch a
   * guard off. It costs one look-up while the kernel's functions stay the same.
   */
  check(context: {
    readonly kernel: { readonly functions: readonly KernelFunction[] };
    readonly function: KernelFunction;
  }): void;
}

const RULES = { names: optionRule.required(optionRule.arrayOf(optionRule.functionPattern)) };

/** Anything else would match nothing, and so switch the guard off. */
function fullNameOf(fn: KernelFunction | string): string {
  const fullName = typeof fn === 'string' ? fn : fn?.fullName;
  if (typeof fullName === 'string') return fullName;
  throw new KernelError('invalid-arguments', 'matches() takes context.function, or a full name.');
}

/**
 * Compiles the function names that a filter was given. `option` names them in errors.
 *
 * @example const guarded = selectFunctions(['orders-*'], 'the "tools" of myFilter');
 */
export function selectFunctions(
  patterns: readonly FunctionPattern[],
  option: string,
): FunctionSelector {
  checkOptions(option, { names: patterns }, RULES);
  const compiled = patterns.map((pattern: FunctionPattern) => {
    const { name, optional } = typeof pattern === 'string' ? { name: pattern } : { ...pattern };
    return { name, optional, test: compileWildcard(toFullName(name)) };
  });
  const checked = new WeakSet<readonly KernelFunction[]>();
  return {
    matches(fn) {
      const fullName = fullNameOf(fn);
      return compiled.some(({ test }) => test(fullName));
    },
    check({ kernel: { functions }, function: current }) {
      if (checked.has(functions)) return;
      const names = functions.map((fn) => fn.fullName);
      const unmatched = compiled.filter(({ optional, test }) => !optional && !names.some(test));
      if (unmatched.length === 0) checked.add(functions);
      // A function that is invoked without being added to the kernel counts too.
      const typo = unmatched.find(({ test }) => !test(current.fullName));
      if (!typo) return;
      throw new KernelError(
        'unmatched-pattern',
        `"${typo.name}" in ${option} matches no function. Functions: ${listChoices(names)}. ` +
          `If it may be absent, write { name: '${typo.name}', optional: true }.`,
      );
    },
  };
}
