import { setImmediate as nextTurn } from 'node:timers/promises';

/** Every other stream of a result is made from one of these. */
const STREAMS = new Set<PropertyKey>(['stream', 'partialOutputStream', 'elementStream']);

export interface StreamResult {
  readonly stream: ReadableStream<unknown>;
  readonly finishReason: PromiseLike<unknown>;
}

/**
 * Knows whether anyone reads a `streamText` result. The AI SDK calls back neither for a stream that
 * is never read nor for one that is left, and a run would stay open for both.
 */
export class Readers {
  readonly #onEnd: (error?: unknown) => void;
  #hasReader = false;
  #count = 0;
  /** A promise of the result has been asked for, so the AI SDK reads to the end. */
  #isAwaited = false;
  #leaving: Promise<void> | undefined;

  /** `onEnd` is called when the stream has ended or failed, or has lost its last reader. */
  constructor(onEnd: (error?: unknown) => void) {
    this.#onEnd = onEnd;
  }

  /** Gives a reader who is about to leave the time to do so, before a tool starts. */
  async caughtUp(): Promise<void> {
    await nextTurn();
    await this.#leaving;
  }

  watch<Result extends StreamResult>(result: Result): Result {
    setImmediate(() => void this.#readUntilTheAppDoes(result));
    return new Proxy(result, {
      get: (target, key, receiver): unknown => {
        const value: unknown = Reflect.get(target, key, receiver);
        if (STREAMS.has(key)) return this.#watchStream(value as ReadableStream<unknown>);
        if (key === 'consumeStream' || value instanceof Promise) this.#watchPromise(target);
        return value;
      },
    });
  }

  /** So that the run ends without a reader too. The AI SDK replays the stream to a later one. */
  async #readUntilTheAppDoes(result: StreamResult): Promise<void> {
    if (this.#hasReader) return;
    const reader = result.stream.getReader();
    try {
      while (!this.#hasReader) {
        const { done } = await reader.read();
        if (done) return this.#onEnd();
      }
      reader.cancel().catch(() => {});
    } catch (error) {
      this.#onEnd(error);
    }
  }

  #watchPromise(result: StreamResult): void {
    if (this.#isAwaited) return;
    this.#isAwaited = true;
    this.#hasReader = true;
    result.finishReason.then(() => this.#onEnd(), this.#onEnd);
  }

  #watchStream(source: ReadableStream<unknown>): ReadableStream<unknown> {
    const reader = source.getReader();
    let isCancelled = false;
    this.#count++;
    const pull = (controller: ReadableStreamDefaultController<unknown>): Promise<void> => {
      this.#hasReader = true;
      return reader.read().then(
        ({ done, value }) => {
          if (!done) return controller.enqueue(value);
          if (isCancelled) return;
          this.#onEnd();
          controller.close();
        },
        (error: unknown) => {
          this.#onEnd(error);
          throw error;
        },
      );
    };
    const cancel = (reason: unknown): void => {
      isCancelled = true;
      // The AI SDK keeps a copy of the stream for later readers, so this would never resolve.
      reader.cancel(reason).catch(() => {});
      this.#leave();
    };
    return new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
  }

  /** An app may leave its loop and then await the result, so the run ends only a moment later. */
  #leave(): void {
    this.#count--;
    this.#leaving = nextTurn().then(() => {
      if (this.#count === 0 && !this.#isAwaited) this.#onEnd();
    });
  }
}
