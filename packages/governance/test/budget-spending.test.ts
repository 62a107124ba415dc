import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, jest, test } from '@jest/globals';
import { ChatHistory, FilterOrder, Kernel, ModelError } from 'kernel-filters';
import { cacheFilter } from 'kernel-filters/cache';
import { budgetFilter } from 'kernel-filters/governance';
import { scriptedModel } from 'kernel-filters/testing';
import { drain, inBothModes } from '../../core/test/modes.js';

const usage = { inputTokens: 10, outputTokens: 10 };
const refusal = (status = 400) => new ModelError('Refused', { retryable: false, status });
const limitsSent = (model) => model.requests.map(({ settings }) => settings.maxOutputTokens);

/** A kernel whose budget has room for anything. `charges` lists what it settled. */
function metered(model, limit = { maxTokens: 1e9 }) {
  const charges = [];
  const store = { reserve: () => 1e9, settle: (_key, _id, spent) => void charges.push(spent) };
  const budget = budgetFilter({ ...limit, period: 'day', shared: true, store });
  return { kernel: new Kernel({ model, filters: [budget] }), charges };
}

/** Streams 30,000 bytes, and then does as it is told. */
const streamsThen = (end, listener = 'onText') => ({
  name: 'streaming',
  async complete(_request, options) {
    for (let i = 0; i < 30; i++) await options[listener]('word '.repeat(200));
    return end();
  },
});

afterEach(() => jest.restoreAllMocks());

inBothModes('the output limit of a budget', (mode) => {
  test('a long answer ends where the budget does', async () => {
    const model = scriptedModel(({ settings: { maxOutputTokens = Infinity } }) => ({
      text: 'Long.',
      usage: { inputTokens: 4, outputTokens: Math.min(60_000, maxOutputTokens) },
    }));
    const kernel = new Kernel({ model, filters: [budgetFilter({ maxTokens: 10_000 })] });
    const result = await mode.chat(kernel, 'Hi');
    expect(result.usage).toEqual({ inputTokens: 4, outputTokens: 9996 });
  });

  test('a model that refuses it is asked without, until half as much is left', async () => {
    const model = scriptedModel(({ settings }) =>
      settings.maxOutputTokens > 16_384
        ? { error: refusal() }
        : { text: 'Hi.', usage: { inputTokens: 0, outputTokens: 6000 } },
    );
    const prices = { scripted: { input: 0, output: 1 } };
    const budget = budgetFilter({ maxTokens: 1e5, maxCost: 0.02, prices, period: 'month' });
    const kernel = new Kernel({ model, filters: [budget] });
    for (let i = 0; i < 3; i++) await mode.chat(kernel, 'Hi', { state: { user: 'ann' } });
    expect(limitsSent(model)).toEqual([20_000, undefined, undefined, 8000]);
  });

  test('a request that is bad either way fails, and the limit stays in use', async () => {
    const model = scriptedModel([{ error: refusal() }, { error: refusal() }, 'Hi.']);
    const kernel = new Kernel({ model, filters: [budgetFilter({ maxTokens: 10_004 })] });
    await expect(mode.chat(kernel, 'Hi')).rejects.toMatchObject({ status: 400 });
    await mode.chat(kernel, 'Hi');
    expect(limitsSent(model)).toEqual([10_000, undefined, 10_000]);
  });

  test('no other error is tried again', async () => {
    const model = scriptedModel([{ error: refusal(429) }]);
    const kernel = new Kernel({ model, filters: [budgetFilter({ maxTokens: 10_000 })] });
    await expect(mode.chat(kernel, 'Hi')).rejects.toMatchObject({ status: 429 });
  });

  test("it changes neither the hold nor a cache's key", async () => {
    const model = scriptedModel(() => sleep(5, { text: 'Hi.', usage }));
    const budget = budgetFilter({ maxTokens: 50_000, period: 'month', shared: true });
    const kernel = new Kernel({ model, filters: [budget, cacheFilter()] });
    await Promise.all(['a', 'b', 'c'].map((text) => mode.chat(kernel, text)));
    const [first, second] = limitsSent(model);
    expect(first - second).toBe(4096 + 256 + 9);
    await mode.chat(kernel, 'a');
    expect(model.requests).toHaveLength(3);
  });
});

