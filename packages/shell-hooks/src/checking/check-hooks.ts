import { checkOptions, type Kernel, optionRule } from 'kernel-filters';
import { describeSource, type HookSource, type LoadedHooks } from '../handler.js';
import { HookIndex } from '../matching/hook-index.js';
import { findNearMisses } from '../matching/near-misses.js';
import { ToolPlanner } from '../matching/tool-planner.js';
import { FILTER_RULES, type ShellHooksOptions } from '../options.js';
import { findMissingScripts } from './missing-scripts.js';

export interface CheckHooksOptions extends Pick<ShellHooksOptions, 'toolAliases'> {
  /** With it, the matchers are checked against its functions. */
  readonly kernel?: Pick<Kernel, 'functions'>;
}

export interface HookProblem extends HookSource {
  /** Begins with the file, the position and the JSON path. */
  readonly message: string;
}

const RULES = {
  kernel: optionRule.having('findFunction', 'a Kernel'),
  toolAliases: FILTER_RULES.toolAliases,
};

/**
 * Finds the handlers that load and cannot work: a script is missing, or a tool's name is misspelt.
 * It runs nothing.
 *
 * @example expect(checkHooks(await loadHooks('hooks.json'), { kernel })).toEqual([]);
 */
export function checkHooks(hooks: LoadedHooks, options: CheckHooksOptions = {}): HookProblem[] {
  checkOptions('checkHooks', options, RULES);
  const { kernel, toolAliases } = options;
  const index = HookIndex.of(hooks);
  const planner = new ToolPlanner(index, toolAliases);
  if (kernel) planner.checkAliases(kernel.functions);
  const plans = (kernel?.functions ?? []).map((fn) => planner.planFor(fn));
  const missingScripts = hooks.handlers.flatMap((handler) =>
    findMissingScripts(handler).map((problem) => ({ handler, problem })),
  );
  return [...missingScripts, ...findNearMisses(index, plans)].map(({ handler, problem }) => {
    const { file, path, line, column } = handler;
    return { file, path, line, column, message: `${describeSource(handler)}: ${problem}` };
  });
}
