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
  readonly annotations?: McpToolAnnotations | undefined;
  readonly execution?: { readonly taskSupport?: string | undefined } | undefined;
}

export interface RequestOptions {
  signal?: AbortSignal;
  timeout?: number;
  onprogress?: () => void;
  resetTimeoutOnProgress?: boolean;
}

/** What we use of the MCP SDK's `Client`. By shape, so that its ESM and CommonJS builds both fit. */
export interface McpClient {
  listTools(
    params?: { cursor?: string },
    options?: RequestOptions,
  ): Promise<{ readonly tools: readonly McpTool[]; readonly nextCursor?: string | undefined }>;
  callTool(
    params: { name: string; arguments?: Record<string, unknown> },
    resultSchema?: undefined,
    options?: RequestOptions,
  ): Promise<unknown>;
}
