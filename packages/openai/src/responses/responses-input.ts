import { type ChatMessage, type ContentPart, type ToolCall, textOf } from 'kernel-filters';
import type { Wire } from '../http/read-body.js';
import { toWireId } from '../request/call-id.js';
import { imagesOf, onlyText } from '../request/content.js';
import { toOutputItems } from './output-layout.js';

const CALL_ID = /^.{1,64}$/;

function toPart(part: ContentPart): Wire {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  return { type: 'input_image', image_url: part.url, detail: part.detail ?? 'auto' };
}

function toCallItem({ id, name, arguments: args }: ToolCall): Wire {
  return { type: 'function_call', call_id: toWireId(id, CALL_ID), name, arguments: args };
}

/** Parts only where there is an image: every compatible server takes a string. */
function toContent(message: ChatMessage): string | Wire[] {
  const { content } = message;
  const isText = typeof content === 'string' || imagesOf(message).length === 0;
  return isText ? textOf(content) : content.map(toPart);
}

export function toItems(message: ChatMessage, origin: string): Wire[] {
  const { role, toolCalls = [], toolCallId = '', providerData } = message;
  if (role === 'assistant') {
    const layout = providerData?.provider === origin ? providerData.fields : undefined;
    return toOutputItems(onlyText(message), toolCalls, layout, toCallItem);
  }
  if (role === 'tool') {
    const id = toWireId(toolCallId, CALL_ID);
    return [{ type: 'function_call_output', call_id: id, output: toContent(message) }];
  }
  const content = role === 'user' ? toContent(message) : onlyText(message);
  return [{ type: 'message', role, content }];
}
