import { invalidOption, isRecord, type KernelFunction } from 'kernel-filters';
import { LRUCache } from 'lru-cache';
import type { HookIndex } from './hook-index.js';
import { findNearMisses, nearMissError } from './near-misses.js';
import { type ToolAlias, type ToolAliases, toolNames } from './tool-names.js';
import { ToolPlan } from './tool-plan.js';

type Functions = readonly KernelFunction[];

const MAX_REMEMBERED_KERNELS = 100;

/** Apps make a kernel or a session for each request, with the same names each time. */
const namesThatPassed = new WeakMap<HookIndex, LRUCache<string, true>>();

/** Ties the hooks to a kernel's functions, and refuses the slips that would switch a guard off. */
export class ToolPlanner {
  readonly #index: HookIndex;
  /** By the function's full name. `key` is that name as the option has it. */
  readonly #aliases = new Map<string, ToolAlias & { readonly key: string }>();
  readonly #plans = new WeakMap<KernelFunction, ToolPlan>();
  /** By a kernel's functions: those that passed the check when invoked, or the list itself. */
  readonly #passed = new WeakMap<Functions, WeakSet<KernelFunction | Functions>>();

  constructor(index: HookIndex, aliases: ToolAliases = {}) {
    this.#index = index;
    for (const [key, given] of Object.entries(aliases)) {
      const alias = typeof given === 'string' ? { name: given } : given;
      this.#aliases.set(key.replace('.', '-'), { ...alias, key });
    }
  }

  planFor(fn: KernelFunction): ToolPlan {
    const known = this.#plans.get(fn);
    if (known) return known;
    const plan = new ToolPlan(this.#index, fn, this.#aliases.get(fn.fullName));
    this.#plans.set(fn, plan);
    return plan;
  }

  /** `invoked` need not be one of the kernel's functions. */
  check(functions: Functions, invoked?: KernelFunction): void {
    const passed = this.#passed.get(functions) ?? new WeakSet();
    if (passed.has(invoked ?? functions)) return;
    const all = invoked && !functions.includes(invoked) ? [...functions, invoked] : functions;
    this.checkAliases(all);
    this.#checkMatchers(all);
    this.#passed.set(functions, passed.add(invoked ?? functions));
  }

  /** An alias for no function, or for no argument, would leave its guards with nothing to judge. */
  checkAliases(functions: Functions): void {
    for (const [fullName, alias] of this.#aliases) {
      const fn = functions.find((each) => each.fullName === fullName);
      if (!fn) {
        throw invalidOption(
          `toolAliases names "${alias.key}", which is no function of the kernel. ` +
            "Each key is a function's full name: { 'shell.run': 'Bash' }.",
        );
      }
      const { properties } = fn.jsonSchema;
      const known = isRecord(properties) ? Object.keys(properties) : [];
      const unknown = Object.keys(alias.arguments ?? {}).find((name) => !known.includes(name));
      if (unknown === undefined || known.length === 0) continue;
      throw invalidOption(
        `toolAliases renames "${unknown}", which is no argument of "${alias.key}". ` +
          `Its arguments: ${known.join(', ')}.`,
      );
    }
  }

  #checkMatchers(functions: Functions): void {
    const passed =
      namesThatPassed.get(this.#index) ?? new LRUCache({ max: MAX_REMEMBERED_KERNELS });
    namesThatPassed.set(this.#index, passed);
    const names = functions.map((fn) => toolNames(fn, this.#aliases.get(fn.fullName), 'claude'));
    const key = names.join(' ');
    if (passed.get(key)) return;
    const plans = functions.map((fn) => this.planFor(fn));
    const [nearMiss] = findNearMisses(this.#index, plans);
    if (nearMiss) throw nearMissError(nearMiss);
    passed.set(key, true);
  }
}
