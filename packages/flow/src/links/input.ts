/** What a reader yields when it has to wait for the next piece. */
export const STARVED = Symbol('starved');

/** Like `Steps`, but it also yields when it needs more text. */
export type Reading<Result = void> = Generator<typeof STARVED | Promise<unknown> | void, Result>;

/** The part of a stream that has arrived and has not been dealt with. */
export class Input {
  isEnded = false;
  /** How many characters have been taken. */
  position = 0;
  #text = '';
  #start = 0;

  get length(): number {
    return this.#text.length - this.#start;
  }

  append(piece: string): void {
    this.#text = this.#text.slice(this.#start) + piece;
    this.#start = 0;
  }

  peek(from: number, to: number): string {
    return this.#text.slice(this.#start + from, this.#start + to);
  }

  take(length: number): string {
    const taken = this.peek(0, length);
    this.#start += taken.length;
    this.position += taken.length;
    return taken;
  }

  /** The index of the first character from `from` to `to` that the pattern matches, or -1. */
  find(character: RegExp, from: number, to: number): number {
    const index = this.peek(from, to).search(character);
    return index < 0 ? -1 : from + index;
  }

  /** The text from `from` up to the first `end`, or `limit` characters. No split changes it. */
  *until(end: RegExp, limit: number, from = 0): Reading<string> {
    const last = from + limit;
    for (let searched = from; ; ) {
      const index = this.find(end, searched, last);
      if (index >= 0) return this.peek(from, index);
      if (this.isEnded || this.length >= last) return this.peek(from, last);
      searched = Math.max(from, this.length);
      yield STARVED;
    }
  }
}
