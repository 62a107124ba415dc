import { callerOf } from './caller.js';
import type { PromptRenderContext } from './context.js';
import type { Next } from './filter.js';

/** In characters. The oldest verdicts go first. */
const CAPACITY = 4_000_000;

/**
 * For a prompt filter that must not run on a replay, such as a hook with side effects. It remembers,
 * in this process, which questions the filter blocked or edited, and does the same to their replays.
 *
 * @example onPromptRender: (context, next) => memory.around(context, next, () => judge(context, next))
 */
export class QuestionMemory {
  /** The edited text by caller and question, or `null` for a block. */
  readonly #verdicts = new Map<string, string | null>();
  #size = 0;

  around(context: PromptRenderContext, next: Next, judge: () => Promise<void>): Promise<void> {
    if (!context.parent?.isHosted) return judge();
    return context.isReplay ? this.#repeat(context, next) : this.#judge(context, judge);
  }

  async #judge(context: PromptRenderContext, judge: () => Promise<void>): Promise<void> {
    const key = keyOf(context);
    const question = context.arguments.message;
    await judge();
    this.#forget(key);
    const verdict = context.status === 'blocked' || context.result ? null : context.renderedPrompt;
    if (verdict === question) return;
    this.#verdicts.set(key, verdict);
    this.#size += key.length + (verdict?.length ?? 0);
    for (const oldest of this.#verdicts.keys()) {
      if (this.#size <= CAPACITY) break;
      this.#forget(oldest);
    }
  }

  async #repeat(context: PromptRenderContext, next: Next): Promise<void> {
    const verdict = this.#verdicts.size > 0 ? this.#verdicts.get(keyOf(context)) : undefined;
    if (verdict === null) return context.block();
    await next(context);
    if (verdict !== undefined && context.status !== 'blocked') context.renderedPrompt = verdict;
  }

  #forget(key: string): void {
    const verdict = this.#verdicts.get(key);
    if (this.#verdicts.delete(key)) this.#size -= key.length + (verdict?.length ?? 0);
  }
}

function keyOf({ state, arguments: { message } }: PromptRenderContext): string {
  const { tenant, user } = callerOf(state);
  return JSON.stringify([tenant, user, message]);
}
