import { hash } from 'node:crypto';
import type { PromptRenderContext } from 'kernel-filters';
import { LRUCache } from 'lru-cache';
import { type Checker, isFailure } from './checker.js';

/** A value's own tags are escaped in a rendered prompt, so only a template can write these. */
const INSTRUCTIONS = /<message\s+role=(["'])(?:system|developer)\1\s*>[^]*?(?=<\/?message)/gi;
const REMEMBERED_QUESTIONS = 10_000;

/** Instructions are the app's own, and often name what they forbid. */
function questionOf({ function: fn, renderedPrompt }: PromptRenderContext): string {
  return fn.isChat ? renderedPrompt : renderedPrompt.replace(INSTRUCTIONS, '');
}

/** Judges questions. An app's own loop sends the earlier ones again, so their verdicts are kept. */
export class Questions {
  readonly #checker: Checker;
  #verdicts: LRUCache<string, { readonly reason: string | undefined }> | undefined;

  constructor(checker: Checker) {
    this.#checker = checker;
  }

  async judge(context: PromptRenderContext): Promise<string | undefined> {
    const question = questionOf(context);
    if (!question.trim()) return undefined;
    if (!context.parent?.isHosted) return this.#ask(question, context);
    this.#verdicts ??= new LRUCache({ max: REMEMBERED_QUESTIONS });
    const key = hash('sha256', question, 'base64');
    const known = context.isReplay && this.#verdicts.get(key);
    if (known) return known.reason;
    const reason = await this.#ask(question, context);
    if (!isFailure(reason)) this.#verdicts.set(key, { reason });
    return reason;
  }

  async #ask(question: string, context: PromptRenderContext): Promise<string | undefined> {
    return this.#checker.judge(await context.mask(question), context.signal);
  }
}
