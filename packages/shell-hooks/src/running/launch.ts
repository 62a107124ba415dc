import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { HookHandler } from '../handler.js';
import type { Launch } from './process.js';

type Variables = Record<string, string | undefined>;

/** Outside a plugin its variables are unset, even if we were started by a plugin that has them. */
function pathVariables({ projectDir, pluginRoot }: HookHandler): Variables {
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
  };
}

const fromTemplates = (text: string): string =>
  text
    .replaceAll('{{project_dir}}', () => '${CLAUDE_PROJECT_DIR}')
    .replaceAll('{{plugin_data_dir}}', () => '${CLAUDE_PLUGIN_DATA}');

/** For text that no shell will read. */
function expand(text: string, variables: Variables, keepsUnknown: boolean): string {
  const reference = /\$(?:(\w+)|\{(\w+)(?::-([^{}]*))?\})/g;
  return fromTemplates(text).replace(
    reference,
    (whole, bare?: string, braced?: string, fallback?: string) => {
      const name = (bare ?? braced) as string;
      if (!Object.hasOwn(variables, name)) return keepsUnknown ? whole : (fallback ?? '');
      return variables[name] || (fallback ?? '');
    },
  );
}

/** Files often leave `${CLAUDE_PLUGIN_ROOT}` unquoted, which breaks in a folder with a space. */
function quotePaths(script: string, paths: Variables): string {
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
  return spans
    .sort((a, b) => b.pos - a.pos)
    .reduce((s, { pos, end }) => `${s.slice(0, pos)}"${s.slice(pos, end)}"${s.slice(end)}`, script);
}

function commandLine(handler: HookHandler, paths: Variables): Pick<Launch, 'file' | 'args'> {
  const { command, shell, args } = handler;
  if (shell === 'none') {
    return {
      file: expand(command, paths, true),
      args: args.map((arg) => expand(arg, paths, true)),
    };
  }
  if (shell === 'powershell') {
    const file = process.platform === 'win32' ? 'powershell' : 'pwsh';
    const script = fromTemplates(command).replace(/\$\{(\w+)\}/g, (whole, name: string) =>
      Object.hasOwn(paths, name) ? `\${env:${name}}` : whole,
    );
    return { file, args: ['-NoProfile', '-NonInteractive', '-Command', script] };
  }
  // Node's pipes are sockets, which bash takes for a remote login, and would read ~/.bashrc.
  return { file: 'bash', args: ['--norc', '-c', quotePaths(fromTemplates(command), paths)] };
}

const prepared = new WeakMap<HookHandler, Pick<Launch, 'file' | 'args'> & { paths: Variables }>();

export function toLaunch(handler: HookHandler, extra: Variables): Launch {
  let fixed = prepared.get(handler);
  if (!fixed) {
    const paths = pathVariables(handler);
    prepared.set(handler, (fixed = { paths, ...commandLine(handler, paths) }));
  }
  const inherited = { ...process.env, ...fixed.paths, ...extra };
  const own = Object.entries(handler.env).map(([name, v]) => [name, expand(v, inherited, false)]);
  const cwd = resolve(handler.projectDir, expand(handler.cwd ?? '', inherited, false));
  const env: Variables = Object.assign(inherited, Object.fromEntries(own), { PWD: cwd });
  return { file: fixed.file, args: fixed.args, cwd, env };
}
