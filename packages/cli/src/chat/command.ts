import type { Command } from 'commander';
import { repeatable } from '../repeatable.js';
import type { ChatOptions } from './chat.js';

const HELP = `
Examples:
  kernel-filters chat --config kernel.mjs --trace "Refund order 7"
  kernel-filters chat --model gpt-4.1-mini --hooks hooks.json

Exit codes: 0 answered, 1 the run failed, 2 bad usage or file, 3 blocked,
4 an approval is needed that cannot be given here, 130 cancelled.`;

export function registerChatCommand(program: Command): void {
  program
    .command('chat')
    .description('send one message through a kernel, or start a session')
    .argument('[message]', 'default: all of a piped stdin, or else a session')
    .option('-c, --config <file>', 'a module that exports a kernel')
    .option('-m, --model <name>', 'use this model, through OPENAI_API_KEY and OPENAI_BASE_URL')
    .option('--hooks <path>', 'a hook file or plugin folder; repeatable', repeatable)
    .option('--state <json>', 'the run\'s state, such as {"user":"u1","roles":["agent"]}')
    .option('--approver <name>', 'who answers approvals, for the record. Default: your login name')
    .option('--trace', 'print on stderr what each filter did')
    .option('--trace-html <file>', 'save that as a waterfall')
    .option('--trace-content', 'put prompts, arguments and results in traces')
    .option('--json', 'print one line of JSON for each turn')
    .addHelpText('after', HELP)
    .action(async (message: string | undefined, options: ChatOptions) => {
      await (await import('./chat.js')).chat(message, options);
    });
}
