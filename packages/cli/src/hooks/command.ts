import type { Command } from 'commander';
import { repeatable } from '../repeatable.js';
import type { CheckOptions } from './check.js';
import type { RunOptions } from './run.js';

const CWD = ['--cwd <folder>', "the project's folder, where paths start and hooks run"] as const;
const JSON_FLAG = ['--json', 'print one line of JSON'] as const;

export function registerHooksCommand(program: Command): void {
  const hooks = program.command('hooks').description('check and try hooks.json files');

  hooks
    .command('check')
    .description('print what would fire when, and find missing scripts; runs no hook')
    .argument('<path...>', 'hook files, settings files or plugin folders')
    .option(...CWD)
    .option('-c, --config <file>', "a module that exports a kernel, to check the tools' names")
    .option('--strict', 'fail on a warning too')
    .option(...JSON_FLAG)
    .addHelpText(
      'after',
      '\nExit codes: 0 no error, 1 a file has an error, 2 a file cannot be read.',
    )
    .action(async (paths: string[], options: CheckOptions) => {
      await (await import('./check.js')).check(paths, options);
    });

  hooks
    .command('run')
    .description('run the hooks that match one made-up event; no tool runs')
    .argument('<event>', 'such as PreToolUse, UserPromptSubmit, SessionStart or Stop')
    .argument('[path...]', 'hook files, settings files or plugin folders')
    .option('--hooks <path>', 'the same, as an option; repeatable', repeatable)
    .option('--tool <name>', "the tool's name, or the subagent's")
    .option('--input <json>', "the tool's arguments")
    .option('--command <line>', 'short for --tool Bash --input {"command":<line>}')
    .option('--result <text>', "the tool's result, or the model's answer")
    .option('--prompt <text>', "the user's prompt")
    .option('--error <text>', "the error's message")
    .option('--source <name>', "the session's source, or the reason why it ends")
    .option('--fail-open', 'a guard that fails does not deny')
    .option(...CWD)
    .option(...JSON_FLAG)
    .addHelpText(
      'after',
      '\nExample: kernel-filters hooks run PreToolUse hooks.json --command "git commit -m x"' +
        '\nExit codes: 0 go on, 1 a hook failed, 2 bad usage or file, 3 denied, 4 a hook asks.',
    )
    .action(async (event: string, paths: string[], options: RunOptions) => {
      await (await import('./run.js')).run(event, paths, options);
    });
}
