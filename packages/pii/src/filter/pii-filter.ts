import {
  type ChatCompletionContext,
  type ChatHistory,
  type ChatMessage,
  type ContentPart,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type KernelState,
  type Next,
} from 'kernel-filters';
import { Answer } from './answer.js';
import type { MaskedRequest } from './conversation.js';
import { Conversations } from './conversations.js';
import { compileRules, type PiiOptions } from './options.js';
import { mapSame, withField } from './texts.js';

const REFUSED_PART: ContentPart = {
  type: 'text',
  text: '(Content that could not be scanned was left out.)',
};

/**
 * Masks personal data and secrets in every request, as the last step before the model, and puts the
 * real values back for the caller and for the tools in `revealTo`.
 *
 * @example kernel.filters.push(piiFilter({ revealTo: ['mail-send'] }));
 */
export function piiFilter<State = KernelState>(options: PiiOptions<State> = {}): Filter<State> {
  const rules = compileRules(options as PiiOptions);
  const conversations = new Conversations(rules);
  const { actions, detectors } = rules;
  const canBlock = [...actions.values()].includes('block');
  const detectorsRedact = detectors.some(({ types }) =>
    types.some((type) => ['redact', 'block'].includes(actions.get(type) as string)),
  );
  /** What each history held before its current turn. */
  const earlier = new WeakMap<ChatHistory, ReadonlySet<ChatMessage>>();

  const isRefused = ({ type }: ContentPart): boolean =>
    type !== 'text' && !(type === 'image' && rules.allowImages);

  /** An older message, or the model's own, is masked instead: it would block every later turn. */
  function blockedType({ findings }: MaskedRequest, history: ChatHistory): string | undefined {
    const isNew = (message?: ChatMessage): boolean =>
      !message || (message.role !== 'assistant' && !earlier.get(history)?.has(message));
    return findings.find(([{ blocked }, message]) => blocked && isNew(message))?.[0].blocked;
  }

  async function maskRequest(context: ChatCompletionContext, next: Next): Promise<void> {
    const { request, history } = context;
    if (
      request.messages.some(({ content }) => typeof content !== 'string' && content.some(isRefused))
    ) {
      return context.block(
        'The request holds content that cannot be scanned for personal data, such as an image. ' +
          'To send images, set "allowImages" on the PII filter.',
      );
    }
    const conversation = conversations.enter(history, context);
    if (detectors.length > 0) await conversation.prepare(request, context.signal);
    const masked = conversation.maskRequest(request);
    const type = canBlock && blockedType(masked, history);
    if (type)
      return context.block(`The request holds a value of the type ${type}, which may not be sent.`);
    context.request = masked.request;
    const answer = new Answer(context, masked, conversation.masker);
    await next(context);
    if (answer.isHeld) await answer.maskHeldText();
    answer.finish();
  }

  async function toStored(
    message: ChatMessage,
    context: FunctionInvocationContext,
  ): Promise<ChatMessage> {
    const conversation = conversations.enter(context.history as ChatHistory, context);
    if (detectorsRedact) await conversation.prepare({ messages: [message] }, context.signal);
    let { stored } = conversation.message(message, detectorsRedact || detectors.length === 0);
    // A paused call runs with the arguments that the history has, and the model wrote those itself.
    if (context.status === 'paused') stored = withField(stored, 'toolCalls', message.toolCalls);
    const { content } = stored;
    if (typeof content === 'string') return stored;
    return withField(
      stored,
      'content',
      mapSame(content, (part) => (isRefused(part) ? REFUSED_PART : part)),
    );
  }

  function guardHistory(context: FunctionInvocationContext, next: Next): Promise<void> {
    const { history } = context;
    context.allowStreaming();
    if (history) {
      context.beforeStore((message) => toStored(message, context));
      rules.revealTo.check(context);
      if (canBlock) earlier.set(history, new Set(history.messages));
    }
    return next(context);
  }

  const filter: Filter = {
    name: 'pii',
    order: FilterOrder.masking,
    onChatCompletion: maskRequest,
    // Outermost, since a filter further out could end the turn before the history is guarded.
    parts: [{ order: -Infinity, onFunctionInvocation: guardHistory }],
  };
  return filter as unknown as Filter<State>;
}
