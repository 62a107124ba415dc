import type { Command } from 'commander';
import type { DemoOptions } from './demo.js';

export function registerDemoCommand(program: Command): void {
  program
    .command('demo')
    .description('watch a support agent run inside filters; needs no key')
    .option('--model <name>', 'use a real model, through OPENAI_API_KEY and OPENAI_BASE_URL')
    .option('--trace-html <file>', 'also save the run as a waterfall')
    .addHelpText('after', '\nExit codes: 0 it ran, 1 the run failed, 2 bad usage.')
    .action(async (options: DemoOptions) => {
      await (await import('./demo.js')).demo(options);
    });
}
