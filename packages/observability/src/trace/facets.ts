import { type AnyContext, type ChatMessage, textOf } from 'kernel-filters';
import { describeValue } from '../content.js';
import type { Change } from './node.js';

/** Text, since filters edit objects in place. Messages are immutable, so a list of them will do. */
type Facet = string | readonly unknown[];

/** What a filter can change, as it stood at one moment. */
export type Facets = Partial<Record<Change, Facet>>;

const MAX_LENGTH = 2000;
const LEAD_IN = 200;

export function inputsOf(context: AnyContext): Facets {
  if (context.stage === 'chat-completion') {
    const { messages, tools, settings, toolChoice, output } = context.request;
    const rest = { settings, toolChoice, output };
    return { model: context.model.name, request: [...messages, ...tools, describeValue(rest)] };
  }
  const facets: Facets = { arguments: describeValue(context.arguments) };
  if (context.stage === 'function-invocation') facets.model = context.model?.name;
  if (context.stage === 'prompt-render') facets.result = resultText(context.result);
  return facets;
}

export function outputsOf(context: AnyContext): Facets {
  if (context.stage === 'chat-completion') {
    return { response: context.response && describeMessage(context.response.message) };
  }
  const result = resultText(context.result);
  if (context.stage !== 'prompt-render') return { result };
  return { prompt: context.renderedPrompt || undefined, result };
}

/** What a stage was given. A tool's invocation and a render repeat the stage around them. */
export function contentAtEntry(context: AnyContext): Record<string, string> {
  if (context.stage === 'chat-completion') {
    const last = context.request.messages.at(-1);
    return last ? { 'last message': clip(describeMessage(last)) } : {};
  }
  if (context.stage === 'prompt-render' || ('toolCall' in context && context.toolCall)) return {};
  return { arguments: clip(describeValue(context.arguments)) };
}

const resultText = (result: { value: unknown } | undefined): string | undefined =>
  result?.value === undefined ? undefined : describeValue(result.value);

function describeMessage({ content, toolCalls = [] }: ChatMessage): string {
  const calls = toolCalls.map((call) => `${call.name}(${describeValue(call.arguments)})`);
  return [textOf(content), ...calls].filter(Boolean).join('\n');
}

const isSame = (a: unknown, b: unknown): boolean =>
  a === b || describeValue(a) === describeValue(b);

function differs(a: Facet | undefined, b: Facet | undefined): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a !== b;
  return a.length !== b.length || a.some((item, index) => !isSame(item, b[index]));
}

export const changesBetween = (before: Facets, after: Facets): Change[] =>
  (Object.keys(after) as Change[]).filter((key) => differs(before[key], after[key]));

export function clip(text: string, from = 0): string {
  const end = from + MAX_LENGTH;
  return `${from > 0 ? '…' : ''}${text.slice(from, end)}${text.length > end ? '…' : ''}`;
}

function describeItem(item: unknown): string {
  if (typeof item === 'string') return item;
  const { role, name } = item as Partial<ChatMessage> & { name?: string };
  return role ? `${role}: ${describeMessage(item as ChatMessage)}` : `offered: ${name}`;
}

function without(facet: Facet = '', other: Facet = ''): string {
  if (typeof facet === 'string') return facet;
  const shared = new Set<unknown>(other);
  const rest = facet.filter((item) => !shared.has(item));
  return rest.map(describeItem).join('\n');
}

/** Both sides of a change, cut so that the first difference shows. */
export function describeChange(before?: Facet, after?: Facet): [before: string, after: string] {
  const [a, b] = [without(before, after), without(after, before)];
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const from = Math.max(a.length, b.length) > MAX_LENGTH ? Math.max(0, same - LEAD_IN) : 0;
  return [clip(a, from), clip(b, from)];
}
