import type { KernelFunction } from 'kernel-filters';

/**
 * A kernel function behind getters. `T` is the type of its value.
 *
 * @example if (event.getFunction().getFullName() === 'orders-refund') throw new Error('No refunds');
 */
export class HookFunction<T = unknown> {
  /** The function as filters see it, with its `kind`, `jsonSchema` and `metadata`. */
  readonly function: KernelFunction<never, T>;

  constructor(fn: KernelFunction<never, T>) {
    this.function = fn;
  }

  getName(): string {
    return this.function.name;
  }

  /** `''` without a plugin. */
  getPluginName(): string {
    return this.function.pluginName ?? '';
  }

  getFullName(): string {
    return this.function.fullName;
  }

  getDescription(): string {
    return this.function.description;
  }
}
