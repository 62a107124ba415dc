import { hashOf } from '../detect/names/word-table.js';

const MAX_IN_FIRST = 1 << 15;
const SHARDS = 16;

/** A slice keeps alive the whole text from which it was cut, and is slower to compare than a copy. */
export const ownCopy = (slice: string): string => [slice.slice(0, 1), slice.slice(1)].join('');

/** A `Map` copies all of its entries when it grows, which holds the event loop once it has very many. */
export class LargeMap<Value> {
  readonly #first = new Map<string, Value>();
  #shards: Map<string, Value>[] | undefined;

  get(key: string): Value | undefined {
    return this.#first.get(key) ?? this.#shardOf(key)?.get(key);
  }

  set(key: string, value: Value): void {
    if (this.#first.size >= MAX_IN_FIRST) {
      this.#shards ??= Array.from({ length: SHARDS }, () => new Map<string, Value>());
    }
    const shard = this.#shards && !this.#first.has(key) ? this.#shardOf(key) : undefined;
    (shard ?? this.#first).set(key, value);
  }

  delete(key: string): void {
    this.#first.delete(key);
    this.#shardOf(key)?.delete(key);
  }

  keys(): string[] {
    return [this.#first, ...(this.#shards ?? [])].flatMap((map) => [...map.keys()]);
  }

  #shardOf(key: string): Map<string, Value> | undefined {
    return this.#shards?.[hashOf(key) % SHARDS];
  }
}
