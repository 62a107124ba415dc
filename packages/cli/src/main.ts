#!/usr/bin/env node
import { CommanderError } from 'commander';
import { ExitCode, exitCodeOf, reportError } from './exit.js';
import { createProgram } from './program.js';
import { warn } from './terminal.js';

// A reader such as `head` has all that it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportError(error);
  process.exit(error.code === 'EPIPE' ? ExitCode.brokenPipe : ExitCode.failed);
});
process.stderr.on('error', () => {});

// Unhandled rejections arrive here too. A user's config module can cause either.
process.on('uncaughtException', (error) => {
  reportError(error);
  process.exit(ExitCode.failed);
});

// Node's own format would print a warning's text raw. It has no listener under --no-warnings.
if (process.listenerCount('warning') > 0) {
  process.removeAllListeners('warning').on('warning', ({ message }) => warn(message));
}

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? ExitCode.ok : ExitCode.usage;
  } else {
    reportError(error);
    process.exitCode = exitCodeOf(error);
  }
}

// A config module may have left connections open.
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((resolve) => stream.write('', resolve));
}
process.exit();
