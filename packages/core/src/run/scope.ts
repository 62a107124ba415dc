import type { ChatModel } from '../chat/model.js';
import { ToolError } from '../errors.js';
import type { ChainSet } from '../filters/chains.js';
import type { FilterStore } from '../filters/filter-list.js';
import type { StageContext } from '../filters/stage-context.js';
import type { Registry } from '../functions/registry.js';
import type { Kernel } from '../kernel.js';
import type { Cancellation } from './cancellation.js';
import { isRunaway } from './nesting.js';
import type { KernelState } from './options.js';

/** What one call of the kernel shares with everything nested in it. */
export class Run {
  readonly #cancellation: Cancellation;
  #id: string | undefined;
  #faults: Set<unknown> | undefined;

  constructor(cancellation: Cancellation, id?: string) {
    this.#cancellation = cancellation;
    this.#id = id;
  }

  get id(): string {
    return (this.#id ??= crypto.randomUUID());
  }

  /** Ends the run in a way that no filter can catch. Returns the error, to be thrown. */
  fail(error: unknown): unknown {
    this.#cancellation.abort(error);
    return error;
  }

  blameFilter(error: unknown): void {
    if (!(error instanceof ToolError)) (this.#faults ??= new Set()).add(error);
  }

  /** Whether the error must reject the run, even when it comes out of a tool. */
  isFault(error: unknown): boolean {
    return this.#faults?.has(error) === true || isRunaway(error);
  }
}

/** What a nested call inherits. */
export interface Scope {
  readonly run: Run;
  readonly registry: Registry;
  readonly store: FilterStore;
  readonly chains: ChainSet;
  readonly state: KernelState;
  /** The call's model, or else the kernel's. */
  readonly model: ChatModel | undefined;
  /** `fromBody` is true for the kernel that a native function gets. */
  bind(caller: StageContext, fromBody: boolean): Kernel;
}

/** Where a bound kernel's calls come from. */
export interface Binding {
  readonly caller: StageContext;
  readonly fromBody: boolean;
}
