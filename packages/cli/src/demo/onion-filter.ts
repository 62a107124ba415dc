import {
  type AnyContext,
  type ChatCompletionContext,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  type Next,
  type RefusedToolCall,
  textOf,
  valueToText,
} from 'kernel-filters';
import 'reflect-metadata';
import { inject, injectable } from 'tsyringe';
import { Narrator } from './narrator.js';

/** Prints each stage from the outside, and from the very inside what the model and the tools get. */
@injectable()
export class OnionFilter implements Filter {
  readonly order = FilterOrder.observer;
  readonly onFunctionInvocation = this.#around.bind(this);
  readonly onPromptRender = this.#around.bind(this);
  readonly onAutoFunctionInvocation = this.#around.bind(this);
  readonly onChatCompletion = this.#around.bind(this);
  readonly parts = [
    {
      order: Infinity,
      onChatCompletion: this.#atModel.bind(this),
      onFunctionInvocation: this.#atTool.bind(this),
    },
  ];
  readonly #narrator: Narrator;

  constructor(@inject(Narrator) narrator: Narrator) {
    this.#narrator = narrator;
  }

  onToolCallRefused({ toolCall, reason }: RefusedToolCall): void {
    this.#narrator.deed('kernel', `refused ${toolCall.name}: ${reason}`);
  }

  async #around(context: AnyContext, next: Next): Promise<void> {
    if ('allowStreaming' in context) context.allowStreaming();
    const subject =
      context.stage === 'chat-completion' ? context.model.name : context.function.fullName;
    this.#narrator.open(context.stage.replaceAll('-', ' '), subject);
    try {
      await next(context);
    } finally {
      this.#narrator.close(context.status ?? 'failed');
    }
  }

  async #atModel(context: ChatCompletionContext, next: Next): Promise<void> {
    context.allowStreaming();
    const { messages } = context.request;
    const news = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    for (const { role, content } of news) {
      this.#narrator.fact('model saw', textOf(content));
      if (role === 'user') this.#narrator.questionSeen = textOf(content);
    }
    await next(context);
    const { content = '', toolCalls = [] } = context.response?.message ?? {};
    if (content) this.#narrator.fact('model said', textOf(content));
    for (const call of toolCalls) {
      this.#narrator.fact('model calls', `${call.name} ${call.arguments}`);
    }
  }

  async #atTool(context: FunctionInvocationContext, next: Next): Promise<void> {
    context.allowStreaming();
    if (context.toolCall) this.#narrator.fact('tool got', valueToText(context.arguments));
    await next(context);
  }
}
