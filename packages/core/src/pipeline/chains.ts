import type { AnyContext, Stage } from '../contract/context.js';
import type { Filter, FilterFunction, FilterInput, RefusedToolCall } from '../contract/filter.js';
import { compareOrders } from '../contract/filter-order.js';
import type { Callable } from './callable.js';
import { givenName, STAGE_METHODS } from './check-filter.js';

const STAGES = Object.keys(STAGE_METHODS) as Stage[];

export interface Layer {
  readonly name: string;
  readonly method: FilterFunction<AnyContext>;
  /** What the user registered. */
  readonly source: FilterInput;
}

export interface Chains extends Readonly<Record<Stage, readonly Layer[]>> {
  readonly refusalListeners: readonly ((call: RefusedToolCall) => Promise<void> | void)[];
  readonly maskers: readonly NonNullable<Filter['mask']>[];
}

interface Member {
  readonly filter: Filter;
  readonly name: string;
  readonly order: number;
  readonly promptsOnly: boolean;
  readonly source: FilterInput;
}

function membersOf(filter: Filter, inherited: Omit<Member, 'filter'>): Member[] {
  const { order = inherited.order, promptsOnly = inherited.promptsOnly } = filter;
  const member = { ...inherited, filter, order, promptsOnly };
  const parts = (filter.parts ?? []).flatMap((part) =>
    membersOf(part, { ...member, name: part.name ?? member.name }),
  );
  return [member, ...parts];
}

function compile(inputs: readonly FilterInput[], isNative: boolean): Chains {
  const members = inputs
    .flatMap((source, index) =>
      membersOf(typeof source === 'function' ? { onFunctionInvocation: source } : source, {
        name: givenName(source) ?? `anonymous #${index + 1}`,
        order: 0,
        promptsOnly: false,
        source,
      }),
    )
    .sort((a, b) => compareOrders(a.order, b.order));
  const tracers = members.filter(({ filter }) => filter.wrapFilter);
  const layersOf = (stage: Stage): Layer[] =>
    members.flatMap(({ filter, name, source, promptsOnly }) => {
      let method = filter[STAGE_METHODS[stage]]?.bind(filter) as Layer['method'] | undefined;
      if (!method || (promptsOnly && isNative)) return [];
      for (const tracer of tracers) {
        if (tracer.source === source) continue;
        method = tracer.filter.wrapFilter?.(method, { name, stage }) ?? method;
      }
      return { name, method, source };
    });
  return {
    ...(Object.fromEntries(STAGES.map((s) => [s, layersOf(s)])) as Record<Stage, Layer[]>),
    maskers: members.flatMap(({ filter }) => filter.mask?.bind(filter) ?? []),
    refusalListeners: members.flatMap(({ filter }) => filter.onToolCallRefused?.bind(filter) ?? []),
  };
}

const hasFilters = (fn: Callable): boolean => fn.filters.length > 0 || fn.pluginFilters.length > 0;

/** A fixed set of kernel and per-call filters, compiled once for each function that adds its own. */
export class ChainSet {
  readonly kernelFilters: readonly FilterInput[];
  readonly callFilters: readonly FilterInput[];
  /** For the functions that have no filters of their own. */
  #forNative: Chains | undefined;
  #forPrompt: Chains | undefined;
  #byFunction: WeakMap<Callable, Chains> | undefined;
  /** By prompt, then by tool, where the prompt has filters. */
  #byPair: WeakMap<Callable, WeakMap<Callable, readonly Layer[]>> | undefined;

  constructor(kernelFilters: readonly FilterInput[], callFilters: readonly FilterInput[] = []) {
    this.kernelFilters = kernelFilters;
    this.callFilters = callFilters;
  }

  for(fn: Callable): Chains {
    if (!hasFilters(fn)) {
      if (fn.kind === 'native') return (this.#forNative ??= this.#around(fn, []));
      return (this.#forPrompt ??= this.#around(fn, []));
    }
    this.#byFunction ??= new WeakMap();
    const known = this.#byFunction.get(fn);
    if (known) return known;
    const chains = this.#around(fn, [...fn.pluginFilters, ...fn.filters]);
    this.#byFunction.set(fn, chains);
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
    const layers = this.#around(tool, own)[stage];
    this.#byPair.set(prompt, byTool.set(tool, layers));
    return layers;
  }

  #around({ kind }: Callable, own: readonly FilterInput[]): Chains {
    return compile([...this.kernelFilters, ...own, ...this.callFilters], kind === 'native');
  }
}