test.each([
  [{ input: 10, output: 100 }, 110_000],
  [{ input: 10, output: 100, cachedInput: 1 }, 102_800],
  [{ input: 10, output: 100, cachedInput: 1, reasoning: 200 }, 192_800],
])('cached and reasoning tokens are parts of the totals, at the price %j', async (price, cost) => {
  const parts = { cachedInputTokens: 800, reasoningTokens: 900 };
  const model = scriptedModel([
    { text: 'Hi.', usage: { inputTokens: 1000, outputTokens: 1000, ...parts } },
  ]);
  const { kernel, charges } = metered(model, { maxCost: 1, prices: { scripted: price } });
  await kernel.chat('Hi');
  expect(charges).toEqual([cost]);
});

test.each([
  ['a cut', () => Promise.reject(new ModelError('Cut', { retryable: true }))],
  ['an HTTP error', () => Promise.reject(refusal(529))],
  ['a response that is none', () => ({})],
])('a stream that ends in %s is charged for what arrived', async (_, end) => {
  const { kernel, charges } = metered(streamsThen(end));
  await expect(drain(kernel.chatStream('Hi'))).rejects.toThrow();
  expect(charges).toEqual([10_004]);
});

test('an aborted stream is charged for what arrived', async () => {
  const controller = new AbortController();
  const { kernel, charges } = metered(streamsThen(() => (controller.abort(), sleep(50))));
  await expect(drain(kernel.chatStream('Hi', { signal: controller.signal }))).rejects.toThrow();
  await sleep(1);
  expect(charges).toEqual([10_004]);
});

test.each([
  [20_000, 1004],
  [600_000, 4100],
])('a request that is cut after %d ms of silence is charged by time', async (ms, tokens) => {
  const now = jest.spyOn(performance, 'now').mockReturnValue(0);
  const error = new ModelError('Cut', { retryable: true });
  const { kernel, charges } = metered(scriptedModel([() => (now.mockReturnValue(ms), { error })]));
  await expect(kernel.chat('Hi')).rejects.toBe(error);
  expect(charges).toEqual([tokens]);
});

test('a request that never left is free', async () => {
  const { kernel, charges } = metered(scriptedModel([]));
  kernel.filters.push({ order: FilterOrder.masking, onChatCompletion: () => JSON.parse('{') });
  await expect(kernel.chat('Hi')).rejects.toThrow(/JSON/);
  expect(charges).toEqual([0]);
});

test('each request of a filter that retries further in is charged', async () => {
  const { kernel, charges } = metered(scriptedModel(() => ({ text: 'Hi.', usage })));
  const onChatCompletion = (_context, next) => next().then(() => next());
  kernel.filters.push({ order: FilterOrder.masking, onChatCompletion });
  await kernel.chat('Hi');
  expect(charges).toEqual([40]);
});

test.each([
  [{ inputTokens: 7, outputTokens: 0 }, 7 + 1003],
  [{ inputTokens: 0, outputTokens: 7 }, 1003 + 7],
  [{ inputTokens: 5000, outputTokens: NaN }, 5000 + 1003],
])('where the usage %j lacks one side, that side is charged by size', async (reported, tokens) => {
  const text = 'a'.repeat(3000);
  const { kernel, charges } = metered(scriptedModel([{ text, usage: reported }]));
  await kernel.chat(text);
  expect(charges).toEqual([tokens]);
});

const file = (mediaType, bytes) => ({
  type: 'file',
  mediaType,
  url: `data:${mediaType};base64,${Buffer.alloc(bytes, 'a').toString('base64')}`,
});

test.each([
  ['a text file', file('text/csv', 90_000), 30_000],
  ['a PDF', file('application/pdf', 900_000), 30_000],
  ['a linked file', { type: 'file', mediaType: 'application/pdf', url: 'https://a.example' }, 1e4],
  ['an image', { type: 'image', url: file('image/png', 900_000).url }, 1600],
])('without usage, %s is charged', async (_, part, tokens) => {
  const { kernel, charges } = metered(scriptedModel([{ text: 'Hi.', usage: null }]));
  const history = new ChatHistory().add({ role: 'user', content: [part] });
  await kernel.chat('Hi', { history });
  expect(charges[0] - tokens).toBeGreaterThanOrEqual(0);
  expect(charges[0] - tokens).toBeLessThan(30);
});

test('a file that plainly cannot fit is not sent', async () => {
  const model = scriptedModel([]);
  const kernel = new Kernel({ model, filters: [budgetFilter({ maxTokens: 1000 })] });
  const history = new ChatHistory().add({ role: 'user', content: [file('text/plain', 90_000)] });
  expect((await kernel.chat('Hi', { history })).status).toBe('blocked');
});
