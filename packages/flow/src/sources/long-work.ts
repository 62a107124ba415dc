import type { Steps } from 'kernel-filters';

/** Works off a queue. Checks that run at once drive the same steps, so none sees a result half read. */
export function* drain(queue: Steps[]): Steps {
  for (let steps = queue.at(-1); steps; steps = queue.at(-1)) {
    if (steps.next().done) queue.pop();
    else yield;
  }
}

const BATCH = 512;

export function* forEachInSteps<Item>(items: Iterable<Item>, visit: (item: Item) => void): Steps {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % BATCH === 0) yield;
  }
}
