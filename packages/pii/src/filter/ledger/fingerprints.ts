import { hash } from 'node:crypto';
import { isInsideWord } from '../find/value-index.js';

const TABLE_SIZE = 128;

/** Fingerprints by their values' length. An entry loses its own when a secret is added to its history. */
export type Wanted = Map<number, Set<number | undefined>>;

/**
 * Finds where a value may stand of which only a hash is known. A rolling checksum of 16 bits rules
 * out nearly every place, so that few need hashing. It is keyed as the hashes are.
 */
export class Fingerprints {
  readonly #table = new Int32Array(TABLE_SIZE);
  readonly #base: number;

  constructor(seed: string) {
    for (let i = 0; i < TABLE_SIZE; i += 16) {
      const bytes = hash('sha512', `${seed}${i}`, 'buffer');
      for (let word = 0; word < 16; word++) this.#table[i + word] = bytes.readInt32BE(4 * word);
    }
    this.#base = (this.#table[0] as number) | 1;
  }

  of(value: string): number {
    let sum = 0;
    for (let i = 0; i < value.length; i++) sum = this.#add(sum, value.charCodeAt(i));
    return sum >>> 16;
  }

  /** Visits each run of whole words that has a wanted length and fingerprint. */
  eachCandidate(text: string, byLength: Wanted, visit: (start: number, end: number) => void): void {
    const sums = this.#sums(text);
    const edges: number[] = [];
    for (let at = 0; at < text.length; at++) if (!isInsideWord(text, at)) edges.push(at);
    for (const [length, wanted] of byLength) {
      const wantsAny = wanted.has(undefined);
      let power = 1;
      for (let i = 0; i < length; i++) power = Math.imul(power, this.#base);
      for (const start of edges) {
        const end = start + length;
        if (end > text.length || isInsideWord(text, end)) continue;
        const sum = (sums[end] as number) - Math.imul(sums[start] as number, power);
        if (wantsAny || wanted.has(sum >>> 16)) visit(start, end);
      }
    }
  }

  /** The checksum of the text before each offset. */
  #sums(text: string): Int32Array {
    const sums = new Int32Array(text.length + 1);
    for (let i = 0; i < text.length; i++) {
      sums[i + 1] = this.#add(sums[i] as number, text.charCodeAt(i));
    }
    return sums;
  }

  #add(sum: number, code: number): number {
    return Math.imul(sum + (this.#table[code % TABLE_SIZE] as number) + code, this.#base);
  }
}
