import assert from 'node:assert/strict';

const DIMENSIONS = 1536;
const message = { role: 'assistant', content: 'An answer of an ordinary length. '.repeat(15) };
const model = { name: 'instant', complete: async () => ({ message, finishReason: 'stop' }) };

/** Random directions around a common one, so that any two have a cosine of about `similarity`. */
function vectors(similarity) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
  const common = Float32Array.from({ length: DIMENSIONS }, random);
  const [shared, own] = [Math.sqrt(similarity), Math.sqrt(1 - similarity)];
  return () => common.map((x) => shared * x + own * random());
}

/** Letters only: questions with different numbers would never be compared. */
const spell = (n) => `topic${String(n).replace(/\d/g, (digit) => 'bcdfghjklm'[digit])}`;

async function kernelWith(makeFilters) {
  const { Kernel } = await import('kernel-filters');
  return new Kernel({ model, filters: makeFilters(await import('kernel-filters/cache')) });
}

const lookUp = (entries, similarity) => ({
  name: `semantic-${entries}-${similarity}`,
  title: `A semantic hit among ${entries} entries of ${DIMENSIONS} dimensions, ${similarity} alike`,
  contenders: {
    async 'bare scan'() {
      const stored = Array.from({ length: entries }, vectors(similarity));
      const query = stored[entries >> 1];
      return () => {
        let [best, bestScore] = [-1, -Infinity];
        for (let n = 0; n < entries; n++) {
          const vector = stored[n];
          let score = 0;
          for (let i = 0; i < DIMENSIONS; i++) score += vector[i] * query[i];
          if (score > bestScore) [best, bestScore] = [n, score];
        }
        assert.equal(best, entries >> 1);
      };
    },
    // A whole `chat`. Filling the cache by chat would scan it once for each entry, so the vectors
    // come through the store's log, as those of another process do.
    async 'kernel-filters'() {
      const [next, values, log] = [vectors(similarity), new Map(), []];
      const store = { getCached: (k) => values.get(k), setCached: (k, v) => void values.set(k, v) };
      const options = { shared: true, maxEntries: entries };
      const writing = { ...store, addVector: async (stored) => log.push(stored) };
      const writer = await kernelWith(({ semanticCacheFilter }) => [
        semanticCacheFilter({
          ...options,
          maxEntries: 1,
          store: writing,
          embed: async () => next(),
        }),
      ]);
      for (let n = 0; n < entries; n++) await writer.chat(`What is ${spell(n)}?`);
      assert.equal(log.length, entries);
      const { vector } = log[entries >> 1];
      const vectorsAfter = async () => ({ vectors: log.splice(0), hasMore: false });
      const reader = await kernelWith(({ semanticCacheFilter }) => [
        semanticCacheFilter({
          ...options,
          store: { ...store, vectorsAfter },
          embed: async () => vector,
        }),
      ]);
      return async () => {
        const { value } = await reader.chat(`Please, what is ${spell(entries >> 1)}?`);
        assert.equal(value, message.content);
        assert.equal(values.size, entries);
      };
    },
  },
  targets: [{ of: 'kernel-filters', to: 'bare scan', atMost: 1.5 }],
});

const chatting = (messages, makeFilters, text) => async () => {
  const { ChatHistory } = await import('kernel-filters');
  const kernel = await kernelWith(makeFilters);
  const earlier = Array.from({ length: messages }, (_, n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: `${n} ${message.content}`,
  }));
  let count = 0;
  return async () => {
    // New objects each time, as in a server that loads the history for each request.
    const history = ChatHistory.fromJSON({ version: 1, messages: earlier.map((m) => ({ ...m })) });
    assert.equal((await kernel.chat(text(count++), { history })).value, message.content);
  };
};

const exact = (messages) => ({
  name: `exact-${messages}`,
  title: `One chat after ${messages} messages, with a model that costs nothing`,
  contenders: {
    'no cache': chatting(messages, () => [], String),
    hit: chatting(
      messages,
      ({ cacheFilter }) => [cacheFilter()],
      () => 'Hi',
    ),
    miss: chatting(messages, ({ cacheFilter }) => [cacheFilter()], String),
  },
  targets: ['hit', 'miss'].map((of) => ({ of, to: 'no cache' })),
});

export default [lookUp(10_000, 0.2), lookUp(10_000, 0.9), exact(10)];
