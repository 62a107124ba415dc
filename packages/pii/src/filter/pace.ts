import type { Steps } from 'kernel-filters';

/** Each about a millisecond of work. */
const ITEMS_PER_STEP = 256;
const CHARACTERS_PER_STEP = 8192;

let progress = 0;

/**
 * Counts one item of a loop, and says when the loop should `yield`. A `yield` passes through every
 * generator above it, so one for each item would cost more than most items do.
 */
export function isDue(characters = 0): boolean {
  progress += 1 / ITEMS_PER_STEP + characters / CHARACTERS_PER_STEP;
  if (progress < 1) return false;
  progress = 0;
  return true;
}

/** For a list that may be as long as a text has values. */
export function* forEach<Item>(items: readonly Item[], visit: (item: Item) => unknown): Steps {
  for (let i = 0; i < items.length; i++) {
    visit(items[i] as Item);
    if (isDue()) yield;
  }
}
