import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isRecord, type Kernel, type RunOptions } from 'kernel-filters';
import type { ShellHooksOptions } from 'kernel-filters/shell-hooks';
import { CliError, messageOf } from './exit.js';

/** What the module of `--config` exports. */
export interface Config {
  readonly kernel: Kernel;
  readonly options?: RunOptions;
  readonly hookOptions?: ShellHooksOptions;
  readonly close?: () => unknown;
}

/** Not `instanceof`: the module may use another copy of the package than this command does. */
const isKernel = (value: unknown): value is Kernel =>
  isRecord(value) && typeof value.chatStream === 'function';

/** The project's own tsx, since Node 20 runs no TypeScript, and later versions no decorators. */
async function enableTypeScript(path: string): Promise<void> {
  let tsx: string;
  try {
    tsx = createRequire(path).resolve('tsx');
  } catch {
    if ((process.features as { typescript?: unknown }).typescript) return;
    throw new Error(`Node ${process.version} needs tsx to run TypeScript: npm install -D tsx`);
  }
  await import(pathToFileURL(tsx).href);
}

async function importConfig(path: string): Promise<Record<string, unknown>> {
  if (/\.[cm]?ts$/.test(path)) await enableTypeScript(path);
  const namespace = (await import(pathToFileURL(path).href)) as Record<string, unknown>;
  // A CommonJS module's exports arrive as one default export.
  const { default: first } = namespace;
  const isExports = isRecord(first) && ('kernel' in first || 'default' in first);
  const exports = isExports ? first : namespace;
  const given = exports.kernel ?? exports.default;
  return { ...exports, kernel: await (typeof given === 'function' ? given() : given) };
}

export async function loadConfig(file: string): Promise<Config> {
  const path = resolve(file);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new CliError(`--config: there is no file ${path}.`);
  }
  const { kernel, ...others } = await importConfig(path).catch((error: unknown) => {
    throw new CliError(`${file} did not load: ${messageOf(error)}`);
  });
  if (isKernel(kernel)) return { ...others, kernel };
  throw new CliError(
    `${file} must export a Kernel, or a function that makes one, as default or as "kernel".`,
  );
}
