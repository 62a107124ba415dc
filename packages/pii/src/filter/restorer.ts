import type { TextTransform } from 'kernel-filters';
import { eachMatch, type PiiSpan } from '../span.js';
import {
  MAX_PLACEHOLDER_LENGTH,
  mayHoldPlaceholder,
  PLACEHOLDER,
  UNFINISHED,
} from './placeholder.js';

/** The real value of a placeholder, if the request held it. */
export type Lookup = (placeholder: string, type: string) => string | undefined;

/** Puts values back into one text, holding back only what may be the start of a placeholder. */
export class Restorer implements TextTransform {
  readonly keepsReasoning = true;
  readonly #lookUp: Lookup;
  readonly #isJson: boolean;
  readonly #restored: Map<string, PiiSpan[]>;
  readonly #spans: PiiSpan[] = [];
  #held = '';
  #output = '';

  /** Where the values went is noted in `restored`, so that they are masked again exactly. */
  constructor(lookUp: Lookup, isJson: boolean, restored: Map<string, PiiSpan[]>) {
    this.#lookUp = lookUp;
    this.#isJson = isJson;
    this.#restored = restored;
  }

  push(piece: string): string {
    const text = this.#held + piece;
    if (!mayHoldPlaceholder(text)) {
      this.#output += text;
      return text;
    }
    this.#held = UNFINISHED.exec(text.slice(-MAX_PLACEHOLDER_LENGTH))?.[0] ?? '';
    const ready = text.slice(0, text.length - this.#held.length);
    let output = '';
    let copied = 0;
    eachMatch(PLACEHOLDER, ready, ({ 0: written, 1: name, 2: type = '', index }) => {
      const value = this.#lookUp(`<${name}>`, type);
      if (value === undefined) return;
      output += ready.slice(copied, index);
      const start = this.#output.length + output.length;
      output += this.#isJson ? JSON.stringify(value).slice(1, -1) : value;
      this.#spans.push({ type, start, end: this.#output.length + output.length });
      copied = index + written.length;
    });
    output += ready.slice(copied);
    this.#output += output;
    return output;
  }

  flush(): string {
    if (this.#spans.length > 0) this.#restored.set(this.#output + this.#held, this.#spans);
    return this.#held;
  }
}
