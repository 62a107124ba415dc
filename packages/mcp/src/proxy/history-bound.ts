import type { ChatHistory, ChatMessage } from 'kernel-filters';

const MAX_CALLS = 200;
const MAX_CHARACTERS = 16_000_000;

function sizeOf({ content, toolCalls = [] }: ChatMessage): number {
  let size = 0;
  for (const call of toolCalls) size += call.arguments.length;
  if (typeof content === 'string') return size + content.length;
  for (const part of content) size += (part.type === 'text' ? part.text : part.url).length;
  return size;
}

/** Where the newest calls start that fit into a share of the limits. The last call always counts as fitting. */
function startOfNewest(messages: readonly ChatMessage[], share: number): number {
  let start: number | undefined;
  let calls = 0;
  let characters = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as ChatMessage;
    characters += sizeOf(message);
    if (!message.toolCalls) continue;
    calls++;
    if (calls > MAX_CALLS * share || characters > MAX_CHARACTERS * share) return start ?? index;
    start = index;
  }
  return 0;
}

/** A connection may last for days. A quarter goes at once, so that filters seldom see a new start. */
export function forgetOldCalls(history: ChatHistory): void {
  const messages = history.slice();
  if (startOfNewest(messages, 1) > 0) history.splice(0, startOfNewest(messages, 0.75));
}
