#!/usr/bin/env node
import { CommanderError } from 'commander';
import { ExitCode, exitCodeOf, reportError } from './exit.js';
import { createProgram } from './program.js';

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
