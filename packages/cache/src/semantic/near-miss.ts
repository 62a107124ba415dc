import { ALTERNATIVES, PREFIX } from './vocabulary.js';
import type { Wording } from './wording.js';

/** From this many shared subjects on, one changed word hardly moves an embedding. */
const DILUTED = 6;

/** The words of `a` that are left when each word of `b` has cancelled one. */
function surplus(a: Iterable<string>, b: Iterable<string>): string[] {
  const left = [...a];
  for (const word of b) {
    const at = left.indexOf(word);
    if (at >= 0) left.splice(at, 1);
  }
  return left;
}

const alternativesIn = (words: readonly string[]): string[] =>
  words.flatMap((word) => ALTERNATIVES.get(word) ?? []).map((pair) => pair.join(' '));

/** `open` against `close`, `Monday` against `Friday`, `why` against `when`. */
function chooseDifferently(a: Wording, b: Wording): boolean {
  const [ours, theirs] = [alternativesIn(a.all), alternativesIn(b.all)];
  const choices = new Set(surplus(ours, theirs).map((pair) => parseInt(pair)));
  return surplus(theirs, ours).some((pair) => choices.has(parseInt(pair)));
}

function differInPrefix(ours: readonly string[], theirs: readonly string[]): boolean {
  const rootsOf = (word: string): string[] => [word, word.replace(PREFIX, '')];
  const roots = new Set(ours.flatMap(rootsOf));
  return theirs.flatMap(rootsOf).some((root) => root.length > 2 && roots.has(root));
}

/** A name that is typed in lower case on the other side is still there. */
function hasOtherNames(a: Wording, b: Wording): boolean {
  if (a.names.some((name) => !b.all.includes(name))) return true;
  const order = (x: Wording, y: Wording): string =>
    [...new Set(x.names)].filter((name) => y.names.includes(name)).join();
  return order(a, b) !== order(b, a);
}

/** Two words have changed places around a third, as in `from London to Paris`, or with each other. */
function swapRoles({ sequence: a }: Wording, { sequence: b }: Wording): boolean {
  const lastSeen = new Map<string, number>();
  const places = a.map((word) => {
    const place = b.indexOf(word, (lastSeen.get(word) ?? -1) + 1);
    if (place >= 0) lastSeen.set(word, place);
    return place;
  });
  return places.some((later, i) =>
    places.some((earlier, j) => {
      if (j <= i || earlier < 0 || earlier >= later) return false;
      if (later === j && earlier === i) return true;
      const [ours, theirs] = [a.slice(i + 1, j), b.slice(earlier + 1, later)];
      return (ours.length === 1 && theirs.length === 1) || ours.some((w) => theirs.includes(w));
    }),
  );
}

/**
 * Whether two questions with similar embeddings may still want different answers. `closeness` runs
 * from 0 at the threshold to 1 for equal vectors. Numbers and identifiers have been matched before.
 */
export function isNearMiss(a: Wording, b: Wording, closeness: number): boolean {
  const ours = surplus(a.subjects, b.subjects);
  const theirs = surplus(b.subjects, a.subjects);
  const changes = ours.length + theirs.length;
  // A word added or exchanged is as often a new condition as a synonym, and no list has them all.
  const isSmallEdit = changes > 0 && (changes === 2 || ours.length === 0 || theirs.length === 0);
  return (
    a.negations !== b.negations ||
    a.all.includes('why') !== b.all.includes('why') ||
    (isSmallEdit && closeness < 0.5) ||
    (changes > 0 && a.subjects.size - ours.length >= DILUTED) ||
    chooseDifferently(a, b) ||
    differInPrefix(ours, theirs) ||
    hasOtherNames(a, b) ||
    hasOtherNames(b, a) ||
    swapRoles(a, b)
  );
}
