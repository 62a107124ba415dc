/** The limit is counted in ticks of one timer, so that no chunk needs a timer of its own. */
const TICKS = 10;

/** Calls `onStall` when a body stays silent for too long. */
export class IdleWatch {
  isStalled = false;
  #quietTicks = 0;
  #starter: ReturnType<typeof setImmediate> | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;
  readonly #tickMs: number;
  readonly #onStall: () => void;

  constructor(limitMs: number, onStall: () => void) {
    this.#tickMs = Math.ceil(limitMs / TICKS);
    this.#onStall = onStall;
  }

  /** Starts to count the silence from now. */
  restart(): void {
    this.#quietTicks = 0;
    // Most bodies come with their headers, and are read before they need a timer.
    this.#starter ??= setImmediate(() => {
      this.#timer = setInterval(() => this.#tick(), this.#tickMs);
    });
  }

  stop(): void {
    clearImmediate(this.#starter);
    clearInterval(this.#timer);
    this.#starter = undefined;
    this.#timer = undefined;
  }

  #tick(): void {
    this.#quietTicks++;
    if (this.#quietTicks <= TICKS) return;
    this.isStalled = true;
    this.stop();
    this.#onStall();
  }
}
