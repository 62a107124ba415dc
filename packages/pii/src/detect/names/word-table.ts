// The layout of the word table, for the script that writes it and the detector that reads it.
// A word is stored as 12 bits of its hash and 4 bits of meaning, in a bucket that other bits choose.

/** `rare` is in a long list of names of both kinds. The other two are common in some country. */
const NAME_USES = ['none', 'rare', 'surname', 'given'] as const;
/** `ambiguous` is a word about as often as a name, as "Mark" is. `place` takes in brands. */
const OTHER_USES = ['none', 'ambiguous', 'word', 'place'] as const;

export interface WordUse {
  readonly asName: (typeof NAME_USES)[number];
  readonly otherwise: (typeof OTHER_USES)[number];
}

/** A meaning is an index into this list. */
export const USES: readonly WordUse[] = NAME_USES.flatMap((asName) =>
  OTHER_USES.map((otherwise) => ({ asName, otherwise })),
);

export const BUCKETS = 1 << 16;
export const TRIGRAMS = 27 ** 3;

/** FNV-1a, then a mix, so that the high and the low bits are both usable. */
export function hashOf(plain: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < plain.length; i++) hash = Math.imul(hash ^ plain.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}

export const bucketOf = (hash: number): number => hash % BUCKETS;
export const fingerprintOf = (hash: number): number => hash >>> 20;

/** Each run of three letters as a number. The word's ends, and letters beyond a to z, count as 0. */
export function trigramsOf(plain: string): number[] {
  const trigrams: number[] = [];
  let trigram = 0;
  for (let i = 0; i <= plain.length; i++) {
    const letter = plain.charCodeAt(i) - 96;
    trigram = (trigram * 27 + (letter >= 1 && letter <= 26 ? letter : 0)) % TRIGRAMS;
    if (i > 0) trigrams.push(trigram);
  }
  return trigrams;
}
