import { expect, test } from '@jest/globals';
import { finishSteps, runSteps } from 'kernel-filters';

/** Each step is longer than a slice. */
function* slowCount(count) {
  for (let i = 0; i < count; i++) {
    const end = performance.now() + 5;
    while (performance.now() < end);
    yield;
  }
  return count;
}

test('work that yields only once is finished at once, however long it takes', () => {
  expect(runSteps(slowCount(1), {})).toBe(1);
});

test('the event loop turns during long work', async () => {
  let hasTurned = false;
  setImmediate(() => (hasTurned = true));
  expect(await runSteps(slowCount(3), {})).toBe(3);
  expect(hasTurned).toBe(true);
});

test('an abort ends long work', async () => {
  const abort = new AbortController();
  const counting = runSteps(slowCount(1000), abort);
  abort.abort(new Error('Stop'));
  await expect(counting).rejects.toThrow('Stop');
});

test('a yielded promise gives its value, and its error ends the work', async () => {
  function* double(promise) {
    return 2 * (yield promise);
  }
  expect(await runSteps(double(Promise.resolve(21)), {})).toBe(42);
  await expect(runSteps(double(Promise.reject(new Error('No'))), {})).rejects.toThrow('No');
});

test('finishSteps takes no break', () => {
  expect(finishSteps(slowCount(3))).toBe(3);
});
