import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { approvalFilter, budgetFilter, rateLimitFilter } from 'kernel-filters/governance';
import { redisStore } from 'kernel-filters/redis';
import { createClient } from 'redis';
import {
  ann,
  callsThenDone,
  decideAll,
  refund,
  shop,
  withCode,
} from '../../governance/test/shop.js';
import { describeWithRedis, REDIS_URL, uniquePrefix } from './redis.js';

/** A loopback proxy to the test server, which can drop or stall its connections. */
async function startProxy() {
  const target = new URL(REDIS_URL);
  const links = new Set();
  let isDown = false;
  const server = createServer((near) => {
    if (isDown) return void near.destroy();
    const far = connect(Number(target.port || 6379), target.hostname);
    const close = () => [near, far].forEach((socket) => socket.destroy());
    for (const socket of [near, far]) socket.on('error', close).on('close', close);
    near.pipe(far).pipe(near);
    links.add(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = new URL(REDIS_URL);
  url.host = `127.0.0.1:${server.address().port}`;
  return {
    url: url.href,
    stall: () => links.forEach((near) => near.pause()),
    drop: () => ((isDown = true), links.forEach((near) => near.destroy())),
    restore: () => ((isDown = false), links.forEach((near) => near.resume())),
    close: () => server.close(),
  };
}

describeWithRedis('with Redis out of reach', () => {
  const options = { state: ann };
  const script = callsThenDone(refund('1'));
  const unavailable = withCode('store-unavailable', /^Redis/);
  let proxy;
  let client;
  let hasty;
  let patient;

  beforeEach(async () => {
    proxy = await startProxy();
    client = await createClient({ url: proxy.url, socket: { reconnectStrategy: 10 } }).connect();
    const prefix = uniquePrefix();
    [hasty, patient] = [50, 20_000].map((timeoutMs) => redisStore(client, { prefix, timeoutMs }));
  });

  afterEach(() => {
    client.destroy();
    proxy.drop();
    proxy.close();
  });

  test.each(['drop', 'stall'])('after a %s, nothing that is guarded runs', async (fault) => {
    proxy[fault]();
    const store = hasty;
    for (const [filter, requests] of [
      [budgetFilter({ maxTokens: 1000, period: 'day', store }), 0],
      [budgetFilter({ maxToolCalls: 5, period: 'day', store }), 1],
      [rateLimitFilter({ limit: 5, store }), 0],
      [approvalFilter({ store }), 1],
    ]) {
      const { kernel, model, ran } = shop(script, filter);
      await expect(kernel.chat('Hi', options)).rejects.toMatchObject(unavailable);
      expect([ran, model.requests.length]).toEqual([[], requests]);
    }
  });

  test('a paused run outlasts the outage', async () => {
    const { kernel, ran } = shop(script, approvalFilter({ store: patient }));
    const paused = await kernel.chat('Hi', options);
    const resume = () => kernel.resume(paused.snapshot, decideAll(paused, true), options);
    proxy.drop();
    await once(client, 'error');
    await expect(resume()).rejects.toMatchObject(unavailable);
    proxy.restore();
    await new Promise((resolve) => client.once('ready', resolve));
    await resume();
    expect(ran).toEqual(['refund 1 10']);
  });

  test('a reservation that Redis grants too late is given back', async () => {
    const chat = (store) =>
      shop(['Hi.'], budgetFilter({ maxTokens: 100, period: 'month', store })).kernel.chat(
        'Hi',
        options,
      );
    proxy.stall();
    await expect(chat(hasty)).rejects.toMatchObject(unavailable);
    await new Promise(setImmediate);
    proxy.restore();
    expect((await chat(patient)).status).toBe('completed');
  });

  test('an answer that was paid for is not lost', async () => {
    const budget = budgetFilter({ maxTokens: 100, period: 'day', store: patient });
    const { kernel } = shop([() => (proxy.drop(), 'Hello.')], budget);
    expect((await kernel.chat('Hi', options)).value).toBe('Hello.');
  });
});
