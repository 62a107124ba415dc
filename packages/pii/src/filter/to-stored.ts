import {
  type ChatMessage,
  type FunctionInvocationContext,
  finishSteps,
  runSteps,
} from 'kernel-filters';
import { isForGood } from './options.js';
import type { Conversation } from './request/conversation.js';
import { withoutMarkers } from './request/reasoning-guard.js';
import { withoutUnreadable } from './request/refusals.js';
import { lengthOf, withField } from './texts.js';

/** An aborted turn waits for no steps. It keeps messages up to this long, and withholds the others. */
const STORED_AT_ONCE = 100_000;

async function redacted(
  message: ChatMessage,
  conversation: Conversation,
  context: FunctionInvocationContext,
): Promise<ChatMessage> {
  const { detectors, actions } = conversation.masker.scanner.rules;
  const needsDetectors = detectors.some(({ types }) =>
    types.some((type) => isForGood(actions.get(type))),
  );
  const { signal } = context;
  const mustHurry = (): boolean =>
    signal.aborted && !needsDetectors && lengthOf(message) <= STORED_AT_ONCE;
  if (!mustHurry()) {
    const steps = conversation.toStored(message, needsDetectors ? signal : undefined);
    try {
      return await runSteps(steps, context);
    } catch (error) {
      if (!mustHurry()) throw error;
    }
  }
  return finishSteps(conversation.toStored(message, undefined, STORED_AT_ONCE));
}

/** A message without what the history may not keep. */
export async function toStored(
  message: ChatMessage,
  conversation: Conversation,
  context: FunctionInvocationContext,
): Promise<ChatMessage> {
  let stored = message;
  if (!conversation.isFitToStore(message)) stored = await redacted(message, conversation, context);
  // A paused call runs with the arguments that the history has, and the model wrote those itself.
  if (context.status === 'paused') stored = withField(stored, 'toolCalls', message.toolCalls);
  stored = withoutMarkers(stored);
  return conversation.masker.scanner.rules.allowImages ? stored : withoutUnreadable(stored);
}
