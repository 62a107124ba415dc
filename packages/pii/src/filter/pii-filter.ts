import {
  type AnyContext,
  type ChatCompletionContext,
  ChatHistory,
  type ChatMessage,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type KernelState,
  type Next,
  runSteps,
  type Steps,
} from 'kernel-filters';
import { Answer } from './answer/answer.js';
import { SentValues } from './answer/sent-values.js';
import { Spellings } from './answer/spellings.js';
import { Ledger } from './ledger/ledger.js';
import { compileRules, type PiiOptions, type Rules } from './options.js';
import type { Conversation } from './request/conversation.js';
import { Conversations } from './request/conversations.js';
import {
  blockedValue,
  earlierMessages,
  unreadableContent,
  withoutUnreadable,
} from './request/refusals.js';
import type { TextMasker } from './request/text-masker.js';
import { hasReasoning, lengthOf, usersTextsOf } from './texts.js';
import { toStored } from './to-stored.js';

/** A request from this length on is too long to search without a break. */
const LONG_REQUEST = 2_000_000;

/** By request: what the PII filters that it has passed have hidden, for one further in. */
const hiddenSoFar = new WeakMap<ChatCompletionContext, TextMasker['maskedOutside']>();

async function nextWithHidden(
  context: ChatCompletionContext,
  next: Next,
  values: SentValues,
): Promise<void> {
  const outside = hiddenSoFar.get(context);
  hiddenSoFar.set(context, { get: (name) => values.get(name) ?? outside?.get(name) });
  try {
    await next(context);
  } finally {
    hiddenSoFar.set(context, outside);
  }
}

class PiiGuard {
  readonly #rules: Rules;
  readonly #conversations: Conversations;
  readonly #spellings: Spellings;
  /** What each history held before its current turn. */
  readonly #beforeTurn = new WeakMap<ChatHistory, readonly ChatMessage[]>();

  constructor(rules: Rules) {
    this.#rules = rules;
    this.#conversations = new Conversations(rules);
    this.#spellings = new Spellings(rules);
  }

  readonly guardRequest = async (context: ChatCompletionContext, next: Next): Promise<void> => {
    const conversation = this.#conversations.enter(context);
    const signal = this.#signalForDetectors(context);
    conversation.masker.maskedOutside = hiddenSoFar.get(context);
    const masking = runSteps(this.#maskRequest(context, conversation, signal), context);
    const answer = masking instanceof Promise ? await masking : masking;
    if (typeof answer === 'string') return context.block(answer);
    answer.editText(context, signal);
    await (answer.values.isEmpty ? next(context) : nextWithHidden(context, next, answer.values));
    const { response } = context;
    if (!response) return;
    let { message } = response;
    if (hasReasoning(message)) {
      message = await runSteps(conversation.reasoning.receive(message, signal), context);
    }
    message = answer.revealCalls(message);
    if (message !== response.message) context.response = { ...response, message };
  };

  readonly guardHistory = (context: FunctionInvocationContext, next: Next): Promise<void> => {
    const { history } = context;
    context.allowStreaming();
    if (!history) return next(context);
    const enter = (): Conversation => this.#conversations.enter(context);
    if (context.canStore) context.beforeStore((message) => toStored(message, enter(), context));
    for (const { tools } of this.#rules.revealTo) tools.check(context);
    this.#beforeTurn.set(history, history.messages);
    enter().reasoning.startTurn();
    return next(context);
  };

  readonly mask = (text: string, context: AnyContext): string | Promise<string> => {
    const conversation = this.#conversations.enter(context);
    return runSteps(conversation.maskAside(text, this.#signalForDetectors(context)), context);
  };

  /** Gives a reason instead, if the request may not be sent. */
  *#maskRequest(
    context: ChatCompletionContext,
    conversation: Conversation,
    signal: AbortSignal | undefined,
  ): Steps<Answer | string> {
    const { request } = context;
    const masked = yield* conversation.maskRequest(request, signal);
    let earlier: Set<ChatMessage> | undefined;
    const isEarlier = (message: ChatMessage): boolean => {
      earlier ??= earlierMessages(context, this.#beforeTurn.get(context.history) ?? []);
      return earlier.has(message);
    };
    const { messages } = masked.request;
    for (const index of this.#rules.allowImages ? [] : masked.unreadable) {
      const message = request.messages[index] as ChatMessage;
      // We could not take it out of a history that the app keeps, where it would block for ever.
      if (!context.parent?.isHosted || !isEarlier(message)) return unreadableContent(message);
      messages[index] = withoutUnreadable(messages[index] as ChatMessage);
    }
    const reason = blockedValue(masked, isEarlier);
    if (reason) return reason;
    const { ledger } = conversation.masker;
    const values = new SentValues(this.#spellings, ledger, () => usersTextsOf(masked.request));
    for (const [text, message] of masked.findings) {
      yield* values.add(text, message?.role === 'assistant');
    }
    const isLong = (): boolean => messages.reduce((sum, m) => sum + lengthOf(m), 0) >= LONG_REQUEST;
    if (!values.isEmpty && isLong()) yield* values.readUsersWords();
    context.annotate('masked', { counts: values.counts });
    context.request = masked.request;
    return new Answer(masked.request, request.messages, values, conversation);
  }

  /** A run makes its signal only when someone asks for it. */
  #signalForDetectors(context: AnyContext): AbortSignal | undefined {
    return this.#rules.detectors.length > 0 ? context.signal : undefined;
  }
}

/**
 * Masks personal data and secrets in every request, as the last step before the model, and puts the
 * real values back for the caller and for the tools in `revealTo`.
 *
 * @example kernel.filters.push(piiFilter({ revealTo: [{ name: 'mail-send', types: ['EMAIL'] }] }));
 */
export function piiFilter<State = KernelState>(options: PiiOptions<State> = {}): Filter<State> {
  const guard = new PiiGuard(compileRules(options as PiiOptions));
  ChatHistory.onRemoval(Ledger.forgetRemoved);
  const filter: Filter = {
    name: 'pii',
    order: FilterOrder.masking,
    requires: ['chat-completion'],
    onChatCompletion: guard.guardRequest,
    mask: guard.mask,
    parts: [
      {
        order: FilterOrder.history,
        skips: (fn) => fn.kind === 'native',
        onFunctionInvocation: guard.guardHistory,
      },
    ],
  };
  return filter as unknown as Filter<State>;
}
