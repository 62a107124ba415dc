import { randomBytes } from 'node:crypto';
import { getEventListeners, once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { brotliCompressSync, constants, createGzip, deflateSync, gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { OpenAIChat, pooledFetch } from 'kernel-filters/openai';
import { Agent, getGlobalDispatcher, ProxyAgent, setGlobalDispatcher } from 'undici';
import { Agent as AgentV6 } from 'undici-v6';
import { ask, chunk, clientOf, failureOf, SDKS, sse, until } from './wire.js';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function listen(handle) {
  const seen = [];
  const server = createServer((request, response) => {
    const { method, url, headers, socket } = request;
    void buffer(request).then((body) => {
      seen.push({ method, url, headers, body: String(body), port: socket.remotePort });
      handle(response, url);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => server.close().closeAllConnections());
  return { server, seen, url: `http://127.0.0.1:${server.address().port}` };
}

const fetch = pooledFetch();

test('gives a Response that reads as any other does', async () => {
  const { url } = await listen((response) =>
    response
      .writeHead(201, { 'set-cookie': ['a=1', 'b=2'], 'content-type': 'application/json' })
      .end('{"é":1}'),
  );
  const response = await fetch(`${url}/a?b`);
  expect(response).toBeInstanceOf(Response);
  expect([response.status, response.statusText, response.ok]).toEqual([201, 'Created', true]);
  expect([response.url, response.redirected, response.bodyUsed]).toEqual([
    `${url}/a?b`,
    false,
    false,
  ]);
  expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
  expect(await response.clone().json()).toEqual({ é: 1 });
  expect((await response.clone().blob()).type).toBe('application/json');
  expect(await response.clone().bytes()).toHaveLength(8);
  expect(await new Response(response.body, response).text()).toBe('{"é":1}');
  expect(response.bodyUsed).toBe(true);
});

test.each(['999 Denied', '200 Хорошо'])('a response with the status %s is read', async (line) => {
  const { url } = await listen(({ socket }) =>
    socket.end(`HTTP/1.1 ${line}\r\ncontent-length: 2\r\nconnection: close\r\n\r\nHi`),
  );
  for (const send of [globalThis.fetch, fetch]) {
    const response = await send(`${url}/a`);
    const clone = response.clone();
    expect([clone.status, clone.url]).toEqual([parseInt(line), `${url}/a`]);
    expect([await response.text(), await clone.text()]).toEqual(['Hi', 'Hi']);
  }
});

test.each([
  [204, 'GET'],
  [200, 'HEAD'],
])('%d to a %s has no body', async (status, method) => {
  const { url } = await listen((response) => response.writeHead(status).end());
  expect((await fetch(url, { method })).body).toBeNull();
});

test('sends text, bytes, forms, streams and a Request', async () => {
  const { url, seen } = await listen((response) => response.end());
  const form = new FormData();
  form.set('a', 'héllo');
  for (const body of ['héllo', Buffer.from('héllo'), form, new Blob(['héllo']).stream()]) {
    await fetch(new URL(url), { method: 'post', body, duplex: 'half', headers: [['Team', 'a']] });
  }
  await fetch(new Request(url, { method: 'POST', body: 'héllo', headers: { team: 'a' } }));
  const sent = { method: 'POST', headers: { team: 'a' }, body: expect.stringContaining('héllo') };
  expect(seen).toMatchObject([sent, sent, sent, sent, sent]);
  expect(seen[2].headers['content-type']).toMatch(/^multipart\/form-data; boundary=/);
});

test('reuses its connections', async () => {
  const { url, seen } = await listen((response) => response.end('Hi'));
  for (let i = 0; i < 10; i++) await (await fetch(url)).text();
  expect(new Set(seen.map(({ port }) => port)).size).toBeLessThan(4);
});

describe.each([
  [7, Agent],
  [6, AgentV6],
])('on a dispatcher of undici %i', (_, Dispatcher) => {
  const ENCODERS = { identity: (bytes) => bytes, gzip: gzipSync };

  function fetchFrom(url, signal) {
    const dispatcher = new Dispatcher();
    cleanUps.push(() => dispatcher.destroy());
    return fetch(url, { dispatcher, signal });
  }

  test.each(['identity', 'gzip'])(
    'a reader that waits holds the server back, and cancelling closes the connection: %s',
    async (encoding) => {
      let written = 0;
      let isClosed = false;
      const block = ENCODERS[encoding](randomBytes(2 ** 16));
      const { url } = await listen((response) => {
        response
          .writeHead(200, { 'content-encoding': encoding })
          .on('close', () => (isClosed = true));
        function write(error) {
          written += block.length;
          if (!error) response.write(block, write);
        }
        write();
      });
      const reader = (await fetchFrom(url)).body.getReader();
      await reader.read();
      await sleep(300);
      expect(written).toBeLessThan(2 ** 25);
      await reader.cancel();
      await until(() => isClosed);
    },
  );

  test('a body arrives whole, however it is sent and read, and leaves no listener', async () => {
    let respond;
    const { url } = await listen((response) => respond(response));
    const { signal } = new AbortController();
    const exchanges = fc.record({
      size: fc.constantFrom(0, 1, 2 ** 16 - 1, 2 ** 16, 2 ** 16 + 1, 2 ** 20),
      pieceSize: fc.integer({ min: 1000, max: 200_000 }),
      encoding: fc.constantFrom('identity', 'gzip'),
      connection: fc.constantFrom('keep-alive', 'close'),
      waitMs: fc.constantFrom(0, 10),
    });
    const arrivesWhole = async ({ size, pieceSize, encoding, connection, waitMs }) => {
      const body = randomBytes(size);
      const sent = ENCODERS[encoding](body);
      respond = (response) => {
        response.writeEarlyHints({ link: '</a.css>; rel=preload' });
        response.writeHead(200, { 'content-encoding': encoding, connection });
        for (let at = 0; at < sent.length; at += pieceSize)
          response.write(sent.subarray(at, at + pieceSize));
        response.end();
      };
      const response = await fetchFrom(url, signal);
      await sleep(waitMs);
      expect((await buffer(response.body)).equals(body)).toBe(true);
    };
    await fc.assert(fc.asyncProperty(exchanges, arrivesWhole), { numRuns: 40, seed: 1 });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  test.each(['identity', 'gzip'])(
    'a connection that is lost mid-body is an error: %s',
    async (encoding) => {
      const { url } = await listen((response) => {
        const half = ENCODERS[encoding](randomBytes(1000)).subarray(0, 500);
        response
          .writeHead(200, { 'content-encoding': encoding })
          .write(half, () => response.destroy());
      });
      await expect(fetchFrom(url).then((response) => response.text())).rejects.toThrow('closed');
    },
  );

  test('bytes after the end of a compressed body do not keep the connection', async () => {
    let isClosed = false;
    const { url } = await listen((response) => {
      response.writeHead(200, { 'content-encoding': 'br' }).on('close', () => (isClosed = true));
      response.write(Buffer.concat([brotliCompressSync('Hi'), Buffer.from('more')]));
    });
    expect(await (await fetchFrom(url)).text()).toBe('Hi');
    await until(() => isClosed);
  });
});

describe('compression', () => {
  test.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
  ])('%s is asked for and undone, also on a failure', async (encoding, compress) => {
    const { url, seen } = await listen((response) =>
      response.writeHead(400, { 'content-encoding': encoding }).end(compress('Why')),
    );
    expect(await (await fetch(url)).text()).toBe('Why');
    expect(seen[0].headers['accept-encoding']).toContain(encoding);
  });

  test('a compressed stream flows before it has ended', async () => {
    const gzip = createGzip({ flush: constants.Z_SYNC_FLUSH });
    const { url } = await listen((response) =>
      gzip.pipe(response.writeHead(200, { 'content-encoding': 'gzip' })),
    );
    gzip.write(sse(chunk({ content: 'One' })));
    const pieces = [];
    const answer = ask(new OpenAIChat({ client: clientOf(url, { fetch }), model: 'm' }), {
      pieces,
    });
    await until(() => pieces.length > 0);
    gzip.end(sse(chunk({ content: ' two' }, 'stop')));
    expect((await answer).message.content).toBe('One two');
  });

  test('a body that is cut is an error', async () => {
    const { url } = await listen((response) =>
      response
        .writeHead(200, { 'content-encoding': 'gzip' })
        .end(gzipSync('Hello').subarray(0, 14)),
    );
    await expect((await fetch(url)).text()).rejects.toThrow('unexpected end');
  });
});

describe('redirects', () => {
  const POST = { method: 'POST', body: 'Hi', headers: { authorization: 'key', 'api-key': 'key' } };
  const redirecting = (status, location) =>
    listen((response, path) =>
      path === '/new'
        ? response.end('Here')
        : response.writeHead(status, { location }).end('Moved'),
    );

  test.each([
    [301, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'Hi'],
    [308, 'POST', 'Hi'],
  ])('%d is followed with a %s', async (status, method, body) => {
    const { url, seen } = await redirecting(status, '/new');
    const response = await fetch(url, POST);
    expect([await response.text(), response.url, response.redirected]).toEqual([
      'Here',
      `${url}/new`,
      true,
    ]);
    expect(seen[1]).toMatchObject({ method, body, headers: POST.headers });
  });

  test('another origin gets no key, under any name', async () => {
    const other = await listen((response) => response.end());
    await fetch((await redirecting(307, other.url)).url, POST);
    expect(other.seen[0].body).toBe('Hi');
    expect(Object.values(other.seen[0].headers)).not.toContain('key');
  });

  test('a circle ends, and the redirect option is obeyed', async () => {
    const { url, seen } = await redirecting(302, '/');
    expect((await failureOf(fetch(url))).cause.message).toBe('redirect count exceeded');
    expect(seen).toHaveLength(21);
    expect((await fetch(url, { redirect: 'manual' })).status).toBe(302);
    await expect(fetch(url, { redirect: 'error' })).rejects.toThrow('fetch failed');
    expect(seen).toHaveLength(23);
  });
});

describe('an abort rejects with its reason', () => {
  const reason = new Error('stop');

  test('before anything is sent', async () => {
    const { url, seen } = await listen((response) => response.end());
    await expect(fetch(url, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    expect(seen).toEqual([]);
  });

  test('when the whole body has come, but is not read yet', async () => {
    const { url } = await listen((response) => response.end('Hi'));
    const controller = new AbortController();
    const response = await fetch(url, { signal: controller.signal });
    await sleep(20);
    controller.abort(reason);
    await expect(response.text()).rejects.toBe(reason);
  });

  test.each(['headers', 'body'])(
    'while it waits for the %s, and closes the connection',
    async (phase) => {
      let isClosed = false;
      const { url, seen } = await listen((response) => {
        response.on('close', () => (isClosed = true));
        if (phase === 'body') response.write('Half');
      });
      const controller = new AbortController();
      const response = fetch(url, { signal: controller.signal });
      const failure = failureOf(response.then((answer) => answer.text()));
      await (phase === 'body' ? response : until(() => seen.length > 0));
      controller.abort(reason);
      expect(await failure).toBe(reason);
      await until(() => isClosed);
    },
  );
});

describe('a proxy', () => {
  async function setUp() {
    const target = await listen((response) => response.end('Hi'));
    const proxy = await listen((response) => response.writeHead(405).end());
    const tunnels = [];
    proxy.server.on('connect', ({ headers }, socket) => {
      tunnels.push(headers['proxy-authorization']);
      const upstream = connect(target.server.address().port, '127.0.0.1');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(upstream).pipe(socket);
      for (const end of [socket, upstream])
        cleanUps.unshift(() => end.on('error', () => {}).destroy());
    });
    const get = async (options, init) => (await pooledFetch(options)(target.url, init)).text();
    return { proxy: proxy.url, tunnels, get };
  }

  function setVariables(variables) {
    const before = process.env;
    process.env = variables;
    cleanUps.push(() => (process.env = before));
  }

  test('is taken from the option, with its credentials', async () => {
    const { proxy, tunnels, get } = await setUp();
    expect(await get({ proxy: proxy.replace('//', '//ann:secret@') })).toBe('Hi');
    expect(tunnels).toEqual([`Basic ${btoa('ann:secret')}`]);
  });

  test.each([
    ['', 1],
    ['127.0.0.1', 0],
  ])('is taken from HTTP_PROXY, unless NO_PROXY %j names the host', async (NO_PROXY, count) => {
    const { proxy, tunnels, get } = await setUp();
    setVariables({ HTTP_PROXY: proxy, NO_PROXY });
    expect(await get()).toBe('Hi');
    expect(tunnels).toHaveLength(count);
  });

  test("is taken from a call's dispatcher, and from the process's", async () => {
    const { proxy, tunnels, get } = await setUp();
    setVariables({});
    expect(await get({}, { dispatcher: new ProxyAgent(proxy) })).toBe('Hi');
    const before = getGlobalDispatcher();
    cleanUps.push(() => setGlobalDispatcher(before));
    setGlobalDispatcher(new ProxyAgent(proxy));
    expect(await get()).toBe('Hi');
    expect(tunnels).toHaveLength(2);
  });

  test.each([
    [{ proxy: undefined }],
    [{ proxy: 'proxy.internal:3128' }],
    [{ proxyUrl: 'http://127.0.0.1' }],
  ])('%j is refused, since requests would go round the proxy', (options) =>
    expect(() => pooledFetch(options)).toThrow(expect.objectContaining({ code: 'invalid-option' })),
  );
});

test.each(SDKS)("serves the SDK's own calls, on openai $version", async ({ sdk }) => {
  const { url, server } = await listen((response) =>
    response.end(sse(chunk({ content: 'Hi' }, 'stop'))),
  );
  const client = clientOf(url, { fetch }, sdk);
  const stream = await client.chat.completions.create({ model: 'm', messages: [], stream: true });
  const texts = [];
  for await (const { choices } of stream) texts.push(choices[0].delta.content);
  expect(texts).toEqual(['Hi']);
  server.close().closeAllConnections();
  expect(await failureOf(ask(new OpenAIChat({ client, model: 'm' })))).toMatchObject({
    code: 'connection-failed',
    retryable: true,
  });
});
