import { isRecord, type KernelFunction } from 'kernel-filters';
import type { Dialect } from '../events.js';

export interface ToolAlias {
  readonly name: string;
  /** From the function's argument names to those that hooks expect: `{ cmd: 'command' }`. */
  readonly arguments?: Readonly<Record<string, string>>;
}

/** By a function's full name. */
export type ToolAliases = Readonly<Record<string, string | ToolAlias>>;

export type ToolDescription = Pick<KernelFunction, 'fullName'> & Partial<KernelFunction>;

/** Claude Code's names for its tools, and Copilot CLI's. */
const HOST_NAMES: readonly (readonly [string, string])[] = [
  ['Bash', 'bash'],
  ['Read', 'view'],
  ['Write', 'create'],
  ['Edit', 'edit'],
  ['Grep', 'grep'],
  ['Glob', 'glob'],
  ['WebFetch', 'web_fetch'],
  ['WebSearch', 'web_search'],
  ['AskUserQuestion', 'ask_user'],
  ['TodoWrite', 'update_todo'],
  ['Agent', 'task'],
];

export const isEditingTool = (name: string): boolean =>
  ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'].includes(name);

/** Claude Code gives hooks an absolute path for these tools, and guards count on it. */
export const isFileTool = (name: string): boolean => name === 'Read' || isEditingTool(name);

export const isHostTool = (name: string): boolean =>
  name === 'Task' || isFileTool(name) || HOST_NAMES.some((pair) => pair.includes(name));

/** Copilot CLI takes its own name for a tool under a PascalCase event too. */
export const toClaudeName = (name: string): string =>
  HOST_NAMES.find(([, copilot]) => copilot === name)?.[0] ?? name;

/** The host's tool that a name differs from in case alone. */
export const findMiscased = (name: string): string | undefined =>
  isHostTool(name)
    ? undefined
    : HOST_NAMES.find(([claude]) => claude.toLowerCase() === name.toLowerCase())?.[0];

function aliasNames(alias: string, dialect: Dialect): string[] {
  const name = alias === 'Task' ? 'Agent' : alias;
  const [claude, copilot] = HOST_NAMES.find((pair) => pair.includes(name)) ?? [name, name];
  const names = dialect === 'claude' ? [claude] : [copilot, claude];
  return [...names, alias, ...(claude === 'Agent' ? ['Task'] : [])];
}

/** A function that happens to be called `create` or `view` is not a file tool. */
function translations(name: string, dialect: Dialect): string[] {
  if (name === 'Task' || name === 'Agent') return aliasNames(name, dialect);
  if (dialect === 'copilot') return HOST_NAMES.find(([claude]) => claude === name)?.slice(1) ?? [];
  const claude = toClaudeName(name);
  return claude !== name && claude.toLowerCase() === name ? [claude] : [];
}

/** Every name that a function matches by. A payload has the first one that its matcher takes. */
export function toolNames(
  { fullName, name, pluginName, kind, metadata }: ToolDescription,
  alias: ToolAlias | undefined,
  dialect: Dialect,
): string[] {
  const mcpTool = isRecord(metadata?.mcp) ? metadata.mcp.tool : undefined;
  return [
    ...(alias ? aliasNames(alias.name, dialect) : []),
    ...(typeof mcpTool === 'string' && pluginName ? [`mcp__${pluginName}__${mcpTool}`] : []),
    fullName,
    ...(pluginName ? [`${pluginName}.${name}`] : []),
    // Matchers such as `create` and `view` mean Copilot CLI's file tools.
    ...(pluginName && name && toClaudeName(name) === name ? [name] : []),
    ...translations(fullName, dialect),
    ...(kind === 'prompt' ? aliasNames('Agent', dialect) : []),
  ];
}

export function renameKeys(
  input: Record<string, unknown>,
  renames: readonly (readonly [from: string, to: string])[],
): Record<string, unknown> {
  if (renames.length === 0) return input;
  const targets = new Map(renames);
  const entries = Object.entries(input);
  // Renamed keys come last, so that a stray key of the same name cannot hide the real value.
  const kept = entries.filter(([key]) => !targets.has(key));
  const renamed = entries.filter(([key]) => targets.has(key));
  return Object.fromEntries([...kept, ...renamed.map(([key, v]) => [targets.get(key), v])]);
}
