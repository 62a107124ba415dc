import type { Command } from 'commander';
import type { VerifyFlags } from './verify.js';

export function registerAuditCommand(program: Command): void {
  program
    .command('audit')
    .description('work with the log of auditFilter')
    .command('verify')
    .description('check the hash chain of a log, and name the first bad record')
    .argument('<files...>', 'the JSON Lines files, plain or gzipped, or - for standard input')
    .option('--key-env <name>', 'the environment variable that holds the HMAC key')
    .option('--head <hash>', 'the head of an earlier check, which the log must still hold')
    .option('--trimmed', 'the oldest records were deleted on purpose')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', '\nExit codes: 0 sound, 1 a bad record, 2 the check could not be made.')
    .action(async (files: string[], flags: VerifyFlags) => {
      await (await import('./verify.js')).verify(files, flags);
    });
}
