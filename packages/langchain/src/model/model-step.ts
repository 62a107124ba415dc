import { randomUUID } from 'node:crypto';
import type { ChatResult } from '@langchain/core/outputs';
import { type ChatMessage, textOf } from 'kernel-filters';
import type { AIMessage, BaseMessage } from 'langchain';
import { invalidCallsOf, toAIMessage } from '../mapping/ai-message.js';
import { gistOf } from '../mapping/response.js';
import type { Session } from '../session.js';
import { markBlockedCalls } from '../tools/planned-calls.js';
import type { Binding } from './binding.js';
import { type ModelSite, ProviderModel, type Reply } from './provider-model.js';
import type { Relay } from './relay.js';

export interface StepResult {
  readonly message: AIMessage;
  readonly llmOutput: ChatResult['llmOutput'];
}

/** One request of the agent, from LangChain's messages to the message that the filters leave. */
export class ModelStep {
  readonly #session: Session;
  readonly #site: ModelSite;
  readonly #binding: Binding;
  readonly #relay: Relay;
  readonly #provider: ProviderModel;

  constructor(session: Session, site: ModelSite, binding: Binding, relay: Relay) {
    this.#session = session;
    this.#site = site;
    this.#binding = binding;
    this.#relay = relay;
    this.#provider = new ProviderModel(site, binding, relay);
  }

  async generate(given: BaseMessage[]): Promise<StepResult> {
    const filtered = await this.#ask(given);
    const { replies } = this.#provider;
    const gist = gistOf(filtered);
    const unchanged = replies.findLast((reply) => reply.gist === gist);
    const reply = unchanged ?? replies.at(-1);
    const message = await this.#toMessage(filtered, reply, unchanged !== undefined);
    this.#session.calls.plan(filtered.toolCalls);
    markBlockedCalls(message, filtered.toolCalls, reply?.offered);
    await this.#relay.finish(message, message === reply?.message);
    return { message, llmOutput: reply?.tap.llmOutput };
  }

  /** The function filters judge an answer here, before the graph can stream it or store it. */
  async #ask(given: BaseMessage[]): Promise<ChatMessage> {
    const session = this.#session;
    const { definitions: tools, toolChoice, settings, answerFormat: output } = this.#binding;
    const messages = session.conversation.toKernel(given);
    const listeners = this.#listeners();
    const open = session.open(() => ({
      messages,
      listeners,
      model: new ProviderModel(this.#site),
    }));
    const request = { messages, tools, toolChoice, settings, output };
    for (let run = await open.attempt(); run; run = await open.attempt()) {
      try {
        const { message } = await run.request(request, { ...listeners, model: this.#provider });
        if (message.toolCalls?.length) return message;
        open.endAttempt(textOf(message.content));
      } catch (error) {
        // The app's middleware may try a failed model again, within this run.
        if (!session.endsRun(error, run)) throw error;
        open.failAttempt(error);
      }
    }
    return { role: 'assistant', content: open.text };
  }

  /** The JSON of a structured answer goes out as a call, and not as text. */
  #listeners(): Relay['listeners'] {
    const { listeners } = this.#relay;
    return listeners && this.#binding.hasAnswerTools ? { onText: () => {} } : listeners;
  }

  async #toMessage(
    filtered: ChatMessage,
    reply: Reply | undefined,
    isUnchanged: boolean,
  ): Promise<AIMessage> {
    const { library, conversation } = this.#session;
    const relay = this.#relay;
    const original = reply?.message;
    const text = textOf(filtered.content);
    const hasCalls = filtered.toolCalls !== undefined;
    const mayShowReasoning = !relay.listeners || relay.hasReleasedReasoning;
    // Reasoning may quote text that a filter took out, but a provider needs it back with the calls.
    const keepsReasoning = mayShowReasoning && (isUnchanged || hasCalls);

    const name = hasCalls ? undefined : await this.#binding.answerToolFor(text);
    if (name) {
      const isAlone = original?.tool_calls?.length === 1 && !original.text;
      if (original && isUnchanged && isAlone && keepsReasoning) return original;
      const toolCalls = [{ id: reply?.answerCallId ?? randomUUID(), name, arguments: text }];
      const answer = { role: 'assistant', content: '', toolCalls } as const;
      return toAIMessage(library, answer, { original, keepsReasoning });
    }
    if (this.#binding.hasAnswerTools && !hasCalls && text) await relay.listeners?.onText?.(text);

    const isIntact = original && isUnchanged && invalidCallsOf(original).length === 0;
    const whole = isIntact
      ? original
      : toAIMessage(library, filtered, { original, keepsReasoning: hasCalls || isUnchanged });
    const isRemarkHeld = hasCalls && relay.listeners && !relay.text.endsWith(text);
    if (mayShowReasoning && !isRemarkHeld) return whole;
    const released = isRemarkHeld ? { ...filtered, content: relay.text } : filtered;
    const shown = toAIMessage(library, released, { original, keepsReasoning });
    conversation.withhold(whole, shown);
    return shown;
  }
}
