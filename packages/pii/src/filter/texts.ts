import {
  type ChatMessage,
  type ContentPart,
  isRecord,
  type ModelRequest,
  type ProviderData,
  valueToText,
} from 'kernel-filters';
import { textOfFile, withText } from './text-files.js';

export type Edit = (text: string) => string;

/** An edit that only reads. */
const collectInto =
  (texts: string[]): Edit =>
  (text) => {
    texts.push(text);
    return text;
  };

/** Like `map`, but gives the same array back when no item changed, so that caches keep hitting. */
export function mapSame<Item>(items: readonly Item[], edit: (item: Item) => Item): readonly Item[] {
  let copy: Item[] | undefined;
  for (let i = 0; i < items.length; i++) {
    const edited = edit(items[i] as Item);
    if (edited !== items[i]) (copy ??= [...items])[i] = edited;
  }
  return copy ? Object.freeze(copy) : items;
}

export function withField<Data extends object, Key extends keyof Data>(
  data: Data,
  key: Key,
  value: Data[Key],
): Data {
  return value === data[key] ? data : Object.freeze({ ...data, [key]: value });
}

function editPart(part: ContentPart, edit: Edit): ContentPart {
  if (part.type === 'text') return withField(part, 'text', part.text && edit(part.text));
  if (part.type !== 'file') return part;
  const text = textOfFile(part);
  const edited = text && edit(text);
  const file = edited && edited !== text ? withText(part, edited) : part;
  return withField(file, 'filename', file.filename && edit(file.filename));
}

/** Edits a message's parts, if it has any. */
export function editParts(
  message: ChatMessage,
  edit: (part: ContentPart) => ContentPart,
): ChatMessage {
  const { content } = message;
  return typeof content === 'string'
    ? message
    : withField(message, 'content', mapSame(content, edit));
}

function editContent(message: ChatMessage, edit: Edit): ChatMessage {
  const { content } = message;
  if (typeof content === 'string') return withField(message, 'content', content && edit(content));
  return editParts(message, (part) => editPart(part, edit));
}

/** Edits a message's text, its files' text and names, and its calls' arguments. */
export function editMessage(message: ChatMessage, edit: Edit): ChatMessage {
  const edited = editContent(message, edit);
  if (!message.toolCalls) return edited;
  const calls = mapSame(message.toolCalls, (call) =>
    withField(call, 'arguments', call.arguments && edit(call.arguments)),
  );
  return withField(edited, 'toolCalls', calls);
}

/** A schema's sample values are data, whatever their keys are called, and so is `metadata`. */
const PLAIN_DATA = new Set(['default', 'const', 'enum', 'examples', 'metadata']);
const visitsAll = (): boolean => true;

/** Edits the strings of JSON-like data. `visits` may keep it out of a key's value. */
function editData<Data>(
  data: Data,
  edit: Edit,
  visits: (key: string, value: unknown) => boolean,
  isProperties = false,
): Data {
  if (typeof data === 'string') return (data && edit(data)) as Data;
  if (Array.isArray(data))
    return mapSame(data, (item: unknown) => editData(item, edit, visits)) as Data;
  if (!isRecord(data)) return data;
  if (typeof data.toJSON === 'function') {
    const json: unknown = data.toJSON();
    const edited = editData(json, edit, visits);
    return (edited === json ? data : edited) as Data;
  }
  let copy: Record<string, unknown> | undefined;
  for (const key of Object.keys(data)) {
    const value = data[key];
    const inner = !isProperties && PLAIN_DATA.has(key) ? visitsAll : visits;
    const edited = visits(key, value) ? editData(value, edit, inner, key === 'properties') : value;
    if (!Object.is(edited, value)) (copy ??= { ...data })[key] = edited;
  }
  return (copy ? Object.freeze(copy) : data) as Data;
}

/** Credentials that are meant for the provider, such as those of a hosted MCP tool. */
const FOR_PROVIDER = /^(?:authorization|headers|api_?key)$/i;

export const editSettings = <Settings>(settings: Settings, edit: Edit): Settings =>
  editData(settings, edit, (key) => !FOR_PROVIDER.test(key));

const SYNTAX = new Set(['name', 'type', 'format', 'pattern', 'required', '$schema', '$ref', '$id']);

/** Edits the prose and the sample values of a tool's definition or an output format. */
export const editDefinition = <Definition>(definition: Definition, edit: Edit): Definition =>
  editData(definition, edit, (key, value) => isRecord(value) || !SYNTAX.has(key));

/** All the strings of a model's reasoning, in an order that survives a store that sorts keys. */
export function reasoningText({ fields }: ProviderData): string {
  const texts: string[] = [];
  editData(fields, collectInto(texts), visitsAll);
  return texts.sort().join('\n');
}

const holdsData = ({ providerData }: { readonly providerData?: ProviderData }): boolean =>
  providerData !== undefined;

export const hasReasoning = (message: ChatMessage): boolean =>
  holdsData(message) ||
  (typeof message.content !== 'string' && message.content.some(holdsData)) ||
  (message.toolCalls?.some(holdsData) ?? false);

/** Edits the reasoning of a message, its parts and its calls. `undefined` leaves it out. */
export function editReasoning(
  message: ChatMessage,
  edit: (data: ProviderData) => ProviderData | undefined,
): ChatMessage {
  if (!hasReasoning(message)) return message;
  const editIn = <Holder extends { readonly providerData?: ProviderData }>(
    holder: Holder,
  ): Holder => {
    if (!holder.providerData) return holder;
    const edited = edit(holder.providerData);
    if (edited) return withField(holder, 'providerData', edited);
    const { providerData: _, ...rest } = holder;
    return Object.freeze(rest) as Holder;
  };
  const edited = editParts(editIn(message), editIn);
  if (!message.toolCalls) return edited;
  return withField(edited, 'toolCalls', mapSame(message.toolCalls, editIn));
}

export function textsOf(message: ChatMessage): string[] {
  const { content, toolCalls } = message;
  if (typeof content === 'string' && !toolCalls) return content ? [content] : [];
  const texts: string[] = [];
  editMessage(message, collectInto(texts));
  return texts;
}

/** All that a request holds, apart from the model's own messages. */
export function usersTextsOf({ messages, tools, output, settings }: ModelRequest): string[] {
  const texts = messages.filter(({ role }) => role !== 'assistant').flatMap(textsOf);
  editSettings(settings, collectInto(texts));
  return texts.concat(valueToText([tools, output]));
}

export const lengthOf = (message: ChatMessage): number =>
  textsOf(message).reduce((sum, { length }) => sum + length, 0);

export function reasoningOf(message: ChatMessage): ProviderData[] {
  const all: ProviderData[] = [];
  editReasoning(message, (data) => {
    all.push(data);
    return data;
  });
  return all;
}

export const isUnreadable = (part: ContentPart): boolean =>
  part.type !== 'text' && (part.type !== 'file' || textOfFile(part) === undefined);

const isFixed = (list: readonly object[] | string | undefined): boolean =>
  typeof list !== 'object' || (Object.isFrozen(list) && list.every(Object.isFrozen));

export const isDeeplyFrozen = (message: ChatMessage): boolean =>
  Object.isFrozen(message) && isFixed(message.content) && isFixed(message.toolCalls);
