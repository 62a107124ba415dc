import { afterEach, expect, test } from '@jest/globals';
import { OpenAIChat } from 'kernel-filters/openai';
import { fallbackFilter, retryFilter, timeoutFilter } from 'kernel-filters/resilience';
import { startTestServer } from 'kernel-filters/testing';
import OpenAI from 'openai';
import { inBothModes } from '../../core/test/modes.js';
import { kernelWith } from './failures.js';

const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

async function serve(script) {
  const server = await startTestServer(script);
  servers.push(server);
  const client = new OpenAI({ baseURL: server.baseURL, apiKey: 'test' });
  return { server, model: new OpenAIChat({ client, model: 'gpt-test' }) };
}

inBothModes('resilience with the openai SDK', (mode) => {
  const retry = retryFilter({ initialDelayMs: 0 });

  test("the SDK's own retries do not multiply the filter's", async () => {
    const { server, model } = await serve(() => ({ fault: { status: 503 } }));
    await expect(mode.chat(kernelWith(model, [retry]), 'Go')).rejects.toMatchObject({
      status: 503,
    });
    expect(server.requests).toHaveLength(3);
  });

  test('a rate limit and a reset connection are retried', async () => {
    const limited = { fault: { status: 429, retryAfterMs: 5 } };
    const { model } = await serve([limited, { fault: 'reset' }, 'Done.']);
    expect((await mode.chat(kernelWith(model, [retry]), 'Go')).value).toBe('Done.');
  });

  test('a spent quota goes straight to the next model', async () => {
    const primary = await serve(() => ({ fault: { status: 429, code: 'insufficient_quota' } }));
    const fallback = fallbackFilter({ models: [(await serve(['Done.'])).model] });
    expect((await mode.chat(kernelWith(primary.model, [retry, fallback]), 'Go')).value).toBe(
      'Done.',
    );
    expect(primary.server.requests).toHaveLength(1);
  });

  test('a stalled request is cut off and sent again', async () => {
    const { model } = await serve((_, index) => (index === 0 ? { fault: 'stall' } : 'Done.'));
    const kernel = kernelWith(model, [timeoutFilter({ requestMs: 500 }), retry]);
    expect((await mode.chat(kernel, 'Go')).value).toBe('Done.');
  });
});
