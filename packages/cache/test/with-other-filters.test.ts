import { describe, expect, jest, test } from '@jest/globals';
import { cacheFilter, semanticCacheFilter } from 'kernel-filters/cache';
import { ModelError, textOf } from 'kernel-filters';
import { budgetFilter } from 'kernel-filters/governance';
import { piiFilter } from 'kernel-filters/pii';
import { fallbackFilter, retryFilter, timeoutFilter } from 'kernel-filters/resilience';
import { scriptedModel } from 'kernel-filters/testing';
import { inBothModes } from '../../core/test/modes.js';
import { counting, hangs, mapStore, sameVector, setUp } from './asking.js';

const down = { error: new ModelError('Overloaded', { retryable: true }) };
const echoing = () =>
  scriptedModel(
    ({ messages }, index) => `${index}: ${textOf(messages.at(-1).content)} (help@shop.com)`,
  );

inBothModes('a cache with piiFilter', (mode) => {
  describe.each([0, 1, 2, 3])('in arrangement %d', (arrangement) => {
    function withPii() {
      const [store, embed] = [mapStore(), jest.fn(sameVector)];
      const cache =
        arrangement & 1 ? semanticCacheFilter({ store, embed }) : cacheFilter({ store });
      const filters = arrangement & 2 ? [cache, piiFilter()] : [piiFilter(), cache];
      return { store, embed, ...setUp(filters, echoing(), mode) };
    }

    test('a hit is restored, and no raw value reaches the embedder or the store', async () => {
      const { ask, store, embed, model } = withPii();
      const first = await ask('Write to ann@corp.com today');
      expect(first).toContain('ann@corp.com');
      expect(await ask('Write to ann@corp.com today')).toBe(first);
      expect(model.requests).toHaveLength(1);
      const decoded = [...store.entries.values()].map((v) => Buffer.from(v.slice(3), 'base64'));
      const seen = [...store.entries, ...decoded, ...embed.mock.calls].join();
      expect(seen).not.toMatch(/corp\.com|shop\.com/);
    });

    test('prompts that differ only in masked values share no entry', async () => {
      const { ask, model } = withPii();
      const [a, b, c] = ['ann@corp.com', 'bob@corp.com', 'cy@corp.com'];
      const texts = [a, b, `${a} cc ${b}`, `${b} cc ${a}`, `${a} cc ${c}`].map((t) => `Mail ${t}`);
      await Promise.all(texts.slice(0, 2).map((text) => ask(text)));
      for (const text of texts) expect(await ask(text)).toContain(text);
      expect(model.requests).toHaveLength(texts.length);
    });
  });

  test('a paraphrase around the same masked value hits', async () => {
    const filters = [piiFilter(), semanticCacheFilter({ embed: sameVector })];
    const { ask } = setUp(filters, echoing(), mode);
    const first = await ask('Is ann@corp.com valid?');
    expect(await ask('Please tell me: is ann@corp.com valid')).toBe(first);
  });
});

inBothModes('a cache with resilience and limits', (mode) => {
  test("a fallback's answer is not served once the first model is back", async () => {
    const filters = [cacheFilter(), fallbackFilter({ models: [counting({ name: 'backup' })] })];
    const { ask } = setUp(filters, scriptedModel([down, down, 'primary']), mode);
    const answers = [await ask('Hi'), await ask('Hi'), await ask('Hi')];
    expect(answers).toEqual(['answer 0', 'answer 0', 'primary']);
  });

  test('a hit does not tell the breaker that the model is well', async () => {
    const models = [counting({ name: 'backup' })];
    const filters = [fallbackFilter({ models, breaker: { failures: 2 } }), cacheFilter()];
    const { ask, model } = setUp(
      filters,
      scriptedModel((_, i) => (i ? down : 'Hello')),
      mode,
    );
    for (const text of ['Hi', 'a', 'Hi', 'b', 'c', 'd']) await ask(text);
    expect(model.requests).toHaveLength(3);
  });

  test('retries and time-outs embed once, and the last answer is stored', async () => {
    const embed = jest.fn(sameVector);
    const filters = [
      retryFilter({ initialDelayMs: 0 }),
      semanticCacheFilter({ embed }),
      timeoutFilter({ requestMs: 200 }),
    ];
    const { ask } = setUp(filters, scriptedModel([down, hangs, 'Hello']), mode);
    expect([await ask('Hi'), await ask('Hi')]).toEqual(['Hello', 'Hello']);
    expect(embed).toHaveBeenCalledTimes(1);
  });

  test('hits spend no budget', async () => {
    const budget = budgetFilter({ maxTokens: 10_000, per: 'user', period: 'day' });
    const model = scriptedModel([{ text: 'Hello', usage: { inputTokens: 3000, outputTokens: 1 } }]);
    const { ask } = setUp([budget, cacheFilter()], model, mode);
    for (let i = 0; i < 20; i++) expect(await ask('Hi')).toBe('Hello');
  });
});
