/** Lets one request at a time work on a chat. */
export class ChatLocks {
  readonly #last = new Map<string, Promise<void>>();

  /** Resolves to the function that lets the next request in. */
  async acquire(key: string): Promise<() => void> {
    const earlier = this.#last.get(key);
    let release!: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    this.#last.set(key, held);
    await earlier;
    return () => {
      if (this.#last.get(key) === held) this.#last.delete(key);
      release();
    };
  }
}
