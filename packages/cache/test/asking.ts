import { Kernel, kernelFunction } from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';

export const ANN = { user: 'ann' };
export const SECRET = 'a secret of some length';
export const hangs = () => new Promise(() => {});
export const tick = () => new Promise((resolve) => setImmediate(resolve));

/** Every text means the same to it, so only the cache's own guards can tell two apart. */
export const sameVector = async () => [1, 2, 3];

/** Each answer differs, so a repeated one came from a cache. */
export const counting = (options) => scriptedModel((_, index) => `answer ${index}`, options);

export function setUp(filters, model = counting(), mode) {
  const kernel = new Kernel({ model });
  kernel.addFunction(kernelFunction({ name: 'lookup', execute: () => 'found' }));
  kernel.filters.push(...filters);
  const run = (text, options) => {
    const all = { state: ANN, ...options };
    return mode ? mode.chat(kernel, text, all) : kernel.chat(text, all);
  };
  return { kernel, model, run, ask: async (text, options) => (await run(text, options)).value };
}

/** Ignores every limit, and shows what it was given. */
export function mapStore(entries = new Map()) {
  return {
    entries,
    getCached: async (key) => entries.get(key),
    setCached: async (key, value) => entries.set(key, value),
  };
}
