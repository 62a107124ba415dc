import type { ChatCompletionContext, ChatMessage, ContentPart } from 'kernel-filters';
import { editParts, isUnreadable } from '../texts.js';
import type { MaskedRequest } from './conversation.js';

const LEFT_OUT: ContentPart = Object.freeze({
  type: 'text',
  text: '(Content that could not be scanned was left out.)',
});

export const withoutUnreadable = (message: ChatMessage): ChatMessage =>
  editParts(message, (part) => (isUnreadable(part) ? LEFT_OUT : part));

/**
 * Tells the messages of earlier turns. `before` is what the history held when this turn began. An
 * app's own loop brings its earlier turns along, in front of its last question.
 */
export function earlierMessages(
  { history, parent }: ChatCompletionContext,
  before: readonly ChatMessage[],
): Set<ChatMessage> {
  const earlier = new Set(before);
  if (!parent?.isHosted) return earlier;
  const question = history.messages.findLastIndex(({ role }) => role === 'user');
  for (const message of history.slice(0, Math.max(0, question))) earlier.add(message);
  return earlier;
}

/** An earlier message, or the model's own, is redacted instead: it would block every later turn. */
export function blockedValue(
  { findings }: MaskedRequest,
  isEarlier: (message: ChatMessage) => boolean,
): string | undefined {
  const isNew = (message?: ChatMessage): boolean =>
    !message || (message.role !== 'assistant' && !isEarlier(message));
  const type = findings.find(([{ blocked }, message]) => blocked && isNew(message))?.[0].blocked;
  return type && `The request holds a value of the type ${type}, which may not be sent.`;
}

export function unreadableContent({ content }: ChatMessage): string {
  const part = (content as readonly ContentPart[]).find(isUnreadable);
  const what =
    part?.type === 'file'
      ? 'a file that is not text, is not in a properly encoded data: URL, or is not in UTF-8 and names no charset'
      : 'an image';
  return (
    `The request holds content that cannot be scanned for personal data: ${what}. ` +
    'To send such content unscanned, set "allowImages" on the PII filter.'
  );
}
