import { createInterface } from 'node:readline';
import { onAbort } from 'kernel-filters';

export const INTERRUPTED = Symbol('Ctrl-C');
export const ENDED = Symbol('Ctrl-D');

export type Entry = string | typeof INTERRUPTED | typeof ENDED;

const CTRL_C = '\u0003';
/** Lines that follow each other this closely were pasted. */
const PASTE_MS = 20;

/** With stderr redirected, the user would approve a call without seeing it. */
export const hasTerminal = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Reads from the terminal. Prompts go to stderr, so that stdout holds only answers. */
export class Keyboard {
  readonly #onInterrupt: () => void;
  #history: string[] = [];
  #isHeld = false;
  #lastQuestion: Promise<unknown> = Promise.resolve();

  constructor(onInterrupt: () => void) {
    this.#onInterrupt = onInterrupt;
  }

  /**
   * Takes the keys between prompts too. Ctrl-C is then a key, and no signal that would end the
   * config's child processes. Other keys are dropped, so nothing typed ahead answers a question.
   */
  hold(): void {
    this.#isHeld = true;
    process.stdin.setRawMode(true).on('data', this.#onKeys).resume();
  }

  release(): void {
    if (this.#isHeld) process.stdin.setRawMode(false).off('data', this.#onKeys).pause();
    this.#isHeld = false;
  }

  message(prompt: string): Promise<Entry> {
    return this.#read(prompt, true);
  }

  /** Concurrent tool calls ask one after the other. */
  question(prompt: () => string, signal: AbortSignal): Promise<Entry> {
    const answer = this.#lastQuestion.then(() =>
      signal.aborted ? INTERRUPTED : this.#read(prompt(), false, signal),
    );
    this.#lastQuestion = answer;
    return answer;
  }

  readonly #onKeys = (keys: Buffer | string): void => {
    if (keys.includes(CTRL_C)) this.#onInterrupt();
  };

  #read(prompt: string, isMessage: boolean, signal?: AbortSignal): Promise<Entry> {
    const { stdin: input, stderr: output } = process;
    input.off('data', this.#onKeys);
    const history = isMessage ? this.#history : [];
    const reader = createInterface({ input, output, prompt, history });
    const lines: string[] = [];
    let entry: Entry = ENDED;
    let pasting: NodeJS.Timeout | undefined;
    const finish = (given: Entry): void => {
      entry = given;
      reader.close();
    };
    if (isMessage) reader.on('history', (entries) => (this.#history = entries));
    reader.on('SIGINT', () => finish(INTERRUPTED));
    reader.on('line', (line) => {
      lines.push(line);
      reader.setPrompt('');
      clearTimeout(pasting);
      pasting = setTimeout(() => {
        if (!reader.line) finish(lines.join('\n'));
      }, PASTE_MS);
    });
    reader.prompt();
    const stop = signal && onAbort(signal, () => finish(INTERRUPTED));
    return new Promise((resolve) => {
      reader.once('close', () => {
        stop?.();
        clearTimeout(pasting);
        if (typeof entry !== 'string') output.write('\n');
        if (this.#isHeld && !input.readableEnded) this.hold();
        resolve(entry);
      });
    });
  }
}
