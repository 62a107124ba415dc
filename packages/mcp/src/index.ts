export type { McpClient, McpToolAnnotations } from './client.js';
export {
  type McpFunction,
  type McpMetadata,
  type McpPlugin,
  type McpPluginOptions,
  mcpPlugin,
} from './mcp-plugin.js';
