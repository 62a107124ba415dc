import { realpath, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { checkOptions, invalidOption, optionRule } from 'kernel-filters';
import type { HookHandler, LoadedHooks } from '../handler.js';
import { isSettingsFile, readHookFiles } from './find-files.js';
import { FileReader } from './read-file.js';

export interface LoadOptions {
  /** The project's folder: paths start there, and hooks run there. Default: the process's. */
  readonly cwd?: string;
}

/** As in Claude Code, a handler that several settings files repeat runs once. */
function withoutRepeats(handlers: readonly HookHandler[]): HookHandler[] {
  const firstFile = new Map<string, string>();
  return handlers.filter((handler) => {
    const { file, spelling, matcher, if: rule, command, args, cwd, env, async } = handler;
    if (!isSettingsFile(file)) return true;
    const key = JSON.stringify([spelling, matcher, rule, command, args, cwd, env, async]);
    if (!firstFile.has(key)) firstFile.set(key, file);
    return firstFile.get(key) === file;
  });
}

/**
 * Reads hook files, settings files and plugin folders, in the order given. It runs nothing, and
 * looks nowhere else.
 *
 * @example const hooks = await loadHooks(['.claude/settings.json', 'plugins/review'], { cwd });
 */
export async function loadHooks(
  paths: string | readonly string[],
  options: LoadOptions = {},
): Promise<LoadedHooks> {
  checkOptions('loadHooks', options, { cwd: optionRule.string });
  const list: unknown[] = [paths].flat();
  if (!list.every((path): path is string => typeof path === 'string' && path !== '')) {
    throw invalidOption('loadHooks takes the paths of hook files or plugin folders.');
  }
  const projectDir = resolve(options.cwd ?? '');
  if (!(await stat(projectDir).catch(() => undefined))?.isDirectory()) {
    throw invalidOption(`The option "cwd" must be a folder, and ${projectDir} is none.`);
  }
  const readers = new Map<string, FileReader>();
  for (const path of list) {
    for (const file of await readHookFiles(resolve(projectDir, path))) {
      const identity = await realpath(file.root.source.file);
      if (readers.has(identity)) continue;
      const reader = new FileReader(file, projectDir);
      reader.read();
      readers.set(identity, reader);
    }
  }
  const files = [...readers.values()];
  const handlers = withoutRepeats(files.flatMap((file) => file.handlers));
  const warnings = files.flatMap((file) => file.warnings);
  // Frozen, since what is compiled from them is kept.
  return { handlers: Object.freeze(handlers.map((handler) => Object.freeze(handler))), warnings };
}
