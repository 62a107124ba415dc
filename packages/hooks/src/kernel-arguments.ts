import type { Arguments } from 'kernel-filters';

/**
 * A value as hooks read it. It is never parsed or converted.
 *
 * @example const style = event.getArguments().get<string>('style')?.value;
 */
export class ContextVariable<T = unknown> {
  readonly value: T;

  constructor(value: T) {
    this.value = value;
  }

  static of<T>(value: T): ContextVariable<T> {
    return new ContextVariable(value);
  }
}

export interface KernelArgumentsBuilder {
  withInput(value: unknown): this;
  withVariable(name: string, value: unknown): this;
  build(): KernelArguments;
}

/**
 * A call's arguments, with the methods of a `Map`. The object that it was made from never changes.
 *
 * @example event.getArguments().set('style', 'Seinfeld');
 */
export class KernelArguments implements Iterable<[string, ContextVariable]> {
  static readonly MAIN_KEY = 'input';
  #values: Arguments;

  constructor(values: Arguments = {}) {
    this.#values = values;
  }

  static Builder(): KernelArgumentsBuilder {
    const built = new KernelArguments();
    return {
      withInput(value) {
        return this.withVariable(KernelArguments.MAIN_KEY, value);
      },
      withVariable(name, value) {
        built.set(name, value);
        return this;
      },
      build: () => built.copy(),
    };
  }

  get size(): number {
    return Object.keys(this.#values).length;
  }

  has(name: string): boolean {
    return Object.hasOwn(this.#values, name);
  }

  get<T = unknown>(name: string): ContextVariable<T> | undefined {
    return this.has(name) ? new ContextVariable(this.#values[name] as T) : undefined;
  }

  getInput<T = unknown>(): ContextVariable<T> | undefined {
    return this.get(KernelArguments.MAIN_KEY);
  }

  /** Takes a plain value or a `ContextVariable`. */
  set(name: string, value: unknown): this {
    const plain: unknown = value instanceof ContextVariable ? value.value : value;
    this.#values = { ...this.#values, [name]: plain };
    return this;
  }

  delete(name: string): boolean {
    if (!this.has(name)) return false;
    const { [name]: _deleted, ...rest } = this.#values;
    this.#values = rest;
    return true;
  }

  copy(): KernelArguments {
    return new KernelArguments(this.#values);
  }

  /** The plain object, as `kernel.invoke` takes it. The same one until `set` or `delete`. */
  toJSON(): Arguments {
    return this.#values;
  }

  keys(): IterableIterator<string> {
    return Object.keys(this.#values).values();
  }

  *[Symbol.iterator](): IterableIterator<[string, ContextVariable]> {
    for (const [name, value] of Object.entries(this.#values)) {
      yield [name, new ContextVariable(value)];
    }
  }
}
