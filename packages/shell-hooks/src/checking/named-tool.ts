import { invalidOption } from 'kernel-filters';
import type { HookEvent } from '../events.js';
import type { HookIndex } from '../matching/hook-index.js';
import { findNearMisses, nearMissError } from '../matching/near-misses.js';
import type { ToolDescription } from '../matching/tool-names.js';
import { ToolPlan } from '../matching/tool-plan.js';

const inPlugin = (pluginName: string, name: string): ToolDescription => ({
  pluginName,
  name,
  fullName: `${pluginName}-${name}`,
});

/** Each function that a typed name may stand for. `a-b-c` is `a.b-c` or `a-b.c`. */
function readingsOf(typed: string): ToolDescription[] {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(typed) ?? [];
  if (server && tool) return [{ ...inPlugin(server, tool), metadata: { mcp: { tool } } }];
  const separators = typed.matchAll(typed.includes('.') ? /\./g : /-/g);
  return [...separators].map(({ index }) =>
    inPlugin(typed.slice(0, index), typed.slice(index + 1)),
  );
}

/** The hooks that a run would give the function of this name, found without a kernel. */
export function planForName(index: HookIndex, typed: string, event: HookEvent): ToolPlan {
  const kind = event === 'SubagentStop' ? 'prompt' : 'native';
  const readings = readingsOf(typed);
  const plans = readings.map((reading) => new ToolPlan(index, { ...reading, kind }));
  // A name without a plugin may be an alias, such as Bash.
  const plan = plans[0] ?? new ToolPlan(index, { fullName: typed, kind }, { name: typed });
  const handlersOf = ({ matches }: ToolPlan): string =>
    matches[event].map(({ handler }) => handler.file + handler.path).join();
  if (plans.some((other) => handlersOf(other) !== handlersOf(plan))) {
    const choices = readings.map(({ pluginName, name }) => `${pluginName}.${name}`).join(' or ');
    throw invalidOption(
      `The hooks depend on which part of "${typed}" is the plugin. Write ${choices}.`,
    );
  }
  const nearMisses = findNearMisses(index, [plan], { findsTypos: false });
  const nearMiss = nearMisses.find(({ handler }) => handler.event === event);
  if (nearMiss) throw nearMissError(nearMiss);
  return plan;
}
