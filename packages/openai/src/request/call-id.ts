import { createHash } from 'node:crypto';

const STAND_IN_LENGTH = 9;

/** What OpenAI's Chat Completions takes. */
export const CHAT_CALL_ID = /^.{1,40}$/;

/**
 * An id from another provider may not suit this one. Its stand-in is the same in every request,
 * for the call and for its result, and has the one form that every known server takes.
 */
export function toWireId(id: string, accepted: RegExp): string {
  if (accepted.test(id)) return id;
  const digest = createHash('sha256').update(id).digest('base64');
  return digest.replace(/\W/g, '').slice(0, STAND_IN_LENGTH);
}
