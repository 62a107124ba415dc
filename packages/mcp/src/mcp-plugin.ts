import { checkOptions, invalidOption, MAX_TIMER_MS, optionRule } from 'kernel-filters';
import { callTool } from './call-tool.js';
import type { McpClient } from './client.js';
import { checkPluginName } from './function-names.js';
import { listTools } from './list-tools.js';
import { type McpFunction, toFunctions } from './tool-functions.js';

export interface McpPluginOptions {
  /** How long the server may stay silent during a request. Progress restarts it. Default 60,000. */
  readonly timeoutMs?: number;
  /** How long a call may take in all, whatever progress it reports. Default: 10 × `timeoutMs`. */
  readonly maxDurationMs?: number;
}

export interface McpPlugin {
  readonly name: string;
  readonly functions: readonly McpFunction[];
}

/**
 * Lists a connected MCP client's tools, as a plugin. The caller closes the client.
 *
 * @example kernel.addPlugin(await mcpPlugin('files', client));
 */
export async function mcpPlugin(
  name: string,
  client: McpClient,
  options: McpPluginOptions = {},
): Promise<McpPlugin> {
  checkPluginName(name);
  if (typeof client?.listTools !== 'function' || typeof client.callTool !== 'function') {
    throw invalidOption('mcpPlugin(name, client) takes an MCP SDK Client.');
  }
  checkOptions('mcpPlugin', options, {
    timeoutMs: optionRule.positive,
    maxDurationMs: optionRule.positive,
  });
  const { timeoutMs = 60_000, maxDurationMs = 10 * timeoutMs } = options;
  const limits = {
    timeoutMs: Math.min(timeoutMs, MAX_TIMER_MS),
    maxDurationMs: Math.min(maxDurationMs, MAX_TIMER_MS),
  };
  const tools = await listTools(name, (params) =>
    client.listTools(params, { timeout: limits.timeoutMs }),
  );
  const functions = toFunctions(name, tools, (params, signal) =>
    callTool(client, params, limits, signal),
  );
  return { name, functions };
}
