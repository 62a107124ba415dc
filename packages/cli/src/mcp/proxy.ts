import { Writable } from 'node:stream';
import { KernelError } from 'kernel-filters';
import { type McpProxy, mcpProxy, streamTransport } from 'kernel-filters/mcp';
import { CliError, ExitCode, reportError } from '../exit.js';
import { parseObjectOption } from '../json-option.js';
import { type Config, loadConfig } from '../load-config.js';
import { ServerProcess } from './server-process.js';

export interface ProxyOptions {
  readonly config: string;
  readonly state?: string;
  readonly plugin?: string;
  readonly allowUnsupported?: string[];
}

/**
 * Keeps stdout for the protocol. What filters print there, also through `console.log` or pino, goes
 * to stderr, since a client would take it for a broken message or show it to its model.
 */
function reserveStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // A broken pipe now means that the client has left, which the proxy hears through the write.
  process.stdout.removeAllListeners('error').on('error', () => {});
  return new Writable({ write: (chunk: Buffer, _encoding, done) => void write(chunk, done) });
}

async function connect(
  { kernel, options = {} }: Config,
  server: ServerProcess,
  output: Writable,
  { state, plugin, allowUnsupported }: ProxyOptions,
): Promise<McpProxy> {
  try {
    return await mcpProxy(kernel, {
      ...options,
      state: { ...options.state, ...parseObjectOption('--state', state) },
      ...(plugin !== undefined && { plugin }),
      ...(allowUnsupported && { allowUnsupported }),
      client: streamTransport(process.stdin, output),
      server: streamTransport(server.stdout, server.stdin),
      onError: reportError,
    });
  } catch (error) {
    throw error instanceof KernelError ? new CliError(error.message) : error;
  }
}

export async function proxy(command: string[], options: ProxyOptions): Promise<void> {
  const output = reserveStdout();
  const config = await loadConfig(options.config);
  let server: ServerProcess | undefined;
  try {
    server = await ServerProcess.start(command);
    const running = await connect(config, server, output, options);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.once(signal, () => void running.close());
    }
    if ((await running.closed) === 'server') {
      throw new CliError(`The server ${await server.stop()}.`, ExitCode.failed);
    }
  } finally {
    await Promise.all([config.close?.(), server?.stop()]);
  }
}
