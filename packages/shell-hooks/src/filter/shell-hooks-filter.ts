import { checkOptions, type Filter, FilterOrder } from 'kernel-filters';
import type { HookEvent } from '../events.js';
import type { LoadedHooks } from '../handler.js';
import { FILTER_RULES, type ShellHooksOptions } from '../options.js';
import { Conversation, HookRunner } from '../running/runner.js';
import type { HookScope, Invocation } from './hook-scope.js';
import { PromptHooks } from './prompt-hooks.js';
import { ToolHooks } from './tool-hooks.js';

export interface ShellHooksFilter extends Filter {
  /** Resolves when no `async` hook is running. */
  settled(): Promise<void>;
}

export const FILTER_NAME = 'shell-hooks';

/** Inside every user's filter, so that none can change the arguments after a guard has judged them. */
const ORDER = FilterOrder.policy - 1;

/** Only the layers that some hook needs, each inside the one before. */
export function layersFor(
  scope: HookScope,
  { rendersPrompts }: { rendersPrompts: boolean },
): Filter[] {
  const has = (...events: HookEvent[]): boolean => events.some((e) => scope.runner.index.has(e));
  const prompts = new PromptHooks(scope);
  const tools = new ToolHooks(scope);
  const layers: (Filter | false)[] = [
    has('ErrorOccurred') && {
      order: FilterOrder.observer + 1,
      onFunctionInvocation: prompts.errors,
    },
    has('PreToolUse') && { onFunctionInvocation: tools.outer },
    has('PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'ErrorOccurred') && {
      onFunctionInvocation: tools.inner,
    },
    { onFunctionInvocation: prompts.invocation },
    // Prompt filters edit after `next`, so the outermost one sees the text that is sent.
    rendersPrompts &&
      has('UserPromptSubmit') && {
        order: FilterOrder.observer + 1,
        onPromptRender: prompts.render,
      },
  ];
  return layers.filter((layer) => layer !== false).map((layer) => ({ order: ORDER, ...layer }));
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
    isTurn: (context) => turnOf(context) === context,
    conversationOf(context) {
      const key = turnOf(context)?.history ?? context.root;
      if (!conversations.has(key)) conversations.set(key, new Conversation());
      return conversations.get(key) as Conversation;
    },
  };
  const parts = layersFor(scope, { rendersPrompts: true });
  return { name: FILTER_NAME, parts, settled: () => runner.settled() };
}
