import {
  type ChatCompletionContext,
  ChatHistory,
  isRecord,
  KernelError,
  type ModelResponse,
  type ModelSettings,
  type Usage,
} from 'kernel-filters';
import { KernelHookEvent, TAKE_OVER } from './hook-event.js';

/**
 * A request is about to leave. Both members are copies for this request alone.
 *
 * @example event.chatHistory.addSystemMessage('Answer in French.');
 */
export class PreChatCompletionEvent<
  Options = ModelSettings,
> extends KernelHookEvent<ChatCompletionContext> {
  readonly #options: Options;
  readonly #chatHistory: ChatHistory;

  constructor(options: Options, chatHistory: ChatHistory) {
    super();
    this.#options = options;
    this.#chatHistory = chatHistory;
  }

  /** The request's settings. */
  override get options(): Options {
    return this.#options;
  }

  get chatHistory(): ChatHistory {
    return this.#chatHistory;
  }

  [TAKE_OVER](): string | undefined {
    if (!isRecord(this.#options)) return 'gave options that are not an object';
    if (!(this.#chatHistory instanceof ChatHistory)) {
      return 'gave a history that is not a ChatHistory';
    }
    return undefined;
  }
}

/**
 * The model has answered one request.
 *
 * @example if (event.context.usage.outputTokens > 10_000) event.cancelToolCalls('Out of budget.');
 */
export class PostChatCompletionEvent extends KernelHookEvent<ChatCompletionContext> {
  #response: ModelResponse | undefined;

  /** Without `response`, an event that a hook returns keeps the one before it. */
  constructor(response?: ModelResponse) {
    super();
    this.#response = response;
  }

  get response(): ModelResponse {
    if (this.#response) return this.#response;
    throw new KernelError(
      'invalid-hook',
      'This PostChatCompletionEvent was made with no response.',
    );
  }

  set response(response: ModelResponse) {
    this.#response = response;
  }

  /** This request's tokens. The run's total is `context.usage`. */
  get usage(): Usage | undefined {
    return this.response.usage;
  }

  /**
   * Takes the tool calls out of the response, so that the run ends with `answer`, or else with the
   * model's text. Does nothing to a response that has none.
   */
  cancelToolCalls(answer?: string): void {
    const { message, finishReason } = this.response;
    if (!message.toolCalls?.length) return;
    this.#response = {
      ...this.response,
      // Without `providerData`: providers refuse reasoning whose tool calls are gone.
      message: { role: 'assistant', content: answer ?? message.content },
      finishReason: finishReason === 'tool_calls' ? 'stop' : finishReason,
    };
  }

  [TAKE_OVER](previous: PostChatCompletionEvent): string | undefined {
    this.#response ??= previous.#response;
    return isRecord(this.#response?.message) ? undefined : 'gave a response that has no message';
  }
}
