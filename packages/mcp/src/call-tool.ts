import { type Arguments, onAbort, ToolError } from 'kernel-filters';
import type { McpClient } from './client.js';
import { type ToolResult, toValue } from './tool-result.js';

/** The SDK's own failures after a request has left. Servers use the same codes for other things. */
const LOST_ANSWERS = new Map([
  ['MCP error -32000: Connection closed', 'The connection to its server closed.'],
  ['MCP error -32001: Request timed out', 'Its server did not answer in time.'],
]);

/** A server may report progress only to a client that asks for it. */
const onprogress = (): void => {};

export async function callTool(
  client: McpClient,
  call: { readonly name: string; readonly arguments: Arguments },
  { signal, timeout }: { readonly signal: AbortSignal; readonly timeout: number },
): Promise<unknown> {
  // The SDK never lets go of a signal, so the run's own would later cancel calls that have ended.
  // It also sends the reason to the server, which must not read the application's errors.
  const own = new AbortController();
  const stop = onAbort(signal, () => own.abort('Cancelled by the client.'));
  try {
    const options = { signal: own.signal, timeout, onprogress, resetTimeoutOnProgress: true };
    return toValue((await client.callTool(call, undefined, options)) as ToolResult);
  } catch (cause) {
    signal.throwIfAborted();
    const why = LOST_ANSWERS.get((cause as Error | undefined)?.message ?? '');
    if (!why) throw cause;
    throw new ToolError(`The tool was cut off, and its outcome is unknown. ${why}`, { cause });
  } finally {
    stop();
  }
}
