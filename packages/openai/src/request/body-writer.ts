import type { ChatMessage, ModelRequest, ToolDefinition } from 'kernel-filters';
import type { Wire } from '../http/read-body.js';
import { encodeOnce } from './encode-once.js';
import { resender } from './resend.js';

/** How one API spells a conversation and its tools. */
export interface RequestFormat {
  /** The body's key for the conversation. */
  readonly key: string;
  /** One message's entries. They may depend on the messages of its tool round. */
  readonly toEntries: (messages: readonly ChatMessage[], index: number) => Wire[];
  readonly toTool: (tool: ToolDefinition) => Wire;
}

/** Adds a request's messages and tools to the rest of its body. */
export type BodyWriter = (rest: Wire, request: ModelRequest) => string | Wire;

/** Below this many characters, serialising again is cheaper than keeping the last body alive. */
const KEEP_FROM = 4096;
const ENVELOPE = 160;

function isShort(messages: readonly ChatMessage[]): boolean {
  let size = 0;
  for (const { content } of messages) {
    size += ENVELOPE + (typeof content === 'string' ? content.length : KEEP_FROM);
    if (size >= KEEP_FROM) return false;
  }
  return true;
}

function entriesOf({ toEntries }: RequestFormat, messages: readonly ChatMessage[]): Wire[] {
  const entries: Wire[] = [];
  for (let index = 0; index < messages.length; index++) {
    for (const entry of toEntries(messages, index)) entries.push(entry);
  }
  return entries;
}

/** Joins text that was serialised once. The SDK would serialise all of it for every request. */
function textWriter(format: RequestFormat): BodyWriter {
  const { key, toEntries, toTool } = format;
  // Each tool is kept as well as the list, since a filter that reads the request gets a new list.
  const encodeTool = encodeOnce((tool: ToolDefinition) => JSON.stringify(toTool(tool)));
  const encodeTools = encodeOnce((tools: readonly ToolDefinition[]) =>
    tools.length > 0 ? `,"tools":[${tools.map(encodeTool).join(',')}]}` : '}',
  );
  const write = resender((messages, index) => {
    const entries = toEntries(messages, index);
    return entries.length === 1 ? JSON.stringify(entries[0]) : JSON.stringify(entries).slice(1, -1);
  });
  return (rest, { messages, tools }) => {
    const head = `${JSON.stringify(rest).slice(0, -1)},"${key}":`;
    if (!isShort(messages)) return write(head, messages, encodeTools(tools));
    return head + JSON.stringify(entriesOf(format, messages)) + encodeTools(tools);
  };
}

function objectWriter(format: RequestFormat): BodyWriter {
  return (rest, { messages, tools }) => ({
    ...rest,
    [format.key]: entriesOf(format, messages),
    tools: tools.length > 0 ? tools.map(format.toTool) : undefined,
  });
}

/** Azure's client reads the deployment from the body, and refuses text. */
export function bodyWriter(isAzure: boolean, format: RequestFormat): BodyWriter {
  return isAzure ? objectWriter(format) : textWriter(format);
}
