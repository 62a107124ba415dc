import type { Command } from 'commander';
import { repeatable } from '../repeatable.js';
import type { ProxyOptions } from './proxy.js';

const HELP = `
Example:
  kernel-filters mcp --config kernel.mjs -- npx @modelcontextprotocol/server-filesystem ./docs

Exit codes: 0 the client left, 1 the server ended, 2 bad usage, file or command.`;

export function registerMcpCommand(program: Command): void {
  program
    .command('mcp')
    .description(
      "stand between an MCP client and a server, so that filters guard the server's tools",
    )
    .usage('--config <file> [options] -- <command...>')
    .argument('<command...>', 'the command that starts the server')
    .requiredOption('-c, --config <file>', 'a module that exports a kernel')
    .option('--state <json>', 'the state of each call, such as {"user":"u1","roles":["agent"]}')
    .option('--plugin <name>', 'filters know each tool as <name>-<tool>')
    .option(
      '--allow-unsupported <filter>',
      'a filter that cannot work here and may stay idle; repeatable',
      repeatable,
    )
    .addHelpText('after', HELP)
    .action(async (command: string[], options: ProxyOptions) => {
      await (await import('./proxy.js')).proxy(command, options);
    });
}
