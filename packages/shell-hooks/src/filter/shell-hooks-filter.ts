import { checkOptions, type Filter, FilterOrder } from 'kernel-filters';
import { TOOL_EVENTS } from '../events.js';
import type { LoadedHooks } from '../handler.js';
import { ToolPlanner } from '../matching/tool-planner.js';
import { FILTER_RULES, type ShellHooksOptions } from '../options.js';
import { type Conversation, HookRunner, newConversation } from '../running/runner.js';
import type { HookScope, Invocation } from './hook-scope.js';
import { PromptHooks } from './prompt-hooks.js';
import { aroundCall } from './tool-hooks.js';

export interface ShellHooksFilter extends Filter {
  /** Resolves when no `async` hook is running. */
  settled(): Promise<void>;
}

/** Inside every user's filter, so that none can change the arguments after a guard has judged them. */
const ORDER = FilterOrder.policy - 1;

/** Outside them: errors travel outwards, and prompt filters edit after `next`. */
const OUTER_ORDER = FilterOrder.observer + 1;

/** A call that no hook matches meets one layer. */
export function createFilter(scope: HookScope): Filter {
  const { runner, planner } = scope;
  const prompts = new PromptHooks(scope);
  const parts: Filter[] = [];
  if (runner.index.has('ErrorOccurred')) {
    parts.push({ order: OUTER_ORDER, onFunctionInvocation: prompts.errors });
  }
  const judgesPrompts = runner.index.has('UserPromptSubmit');
  if (judgesPrompts || runner.index.hasAsync) {
    parts.push({ order: OUTER_ORDER, onPromptRender: prompts.render });
  }
  const hasToolHooks = TOOL_EVENTS.some((event) => runner.index.has(event));
  return {
    name: 'shell-hooks',
    order: ORDER,
    parts,
    ignoresQuestion: !judgesPrompts,
    ...(judgesPrompts && !hasToolHooks && { requires: ['prompt-render'] }),
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      const { function: fn } = context;
      const named = fn.kind === 'inline' ? undefined : fn;
      if (!context.parent) planner.check(context.kernel.functions, named);
      const work = fn.kind === 'native' ? next : () => prompts.around(context, next);
      const call = named && planner.planFor(named).callWith(context.arguments);
      return call?.isOfInterest ? aroundCall(scope, context, work, call) : work();
    },
  };
}

/** The outermost prompt around an invocation, itself included. */
function turnOf(context: Invocation): Invocation | undefined {
  const outer = context.parent && turnOf(context.parent);
  return outer ?? (context.function.kind === 'native' ? undefined : context);
}

/**
 * Runs hooks on every call of a kernel. SessionStart and SessionEnd need `startSession`.
 *
 * @example kernel.filters.push(shellHooksFilter(await loadHooks(['hooks.json'])));
 */
export function shellHooksFilter(
  hooks: LoadedHooks,
  options: ShellHooksOptions = {},
): ShellHooksFilter {
  checkOptions('shellHooksFilter', options, FILTER_RULES);
  const runner = new HookRunner(hooks, options);
  // One filter serves many users, so an id and an async hook's context belong to one history.
  const conversations = new WeakMap<object, Conversation>();
  const scope: HookScope = {
    runner,
    planner: new ToolPlanner(runner.index, options.toolAliases),
    isTurn: (context) => turnOf(context) === context,
    conversationOf(context) {
      const key = turnOf(context)?.history ?? context.root;
      if (!conversations.has(key)) conversations.set(key, newConversation());
      return conversations.get(key) as Conversation;
    },
  };
  return { ...createFilter(scope), settled: () => runner.settled() };
}
