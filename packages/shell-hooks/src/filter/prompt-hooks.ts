import {
  ModelError,
  type Next,
  type PromptRenderContext,
  QuestionMemory,
  valueToText,
} from 'kernel-filters';
import type { Match } from '../matching/hook-index.js';
import { resultText } from '../running/tool-result.js';
import { joinTexts, type Verdict } from '../running/verdict.js';
import { type HookScope, halt, type Invocation, occasionOf, stopReasons } from './hook-scope.js';

/** Both hosts end the turn after this many. */
const MAX_CONTINUATIONS = 8;

const isBlocked = ({ status }: PromptRenderContext): boolean => status === 'blocked';

/** The hooks around a user's turn, and around a prompt function that the model calls. */
export class PromptHooks {
  readonly #scope: HookScope;
  /** So that a retry does not run the hooks again on the same text. */
  readonly #submitted = new WeakMap<Invocation, { prompt: string; verdict: Verdict }>();
  readonly #questions = new QuestionMemory();

  constructor(scope: HookScope) {
    this.#scope = scope;
  }

  around(context: Invocation, next: Next): Promise<void> {
    if (this.#scope.isTurn(context)) return this.#turn(context, next);
    if (!context.toolCall) return next();
    const { matches } = this.#scope.planner.planFor(context.function);
    return this.#untilStop(context, next, matches.SubagentStop);
  }

  readonly render = (context: PromptRenderContext, next: Next): Promise<void> => {
    if (!this.#scope.isTurn(context.parent as Invocation)) return next();
    return this.#questions.around(context, next, () => this.#render(context, next));
  };

  async #render(context: PromptRenderContext, next: Next): Promise<void> {
    const turn = context.parent as Invocation;
    // A chat's question is judged as it was typed. Any other prompt has its text once it is rendered.
    const { isChat } = context.function;
    if (isChat) await this.#submit(context, valueToText(context.arguments.message));
    if (!isBlocked(context)) await next();
    if (!isChat && !isBlocked(context)) await this.#submit(context, context.renderedPrompt);
    if (isBlocked(context)) return;
    const notes = joinTexts(this.#scope.conversationOf(turn).notes.splice(0));
    if (!notes) return;
    const content = `From hooks that ran in the background: ${notes}`;
    context.addMessage({ role: 'user', content });
  }

  readonly errors = async (context: Invocation, next: Next): Promise<void> => {
    context.allowStreaming();
    try {
      await next();
    } catch (error) {
      if (context.signal.aborted || (context.parent && !this.#scope.isTurn(context))) throw error;
      const errorContext = error instanceof ModelError ? 'model_call' : 'system';
      const occasion = { ...occasionOf(this.#scope, context), error, errorContext } as const;
      await this.#scope.runner.fireEvent('ErrorOccurred', occasion);
      throw error;
    }
  };

  async #turn(context: Invocation, next: Next): Promise<void> {
    const stopHooks = context.endsTurn ? this.#scope.runner.index.match('Stop') : [];
    await this.#untilStop(context, next, stopHooks);
    const stopReason = stopReasons.get(context.root);
    if (stopReason && context.status !== 'blocked' && context.status !== 'paused') {
      context.result.metadata = { ...context.result.metadata, stopReason };
    }
  }

  async #submit(context: PromptRenderContext, prompt: string): Promise<void> {
    const turn = context.parent as Invocation;
    let submitted = this.#submitted.get(turn);
    if (submitted?.prompt !== prompt) {
      const occasion = { ...occasionOf(this.#scope, turn), prompt };
      const verdict = await this.#scope.runner.fireEvent('UserPromptSubmit', occasion);
      submitted = { prompt, verdict };
      this.#submitted.set(turn, submitted);
    }
    const { stopReason, reason, context: content } = submitted.verdict;
    const refusal = stopReason ?? reason;
    if (refusal) return context.block(refusal);
    if (!content) return;
    // Some models refuse a system message that follows any other kind.
    const earlier = turn.history?.messages ?? [];
    const isFirst = !turn.isHosted && earlier.every(({ role }) => role === 'system');
    context.addMessage({ role: isFirst ? 'system' : 'user', content });
  }

  /** Runs the prompt, and lets Stop or SubagentStop hooks send the model back to work. */
  async #untilStop(context: Invocation, next: Next, matches: readonly Match[]): Promise<void> {
    if (matches.length === 0) return next();
    let continuations = 0;
    /** The verdict on the answer that ends the turn. */
    let last: Verdict | undefined;
    const hear = async (answer: string): Promise<Verdict> => {
      const isContinuing = continuations > 0;
      const occasion = { ...occasionOf(this.#scope, context), answer, isContinuing };
      const verdict = await this.#scope.runner.fire(matches, occasion);
      if (verdict.stopReason) halt(context, verdict.stopReason);
      return verdict;
    };
    context.beforeFinish(async (answer) => {
      last = await hear(answer);
      const feedback = joinTexts([last.decision === 'deny' && last.reason, last.context]);
      if (!feedback || last.stopReason || continuations === MAX_CONTINUATIONS) return undefined;
      last = undefined;
      continuations++;
      return `Stop hook feedback: ${feedback}`;
    });
    await next();
    if (context.status === 'blocked' || context.status === 'paused') return;
    // After `terminate`, the round limit or a cached answer, the hooks hear of the end and cannot undo it.
    const { updatedOutput } = last ?? (await hear(resultText(context.result.value)));
    if (context.toolCall && updatedOutput !== undefined) {
      context.result = { ...context.result, value: updatedOutput };
    }
  }
}
