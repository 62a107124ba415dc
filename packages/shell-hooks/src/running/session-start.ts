import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KernelError } from 'kernel-filters';
import { runProcess } from './process.js';
import type { HookRunner, Occasion } from './runner.js';
import type { Verdict } from './verdict.js';

const READ_TIMEOUT_MS = 30_000;

/** The file is shell text, such as `export PATH="$PATH:./bin"`, so a shell must read it. */
const PRINT_EXPORTS = `set -a; . "$1" >&2; set +a
for name in $(compgen -e); do printf '%s=%s\\0' "$name" "\${!name}"; done`;

const SET_BY_BASH = ['_', 'OLDPWD', 'PWD', 'SHLVL'];

/** The variables that the file adds or changes. */
async function readExports(
  runner: HookRunner,
  file: string,
  signal: AbortSignal | undefined,
): Promise<Record<string, string>> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.size) return {};
  const env = { ...process.env, ...runner.options.env };
  const cwd = runner.index.entriesOf('SessionStart')[0]?.handler.projectDir ?? '.';
  const launch = { file: 'bash', args: ['--norc', '-c', PRINT_EXPORTS, 'bash', file], cwd, env };
  const { stdout, failure } = await runProcess(launch, [], READ_TIMEOUT_MS, signal);
  if (failure || !stdout) {
    const problem = `The shell that read the hooks' CLAUDE_ENV_FILE ${failure ?? 'exited early'}.`;
    throw new KernelError('session-refused', problem);
  }
  const exported: Record<string, string> = {};
  for (const [, name = '', value = ''] of stdout.matchAll(/(\w+)=([^\0]*)\0/g)) {
    if (env[name] !== value && !SET_BY_BASH.includes(name)) exported[name] = value;
  }
  return exported;
}

/** Runs the SessionStart hooks, and keeps what they append to `CLAUDE_ENV_FILE`. */
export async function fireSessionStart(
  runner: HookRunner,
  occasion: Occasion,
  source: string,
): Promise<Verdict> {
  const folder = await mkdtemp(join(tmpdir(), 'kernel-filters-'));
  const envFile = join(folder, 'env.sh');
  try {
    await writeFile(envFile, '');
    const verdict = await runner.fireEvent('SessionStart', { ...occasion, envFile }, source);
    occasion.conversation.env = await readExports(runner, envFile, occasion.signal);
    return verdict;
  } finally {
    // An `async` hook may still append to the file.
    await runner.afterBackground(() => rm(folder, { recursive: true, force: true }));
  }
}
