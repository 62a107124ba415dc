import {
  type AnyContext,
  type AutoFunctionInvocationContext,
  type ChatCompletionContext,
  type Filter,
  type FunctionInvocationContext,
  KernelError,
  type Next,
  type PromptRenderContext,
  QuestionMemory,
  type Stage,
} from 'kernel-filters';
import { type HookTable, type NamedHook, toTable } from './hook-table.js';
import { HOOK_KINDS, KernelHook, STAGE_OF } from './kernel-hook.js';
import { aroundFunction, aroundRender, aroundRequest, aroundToolCall } from './stages.js';

const invalidHook = (problem: string): KernelError => new KernelError('invalid-hook', problem);

function checkHook(hook: unknown): void {
  if (typeof hook === 'function' && hook.prototype instanceof KernelHook) {
    throw invalidHook(`${hook.name} is a class. Give an instance of it.`);
  }
  if (!(hook instanceof KernelHook) || !HOOK_KINDS.includes(hook.kind)) {
    throw invalidHook(`A hook extends one of: ${HOOK_KINDS.map((k) => `${k}Hook`).join(', ')}.`);
  }
  const { name } = hook.constructor;
  if (typeof hook.execute !== 'function' || hook.execute === KernelHook.prototype.execute) {
    throw invalidHook(`The hook ${name} needs an execute method.`);
  }
  if (typeof hook.priority !== 'number' || Number.isNaN(hook.priority)) {
    throw invalidHook(`The priority of the hook ${name} must be a number.`);
  }
}

/** Shared by all sets, so that merging two never takes unnamed hooks for the same one. */
let unnamedHooks = 0;

/**
 * A set of class hooks, as one filter. A change does not reach runs that have begun.
 *
 * @example kernel.filters.push(new KernelHooks([new AuditHook(), new StyleHook()]));
 */
export class KernelHooks implements Filter {
  readonly #questions = new QuestionMemory();
  readonly #byName = new Map<string, NamedHook>();
  /** The hooks that this set had when a run first met it. */
  readonly #tableByRun = new WeakMap<object, HookTable>();
  #table: HookTable | undefined;

  constructor(hooks: readonly KernelHook[] = []) {
    if (!Array.isArray(hooks)) throw invalidHook('new KernelHooks() takes an array of hooks.');
    for (const hook of hooks as readonly KernelHook[]) this.addHook(hook);
  }

  /** A new set in which priorities count across all of the given ones. Of two names, the later wins. */
  static merge(...sets: readonly (KernelHooks | undefined)[]): KernelHooks {
    const merged = new KernelHooks();
    for (const set of sets) for (const [name, hook] of set?.hooks ?? []) merged.addHook(hook, name);
    return merged;
  }

  /** A copy, by name. */
  get hooks(): ReadonlyMap<string, KernelHook> {
    return new Map([...this.#byName].map(([name, { hook }]) => [name, hook]));
  }

  /** A set whose hooks all need a prompt or a request is refused where there is none. */
  get requires(): Stage[] {
    const stages = new Set([...this.#byName.values()].map(({ hook }) => STAGE_OF[hook.kind]));
    const needsPrompt = [...stages].every((s) => s === 'prompt-render' || s === 'chat-completion');
    return needsPrompt ? [...stages] : [];
  }

  /** Returns the hook's name, made up if none is given. A name in use has its hook replaced. */
  addHook(hook: KernelHook, name?: string): string {
    checkHook(hook);
    if (name !== undefined && typeof name !== 'string') {
      throw invalidHook('addHook() takes one hook and, optionally, a string to name it.');
    }
    name ??= `${hook.constructor.name || hook.kind}#${++unnamedHooks}`;
    this.#byName.set(name, { name, hook, priority: hook.priority });
    this.#table = undefined;
    return name;
  }

  /** Takes a name or the hook itself, and tells whether it was there. */
  removeHook(target: string | KernelHook): boolean {
    const found = [...this.#byName.values()].filter((e) => e.name === target || e.hook === target);
    for (const { name } of found) this.#byName.delete(name);
    this.#table = undefined;
    return found.length > 0;
  }

  onFunctionInvocation(context: FunctionInvocationContext, next: Next): Promise<void> {
    return aroundFunction(this.#tableFor(context), context, next);
  }

  onPromptRender(context: PromptRenderContext, next: Next): Promise<void> {
    const table = this.#tableFor(context);
    if (!table.PromptRendering && !table.PromptRendered) return next(context);
    return this.#questions.around(context, next, () => aroundRender(table, context, next));
  }

  onChatCompletion(context: ChatCompletionContext, next: Next): Promise<void> {
    return aroundRequest(this.#tableFor(context), context, next);
  }

  onAutoFunctionInvocation(context: AutoFunctionInvocationContext, next: Next): Promise<void> {
    return aroundToolCall(this.#tableFor(context), context, next);
  }

  #tableFor({ root }: AnyContext): HookTable {
    const known = this.#tableByRun.get(root);
    if (known) return known;
    this.#table ??= toTable([...this.#byName.values()]);
    this.#tableByRun.set(root, this.#table);
    return this.#table;
  }
}
