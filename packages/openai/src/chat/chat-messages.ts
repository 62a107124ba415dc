import { type ChatMessage, type ContentPart, textOf } from 'kernel-filters';
import type { Wire } from '../http/read-body.js';
import { toWireId } from '../request/call-id.js';
import { imagesOf, onlyText } from '../request/content.js';
import { ownFields, restoreFields } from './provider-fields.js';

const IMAGES_FOLLOW = 'The result is in the images that follow.';

type ToId = (id: string) => string;

function toPart(part: ContentPart): Wire {
  if (part.type === 'text') return { type: 'text', text: part.text };
  return { type: 'image_url', image_url: { url: part.url, detail: part.detail } };
}

function toAssistant(message: ChatMessage, origin: string, toId: ToId): Wire {
  const text = onlyText(message);
  const fields = ownFields(message.providerData, origin);
  const wire: Wire = { role: 'assistant', content: text };
  if (message.toolCalls?.length) {
    wire.content = text || null;
    wire.tool_calls = message.toolCalls.map(({ id, name, arguments: args, providerData }) => {
      const fn = { name, arguments: args };
      const call = { id: toId(id), type: 'function', function: fn };
      return restoreFields(call, ownFields(providerData, origin));
    });
  }
  if (fields?.thinking) wire.content = [fields.thinking, ...(text ? [{ type: 'text', text }] : [])];
  return restoreFields(wire, fields);
}

function toWire(message: ChatMessage, origin: string, toId: ToId): Wire {
  const { role, content, toolCallId = '' } = message;
  if (role === 'assistant') return toAssistant(message, origin, toId);
  if (role === 'tool') {
    const text = textOf(content) || (imagesOf(message).length > 0 ? IMAGES_FOLLOW : '');
    return { role, tool_call_id: toId(toolCallId), content: text };
  }
  if (role !== 'user' || typeof content === 'string') return { role, content: onlyText(message) };
  return { role, content: content.length > 0 ? content.map(toPart) : '' };
}

function toImageParts(message: ChatMessage, toId: ToId): Wire[] {
  const images = imagesOf(message);
  if (images.length === 0) return [];
  const text = `Images returned by the tool call ${toId(message.toolCallId ?? '')}:`;
  return [{ type: 'text', text }, ...images.map(toPart)];
}

/**
 * A tool message takes no images, and nothing may come between the results of a round. So their
 * images follow the last of them, in one user message.
 */
export function toChatMessages(
  messages: readonly ChatMessage[],
  index: number,
  origin: string,
  acceptedId: RegExp,
): Wire[] {
  const toId: ToId = (id) => {
    if (acceptedId.test(id)) return id;
    let at = index;
    while (messages[at]?.role === 'tool') at--;
    const call = messages[at]?.toolCalls?.find((made) => made.id === id);
    return ownFields(call?.providerData, origin) ? id : toWireId(id, acceptedId);
  };
  const wire = toWire(messages[index] as ChatMessage, origin, toId);
  if (messages[index + 1]?.role === 'tool') return [wire];
  const images: Wire[] = [];
  for (let at = index; messages[at]?.role === 'tool'; at--) {
    const result = messages[at] as ChatMessage;
    if (typeof result.content !== 'string') images.unshift(...toImageParts(result, toId));
  }
  return images.length > 0 ? [wire, { role: 'user', content: images }] : [wire];
}
