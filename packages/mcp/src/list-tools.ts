import { KernelError } from 'kernel-filters';
import type { McpTool, ToolPage } from './client.js';

const MAX_PAGES = 1000;
const METHOD_NOT_FOUND = -32601;

function describeFailure(error: unknown): string {
  const { code, message = String(error) } = (error ?? {}) as { code?: unknown; message?: string };
  if (code === METHOD_NOT_FOUND) return 'the server offers no tools.';
  if (message === 'Not connected') return 'not connected. Await client.connect(transport) first.';
  return message;
}

/** Every page of the server's list. Of tools with one name, the first counts. */
export async function listTools(
  plugin: string,
  fetchPage: (params: { cursor?: string }) => Promise<ToolPage>,
): Promise<McpTool[]> {
  const failed = (problem: string, options?: ErrorOptions): KernelError =>
    new KernelError('mcp-list-failed', `Cannot list the tools of "${plugin}": ${problem}`, options);
  const tools = new Map<string, McpTool>();
  const asked = new Set<string | undefined>();
  let cursor: string | undefined;
  // A cursor that we have followed leads to nothing new; some servers end their list that way.
  while (!asked.has(cursor)) {
    if (asked.size === MAX_PAGES) throw failed(`the list has over ${MAX_PAGES} pages.`);
    asked.add(cursor);
    try {
      const page = await fetchPage(cursor === undefined ? {} : { cursor });
      for (const tool of page.tools) if (!tools.has(tool.name)) tools.set(tool.name, tool);
      cursor = page.nextCursor;
    } catch (cause) {
      throw failed(describeFailure(cause), { cause });
    }
  }
  return [...tools.values()];
}
