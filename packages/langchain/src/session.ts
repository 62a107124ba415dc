import { AsyncLocalStorage } from 'node:async_hooks';
import type { RunnableConfig } from '@langchain/core/runnables';
import {
  BlockedError,
  type ChatHistory,
  type ChatMessage,
  type ChatModel,
  type HostRun,
  type Kernel,
  KernelError,
  type KernelState,
} from 'kernel-filters';
import { GraphRun } from './graph-run.js';
import { type Library, outsideGraph } from './library.js';
import { Conversation } from './mapping/conversation.js';
import { fromModelError } from './mapping/response.js';
import type { TextListeners } from './model/tap.js';
import type { AgentTools } from './tools/agent-tools.js';
import { PlannedCalls } from './tools/planned-calls.js';
import { isUnguardedError, type Unguarded } from './unguarded.js';

/** What all calls of one agent share. */
export interface AgentSite {
  readonly library: Library;
  readonly kernel: Kernel;
  readonly unguarded: Unguarded;
  readonly agentTools: AgentTools;
  readonly signal: AbortSignal | undefined;
}

interface Opening {
  readonly messages: readonly ChatMessage[];
  readonly model?: ChatModel;
  readonly listeners?: TextListeners | undefined;
  readonly history?: ChatHistory;
}

/** One call of an agent. It is one run of the kernel, unless a middleware goes on after the answer. */
export class Session {
  readonly library: Library;
  readonly unguarded: Unguarded;
  readonly agentTools: AgentTools;
  readonly conversation: Conversation;
  readonly calls = new PlannedCalls();
  readonly config: RunnableConfig;
  /** The app sees the graph's state as it changes. */
  readonly isStreamed: boolean;
  /** A filter has ended the run at a tool call. */
  isTerminated = false;
  /** The error with which the call rejects, whatever the app's middleware makes of it. */
  failure: { readonly error: unknown } | undefined;
  readonly #site: AgentSite;
  readonly #state: KernelState | undefined;
  readonly #onFailure = new AbortController();
  /** The kernel tells by the async context whether a tool of another run made this call. */
  readonly #atCallSite = AsyncLocalStorage.snapshot();
  /** The kernel's own form of each provider's error that the app's middleware was given. */
  readonly #reported = new Map<unknown, unknown>();
  #run: GraphRun | undefined;

  constructor(
    site: AgentSite,
    config: RunnableConfig,
    state: KernelState | undefined,
    isStreamed: boolean,
  ) {
    this.#site = site;
    this.#state = state;
    this.library = site.library;
    this.unguarded = site.unguarded;
    this.agentTools = site.agentTools;
    this.conversation = new Conversation(site.library, site.unguarded);
    this.config = config;
    this.isStreamed = isStreamed;
  }

  get hasFilters(): boolean {
    return this.#site.kernel.filters.length > 0;
  }

  /** Aborts once the call has failed. */
  get failed(): AbortSignal {
    return this.#onFailure.signal;
  }

  /** The run that has no result yet, if there is one. */
  get current(): GraphRun | undefined {
    return this.#run?.result ? undefined : this.#run;
  }

  /** The current run, or a new one that begins as `describe` says. */
  open(describe: () => Opening): GraphRun {
    this.throwIfFailed();
    if (this.#run && (this.current || this.isTerminated)) return this.#run;
    const { kernel, agentTools } = this.#site;
    const { messages, model, listeners, history } = describe();
    const signals = [this.config.signal, this.#site.signal].filter(
      (signal) => signal !== undefined,
    );
    const options = {
      ...listeners,
      functions: agentTools.functions,
      message: messages.findLast(({ role }) => role === 'user')?.content,
      conversation: messages,
      model,
      history,
      state: this.#state,
      signal: signals.length > 1 ? AbortSignal.any(signals) : signals[0],
      concurrency: this.config.maxConcurrency,
      // LangGraph has its `recursionLimit`.
      maxToolRounds: Infinity,
    };
    const start = (): GraphRun =>
      new GraphRun(kernel, options, {
        name: 'a LangChain agent',
        onFailure: (error) => this.fail(error),
      });
    this.#run = this.#atCallSite(() => outsideGraph(start));
    return this.#run;
  }

  /** Whether an error of `run.request` is more than the failure of one request. */
  endsRun(error: unknown, run: HostRun): boolean {
    const isTerminated = error instanceof KernelError && error.code === 'terminated';
    return (
      run.signal.aborted || isTerminated || error instanceof BlockedError || isUnguardedError(error)
    );
  }

  /** Gives an error in the form that LangChain and the app know. */
  report(error: unknown): unknown {
    if (isUnguardedError(error)) this.fail(error);
    const reported = fromModelError(error);
    this.#reported.set(reported, error);
    return reported;
  }

  /** The reverse of `report`. */
  toKernelError(error: unknown): unknown {
    return this.#reported.get(error) ?? error;
  }

  fail(error: unknown): void {
    this.failure ??= { error: fromModelError(error) };
    this.#onFailure.abort(this.failure.error);
  }

  /** Fails the whole call, unless the app has allowed `name`. */
  refuse(name: string, problem: string): void {
    try {
      this.unguarded.refuse(name, problem);
    } catch (error) {
      throw this.report(error);
    }
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure.error;
  }

  /** Ends a run that a filter has terminated, and gives its value as text. */
  async finishTerminated(): Promise<string> {
    const run = this.#run as GraphRun;
    await run.end('');
    return run.text;
  }
}
