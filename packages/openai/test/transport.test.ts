import { getEventListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { describe, expect, test } from '@jest/globals';
import { Kernel } from 'kernel-filters';
import { OpenAIChat } from 'kernel-filters/openai';
import {
  APIS,
  ask,
  CLIENTS,
  chunk,
  clientOf,
  completion,
  failureOf,
  KEY,
  replay,
  SDKS,
  serve,
  serveRaw,
  sse,
  until,
} from './wire.js';

const ANSWER = JSON.stringify({ ...completion({ content: 'Hi' }), output: [] });
const STREAM = sse(chunk({ content: 'Hi' }, 'stop'), '[DONE]');

const SETUPS = APIS.flatMap((api) => CLIENTS.map((client) => ({ ...api, ...client })));

describe.each(SETUPS)(
  '$api on openai $version and $via',
  ({ api, Connector, sdk, fetch: ownFetch }) => {
    async function setUp(script, options, clientOptions) {
      const server = await serve(script);
      const client = clientOf(server.baseURL, { fetch: ownFetch, ...clientOptions }, sdk);
      return { server, model: new Connector({ client, model: 'm', ...options }) };
    }

    describe.each([false, true])('streamed: %s', (isStreamed) => {
      test.each([
        [{ text: 'Half', fault: 'cut' }, 'stream-cut'],
        [{ text: 'Half', fault: 'reset' }, 'stream-cut'],
        [{ text: 'Half', fault: 'stall' }, 'model-timeout'],
        [{ text: 'Half', error: { message: 'Overloaded', status: 503 } }, 'model-error'],
        [{ fault: 'reset' }, 'connection-failed'],
      ])('%j is a retryable %s, and frees the connection', async (reply, code) => {
        // A stream's idle limit also bounds the wait for headers, which a busy machine may pass.
        const patient = (url, init) => (ownFetch ?? fetch)(url, { ...init, signal: undefined });
        const { server, model } = await (reply.fault === 'stall'
          ? setUp([reply], { idleTimeoutMs: 30 }, { fetch: patient })
          : setUp([reply]));
        const failure = await failureOf(ask(model, { pieces: isStreamed ? [] : undefined }));
        expect(failure).toMatchObject({ name: 'ModelError', code, retryable: true });
        await until(() => server.pending === 0);
      });

      test.each(['', 'Half'])(
        'abort after %j rejects with its reason, and cancels the request',
        async (text) => {
          const { server, model } = await setUp([{ text, fault: 'stall' }]);
          const controller = new AbortController();
          const pieces = isStreamed ? [] : undefined;
          const failure = failureOf(ask(model, { signal: controller.signal, pieces }));
          await until(() => (text && pieces ? pieces.length : server.requests.length));
          controller.abort('stop');
          expect(await failure).toBe('stop');
          await until(() => server.pending === 0);
        },
      );
    });

    test.each([
      ["the client's timeout", {}, 30, undefined],
      ["a stream's idle limit", { idleTimeoutMs: 30 }, undefined, []],
    ])('silence before the headers ends at %s', async (_title, own, timeout, pieces) => {
      // The SDK does not know an AbortError from outside jest's sandbox.
      const inSandbox = ({ name }) => Promise.reject(Object.assign(new Error(), { name }));
      const options = {
        timeout,
        fetch: (url, init) => (ownFetch ?? fetch)(url, init).catch(inSandbox),
      };
      const { model } = await setUp([{ fault: 'stall' }], own, options);
      expect(await failureOf(ask(model, { pieces }))).toMatchObject({
        code: 'model-timeout',
        retryable: true,
      });
    });

    test("a consumer's break cancels the request", async () => {
      const { server, model } = await setUp([{ text: 'One two', fault: 'stall' }]);
      for await (const event of new Kernel({ model }).chatStream('Hi'))
        if (event.type === 'text') break;
      await until(() => server.pending === 0);
      expect(server.requests).toHaveLength(1);
    });

    test("the client's retries work, and a request can turn them off", async () => {
      const busy = { fault: { status: 429, code: 'slow_down', message: 'Wait.', retryAfterMs: 2 } };
      const { server, model } = await setUp([busy, 'Hi', busy], {}, { maxRetries: 2 });
      expect((await ask(model)).message.content).toBe('Hi');
      expect(await failureOf(ask(model, { maxRetries: 0 }))).toMatchObject({
        message: '429 Wait.',
        status: 429,
        providerCode: 'slow_down',
        retryAfterMs: 2,
        retryable: true,
      });
      expect(server.requests).toHaveLength(3);
    });

    test('many requests on one signal leave no listeners on it', async () => {
      const { model } = await setUp(() => 'Hi');
      const { signal } = new AbortController();
      await Promise.all(Array.from({ length: 15 }, () => ask(model, { signal })));
      for (let i = 0; i < 15; i++) await ask(model, { signal });
      expect(getEventListeners(signal, 'abort').length).toBeLessThanOrEqual(1);
    });

    test("the client's key, headers and query are sent, and never its admin key", async () => {
      const { baseURL, seen } = await serveRaw((response) => response.end(ANSWER));
      const options = {
        apiKey: async () => 'fresh',
        adminAPIKey: 'admin',
        defaultHeaders: { team: 'a' },
        defaultQuery: { v: '1' },
      };
      await ask(new Connector({ client: clientOf(baseURL, options, sdk), model: 'm' }));
      expect(seen[0].headers).toMatchObject({ authorization: 'Bearer fresh', team: 'a' });
      expect(seen[0].url).toMatch(/\?v=1$/);
    });

    test('Azure routes by deployment, also on a retry', async () => {
      const { baseURL, seen } = await serveRaw((response, index) =>
        response.writeHead(index ? 200 : 500, { 'retry-after-ms': 1 }).end(ANSWER),
      );
      const client = new sdk.AzureOpenAI({ baseURL, apiKey: KEY, apiVersion: '2025-01-01' });
      const model = new Connector({ client, model: 'prod' });
      await ask(model);
      const path = api === 'chat' ? 'deployments/prod/chat/completions' : 'responses';
      expect(seen[1]).toMatchObject({
        url: `/v1/${path}?api-version=2025-01-01`,
        headers: { 'api-key': KEY },
        body: { model: 'prod' },
      });
      expect(model.provider).toBe('azure.ai.openai');
    });
  },
);

describe.each(SDKS)('errors on openai $version', ({ sdk }) => {
  async function failure(status, body, headers, options) {
    const { baseURL } = await serveRaw((response) =>
      response.writeHead(status, headers).end(JSON.stringify(body)),
    );
    return failureOf(ask(new OpenAIChat({ client: clientOf(baseURL, options, sdk), model: 'm' })));
  }

  test.each([
    [400, { error: 'As a string' }, {}, { message: '400 As a string', retryable: false }],
    [
      429,
      { error: { message: 'No credit', code: 'insufficient_quota' } },
      {},
      { retryable: false },
    ],
    [429, {}, { 'retry-after': '1.5' }, { retryable: true, retryAfterMs: 1500 }],
    [503, {}, { 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, { retryAfterMs: 0 }],
    [
      503,
      {},
      { 'retry-after': 'soon', 'x-should-retry': 'false' },
      { retryable: false, retryAfterMs: undefined },
    ],
    [
      502,
      { error: { message: 'Failed', metadata: { raw: 'Why' } }, user_id: 'u' },
      {},
      { message: '502 Failed: Why' },
    ],
  ])('%d %j %j', async (status, body, headers, expected) => {
    expect(await failure(status, body, headers)).toMatchObject({ status, ...expected });
  });

  test.each([
    [{ detail: 'Why' }],
    [[{ error: { message: 'Why' } }]],
    [{ object: 'error', message: `Why ${KEY}` }],
    [{ errors: [{ message: 'Why' }] }],
  ])('the message of %j is kept, without the key', async (body) => {
    const { message } = await failure(400, body);
    expect(message).toMatch(/^400 .*Why/);
    expect(message).not.toContain(KEY);
  });

  test("failures at the same time keep their own messages, and the client's own calls are as before", async () => {
    const { baseURL, seen } = await serveRaw((response, index) =>
      response.writeHead(400).end(JSON.stringify({ message: seen[index].body.model })),
    );
    const client = clientOf(baseURL, {}, sdk);
    const direct = async () =>
      (await failureOf(client.post('/x', { body: { model: 'c' } }))).message;
    const before = await direct();
    const failures = await Promise.all(
      ['a', 'b'].map((model) => failureOf(ask(new OpenAIChat({ client, model })))),
    );
    expect(failures.map(({ message }) => message)).toEqual(['400 a', '400 b']);
    expect(await direct()).toBe(before);
  });

  test.each([401, 200])('a key echoed under %d is nowhere in the error', async (status) => {
    const error = await failure(
      status,
      { error: { message: `Bad key ${KEY}, sk-ab***cd`, code: KEY } },
      { echo: KEY },
    );
    expect(error.message).toContain('Bad key [key], [key]');
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain(KEY);
  });

  test('nor is a key that cannot be a header', async () => {
    const error = await failure(200, {}, {}, { apiKey: `${KEY}\nsecond-line` });
    expect(error.retryable).toBe(false);
    expect(inspect(error, { depth: null })).not.toContain(KEY);
  });
});

test('a stream ends at [DONE] even if the socket stays open, which is then closed', async () => {
  let isClosed = false;
  const { baseURL } = await serveRaw((response) => {
    response.on('close', () => (isClosed = true));
    response.write(STREAM);
  });
  const { message } = await ask(new OpenAIChat({ client: clientOf(baseURL), model: 'm' }), {
    pieces: [],
  });
  expect(message.content).toBe('Hi');
  await until(() => isClosed);
});

test('streams reuse their connections', async () => {
  const { baseURL, seen } = await serveRaw((response) =>
    response.write(STREAM, () => response.end()),
  );
  const model = new OpenAIChat({ client: clientOf(baseURL), model: 'm' });
  for (let i = 0; i < 12; i++) await ask(model, { pieces: [] });
  expect(new Set(seen.map(({ port }) => port)).size).toBeLessThan(7);
});

test('a slow consumer holds the reading back, and is no stalled server', async () => {
  const body = sse(chunk({ content: 'a' }), chunk({ content: 'b' }), chunk({}, 'stop'));
  const model = new OpenAIChat({
    client: replay([body], { sizes: [10] }).client,
    model: 'm',
    idleTimeoutMs: 10,
  });
  const log = [];
  const onText = (text) => {
    log.push(text);
    return sleep(60).then(() => void log.push('read'));
  };
  await model.complete(
    { messages: [], tools: [], settings: {} },
    { signal: new AbortController().signal, onText },
  );
  expect(log).toEqual(['a', 'read', 'b', 'read']);
});

test('a response without end stops at the size limit', async () => {
  const comment = Buffer.from(`:${'x'.repeat(2 ** 20)}\n`);
  const fetch = async () =>
    new Response(new ReadableStream({ pull: (stream) => stream.enqueue(comment) }));
  const model = new OpenAIChat({ client: clientOf('http://127.0.0.1/v1', { fetch }), model: 'm' });
  await expect(ask(model)).rejects.toThrow('larger than 256 MiB');
});
