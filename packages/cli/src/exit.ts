import { constants } from 'node:os';
import { paint, safeText } from './terminal.js';

export const ExitCode = Object.freeze({
  ok: 0,
  /** The work failed, or a check found a fault. */
  failed: 1,
  /** A bad command line, or a file that it names cannot be used. */
  usage: 2,
  blocked: 3,
  /** The run waits for an approval, and there is no terminal to ask at. */
  paused: 4,
  interrupted: 130,
  brokenPipe: 141,
});

/** Ends a command with its message on stderr and this exit code. */
export class CliError extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode: number = ExitCode.usage) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Unlike death by the signal, an exit ends running hooks and flushes logs. */
export const exitOn = (signal: NodeJS.Signals): never =>
  process.exit(128 + constants.signals[signal]);

export function exitOnSignals(): void {
  process.on('SIGINT', exitOn).on('SIGTERM', exitOn).on('SIGHUP', exitOn);
}

export const exitCodeOf = (error: unknown): number =>
  error instanceof CliError ? error.exitCode : ExitCode.failed;

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export const errorLine = (message: string): string =>
  `${paint('red', 'error:', process.stderr)} ${safeText(message)}\n`;

export function reportError(error: unknown): void {
  process.stderr.write(errorLine(messageOf(error)));
}
