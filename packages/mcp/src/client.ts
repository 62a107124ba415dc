/** The server's own hints about a tool. They are claims, not guarantees. */
export interface McpToolAnnotations {
  readonly title?: string | undefined;
  readonly readOnlyHint?: boolean | undefined;
  readonly destructiveHint?: boolean | undefined;
  readonly idempotentHint?: boolean | undefined;
  readonly openWorldHint?: boolean | undefined;
}

export interface McpTool {
  readonly name: string;
  readonly title?: string | undefined;
  readonly description?: string | undefined;
  readonly inputSchema: Readonly<Record<string, unknown>>;
  readonly outputSchema?: Readonly<Record<string, unknown>> | undefined;
  readonly annotations?: McpToolAnnotations | undefined;
  readonly execution?: { readonly taskSupport?: string | undefined } | undefined;
}

interface RequestOptions {
  signal?: AbortSignal;
  timeout?: number;
  onprogress?: () => void;
  resetTimeoutOnProgress?: boolean;
}

export interface ToolCallParams {
  name: string;
  arguments?: Record<string, unknown>;
}

export interface ToolPage {
  readonly tools: readonly McpTool[];
  readonly nextCursor?: string | undefined;
}

interface ListsTools {
  listTools(params?: { cursor?: string }, options?: RequestOptions): Promise<ToolPage>;
}

/** The `Client` of `@modelcontextprotocol/sdk`. */
interface Sdk1Client extends ListsTools {
  callTool(
    params: ToolCallParams,
    resultSchema?: undefined,
    options?: RequestOptions,
  ): Promise<unknown>;
}

/** The `Client` of `@modelcontextprotocol/client`. */
interface Sdk2Client extends ListsTools {
  getProtocolEra(): unknown;
  callTool(params: ToolCallParams, options?: RequestOptions): Promise<unknown>;
}

/** What we use of an MCP SDK's `Client`. By shape, so that ESM and CommonJS builds both fit. */
export type McpClient = Sdk1Client | Sdk2Client;

/** The two lines of the SDK take the options in different places, and ignore them in the other. */
export function sendToolCall(
  client: McpClient,
  params: ToolCallParams,
  options: RequestOptions,
): Promise<unknown> {
  if ('getProtocolEra' in client) return client.callTool(params, options);
  return client.callTool(params, undefined, options);
}
