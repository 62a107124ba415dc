import { LRUCache } from 'lru-cache';
import type { CacheLimits, StoredVector } from '../store.js';

export interface Neighbour {
  readonly key: string;
  readonly similarity: number;
}

/** Covers the rounding of 32-bit floats, so that equal directions pass a threshold of 1. */
const ROUNDING = 1e-6;

/** Copies an embedding, scaled to length 1. */
export function toUnitVector(embedding: ArrayLike<number>): Float32Array {
  const vector = new Float32Array(typeof embedding?.length === 'number' ? embedding : []);
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += (vector[i] as number) ** 2;
  if (!(squares > 0 && squares < Infinity)) {
    throw new TypeError('"embed" must resolve to an array of finite numbers, not all zero.');
  }
  const scale = 1 / Math.sqrt(squares);
  for (let i = 0; i < vector.length; i++) vector[i] = (vector[i] as number) * scale;
  return vector;
}

/**
 * For unit vectors this is 2 - 2 * cosine. Unlike a dot product its sum only grows, so most vectors
 * are ruled out after a small part of their dimensions.
 */
function squaredDistance(a: Float32Array, b: Float32Array, limit: number): number {
  const { length } = a;
  let sum = 0;
  let i = 0;
  // Four at a time, so that the additions do not wait for each other.
  for (; i + 3 < length && sum <= limit; i += 4) {
    const d0 = (a[i] as number) - (b[i] as number);
    const d1 = (a[i + 1] as number) - (b[i + 1] as number);
    const d2 = (a[i + 2] as number) - (b[i + 2] as number);
    const d3 = (a[i + 3] as number) - (b[i + 3] as number);
    sum += d0 * d0 + d1 * d1 + (d2 * d2 + d3 * d3);
  }
  for (; i < length && sum <= limit; i++) sum += ((a[i] as number) - (b[i] as number)) ** 2;
  return sum;
}

/** The embeddings of cached questions, in this process. */
export class VectorIndex {
  readonly #partitions = new Map<string, Set<StoredVector>>();
  readonly #byKey: LRUCache<string, StoredVector>;

  constructor({ maxEntries }: CacheLimits) {
    this.#byKey = new LRUCache({
      max: maxEntries,
      dispose: (stored) => {
        const members = this.#partitions.get(stored.partition);
        members?.delete(stored);
        if (members?.size === 0) this.#partitions.delete(stored.partition);
      },
    });
  }

  add(stored: StoredVector): void {
    this.#byKey.set(stored.key, stored);
    const members = this.#partitions.get(stored.partition) ?? new Set();
    this.#partitions.set(stored.partition, members.add(stored));
  }

  /** Marks a vector as used, so that it is evicted in step with its entry. */
  touch(key: string): void {
    this.#byKey.get(key);
  }

  delete(key: string): void {
    this.#byKey.delete(key);
  }

  /** The vectors at or above the threshold, nearest first. */
  near(partition: string, query: Float32Array, threshold: number): Neighbour[] {
    const limit = 2 - 2 * threshold + ROUNDING;
    const found: Neighbour[] = [];
    for (const { key, vector } of this.#partitions.get(partition) ?? []) {
      if (vector.length !== query.length) continue;
      const distance = squaredDistance(query, vector, limit);
      if (distance <= limit) found.push({ key, similarity: 1 - distance / 2 });
    }
    return found.sort((a, b) => b.similarity - a.similarity);
  }
}
