import { type ChatMessage, estimatePartTokens, type ModelRequest } from 'kernel-filters';

/** Role markers and separators. */
const MESSAGE_TOKENS = 4;
/** Reasoning that a provider gets back is mostly encrypted, and so far longer than its tokens. */
const PROVIDER_CHARACTERS_PER_TOKEN = 5;

/** Counts the tokens of a request's pieces. A frozen piece is counted once. */
export class TokenCounter {
  readonly #countText: (text: string) => number;
  readonly #counts = new WeakMap<object, number>();

  constructor(countText: (text: string) => number) {
    this.#countText = countText;
  }

  message(message: ChatMessage): number {
    return this.#once(message, () => {
      const { content, toolCalls = [], providerData } = message;
      let tokens = MESSAGE_TOKENS;
      if (typeof content === 'string') tokens += this.#countText(content);
      else for (const part of content) tokens += estimatePartTokens(part, this.#countText);
      for (const call of toolCalls) {
        tokens += MESSAGE_TOKENS + this.#countText(call.name) + this.#countText(call.arguments);
      }
      const hidden = providerData ? JSON.stringify(providerData.fields).length : 0;
      return tokens + Math.ceil(hidden / PROVIDER_CHARACTERS_PER_TOKEN);
    });
  }

  /** The tools, and the schema of the answer. */
  schemas({ tools, output }: ModelRequest): number {
    let tokens = 0;
    for (const schema of output ? [...tools, output] : tools) {
      tokens += this.#once(schema, () => this.#countText(JSON.stringify(schema)));
    }
    return tokens;
  }

  #once(piece: object, count: () => number): number {
    let tokens = this.#counts.get(piece);
    if (tokens === undefined) {
      tokens = count();
      if (Object.isFrozen(piece)) this.#counts.set(piece, tokens);
    }
    return tokens;
  }
}
