import { type ChatCompletionContext, type ModelRequest, textOf } from 'kernel-filters';
import type { MaskedRequest } from './conversation.js';
import { canMaskStream, hideValues, OutputMasker } from './output-masker.js';
import { type Lookup, Restorer } from './restorer.js';
import { revealCall } from './reveal.js';
import type { TextMasker } from './text-masker.js';
import { filterReasoning, mapSame, reasoningText } from './texts.js';

function expectsJson({ output, settings }: ModelRequest): boolean {
  const format =
    settings.response_format ?? (settings.text as { format?: unknown } | undefined)?.format;
  const { type = '' } = (format ?? {}) as { type?: string };
  return output !== undefined || type.startsWith('json');
}

/** The way back from one masked request. Only the values of that request can be restored. */
export class Answer {
  readonly #context: ChatCompletionContext;
  readonly #masked: MaskedRequest;
  readonly #masker: TextMasker;
  #values: Map<string, string> | undefined;
  /** The text can only be masked once it is whole. */
  readonly isHeld: boolean;

  /** Call it before `next`: it chooses how the text flows. */
  constructor(context: ChatCompletionContext, masked: MaskedRequest, masker: TextMasker) {
    this.#context = context;
    this.#masked = masked;
    this.#masker = masker;
    if (masker.placed.size > 0) masker.placed.clear();
    const { rules } = masker.scanner;
    this.isHeld = rules.maskOutput && (expectsJson(masked.request) || !canMaskStream(rules));
    if (this.isHeld) {
      context.holdText();
      return;
    }
    context.allowStreaming();
    if (rules.maskOutput) context.transformText(() => new OutputMasker(masker));
    if (masked.findings.length > 0) context.transformText(() => this.#restorer());
  }

  async maskHeldText(): Promise<void> {
    const { response, signal } = this.#context;
    if (!response) return;
    const text = textOf(response.message.content);
    const asked = text ? await this.#masker.scanner.ask(text, signal) : [];
    const restorer = this.#restorer();
    const content =
      restorer.push(hideValues(text, this.#masker.findOwn(text, asked))) + restorer.flush();
    if (content !== text)
      this.#context.response = { ...response, message: { ...response.message, content } };
  }

  /** Notes the reasoning as safe to send back, and reveals the calls' arguments. */
  finish(): void {
    const { response } = this.#context;
    if (!response) return;
    const { message } = response;
    filterReasoning(
      message,
      (data) => (this.#masker.ledger.noteReasoning(reasoningText(data)), true),
    );
    if (!message.toolCalls) return;
    const { tools } = this.#masked.request;
    const toolCalls = mapSame(message.toolCalls, (call) =>
      revealCall(call, tools, this.#lookUp, this.#masker),
    );
    if (toolCalls === message.toolCalls) return;
    this.#context.response = { ...response, message: { ...message, toolCalls: [...toolCalls] } };
  }

  #restorer(): Restorer {
    return new Restorer(this.#lookUp, expectsJson(this.#masked.request), this.#masker.placed);
  }

  readonly #lookUp: Lookup = (placeholder) => {
    this.#values ??= new Map(this.#masked.findings.flatMap(([{ values = [] }]) => [...values]));
    return this.#values.get(placeholder);
  };
}
