import type { AnyContext, Stage } from '../contract/context.js';
import type { Filter, FilterFunction, FilterInput, RefusedToolCall } from '../contract/filter.js';
import { compareOrders } from '../contract/filter-order.js';
import type { KernelFunction } from '../contract/function.js';
import type { Callable } from './callable.js';
import { givenName, STAGE_METHODS } from './check-filter.js';

const STAGES = Object.keys(STAGE_METHODS) as Stage[];

export interface Layer {
  readonly name: string;
  readonly method: FilterFunction<AnyContext>;
  /** What the user registered. */
  readonly source: FilterInput;
  /** The filter itself, and those of which it is a part, if they have `skips`. */
  readonly selective: readonly Filter[];
}

export interface Chains extends Readonly<Record<Stage, readonly Layer[]>> {
  readonly refusalListeners: readonly ((call: RefusedToolCall) => Promise<void> | void)[];
  readonly maskers: readonly NonNullable<Filter['mask']>[];
  /** Some layer may skip some function. */
  readonly isSelective: boolean;
}

interface Member extends Omit<Layer, 'method'> {
  readonly filter: Filter;
  readonly order: number;
}

function membersOf(filter: Filter, inherited: Omit<Member, 'filter'>): Member[] {
  const { order = inherited.order } = filter;
  const selective = filter.skips ? [...inherited.selective, filter] : inherited.selective;
  const member = { ...inherited, filter, order, selective };
  const parts = (filter.parts ?? []).flatMap((part) =>
    membersOf(part, { ...member, name: part.name ?? member.name }),
  );
  return [member, ...parts];
}

function compile(inputs: readonly FilterInput[]): Chains {
  const members = inputs
    .flatMap((source, index) =>
      membersOf(typeof source === 'function' ? { onFunctionInvocation: source } : source, {
        name: givenName(source) ?? `anonymous #${index + 1}`,
        order: 0,
        selective: [],
        source,
      }),
    )
    .sort((a, b) => compareOrders(a.order, b.order));
  const tracers = members.filter(({ filter }) => filter.wrapFilter);
  const layersOf = (stage: Stage): Layer[] =>
    members.flatMap(({ filter, name, source, selective }) => {
      let method = filter[STAGE_METHODS[stage]]?.bind(filter) as Layer['method'] | undefined;
      if (!method) return [];
      for (const tracer of tracers) {
        if (tracer.source === source) continue;
        method = tracer.filter.wrapFilter?.(method, { name, stage }) ?? method;
      }
      return { name, method, source, selective };
    });
  return {
    ...byStage(layersOf),
    maskers: members.flatMap(({ filter }) => filter.mask?.bind(filter) ?? []),
    refusalListeners: members.flatMap(({ filter }) => filter.onToolCallRefused?.bind(filter) ?? []),
    isSelective: members.some(({ filter }) => filter.skips),
  };
}

function byStage(layersOf: (stage: Stage) => Layer[]): Record<Stage, Layer[]> {
  const entries = STAGES.map((stage) => [stage, layersOf(stage)]);
  return Object.fromEntries(entries) as Record<Stage, Layer[]>;
}

/** A filter whose `skips` throws is broken, so its layer stays and throws that error. */
function layersFor({ info }: Callable, layers: readonly Layer[]): Layer[] {
  const kept: Layer[] = [];
  for (const layer of layers) {
    try {
      if (!layer.selective.some((filter) => filter.skips?.(info) === true)) kept.push(layer);
    } catch (error) {
      kept.push({ ...layer, method: () => Promise.reject(error) });
    }
  }
  return kept;
}

const hasFilters = (fn: Callable): boolean => fn.filters.length > 0 || fn.pluginFilters.length > 0;

/** A fixed set of kernel and per-call filters, compiled once for each function that needs its own chains. */
export class ChainSet {
  readonly kernelFilters: readonly FilterInput[];
  readonly callFilters: readonly FilterInput[];
  #shared: Chains | undefined;
  #byFunction: WeakMap<KernelFunction, Chains> | undefined;
  /** By prompt, then by tool, where the prompt has filters. */
  #byPair: WeakMap<Callable, WeakMap<Callable, readonly Layer[]>> | undefined;

  constructor(kernelFilters: readonly FilterInput[], callFilters: readonly FilterInput[] = []) {
    this.kernelFilters = kernelFilters;
    this.callFilters = callFilters;
  }

  for(fn: Callable): Chains {
    const known = this.#byFunction?.get(fn.info);
    if (known) return known;
    const all = hasFilters(fn)
      ? this.#around([...fn.pluginFilters, ...fn.filters])
      : (this.#shared ??= this.#around([]));
    if (all === this.#shared && !all.isSelective) return all;
    const chains = { ...all, ...byStage((stage) => layersFor(fn, all[stage])) };
    this.#byFunction ??= new WeakMap();
    this.#byFunction.set(fn.info, chains);
    return chains;
  }

  /** A tool call belongs to the prompt that runs the loop as well as to the tool. */
  forToolCall(prompt: Callable, tool: Callable): readonly Layer[] {
    const stage = 'auto-function-invocation';
    if (!hasFilters(prompt) || prompt === tool) return this.for(tool)[stage];
    this.#byPair ??= new WeakMap();
    const byTool = this.#byPair.get(prompt) ?? new WeakMap<Callable, readonly Layer[]>();
    const known = byTool.get(tool);
    if (known) return known;
    const toolPlugin = tool.pluginFilters.filter((f) => !prompt.pluginFilters.includes(f));
    const own = [...prompt.pluginFilters, ...toolPlugin, ...prompt.filters, ...tool.filters];
    const layers = layersFor(tool, this.#around(own)[stage]);
    this.#byPair.set(prompt, byTool.set(tool, layers));
    return layers;
  }

  #around(own: readonly FilterInput[]): Chains {
    return compile([...this.kernelFilters, ...own, ...this.callFilters]);
  }
}
