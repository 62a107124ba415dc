import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { HookHandler } from '../handler.js';

export type Variables = Record<string, string | undefined>;

/** Outside a plugin its variables are unset, even if we were started by a plugin that has them. */
export function pathVariables({ projectDir, pluginRoot }: HookHandler): Variables {
  const id = pluginRoot && createHash('sha256').update(pluginRoot).digest('hex').slice(0, 8);
  const data = pluginRoot && join(homedir(), '.kernel-filters', `${basename(pluginRoot)}-${id}`);
  return {
    CLAUDE_PROJECT_DIR: projectDir,
    COPILOT_PROJECT_DIR: projectDir,
    workspaceFolder: projectDir,
    CLAUDE_PLUGIN_ROOT: pluginRoot,
    COPILOT_PLUGIN_ROOT: pluginRoot,
    PLUGIN_ROOT: pluginRoot,
    CLAUDE_PLUGIN_DATA: data,
    COPILOT_PLUGIN_DATA: data,
  };
}

export const fromTemplates = (text: string): string =>
  text
    .replaceAll('{{project_dir}}', '${CLAUDE_PROJECT_DIR}')
    .replaceAll('{{plugin_data_dir}}', '${CLAUDE_PLUGIN_DATA}');

/** `$NAME`, `${NAME}` or `${NAME:-fallback}`. */
const REFERENCE = /\$(?:(\w+)|\{(\w+)(?::-([^{}]*))?\})/g;

/** For text that no shell will read. A name that `variables` lacks stays as it was written. */
export function expand(text: string, variables: Variables, { dropsUnknown = false } = {}): string {
  const replace = (whole: string, bare = '', braced = '', fallback = ''): string => {
    const name = bare || braced;
    if (Object.hasOwn(variables, name)) return variables[name] || fallback;
    return dropsUnknown ? fallback : whole;
  };
  return fromTemplates(text).replace(REFERENCE, replace);
}

/** Files often leave `${CLAUDE_PLUGIN_ROOT}` unquoted, which breaks in a folder with a space. */
export function quotePaths(script: string, paths: Variables): string {
  if (!Object.values(paths).some((path) => /[\s*?[]/.test(path ?? ''))) return script;
  const spans: { pos: number; end: number }[] = [];
  const visit = (node: SyntaxNode): void => {
    // Positions inside escaped backticks count in another string.
    if (node.type === 'Script' && node.source !== undefined) return;
    if (node.type === 'ParameterExpansion') return;
    for (const part of (node.type === 'Word' && node.parts) || []) {
      if (part.type !== 'SimpleExpansion' && part.type !== 'ParameterExpansion') continue;
      if (Object.hasOwn(paths, /\w+/.exec(part.text)?.[0] ?? '')) spans.push(part);
    }
    forEachChild(node, visit);
  };
  visit(parse(script));
  let quoted = script;
  for (const { pos, end } of spans.sort((a, b) => b.pos - a.pos)) {
    quoted = `${quoted.slice(0, pos)}"${quoted.slice(pos, end)}"${quoted.slice(end)}`;
  }
  return quoted;
}
