import { type LoadedHooks, loadHooks } from 'kernel-filters/shell-hooks';
import { CliError, messageOf } from '../exit.js';
import { safeLine, warn } from '../terminal.js';

/** For a command that runs the hooks here, so what another host would make of them is not said. */
export async function loadToRun(paths: readonly string[], cwd?: string): Promise<LoadedHooks> {
  const hooks = await loadHooks(paths, { cwd }).catch((error: unknown) => {
    throw new CliError(safeLine(messageOf(error)));
  });
  for (const { kind, message } of hooks.warnings) {
    if (kind !== 'not-portable') warn(safeLine(message));
  }
  return hooks;
}
