import { type ChatMessage, textOf } from 'kernel-filters';
import { unmarked } from '../marks.js';
import type { Sources } from '../sources/sources.js';
import type { FlowRecord } from './record.js';

/** The question of the turn whose messages are being read. */
export interface Question {
  readonly rendered: string;
  /** The message of a chat, before any user's filter met it. */
  readonly typed: string | undefined;
  /** The results of the calls that the template and the filters made, which the question may quote. */
  readonly pasted: readonly string[];
}

/** What is the user's or the app's own in one message of a question. */
function withoutPasted(text: string, { rendered, typed, pasted }: Question): string {
  if (pasted.length === 0) return text;
  if (typed !== undefined) return text.includes(typed) ? typed : '';
  // If a filter has edited a pasted result, nothing tells it from the rest.
  if (!pasted.every((result) => rendered.includes(result))) return '';
  return pasted.reduce((rest, result) => rest.replaceAll(result, '\n'), text);
}

/** Makes sources of the texts that the user and the app wrote in one conversation. */
export class PromptTexts {
  readonly #sources: Sources;
  readonly #record: FlowRecord;
  /** The texts that are in the sources. A host may send the same message as a new object each time. */
  readonly #trusted = new Set<string>();
  readonly #unverified = new Set<string>();

  constructor(sources: Sources, record: FlowRecord) {
    this.#sources = sources;
    this.#record = record;
  }

  /** A nested prompt's question is not the user's own words. */
  read({ role, content }: ChatMessage, question: Question | undefined, isNested: boolean): void {
    const text = textOf(content);
    const record = this.#record;
    const index = role === 'user' && !isNested ? this.#sources.userText : this.#sources.appText;
    const makeEntry = (): string => record.entryFor(`${role} ${text}`);
    const isQuestion = question?.rendered.includes(text);
    const own = question && isQuestion ? withoutPasted(text, question) : text;
    if (this.#trusted.has(own)) return;
    if (isQuestion || !record.isStrict) {
      if (own === text) record.trust(makeEntry);
      this.#trusted.add(own);
      index.add(unmarked(own));
    } else if (!this.#unverified.has(text)) {
      // A server loads the whole history for each turn, so a text is hashed only once a value is found in it.
      let isOnRecord: boolean | undefined;
      this.#unverified.add(text);
      index.add(unmarked(text), () => !(isOnRecord ??= record.has('trusted', makeEntry())));
    }
  }

  /** Reads a system message that is sent with each request and never stored. */
  readSystem({ content }: ChatMessage): void {
    const text = textOf(content);
    if (this.#trusted.has(text)) return;
    this.#trusted.add(text);
    this.#sources.appText.add(unmarked(text));
  }
}
