import { isDeepStrictEqual } from 'node:util';
import type { Match, ToolPlan } from '../matching/hook-index.js';
import type { HookReport } from './report.js';
import type { HookRunner, Occasion } from './runner.js';
import type { Verdict } from './verdict.js';

type Arguments = Record<string, unknown>;

/**
 * The PreToolUse hooks' view of one call. Rewrites apply one at a time in configuration order, at
 * most one for each hook, and after each the other hooks judge the new arguments.
 */
export class Judgement {
  arguments: Arguments;
  verdict: Verdict = {};
  readonly #runner: HookRunner;
  readonly #plan: ToolPlan;
  readonly #occasion: Occasion;
  readonly #reports: HookReport[] = [];
  readonly #rewriters = new Set<Match>();

  constructor(runner: HookRunner, plan: ToolPlan, args: Arguments, occasion: Occasion) {
    this.#runner = runner;
    this.#plan = plan;
    this.#occasion = occasion;
    this.arguments = args;
  }

  get isRefused(): boolean {
    return this.verdict.decision === 'deny' || this.verdict.stopReason !== undefined;
  }

  get isRewritten(): boolean {
    return this.#rewriters.size > 0;
  }

  /** `matches` are the hooks that match the call as it was made. */
  async hear(matches: readonly Match[]): Promise<void> {
    let due = matches;
    for (;;) {
      const heard = await this.#run(due);
      if (this.isRefused) break;
      const rewriter = this.#applyRewrite(heard);
      if (!rewriter) break;
      due = this.#matches().filter((match) => match !== rewriter);
    }
    this.#runner.startBackground(this.isRewritten ? this.#matches() : matches, this.#facts());
  }

  /** A schema's defaults and transforms may have changed a rewrite since the hooks saw it. */
  async confirm(validated: Arguments): Promise<void> {
    if (!this.isRewritten || isDeepStrictEqual({ ...validated }, { ...this.arguments })) return;
    this.arguments = validated;
    await this.#run(this.#matches());
  }

  async #run(matches: readonly Match[]): Promise<[Match, HookReport][]> {
    const awaited = matches.filter(({ handler }) => !handler.async);
    const reports = await this.#runner.run(awaited, this.#facts());
    this.#reports.push(...reports);
    this.verdict = this.#runner.combine(this.#reports);
    return awaited.map((match, i) => [match, reports[i] as HookReport]);
  }

  #applyRewrite(heard: readonly [Match, HookReport][]): Match | undefined {
    for (const [match, { updatedInput }] of heard) {
      if (!updatedInput || this.#rewriters.has(match)) continue;
      const rewritten = this.#plan.toArguments(updatedInput);
      if (isDeepStrictEqual(rewritten, this.arguments)) continue;
      this.arguments = rewritten;
      this.#rewriters.add(match);
      return match;
    }
    return undefined;
  }

  #matches(): readonly Match[] {
    return this.#plan.select('PreToolUse', this.arguments);
  }

  #facts(): Occasion {
    return { ...this.#occasion, input: this.#plan.toInput(this.arguments) };
  }
}
