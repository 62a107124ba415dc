import { type ChatMessage, type ImagePart, ModelError, textOf } from 'kernel-filters';

export function imagesOf({ content }: ChatMessage): ImagePart[] {
  return typeof content === 'string' ? [] : content.filter((part) => part.type === 'image');
}

/** For the roles in which neither API takes an image. */
export function onlyText(message: ChatMessage): string {
  if (typeof message.content === 'string') return message.content;
  if (imagesOf(message).length === 0) return textOf(message.content);
  throw new ModelError(
    `A message with the role "${message.role}" cannot hold an image. Put it in a user message.`,
    { code: 'invalid-request', retryable: false },
  );
}
