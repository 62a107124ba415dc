import { KernelError, type RunOptions } from 'kernel-filters';
import { type HookReport, type HookSession, startSession } from 'kernel-filters/shell-hooks';
import { CliError, ExitCode } from '../exit.js';
import { loadToRun } from '../hooks/load.js';
import type { Config } from '../load-config.js';
import { shorten } from '../terminal.js';
import type { Screen } from './screen.js';
import type { Talk } from './talk.js';

const MAX_STDERR = 300;

function showReport(
  screen: Screen,
  { handler, message, stopReason, fault, stderr }: HookReport,
): void {
  const failure = fault && `A ${handler.event} hook ${fault}. ${shorten(stderr, MAX_STDERR)}`;
  for (const line of [message, stopReason, failure]) if (line) screen.note(line.trim(), 'yellow');
}

export async function startHooks(
  paths: readonly string[],
  { kernel, hookOptions }: Config,
  { history, state }: RunOptions,
  talk: Talk,
  screen: Screen,
): Promise<HookSession> {
  return startSession(kernel, await loadToRun(paths), {
    ask: (request) => talk.confirm(request, request.signal),
    onReport: (report) => showReport(screen, report),
    ...hookOptions,
    history,
    state,
  }).catch((error: unknown) => {
    const isRefused = error instanceof KernelError && error.code === 'session-refused';
    throw isRefused ? new CliError(error.message, ExitCode.blocked) : error;
  });
}
