import { type AnyContext, KernelError } from 'kernel-filters';
import { type KernelHookEvent, TAKE_OVER } from './hook-event.js';
import { AnswerHook, HOOK_KINDS, type HookKind, type KernelHook } from './kernel-hook.js';

export interface NamedHook {
  readonly name: string;
  readonly hook: KernelHook;
  readonly priority: number;
}

/** The hooks for one kind of event, in the order in which they run. */
export class HookSequence {
  readonly holdsText: boolean;
  readonly #hooks: readonly NamedHook[];

  constructor(hooks: readonly NamedHook[]) {
    this.#hooks = hooks.toSorted((a, b) => b.priority - a.priority);
    this.holdsText = hooks.some(({ hook }) => hook instanceof AnswerHook && !hook.allowsStreaming);
  }

  /** Hands the event from hook to hook. Resolves to the last one, or to nothing if a hook blocked. */
  async run<Event extends KernelHookEvent>(
    first: Event,
    context: Event['context'] & AnyContext,
  ): Promise<Event | undefined> {
    let event = first;
    event.context = context;
    for (const { name, hook } of this.#hooks) {
      const verdict: unknown = hook.test(event);
      // Only `false` skips a hook: a guard whose `test` forgets to return still runs.
      if ((isThenable(verdict) ? await verdict : verdict) === false) continue;
      let returned: unknown = hook.execute(event);
      if (isThenable(returned)) returned = await returned;
      if (context.status === 'blocked') return undefined;
      const successor = (returned === undefined ? event : returned) as Event;
      const problem =
        successor instanceof first.constructor
          ? successor[TAKE_OVER](event)
          : `must return a ${first.constructor.name} or nothing`;
      if (problem) throw new KernelError('invalid-hook', `The hook "${name}" ${problem}.`);
      successor.context = context;
      event = successor;
    }
    return event;
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
}

/** A fixed set of hooks. A kind without hooks is `undefined`. */
export type HookTable = Readonly<Record<HookKind, HookSequence | undefined>>;

export function toTable(hooks: readonly NamedHook[]): HookTable {
  const entries = HOOK_KINDS.map((kind) => {
    const ofKind = hooks.filter(({ hook }) => hook.kind === kind);
    return [kind, ofKind.length > 0 ? new HookSequence(ofKind) : undefined];
  });
  return Object.fromEntries(entries) as HookTable;
}
