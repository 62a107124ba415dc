import type { ToolDefinition } from '../data/model.js';
import { KernelError, listChoices } from '../data/errors.js';
import type { FilterInput } from '../contract/filter.js';
import { checkName, toFullName } from '../data/names.js';
import { type Callable, inPlugin, toCallable } from './callable.js';
import type { KernelFunction } from '../contract/function.js';

/** Keyed by the work, which every registration shares, so that kernels made per request share them. */
const definitions = new WeakMap<object, ToolDefinition>();

function definitionOf(fn: Callable): ToolDefinition {
  const { fullName: name, description, jsonSchema: parameters } = fn;
  const known = definitions.get(fn.work);
  if (known?.name === name && known.parameters === parameters && known.description === description)
    return known;
  const definition = Object.freeze({ name, description, parameters });
  definitions.set(fn.work, definition);
  return definition;
}

/** A kernel's functions by full name. */
export class Registry {
  #byName = new Map<string, Callable>();
  /** What each function that the user holds became in its plugins. */
  #registrations = new Map<KernelFunction, readonly Callable[]>();
  #all: readonly KernelFunction[] | undefined;
  #allTools: readonly ToolDefinition[] | undefined;

  /** Adds all of the functions or none. */
  add(
    functions: readonly KernelFunction[],
    plugin?: { readonly name: string; readonly filters: readonly FilterInput[] },
  ): void {
    const added = new Map<string, [KernelFunction, Callable]>();
    for (const original of functions) {
      const given = toCallable(original);
      const fn = plugin ? inPlugin(given, plugin.name, plugin.filters) : given;
      checkName(fn.fullName, 'full function');
      if (this.#byName.has(fn.fullName) || added.has(fn.fullName)) {
        const taken = listChoices([...this.#byName.keys(), ...added.keys()]);
        const message = `There is already a function "${fn.fullName}". Names in use: ${taken}.`;
        throw new KernelError('duplicate-function', message);
      }
      added.set(fn.fullName, [original, fn]);
    }
    for (const [name, [original, fn]] of added) {
      this.#byName.set(name, fn);
      this.#registrations.set(original, [...(this.#registrations.get(original) ?? []), fn]);
    }
    this.#all = undefined;
    this.#allTools = undefined;
  }

  /** The same array until a function is added. */
  get all(): readonly KernelFunction[] {
    return (this.#all ??= Object.freeze([...this.#byName.values()].map(({ info }) => info)));
  }

  find(fullName: string): Callable | undefined {
    return this.#byName.get(fullName);
  }

  get(name: string, where = ''): Callable {
    const fn = this.#byName.get(toFullName(name));
    if (fn) return fn;
    const known = listChoices([...this.#byName.keys()]);
    throw new KernelError(
      'unknown-function',
      `There is no function "${name}"${where}. Functions: ${known}.`,
    );
  }

  /** A function that was added to a plugin runs as that plugin's, so that its filters apply. */
  resolve(target: KernelFunction | string): Callable {
    if (typeof target === 'string') return this.get(target);
    const registrations = this.#registrations.get(target);
    if (!registrations) return toCallable(target);
    if (registrations.length === 1) return registrations[0] as Callable;
    const names = listChoices(registrations.map((fn) => fn.fullName));
    throw new KernelError(
      'ambiguous-function',
      `"${target.name}" was added more than once. Invoke it by full name: ${names}.`,
    );
  }

  tools(selection: 'all' | readonly string[]): readonly ToolDefinition[] {
    if (selection === 'all')
      return (this.#allTools ??= Object.freeze([...this.#byName.values()].map(definitionOf)));
    return Object.freeze([...new Set(selection.map((name) => this.tool(name)))]);
  }

  tool(name: string): ToolDefinition {
    return definitionOf(this.get(name, ' (named in "tools")'));
  }

  /** A copy in which these functions replace those of their names, unless that would skip a filter. */
  with(functions: readonly KernelFunction[]): Registry {
    const copy = this.clone();
    for (const info of functions) {
      const fn = toCallable(info);
      const old = this.#byName.get(fn.fullName);
      if (!old) continue;
      const filters = [...fn.pluginFilters, ...fn.filters];
      if (![...old.pluginFilters, ...old.filters].every((filter) => filters.includes(filter))) {
        const message = `The function "${fn.fullName}" has filters, which another of its name would skip.`;
        throw new KernelError('duplicate-function', message);
      }
      copy.#byName.delete(fn.fullName);
      const others = this.#registrations.get(info)?.filter((registered) => registered !== old);
      copy.#registrations.set(info, others ?? []);
    }
    copy.add(functions);
    return copy;
  }

  clone(): Registry {
    const copy = new Registry();
    copy.#byName = new Map(this.#byName);
    copy.#registrations = new Map(this.#registrations);
    copy.#all = this.#all;
    copy.#allTools = this.#allTools;
    return copy;
  }
}
