import { KernelError } from '../data/errors.js';
import { ChainSet } from './chains.js';
import { checkFilter, servesStage, STAGE_METHODS } from './check-filter.js';
import type { Stage } from '../contract/context.js';
import type { Filter, FilterInput } from '../contract/filter.js';

/** Filters, outermost first. A change does not reach runs that have begun. */
export interface FilterList<Item> extends Iterable<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
  push(...filters: Item[]): number;
  unshift(...filters: Item[]): number;
  splice(start: number, deleteCount?: number, ...filters: Item[]): Item[];
  /** Removes the filter's first entry, and tells whether there was one. */
  remove(filter: Item): boolean;
}

interface Entry {
  /** What was pushed. */
  readonly given: FilterInput;
  /** The same, but a bare function of another stage is wrapped so that it keeps its stage. */
  readonly filter: FilterInput;
}

/** The one list behind `kernel.filters` and its per-stage views. */
export class FilterStore {
  #entries: readonly Entry[] = [];
  #chains: ChainSet | undefined;

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  set entries(entries: readonly Entry[]) {
    this.#entries = entries;
    this.#chains = undefined;
  }

  get chains(): ChainSet {
    return (this.#chains ??= new ChainSet(this.#entries.map(({ filter }) => filter)));
  }

  clone(): FilterStore {
    const copy = new FilterStore();
    copy.#entries = this.#entries;
    copy.#chains = this.chains;
    return copy;
  }
}

/** All of a store's filters, or those of one stage. */
export class FilterView<Item> implements FilterList<Item> {
  readonly #store: FilterStore;
  readonly #stage: Stage | undefined;

  constructor(store: FilterStore, stage?: Stage) {
    this.#store = store;
    this.#stage = stage;
  }

  get length(): number {
    return this.#visible().length;
  }

  at(index: number): Item | undefined {
    return [...this].at(index);
  }

  push(...filters: Item[]): number {
    this.#store.entries = [...this.#store.entries, ...filters.map((f) => this.#toEntry(f))];
    return this.length;
  }

  unshift(...filters: Item[]): number {
    this.#store.entries = [...filters.map((f) => this.#toEntry(f)), ...this.#store.entries];
    return this.length;
  }

  splice(start: number, deleteCount = Infinity, ...filters: Item[]): Item[] {
    const added = filters.map((filter) => this.#toEntry(filter));
    const { entries } = this.#store;
    const following = this.#visible().slice(start);
    const removed = following.slice(0, Math.max(0, deleteCount));
    const at = following[0] ? entries.indexOf(following[0]) : entries.length;
    this.#store.entries = entries.toSpliced(at, 0, ...added).filter((e) => !removed.includes(e));
    return removed.map((entry) => this.#toItem(entry));
  }

  remove(filter: Item): boolean {
    const index = this.#visible().findIndex((e) => e.given === filter || e.filter === filter);
    if (index >= 0) this.splice(index, 1);
    return index >= 0;
  }

  [Symbol.iterator](): Iterator<Item> {
    return this.#visible()
      .map((entry) => this.#toItem(entry))
      .values();
  }

  #visible(): readonly Entry[] {
    const stage = this.#stage;
    const { entries } = this.#store;
    return stage ? entries.filter(({ filter }) => servesStage(filter, stage)) : entries;
  }

  #toItem({ given, filter }: Entry): Item {
    return (this.#stage ? given : filter) as Item;
  }

  #toEntry(item: Item): Entry {
    checkFilter(item);
    const given = item as FilterInput;
    const stage = this.#stage;
    if (!stage || servesStage(given, stage)) return { given, filter: given };
    const method = STAGE_METHODS[stage];
    if (typeof given !== 'function') {
      const message = `This list takes a function or an object with ${method}. Use kernel.filters, or in a container the token FILTER.`;
      throw new KernelError('invalid-filter', message);
    }
    return { given, filter: { name: given.name, [method]: given } as Filter };
  }
}
