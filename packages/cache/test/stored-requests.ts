import { ChatHistory, Kernel, kernelFunction } from 'kernel-filters';
import { cacheFilter, semanticCacheFilter } from 'kernel-filters/cache';
import { piiFilter } from 'kernel-filters/pii';
import { counting, mapStore, SECRET, sameVector } from './asking.js';

/** Makes the requests whose entries are in `fixtures/`, and returns the answers. */
export async function askStoredRequests(entries, model = counting()) {
  const options = { store: mapStore(entries), ttlMs: 10 ** 13 };
  const answers = [];
  for (const [text, cache] of [
    ['Hi', cacheFilter(options)],
    ['Mail ann@corp.com', cacheFilter({ ...options, secret: SECRET })],
    ['Is "Dune" in order 7, part two?', semanticCacheFilter({ ...options, embed: sameVector })],
  ]) {
    const kernel = new Kernel({ model });
    const history = new ChatHistory();
    kernel.addFunction(kernelFunction({ name: 'lookup', description: 'Finds', execute() {} }));
    kernel.filters.push(cache, piiFilter());
    history.addSystemMessage('Be brief. '.repeat(30));
    const state = { user: 'ann', tenant: 'acme' };
    answers.push((await kernel.chat(text, { history, state, settings: { topP: 1 } })).value);
  }
  return answers;
}
