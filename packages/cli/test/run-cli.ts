import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';

const fromRoot = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;

export interface CliOptions {
  cwd?: string;
  /** Added to an environment that has no `OPENAI_*` or colour variable. */
  env?: Record<string, string>;
  /** Written to stdin, which is then closed. */
  input?: string;
}

/** The command line that runs the CLI from source. */
export const CLI = [process.execPath, '--import', tsx, fromRoot('packages/cli/src/main.ts')];

export function cliEnv(env: CliOptions['env']) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^OPENAI_|_COLOR$/.test(name));
  return { ...Object.fromEntries(inherited), TSX_TSCONFIG_PATH: fromRoot('tsconfig.json'), ...env };
}

export function startCli(args: string[], { cwd, env }: CliOptions = {}) {
  return spawn(process.execPath, [...CLI.slice(1), ...args], { cwd, env: cliEnv(env) });
}

export async function runCli(args: string[], options: CliOptions = {}) {
  const child = startCli(args, options);
  child.stdin.on('error', () => {}).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code: code as number | null, stdout, stderr };
}
