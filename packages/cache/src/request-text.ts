import { hash } from 'node:crypto';
import type { ChatMessage, ModelRequest } from 'kernel-filters';
import { configure } from 'safe-stable-stringify';

// Entries of earlier releases are found by this text, so it is part of the stored format.

/** Shorter text is cheaper to hash along with the rest than by itself. */
const LONG_TEXT = 4096;
/** Hashing longer text at once would hold up other runs. */
const HUGE_TEXT = 2 ** 20;

const stringify = configure({ circularValue: TypeError, strict: true });

export const sha256 = (text: string): string => hash('sha256', text, 'base64url');

/** A `Map`, a `RegExp` or a class with private fields would print as `{}`, whatever it holds. */
function refuseOpaque(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return value;
  throw new TypeError('A request whose settings are not plain JSON cannot be cached.');
}

/** JSON with sorted keys. */
export const stableJson = (value: object): string => stringify(value, refuseOpaque) as string;

/** Tools and a history's messages are frozen and come again in each request, so they are hashed once. */
const digests = new WeakMap<object, string>();

function digestOnce(item: object, data: unknown[]): string {
  let digest = digests.get(item);
  if (digest === undefined) {
    digest = sha256(JSON.stringify(data));
    if (Object.isFrozen(item)) digests.set(item, digest);
  }
  return `#${digest}`;
}

function dataOf(message: ChatMessage): unknown[] {
  const { role, content, toolCalls, toolCallId, providerData, isError } = message;
  const data = [role, content, toolCalls, toolCallId, providerData];
  return isError ? [...data, 'error'] : data;
}

function describeMessage(message: ChatMessage): string {
  const { role, content, toolCalls, toolCallId, providerData } = message;
  const isPlainText = typeof content === 'string' && !toolCalls && !toolCallId && !providerData;
  if (isPlainText && content.length < LONG_TEXT) return `${role} ${content.length} ${content}`;
  return digestOnce(message, dataOf(message));
}

/** Text that differs for any two requests that a model could answer differently. */
export function describeRequest({ messages, tools, ...rest }: ModelRequest): string {
  let text = stableJson({ ...rest, maxRetries: undefined });
  for (const tool of tools) {
    text += digestOnce(tool, [tool.name, tool.description, tool.parameters]);
  }
  text += '\n';
  for (const message of messages) text += describeMessage(message);
  return text;
}

function lengthOf({ content }: ChatMessage): number {
  if (typeof content === 'string') return content.length;
  return content.reduce(
    (sum, part) => sum + (part.type === 'text' ? part.text : part.url).length,
    0,
  );
}

export const isHugeAndNew = (message: ChatMessage): boolean =>
  lengthOf(message) > HUGE_TEXT && Object.isFrozen(message) && !digests.has(message);

/** Makes a message's digest ready for `describeRequest`, in steps between which other work runs. */
export async function digestInBackground(message: ChatMessage): Promise<void> {
  const json = JSON.stringify(dataOf(message));
  await new Promise((resume) => setTimeout(resume));
  const digest = await crypto.subtle.digest('SHA-256', Buffer.from(json));
  digests.set(message, Buffer.from(digest).toString('base64url'));
}
