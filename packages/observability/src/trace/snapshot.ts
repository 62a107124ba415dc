import { copyOf } from '../content.js';

/** A trace looks at a value several times for each filter, so each look has a bound. */
const MAX_MARKS = 2000;
const OPEN = Symbol('open');
const CLOSE = Symbol('close');

/** Listing the keys of these takes long, so it is done once. */
const wideObjects = new WeakSet<object>();

function addMarks(value: unknown, marks: unknown[]): void {
  const isLeaf = typeof value !== 'object' || value === null || ArrayBuffer.isView(value);
  if (isLeaf || marks.length > MAX_MARKS || wideObjects.has(value)) {
    marks.push(value);
  } else if ('toJSON' in value && typeof value.toJSON === 'function') {
    marks.push(OPEN);
    addMarks(value.toJSON(), marks);
  } else if (Array.isArray(value) || value instanceof Map || value instanceof Set) {
    addItems(value, marks);
  } else {
    addFields(value as Record<string, unknown>, marks);
  }
}

function addItems(items: Iterable<unknown>, marks: unknown[]): void {
  marks.push(OPEN);
  for (const item of items) {
    if (marks.length > MAX_MARKS) {
      marks.push(items, Array.isArray(items) ? items.length : undefined);
      break;
    }
    addMarks(item, marks);
  }
  marks.push(CLOSE);
}

function addFields(fields: Record<string, unknown>, marks: unknown[]): void {
  const keys = Object.keys(fields);
  if (keys.length > MAX_MARKS) {
    wideObjects.add(fields);
    marks.push(fields);
    return;
  }
  marks.push(OPEN);
  for (const key of keys) {
    if (fields[key] === undefined) continue;
    marks.push(key);
    addMarks(fields[key], marks);
  }
  marks.push(CLOSE);
}

/**
 * The keys and leaves of a value, in order. Strings are shared and never copied. What lies past the
 * bound stands for itself, so that replacing it shows and editing it does not.
 */
function marksOf(value: unknown): unknown[] {
  const marks: unknown[] = [];
  try {
    addMarks(value, marks);
    return marks;
  } catch {
    // A getter threw, and watching a run must not change it.
    return [value];
  }
}

function isSameMarks(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((mark, index) => Object.is(mark, b[index]));
}

/** A value as it stood at one moment, since filters edit objects in place. */
export class Snapshot {
  readonly #marks: readonly unknown[];
  /** The value, unmasked, if content is kept. */
  readonly content: unknown;

  private constructor(marks: readonly unknown[], content: unknown) {
    this.#marks = marks;
    this.content = content;
  }

  /** Gives `last` again if the value has not changed since. */
  static of(value: unknown, keepsContent: boolean, last?: Snapshot): Snapshot {
    const marks = marksOf(value);
    if (last && isSameMarks(last.#marks, marks)) return last;
    if (!keepsContent) return new Snapshot(marks, undefined);
    return new Snapshot(marks, typeof value === 'object' ? copyOf(value) : value);
  }

  equals(other: Snapshot): boolean {
    return isSameMarks(this.#marks, other.#marks);
  }
}
