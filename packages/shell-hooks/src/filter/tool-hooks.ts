import { type ContentPart, isRecord, KernelError, type Next, RichContent } from 'kernel-filters';
import type { HookEvent } from '../events.js';
import type { Match, ToolPlan } from '../matching/hook-index.js';
import { Judgement } from '../running/judgement.js';
import type { Facts } from '../running/payload.js';
import { joinTexts } from '../running/read-output.js';
import type { Verdict } from '../running/verdict.js';
import { type HookScope, halt, type Invocation, occasionOf } from './hook-scope.js';

/**
 * A hook may quote what a tool returned, so its words go to the model as a user's, never as a
 * system message. A call from code or a template has no model to tell.
 */
function tell(context: Invocation, event: HookEvent, text: string | undefined): void {
  if (!text) return;
  context.toolCall?.history.addUserMessage(
    `${event} hook on ${context.function.fullName}: ${text}`,
  );
}

/** A hook answers in the form in which it got the result, so content blocks become content again. */
function toValue(output: unknown): unknown {
  const blocks: unknown[] = Array.isArray(output) ? output : [];
  const parts = blocks
    .filter(isRecord)
    .flatMap(({ type, text, data, mimeType, source }): ContentPart[] => {
      const image = isRecord(source) ? source : { data, media_type: mimeType };
      const isInline = typeof image.data === 'string' && typeof image.media_type === 'string';
      const url = isInline
        ? `data:${String(image.media_type)};base64,${String(image.data)}`
        : image.url;
      if (type === 'image' && typeof url === 'string') return [{ type, url }];
      return type === 'text' && typeof text === 'string' ? [{ type, text }] : [];
    });
  return parts.length > 0 && parts.length === blocks.length ? new RichContent(parts) : output;
}

/**
 * Two layers around each function, because the kernel validates a rewrite between them: the outer
 * one lets hooks judge and rewrite, and the inner one sees the arguments that will run.
 */
export class ToolHooks {
  readonly #scope: HookScope;
  /** Calls that have passed the outer layer and not yet reached the inner one. */
  readonly #judged = new WeakMap<Invocation, Judgement>();

  constructor(scope: HookScope) {
    this.#scope = scope;
  }

  readonly outer = (context: Invocation, next: Next): Promise<void> => {
    context.allowStreaming();
    if (context.function.kind === 'inline') return next();
    const plan = this.#scope.runner.planFor(context.function);
    const matches = plan.select('PreToolUse', context.arguments);
    return matches.length === 0 ? next() : this.#guard(context, next, plan, matches);
  };

  readonly inner = (context: Invocation, next: Next): Promise<void> => {
    context.allowStreaming();
    if (context.function.kind === 'inline') return next();
    const plan = this.#scope.runner.planFor(context.function);
    const judgement = this.#judged.get(context);
    if (judgement) return this.#admit(context, next, plan, judgement);
    return plan.watchesOutcome ? this.#watch(context, next, plan) : next();
  };

  async #guard(
    context: Invocation,
    next: Next,
    plan: ToolPlan,
    matches: readonly Match[],
  ): Promise<void> {
    const original = context.arguments;
    const judgement = new Judgement(
      this.#scope.runner,
      plan,
      original,
      occasionOf(this.#scope, context),
    );
    await judgement.hear(matches);
    if (judgement.isRefused) return this.#refuse(context, judgement.verdict);
    if (judgement.isRewritten) context.arguments = judgement.arguments;
    this.#judged.set(context, judgement);
    try {
      await next();
    } catch (error) {
      const isInvalid = error instanceof KernelError && error.code === 'invalid-arguments';
      if (!isInvalid || !this.#judged.has(context)) throw error;
      context.arguments = original;
      context.block(`Hook error: a PreToolUse hook rewrote the arguments. ${error.message}`);
    } finally {
      this.#judged.delete(context);
    }
  }

  async #admit(
    context: Invocation,
    next: Next,
    plan: ToolPlan,
    judgement: Judgement,
  ): Promise<void> {
    this.#judged.delete(context);
    await judgement.confirm(context.arguments);
    const { verdict } = judgement;
    if (judgement.isRefused) return this.#refuse(context, verdict);
    if (verdict.decision === 'ask') {
      const { ask } = this.#scope.runner.options;
      const { function: fn, arguments: args, state, signal } = context;
      const reason = verdict.reason as string;
      if ((await ask?.({ tool: fn.fullName, arguments: args, reason, state, signal })) !== true) {
        const answer = ask
          ? 'It was not confirmed.'
          : 'It needs confirmation, and nobody can be asked.';
        return this.#refuse(context, { ...verdict, reason: `${answer} ${reason}` });
      }
    }
    tell(context, 'PreToolUse', verdict.context);
    await this.#watch(context, next, plan);
  }

  #refuse(context: Invocation, { reason, context: note, stopReason }: Verdict): void {
    tell(context, 'PreToolUse', note);
    if (stopReason) halt(context, stopReason);
    // The reason for a halt is meant for the user, and the model reads the reason of a tool call.
    context.block((context.parent ? reason : (reason ?? stopReason)) ?? 'A hook stopped the run.');
  }

  async #watch(context: Invocation, next: Next, plan: ToolPlan): Promise<void> {
    const { runner } = this.#scope;
    const args = context.arguments;
    const after = plan.select('PostToolUse', args);
    if (after.some(({ handler }) => !handler.async)) context.holdText();
    const start = performance.now();
    const fire = (matches: readonly Match[], facts: Facts): Promise<Verdict> =>
      runner.fire(matches, {
        ...occasionOf(this.#scope, context),
        input: plan.toInput(args),
        durationMs: Math.round(performance.now() - start),
        ...facts,
      });
    try {
      await next();
    } catch (error) {
      if (!context.hasRun || context.signal.aborted) throw error;
      this.#heed(
        context,
        'PostToolUseFailure',
        await fire(plan.select('PostToolUseFailure', args), { error }),
      );
      // Any other call's error goes to its caller, and counts only if it ends the run.
      if (context.toolCall) {
        await fire(plan.matches.ErrorOccurred, { error, errorContext: 'tool_execution' });
      }
      throw error;
    }
    const { status, hasRun, result } = context;
    const hasValue = status === 'terminated' ? hasRun : status !== 'blocked' && status !== 'paused';
    if (after.length === 0 || !hasValue) return;
    const verdict = await fire(after, { result: result.value });
    if (verdict.updatedOutput !== undefined) {
      context.result = { ...result, value: toValue(verdict.updatedOutput) };
    }
    this.#heed(context, 'PostToolUse', verdict);
  }

  #heed(
    context: Invocation,
    event: HookEvent,
    { reason, context: note, stopReason }: Verdict,
  ): void {
    tell(context, event, joinTexts([reason, note]));
    if (stopReason) halt(context, stopReason);
  }
}
