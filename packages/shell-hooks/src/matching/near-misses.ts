import { distance } from 'fastest-levenshtein';
import { KernelError } from 'kernel-filters';
import { type Dialect, TOOL_EVENTS } from '../events.js';
import { describeSource, type HookHandler } from '../handler.js';
import { type Entry, type HookIndex, matchNames } from './hook-index.js';
import { namedTools } from './matcher.js';
import { isHostTool } from './tool-names.js';
import type { ToolPlan } from './tool-plan.js';

/** A handler that was probably meant for a tool, and does not match it. */
export interface NearMiss {
  readonly handler: HookHandler;
  readonly problem: string;
}

export const nearMissError = ({ handler, problem }: NearMiss): KernelError =>
  new KernelError('unmatched-pattern', `${describeSource(handler)}: ${problem}`);

/** Among shorter names, one letter is the usual difference between two real tools. */
const MIN_LENGTH_FOR_TYPO = 7;

const fold = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, '');
const sortLetters = (name: string): string => name.split('').sort().join('');

/** One letter added, dropped or changed, or two letters swapped. */
function differByTypo(written: string, real: string): boolean {
  if (real.length < MIN_LENGTH_FOR_TYPO || Math.abs(written.length - real.length) > 1) return false;
  const edits = distance(written, real);
  return edits === 1 || (edits === 2 && sortLetters(written) === sortLetters(real));
}

/** One of a tool's names. */
interface RealName {
  readonly name: string;
  readonly folded: string;
  readonly tool: ToolPlan;
}

const realNamesOf = (tools: readonly ToolPlan[], dialect: Dialect): RealName[] =>
  tools.flatMap((tool) => tool.names[dialect].map((name) => ({ name, folded: fold(name), tool })));

/** Finds `claims_pay` for the tool `claims-pay`. */
function findMisspeltName(
  { handler }: Entry,
  realNames: readonly RealName[],
  findsTypos: boolean,
): string | undefined {
  const isMissed = ({ tool }: RealName): boolean =>
    !tool.matches[handler.event].some((match) => match.handler === handler);
  for (const written of [handler.matcher ?? '', handler.if ?? ''].flatMap(namedTools)) {
    // Files name the hosts' own tools whether or not an application has them.
    if (isHostTool(written) || realNames.some(({ name }) => name === written)) continue;
    const folded = fold(written);
    const isNear = (real: RealName): boolean =>
      real.folded === folded || (findsTypos && differByTypo(folded, real.folded));
    const meant = realNames.find((real) => isNear(real) && isMissed(real));
    if (!meant) continue;
    const problem = `"${written}" matches no tool. Did you mean "${meant.name}"?`;
    if (meant.folded === folded) return problem;
    return `${problem} If it names a tool that is absent here, write the matcher as "^${written}$".`;
  }
  return undefined;
}

/** Finds `claims_.*` for the tool `claims-pay`. */
function findMisspeltPattern(entry: Entry, tools: readonly ToolPlan[]): string | undefined {
  const { dialect, matcher = '', if: rule = '' } = entry.handler;
  if (!/[*+?([^$]/.test(matcher + rule)) return undefined;
  if (tools.some((tool) => matchNames(entry, tool.names[dialect]))) return undefined;
  const meant = tools.find(({ fullName }) => {
    const respelt = ['_', '-', '__'].map((separator) => fullName.replace(/[_-]/g, separator));
    return matchNames(entry, respelt);
  });
  return meant && `"${matcher || rule}" matches no tool. Was it meant for "${meant.fullName}"?`;
}

/** Case and separators always count. Typos can be told only if `tools` are all that the hooks can meet. */
export function findNearMisses(
  index: HookIndex,
  tools: readonly ToolPlan[],
  { findsTypos = true } = {},
): NearMiss[] {
  const entries = TOOL_EVENTS.flatMap((event) => index.entriesOf(event));
  const realNames = {
    claude: realNamesOf(tools, 'claude'),
    copilot: realNamesOf(tools, 'copilot'),
  };
  return entries.flatMap((entry) => {
    const problem =
      findMisspeltName(entry, realNames[entry.handler.dialect], findsTypos) ??
      findMisspeltPattern(entry, tools);
    return problem ? { handler: entry.handler, problem } : [];
  });
}
