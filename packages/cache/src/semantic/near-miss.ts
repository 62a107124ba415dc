import { ALTERNATIVES, type Alternative, ID_LABELS, PREFIX } from './vocabulary.js';
import type { Wording } from './wording.js';

/** From this many shared subjects on, one changed word hardly moves an embedding. */
const DILUTED = 6;

/** The items of `a` that are left when each item of `b` has cancelled one. */
function surplus<Item>(a: Iterable<Item>, b: Iterable<Item>): Item[] {
  const left = [...a];
  for (const item of b) {
    const at = left.indexOf(item);
    if (at >= 0) left.splice(at, 1);
  }
  return left;
}

/** With a subject of its own, `what` can ask anything: "what are your hours" is "when are you open". */
function alternativesIn({ all, subjects }: Wording, other: Wording): Alternative[] {
  const hasOwnSubject = surplus(subjects, other.subjects).length > 0;
  const words = hasOwnSubject ? all.filter((word) => word !== 'what') : all;
  return words.flatMap((word) => ALTERNATIVES.get(word) ?? []);
}

/** `open` against `close`, `Monday` against `Friday`, `why` against `when`. */
function chooseDifferently(a: Wording, b: Wording): boolean {
  const [ours, theirs] = [alternativesIn(a, b), alternativesIn(b, a)];
  const choices = new Set(surplus(ours, theirs).map(({ choice }) => choice));
  return surplus(theirs, ours).some(({ choice }) => choices.has(choice));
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
  return places.some((later, i) => {
    const before = new Map(b.slice(0, Math.max(later, 0)).map((word, place) => [word, place]));
    /** The last place in `b`, before `later`, of a word that `a` has between `i` and `j`. */
    let pivot = -1;
    for (let j = i + 1; j < a.length; j++) {
      const earlier = places[j] as number;
      if (earlier >= 0 && earlier < later) {
        const isAroundOne = j - i === 2 && later - earlier === 2;
        if (pivot > earlier || isAroundOne || (later === j && earlier === i)) return true;
      }
      pivot = Math.max(pivot, before.get(a[j] as string) ?? -1);
    }
    return false;
  });
}

/** `user jsmith` against `user jsmyth`: an identifier of plain letters shows by the word before it. */
function identifyOthers(a: Wording, b: Wording): boolean {
  const labelsOfOwn = ({ all, subjects }: Wording, other: Wording): string[] =>
    all.filter((word, i) => {
      const next = all[i + 1] ?? '';
      return ID_LABELS.has(word) && subjects.has(next) && !other.subjects.has(next);
    });
  const theirs = labelsOfOwn(b, a);
  return labelsOfOwn(a, b).some((label) => theirs.includes(label));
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
    identifyOthers(a, b) ||
    swapRoles(a, b)
  );
}
