import { setTimeout as sleep } from 'node:timers/promises';
import { expect, jest, test } from '@jest/globals';
import { ChatHistory } from 'kernel-filters';
import { cacheFilter, semanticCacheFilter } from 'kernel-filters/cache';
import { budgetFilter, rateLimitFilter } from 'kernel-filters/governance';
import { fallbackFilter, retryFilter, timeoutFilter, trimFilter } from 'kernel-filters/resilience';
import { scriptedModel } from 'kernel-filters/testing';
import { calls, fails, hangs, kernelWith } from './failures.js';
import { inOwnLoop, user } from './own-loop.js';

const ann = { state: { user: 'ann' } };
const usage = { inputTokens: 60, outputTokens: 40 };
const forever = () => scriptedModel(() => ({ ...calls('lookup'), usage }));
const lookup = () => 'found';

inOwnLoop('limits, caches and resilience', (loop) => {
  test('one budget covers the whole turn', async () => {
    for (const [limit, requests, runs] of [
      [{ maxTokens: 190 }, 2, 2],
      [{ maxToolCalls: 1 }, 2, 1],
    ]) {
      const [model, tool] = [forever(), jest.fn(lookup)];
      const kernel = kernelWith(model, [budgetFilter(limit)], { lookup: tool });
      expect((await loop(kernel, [user('Go')])).result.blockedBy).toBe('budget');
      expect([model.requests.length, tool.mock.calls.length]).toEqual([requests, runs]);
    }
  });

  test('a turn with tools counts as one run', async () => {
    const model = scriptedModel([calls('lookup'), calls('lookup'), 'Done.']);
    const kernel = kernelWith(model, [rateLimitFilter({ limit: 1, count: 'runs' })], { lookup });
    expect((await loop(kernel, [user('Go')], ann)).result.value).toBe('Done.');
    expect((await loop(kernel, [user('Go')], ann)).result.blockedBy).toBe('rate-limit');
  });

  test('a request is timed out, retried and sent to the backup, and no tool runs twice', async () => {
    const [primary, tool] = [scriptedModel([calls('lookup'), hangs, fails()]), jest.fn(lookup)];
    const filters = [
      timeoutFilter({ requestMs: 200 }),
      retryFilter({ maxRetries: 1, initialDelayMs: 0 }),
      fallbackFilter({ models: [scriptedModel(['Done.'])] }),
    ];
    const { result } = await loop(kernelWith(primary, filters, { lookup: tool }), [user('Go')]);
    expect([result.value, primary.requests.length, tool.mock.calls.length]).toEqual([
      'Done.',
      3,
      1,
    ]);
  });

  test('a tool is timed out and retried', async () => {
    const tool = jest.fn(lookup).mockImplementationOnce(hangs);
    const filters = [
      timeoutFilter({ toolMs: 50 }),
      retryFilter({ tools: ['lookup'], initialDelayMs: 0 }),
    ];
    const kernel = kernelWith(scriptedModel([calls('lookup'), 'Done.']), filters, { lookup: tool });
    expect((await loop(kernel, [user('Go')])).read).toContain('found');
  });

  test('the earlier turns that the app sends are trimmed', async () => {
    const model = scriptedModel(['Fine.']);
    const earlier = [user('word '.repeat(500)), { role: 'assistant', content: 'Yes.' }];
    await loop(kernelWith(model, [trimFilter({ maxTokens: 100 })]), [...earlier, user('And?')]);
    expect(model.requests[0].messages).toEqual([user('And?')]);
  });

  test('a repeated question is answered from a cache, unless a tool ran', async () => {
    for (const cache of [cacheFilter(), semanticCacheFilter({ embed: async () => [1] })]) {
      const model = scriptedModel(['Paris.', calls('lookup'), 'Here.', 'There.']);
      const kernel = kernelWith(model, [cache], { lookup });
      const values = [];
      for (const question of ['Capital?', 'Capital?', 'Order 7?', 'Order 7?']) {
        values.push((await loop(kernel, [user(question)], ann)).result.value);
      }
      expect(values).toEqual(['Paris.', 'Paris.', 'Here.', 'There.']);
    }
  });
});

test("requests that are open together never get each other's cached answer", async () => {
  const model = scriptedModel(({ messages: [{ content }] }) => sleep(Number(content), content));
  const kernel = kernelWith(model, [cacheFilter()]);
  const askAll = (questions) =>
    kernel.run((run) => {
      const ask = async (text) => (await run.request({ messages: [user(text)] })).message.content;
      return Promise.all(questions.map(ask));
    });
  for (const questions of [['30', '1'], ['1'], ['30']]) {
    expect((await askAll(questions)).value).toEqual(questions);
  }
});

test('runs that do not end their turn share the budget of a run', async () => {
  const kernel = kernelWith(undefined, [budgetFilter({ maxToolCalls: 1 })], { lookup });
  const history = new ChatHistory();
  const call = (id) =>
    kernel.run(
      async (run) => (await run.callTool({ id, name: 'lookup', arguments: '{}' })).outcome,
      { history, endsTurn: false },
    );
  expect([(await call('1')).value, (await call('2')).value]).toEqual(['completed', 'blocked']);
});
