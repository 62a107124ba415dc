const FIRST_SWEEP = 64;

/** Entries leave only when they expire: evicting a live one would reset a limit. It uses no timer. */
export class ExpiringMap<Value> {
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();
  #sweepAt = FIRST_SWEEP;

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > Date.now() ? entry.value : undefined;
  }

  set(key: string, value: Value, ttlMs: number): void {
    const now = Date.now();
    this.#entries.set(key, { value, expiresAt: now + ttlMs });
    if (this.#entries.size < this.#sweepAt) return;
    for (const [old, { expiresAt }] of this.#entries)
      if (expiresAt <= now) this.#entries.delete(old);
    this.#sweepAt = Math.max(FIRST_SWEEP, 2 * this.#entries.size);
  }

  delete(key: string): boolean {
    return this.get(key) !== undefined && this.#entries.delete(key);
  }
}
