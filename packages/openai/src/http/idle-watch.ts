/** The limit is counted in ticks of one timer, so that no chunk and no request needs its own. */
const TICKS = 10;

export interface Watched {
  /** The reader sets it to 0 after each chunk. */
  quietTicks: number;
  isStalled: boolean;
  readonly reader: ReadableStreamDefaultReader<Uint8Array>;
}

/** Cancels the bodies that stay silent for too long. */
export class IdleWatch {
  readonly limitMs: number;
  readonly #watched = new Set<Watched>();
  #timer: NodeJS.Timeout | undefined;

  constructor(limitMs: number) {
    this.limitMs = limitMs;
  }

  start(reader: Watched['reader']): Watched {
    const watched = { quietTicks: 0, isStalled: false, reader };
    this.#watched.add(watched);
    (this.#timer ??= setInterval(() => this.#tick(), Math.ceil(this.limitMs / TICKS))).ref();
    return watched;
  }

  stop(watched: Watched): void {
    this.#watched.delete(watched);
    if (this.#watched.size === 0) this.#timer?.unref();
  }

  #tick(): void {
    for (const watched of this.#watched) {
      if (++watched.quietTicks <= TICKS) continue;
      watched.isStalled = true;
      watched.reader.cancel().catch(() => {});
    }
    if (this.#watched.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
