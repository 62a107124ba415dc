import { userInfo } from 'node:os';
import { text } from 'node:stream/consumers';
import { ChatHistory, Kernel, type RunOptions } from 'kernel-filters';
import type { HookSession } from 'kernel-filters/shell-hooks';
import { CliError, ExitCode, exitOn, exitOnSignals } from '../exit.js';
import { parseObjectOption } from '../json-option.js';
import { type Config, loadConfig } from '../load-config.js';
import { paint } from '../terminal.js';
import { ENDED, hasTerminal, INTERRUPTED, type Keyboard } from './keyboard.js';
import { Screen } from './screen.js';
import { type Partner, Talk } from './talk.js';
import { type TraceFlags, Traces } from './traces.js';

export interface ChatOptions extends TraceFlags {
  readonly config?: string;
  readonly model?: string;
  readonly hooks?: readonly string[];
  readonly state?: string;
  readonly approver?: string;
  readonly json?: boolean;
}

/** Whoever answers at the terminal. */
function approverOf({ approver }: ChatOptions): string {
  if (approver?.trim() === '') throw new CliError('--approver takes a name.');
  try {
    return approver ?? userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return `uid ${process.getuid?.()}`;
  }
}

/** The config's options, with the command line's over them. */
async function runOptions(
  { kernel, options = {} }: Config,
  flags: ChatOptions,
): Promise<RunOptions> {
  const state = { ...options.state, ...parseObjectOption('--state', flags.state) };
  if (flags.model !== undefined) {
    const { providerModel } = await import('../provider-model.js');
    return { ...options, state, model: providerModel(flags.model) };
  }
  if (options.model ?? kernel.model) return { ...options, state };
  throw new CliError('There is no model. Give --model, or a --config whose kernel has one.');
}

async function converse(
  keyboard: Keyboard,
  screen: Screen,
  send: (message: string) => Promise<number>,
): Promise<number> {
  screen.note('Ctrl-C cancels a turn. Ctrl-D or /exit ends the session.');
  keyboard.hold();
  let wasInterrupted = false;
  for (;;) {
    const entry = await keyboard.message(paint('bold', '> ', process.stderr));
    if (entry === ENDED) return ExitCode.ok;
    if (entry === INTERRUPTED) {
      if (wasInterrupted) return ExitCode.interrupted;
      screen.note('Press Ctrl-C again to end the session.');
    } else if (entry.trim() === '/exit') {
      return ExitCode.ok;
    } else if (entry.trim()) {
      await send(entry);
    }
    wasInterrupted = entry === INTERRUPTED;
  }
}

async function run(
  config: Config,
  message: string | undefined,
  flags: ChatOptions,
): Promise<number> {
  const given = await runOptions(config, flags);
  const options = { ...given, history: given.history ?? new ChatHistory() };
  const screen = new Screen(flags.json ?? false);
  const talk = new Talk(screen, new Traces(flags), options, approverOf(flags));
  let session: HookSession | undefined;
  if (flags.hooks) {
    const { startHooks } = await import('./start-hooks.js');
    session = await startHooks(flags.hooks, config, options, talk, screen);
  }
  const partner: Partner = session ?? config.kernel;
  const cancel = (): void => talk.cancel();
  process.on('SIGINT', cancel).off('SIGINT', exitOn);
  try {
    const send = (entry: string): Promise<number> => talk.send(partner, entry);
    return await (message === undefined
      ? converse(talk.keyboard as Keyboard, screen, send)
      : send(message));
  } finally {
    // From here on Ctrl-C ends the process, should the clean-up hang.
    process.on('SIGINT', exitOn).off('SIGINT', cancel);
    talk.keyboard?.release();
    await session?.close();
  }
}

export async function chat(argument: string | undefined, flags: ChatOptions): Promise<void> {
  exitOnSignals();
  const config: Config =
    flags.config === undefined ? { kernel: new Kernel() } : await loadConfig(flags.config);
  try {
    const message =
      argument ?? (process.stdin.isTTY ? undefined : (await text(process.stdin)).trimEnd());
    if (message?.trim() === '') throw new CliError('The message is empty.');
    if (message === undefined && !hasTerminal()) {
      throw new CliError('A session needs stderr on the terminal. Or give a message.');
    }
    process.exitCode = await run(config, message, flags);
  } finally {
    await config.close?.();
  }
}
