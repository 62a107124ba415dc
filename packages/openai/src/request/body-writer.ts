import type { ChatMessage, ToolDefinition } from 'kernel-filters';
import { toJson, type Wire } from '../wire.js';
import { encodeOnce } from './encode-once.js';
import { toToolSchema } from './tool-schema.js';

/** How one API spells a conversation and its tools. */
export interface RequestFormat {
  /** The body's key for the conversation. */
  readonly key: string;
  /** At least one entry for each message. */
  readonly toEntries: (message: ChatMessage) => Wire[];
  readonly toTool: (tool: Wire) => Wire;
}

/** Adds the messages and the tools to the rest of a body. */
export type BodyWriter = (
  rest: Wire,
  messages: readonly ChatMessage[],
  tools: readonly ToolDefinition[],
) => string;

/** Servers refuse these keys without tools, or without a stream. */
function dropUnusable(body: Wire, hasTools: boolean): void {
  if (!hasTools) {
    body.tool_choice = undefined;
    body.parallel_tool_calls = undefined;
  }
  if (!body.stream || body.stream_options === null) body.stream_options = undefined;
}

/** Unlike `join`, `+` copies nothing, so the text is copied just once, when it is sent. */
function joinEncoded<Value>(values: readonly Value[], encode: (value: Value) => string): string {
  let text = '';
  for (let at = 0; at < values.length; at++) {
    const encoded = encode(values[at] as Value);
    text = at === 0 ? encoded : `${text},${encoded}`;
  }
  return text;
}

/** Joins text that was encoded once. The SDK would encode all of it for every request. */
export function bodyWriter({ key, toEntries, toTool }: RequestFormat): BodyWriter {
  const encodeMessage = encodeOnce((message: ChatMessage) =>
    joinEncoded(toEntries(message), toJson),
  );
  const encodeTool = encodeOnce(({ name, description, parameters }: ToolDefinition) => {
    const tool = {
      name,
      description: description || undefined,
      parameters: toToolSchema(parameters),
    };
    return toJson(toTool(tool));
  });
  return (rest, messages, tools) => {
    dropUnusable(rest, tools.length > 0);
    const head = toJson(rest).slice(0, -1);
    const offered = tools.length > 0 ? `,"tools":[${joinEncoded(tools, encodeTool)}]` : '';
    return `${head},"${key}":[${joinEncoded(messages, encodeMessage)}]${offered}}`;
  };
}
