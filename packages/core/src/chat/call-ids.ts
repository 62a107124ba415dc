import type { ChatHistory } from './history.js';

/** OpenAI's limit. */
const MAX_ID_LENGTH = 40;

/** Nine letters and digits suit every server. */
const newId = (): string => crypto.randomUUID().replaceAll('-', '').slice(0, 9);

/** The tool call ids of one conversation. */
export class CallIds {
  readonly #used = new Set<string>();

  constructor(history: ChatHistory) {
    for (const { toolCallId } of history.slice()) if (toolCallId) this.#used.add(toolCallId);
  }

  /** Keeps an id unless it is missing, too long or used before. */
  claim(given: unknown): string {
    let id = typeof given === 'string' && given.length <= MAX_ID_LENGTH ? given : '';
    while (!id || this.#used.has(id)) id = newId();
    this.#used.add(id);
    return id;
  }
}
