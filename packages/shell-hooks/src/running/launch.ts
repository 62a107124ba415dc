import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { HookHandler } from '../handler.js';
import { MANIFESTS } from '../loading/find-files.js';
import type { Launch } from './process.js';
import { expand, fromTemplates, pathVariables, quotePaths, type Variables } from './variables.js';

function commandLine(handler: HookHandler, paths: Variables): Pick<Launch, 'file' | 'args'> {
  const { command, shell, args } = handler;
  if (shell === 'none') {
    return { file: expand(command, paths), args: args.map((arg) => expand(arg, paths)) };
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

/** The hosts make a plugin's data folder for it. A loose hook file gets one only if it names it. */
function makeDataFolder(handler: HookHandler, folder: string | undefined): void {
  const { command, args, cwd, env, pluginRoot = '' } = handler;
  const isNamed = /PLUGIN_DATA|plugin_data_dir/.test(JSON.stringify([command, args, cwd, env]));
  const isPlugin = MANIFESTS.some((name) => existsSync(join(pluginRoot, name)));
  try {
    if (folder && (isNamed || isPlugin)) mkdirSync(folder, { recursive: true });
  } catch {
    // Most hooks never use it, and must run under a read-only home too.
  }
}

type Prepared = Pick<Launch, 'file' | 'args'> & { readonly paths: Variables };

const prepared = new WeakMap<HookHandler, Prepared>();

function prepare(handler: HookHandler): Prepared {
  const paths = pathVariables(handler);
  makeDataFolder(handler, paths.CLAUDE_PLUGIN_DATA);
  const fixed = { paths, ...commandLine(handler, paths) };
  prepared.set(handler, fixed);
  return fixed;
}

export function toLaunch(handler: HookHandler, extra: Variables): Launch {
  const { file, args, paths } = prepared.get(handler) ?? prepare(handler);
  const inherited = { ...process.env, ...paths, ...extra };
  const fill = (text: string): string => expand(text, inherited, { dropsUnknown: true });
  const own = Object.entries(handler.env).map(([name, value]) => [name, fill(value)]);
  const cwd = resolve(handler.projectDir, fill(handler.cwd ?? ''));
  const env: Variables = Object.assign(inherited, Object.fromEntries(own), { PWD: cwd });
  return { file, args, cwd, env };
}
