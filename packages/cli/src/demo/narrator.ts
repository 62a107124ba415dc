import { paint, type Style, safeLine } from '../terminal.js';

const LABEL_WIDTH = 12;

/** Draws nested stages, and what happens inside them. */
export class Narrator {
  /** The customer's message, as it reached the model. */
  questionSeen = '';
  readonly #write: (line: string) => void;
  #depth = 0;

  constructor(write: (line: string) => void) {
    this.#write = write;
  }

  open(stage: string, subject: string): void {
    this.#line(`${paint('dim', '┌')} ${paint('bold', stage)} ${safeLine(subject)}`.trimEnd());
    this.#depth++;
  }

  close(outcome: string): void {
    this.#depth--;
    this.#line(paint('dim', `└ ${outcome}`));
  }

  /** What the model or a tool got or gave. */
  fact(label: string, text: string): void {
    this.#labelled('cyan', label, text);
  }

  /** What a filter did. */
  deed(filter: string, text: string): void {
    this.#labelled('yellow', filter, text);
  }

  #labelled(style: Style, label: string, text: string): void {
    this.#line(paint(style, label.padEnd(LABEL_WIDTH)) + safeLine(text));
  }

  #line(text: string): void {
    this.#write(paint('dim', '│ '.repeat(this.#depth)) + text);
  }
}
