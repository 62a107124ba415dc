import type { ChatMessage } from 'kernel-filters';

interface Sent {
  readonly body: string;
  /** With a gap for each message that could change. */
  readonly messages: readonly (ChatMessage | undefined)[];
  /** Where each message's text begins in the body, at the `[` or `,` before it, and where the last ends. */
  readonly starts: readonly number[];
  /** The index of the message under which this is kept. */
  readonly anchor: number;
}

const allFrozen = (list: readonly object[]): boolean =>
  Object.isFrozen(list) && list.every((item) => Object.isFrozen(item));

function isImmutable(message: ChatMessage): boolean {
  const { content, toolCalls, providerData } = message;
  return (
    Object.isFrozen(message) &&
    Object.isFrozen(providerData) &&
    (typeof content === 'string' || allFrozen(content)) &&
    (!toolCalls || allFrozen(toolCalls))
  );
}

/** Filters add system and user messages to a single request, so those cannot mark a conversation. */
const canAnchor = ({ role }: ChatMessage): boolean => role === 'tool' || role === 'assistant';

/**
 * Writes a JSON array of messages between `head` and `tail`. Each request resends the conversation,
 * so the unchanged part is cut from the last body, which costs no second copy of its text.
 * `encode` gives a message's entries, joined by commas. It may look back to the start of its round.
 */
export function resender(
  encode: (messages: readonly ChatMessage[], index: number) => string,
): (head: string, messages: readonly ChatMessage[], tail: string) => string {
  const lastSent = new WeakMap<ChatMessage, Sent>();

  /** The messages `from` to `to` stood in the last body, `shift` places further on. */
  function takeUnchanged(messages: readonly ChatMessage[]) {
    for (let to = messages.length - 1; to >= 0; to--) {
      const message = messages[to] as ChatMessage;
      const sent = canAnchor(message) && lastSent.get(message);
      if (!sent) continue;
      lastSent.delete(message);
      const shift = sent.anchor - to;
      let from = to + 1;
      while (from > 0 && messages[from - 1] === sent.messages[from - 1 + shift]) from--;
      while (from <= to && messages[from]?.role === 'tool') from++;
      return from <= to ? { sent, from, to, shift } : undefined;
    }
    return undefined;
  }

  return (head, messages, tail) => {
    const unchanged = takeUnchanged(messages);
    const kept: (ChatMessage | undefined)[] = messages.slice();
    const starts = messages.map(() => 0).concat(0);
    const texts: string[] = [];
    let length = head.length;
    for (let index = 0; index < messages.length; index++) {
      let text: string;
      if (index === unchanged?.from) {
        const { sent, to, shift } = unchanged;
        const first = sent.starts[index + shift] as number;
        for (; index <= to; index++)
          starts[index] = length + (sent.starts[index + shift] as number) - first;
        text = sent.body.slice(first + 1, sent.starts[index-- + shift]);
      } else {
        starts[index] = length;
        text = encode(messages, index);
        if (!isImmutable(messages[index] as ChatMessage)) kept[index] = undefined;
      }
      if (text) length += 1 + (texts[texts.length] = text).length;
    }
    starts[messages.length] = length;
    // One join, so that the conversation is copied only once.
    texts[0] = `${head}[${texts[0] ?? ''}`;
    texts[texts.length - 1] += `]${tail}`;
    const body = texts.join(',');
    const anchor = messages.findLastIndex(canAnchor);
    if (kept[anchor]) lastSent.set(kept[anchor], { body, messages: kept, starts, anchor });
    return body;
  };
}
