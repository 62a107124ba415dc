import {
  type ChatCompletionContext,
  type ChatMessage,
  expectsJson,
  type ModelRequest,
  runSteps,
  type TextTransform,
  textOf,
} from 'kernel-filters';
import { PLACEHOLDER } from '../placeholder.js';
import type { Conversation } from '../request/conversation.js';
import { mapSame } from '../texts.js';
import { unquoteNumbers } from './numbers.js';
import { canMaskStream, hideValues, OutputMasker } from './output-masker.js';
import { Restorer } from './restorer.js';
import { revealCall } from './reveal.js';
import type { SentValues } from './sent-values.js';

/** What the model has said between its calls in this turn. A stream joins it to the answer. */
function remarksIn(messages: readonly ChatMessage[]): string {
  let remarks = '';
  for (let i = messages.length - 1; i >= 0; i--) {
    const { role, content } = messages[i] as ChatMessage;
    if (role === 'user') break;
    if (role === 'assistant' && content) remarks = textOf(content) + remarks;
  }
  return remarks.replace(PLACEHOLDER, 'x');
}

/** Holds a text back, and edits it once it is whole. */
function whenWhole(edit: (text: string) => string | Promise<string>): TextTransform {
  let whole = '';
  return {
    push(piece) {
      whole += piece;
      return '';
    },
    flush: () => whole && edit(whole),
  };
}

/** The way back from one masked request. */
export class Answer {
  readonly #request: ModelRequest;
  /** As the caller has seen them. A placeholder could hide the start of a URL. */
  readonly #realMessages: readonly ChatMessage[];
  readonly values: SentValues;
  readonly #conversation: Conversation;

  constructor(
    request: ModelRequest,
    realMessages: readonly ChatMessage[],
    values: SentValues,
    conversation: Conversation,
  ) {
    this.#realMessages = realMessages;
    this.#request = request;
    this.values = values;
    this.#conversation = conversation;
  }

  /** Call it before `next`. `signal` is for the user's detectors. */
  editText(context: ChatCompletionContext, signal: AbortSignal | undefined): void {
    const { values } = this;
    const { masker } = this.#conversation;
    const { scanner } = masker;
    masker.startAnswer();
    context.allowStreaming();
    if (scanner.rules.maskOutput) {
      context.transformText(({ isReasoning }) =>
        canMaskStream(scanner.rules) && (isReasoning || !expectsJson(this.#request))
          ? new OutputMasker(masker)
          : whenWhole((text) => runSteps(hideValues(text, masker, signal), context)),
      );
    }
    if (values.isEmpty) return;
    context.transformText(({ isReasoning }) => {
      const isJson = !isReasoning && expectsJson(this.#request);
      const follows = isJson || isReasoning ? '' : remarksIn(this.#realMessages);
      const restorer = new Restorer(values, { isJson, masker, follows });
      const schema = isJson && values.hasNumber && this.#request.output?.schema;
      if (!schema || !/"(?:number|integer)"/.test(JSON.stringify(schema))) return restorer;
      const restore = (json: string): string =>
        restorer.flush(unquoteNumbers(json, schema, values));
      return { ...whenWhole(restore), keepsReasoning: true };
    });
  }

  /** Puts real values into the arguments of a response's calls. */
  revealCalls(message: ChatMessage): ChatMessage {
    if (!message.toolCalls) return message;
    const { masker } = this.#conversation;
    const toolCalls = mapSame(message.toolCalls, (call) =>
      revealCall(call, this.#request.tools, this.values, masker),
    );
    return toolCalls === message.toolCalls ? message : { ...message, toolCalls: [...toolCalls] };
  }
}
