import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { describe, expect, test } from '@jest/globals';
import * as sdk2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  ListRootsRequestSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import fc from 'fast-check';
import { Kernel } from 'kernel-filters';
import { mcpProxy, streamTransport } from 'kernel-filters/mcp';
import { piiFilter } from 'kernel-filters/pii';
import { says } from './fake-server.js';
import { proxied, textsOf } from './proxied.js';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 250) };
const info = { name: 'client', version: '1' };

/** A tool that never answers. `started` gives the signal with which the server hears of a cancellation. */
function hanging() {
  let start;
  const started = new Promise((resolve) => (start = resolve));
  return { started, run: (_, { signal }) => new Promise(() => start(signal)) };
}

describe('with no filter', () => {
  test('tools keep their own names, schemas and annotations', async () => {
    const definition = {
      title: 'Drop',
      inputSchema: { type: 'object', $schema: 'http://json-schema.org/draft-07/schema#' },
      outputSchema: { type: 'object' },
      annotations: { destructiveHint: true },
      _meta: { ui: 1 },
    };
    const run = () => ({ content: [], structuredContent: {} });
    const { client, call, received } = await proxied([], { 'db/drop.all': { run, ...definition } });
    expect((await client.listTools()).tools).toEqual([{ name: 'db/drop.all', ...definition }]);
    await call('db/drop.all');
    expect(received).toEqual([['db/drop.all', {}]]);
  });

  test('any arguments reach the server, and any result the client, as they were', async () => {
    const leaf = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
    );
    const key = fc.string().filter((name) => name !== '__proto__');
    const data = fc.dictionary(key, fc.oneof(leaf, fc.array(leaf)), { noNullPrototype: true });
    const text = fc.string({ unit: 'grapheme' });
    const bytes = fc.base64String();
    const block = fc.oneof(
      text.map((value) => ({ type: 'text', text: value })),
      text.map((value) => ({ type: 'text', text: value, annotations: { priority: 1 } })),
      bytes.map((value) => ({ type: 'image', mimeType: 'image/png', data: value })),
      bytes.map((value) => ({ type: 'image', mimeType: 'image/svg+xml', data: value })),
      bytes.map((value) => ({ type: 'audio', mimeType: 'audio/wav', data: value })),
      bytes.map((blob) => ({ type: 'resource', resource: { uri: 'file:///a', blob } })),
      text.map((value) => ({ type: 'resource', resource: { uri: 'file:///b', text: value } })),
      text.map((name) => ({ type: 'resource_link', uri: 'file:///c', name })),
    );
    const anyResult = fc.record(
      {
        content: fc.array(block, { maxLength: 3 }),
        structuredContent: data,
        isError: fc.boolean(),
        _meta: data,
      },
      { requiredKeys: ['content'], noNullPrototype: true },
    );
    let next;
    const { call, received } = await proxied([], { act: () => next });
    await fc.assert(
      fc.asyncProperty(data, anyResult, async (args, result) => {
        next = result;
        expect(await call('act', args)).toEqual(result);
        expect(received.at(-1)).toEqual(['act', args]);
      }),
      RUNS,
    );
  });

  test.each([{}, { versionNegotiation: { mode: 'auto' } }])(
    'a client of SDK 2 works, with %j',
    async (options) => {
      const { call } = await proxied([], undefined, { client: new sdk2.Client(info, options) });
      expect(await call('read')).toEqual(says('Hello'));
    },
  );

  test('calls run one at a time, in order', async () => {
    const log = [];
    const act = async ({ n }) => {
      log.push(`start ${n}`);
      await new Promise((resolve) => setTimeout(resolve, 5));
      log.push(`end ${n}`);
      return says(`${n}`);
    };
    const { call } = await proxied([], { act });
    const results = await Promise.all([1, 2].map((n) => call('act', { n })));
    expect(results.map(textsOf)).toEqual(['1', '2']);
    expect(log).toEqual(['start 1', 'end 1', 'start 2', 'end 2']);
  });

  test('past 1,000 open calls, another is refused at once', async () => {
    const { client, call } = await proxied([], { hang: hanging().run });
    const open = Promise.allSettled(Array.from({ length: 1000 }, () => call('hang')));
    await expect(call('hang')).rejects.toThrow('1000 requests are open');
    await client.close();
    await open;
  });

  test('a bad call is answered without the server', async () => {
    const inputSchema = { type: 'object', required: ['id'] };
    const { call, received } = await proxied([], { get: { run: () => says(''), inputSchema } });
    expect(textsOf(await call('get'))).toMatch(/did not run.*"id"/);
    expect(textsOf(await call('nope'))).toMatch(/no tool "nope"/);
    expect(textsOf(await call('get', { id: 2 ** 60 }))).toMatch(/lost its last digits/);
    expect(received).toEqual([]);
  });

  test("the text of a server's protocol error goes to the log, not to the client", async () => {
    const { call, errors } = await proxied([], {
      read: () => Promise.reject(new Error('hunter2')),
    });
    expect(await call('read')).toEqual({
      ...says('The tool ran and failed with an error.'),
      isError: true,
    });
    expect(errors).toMatchObject([{ message: 'hunter2' }]);
  });
});

describe('the rest of the protocol', () => {
  test('a changed list is passed on, and its tools are guarded', async () => {
    const tools = { old: () => says('old') };
    const seen = [];
    const watch = (context, next) => (seen.push(context.function.name), next());
    const { client, server, call } = await proxied([{ onAutoFunctionInvocation: watch }], tools);
    await call('old');
    const changed = new Promise((resolve) =>
      client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
    );
    delete tools.old;
    tools['fresh'] = () => says('fresh');
    await server.sendToolListChanged();
    await changed;
    expect((await call('old')).isError).toBe(true);
    expect(await call('fresh')).toEqual(says('fresh'));
    expect(seen).toEqual(['old', 'fresh']);
  });

  test('resources, prompts, logs and sampling are not offered', async () => {
    const client = new Client(info, { capabilities: { sampling: {}, roots: {} } });
    const heard = [];
    client.fallbackNotificationHandler = async (notification) => void heard.push(notification);
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: 'file:///a' }] }));
    const { server } = await proxied([], undefined, { client });
    expect(client.getServerCapabilities()).toEqual({ tools: { listChanged: true } });
    expect(server.getClientCapabilities()).toEqual({ roots: {} });
    await expect(client.readResource({ uri: 'file:///a' })).rejects.toThrow('not offered');
    await expect(client.getPrompt({ name: 'p' })).rejects.toThrow('not offered');
    await expect(server.createMessage({ messages: [], maxTokens: 1 })).rejects.toThrow(
      'not offered',
    );
    await server.sendLoggingMessage({ level: 'error', data: 'secret' });
    expect(await server.listRoots()).toEqual({ roots: [{ uri: 'file:///a' }] });
    expect(heard).toEqual([]);
  });

  test('progress arrives as numbers, without its text', async () => {
    const read = async (_, { _meta, sendNotification }) => {
      const params = { ..._meta, progress: 1, total: 2, message: 'secret' };
      await sendNotification({ method: 'notifications/progress', params });
      return says('Done');
    };
    const { client } = await proxied([], { read });
    const reports = [];
    await client.callTool({ name: 'read' }, undefined, {
      onprogress: (report) => reports.push(report),
    });
    expect(reports).toEqual([{ progress: 1, total: 2 }]);
  });

  test('a cancelled call is cancelled on the server, and the next one runs', async () => {
    const { started, run } = hanging();
    const { client, call } = await proxied([piiFilter()], { hang: run, read: () => says('Hello') });
    const controller = new AbortController();
    const cancelled = client.callTool({ name: 'hang' }, undefined, { signal: controller.signal });
    const onServer = await started;
    controller.abort();
    await expect(cancelled).rejects.toThrow();
    expect(await call('read')).toEqual(says('Hello'));
    expect(onServer.aborted).toBe(true);
  });

  test('when the server dies, each open call hears whether it ran', async () => {
    const { started, run } = hanging();
    const { server, proxy, call } = await proxied([], { hang: run });
    const calls = [call('hang'), call('hang')];
    await started;
    await server.close();
    const [first, second] = (await Promise.all(calls)).map(textsOf);
    expect([first, second]).toEqual([
      expect.stringMatching(/outcome is unknown/),
      expect.stringMatching(/did not run/),
    ]);
    expect(await proxy.closed).toBe('server');
  });

  test('when the client leaves, its call is cancelled and those behind it never start', async () => {
    const { started, run } = hanging();
    const { client, proxy, call, received } = await proxied([], { hang: run });
    const calls = Promise.allSettled([call('hang'), call('hang')]);
    const onServer = await started;
    await client.close();
    expect(await proxy.closed).toBe('client');
    await calls;
    expect([onServer.aborted, received.length]).toEqual([true, 1]);
  });
});

describe('over byte streams', () => {
  const ID = '1390218847561203713';

  const FOUND = `{"content":[],"structuredContent":{"id":${ID},"by":"ann@example.org"}}`;

  /** `resultOf` gives the JSON text with which the server answers a call. */
  async function wired(filters = [], resultOf = () => FOUND) {
    const [fromClient, toClient, fromServer, toServer] = [0, 0, 0, 0].map(() => new PassThrough());
    const errors = [];
    const proxy = await mcpProxy(new Kernel({ filters }), {
      client: streamTransport(fromClient, toClient),
      server: streamTransport(fromServer, toServer),
      onError: (error) => errors.push(error.message),
    });
    const calls = [];
    createInterface(toServer).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      const list =
        '{"tools":[{"name":"get","inputSchema":{"properties":{"id":{"type":"integer"}}}}]}';
      if (method === 'tools/call') calls.push(line);
      fromServer.write(
        `{"jsonrpc":"2.0","id":${id},"result":${method === 'tools/list' ? list : resultOf()}}\r\n`,
      );
    });
    const answers = createInterface(toClient);
    const send = async (...pieces) => {
      const answered = once(answers, 'line');
      for (const piece of pieces) fromClient.write(piece);
      return (await answered)[0];
    };
    return { proxy, send, calls, errors, fromClient };
  }

  const call = (args) =>
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get","arguments":${args}}}\n`;

  test.each([[[]], [[piiFilter()]]])(
    'a long integer keeps its digits in both directions (%#)',
    async (filters) => {
      const { send, calls } = await wired(filters);
      expect(await send(call(`{"id":${ID},"any":[${ID}]}`))).toContain(
        `"structuredContent":{"id":${ID},`,
      );
      expect(calls).toEqual([expect.stringContaining(`{"id":${ID},"any":[${ID}]}`)]);
    },
  );

  test('a message may be cut anywhere, and a line that is no JSON is skipped', async () => {
    const { send, calls, errors } = await wired();
    const bytes = [...Buffer.from(call('{"name":"é🎉"}'))].map((byte) => Buffer.of(byte));
    await send('secret banner\n\n', ...bytes);
    expect(calls).toEqual([expect.stringContaining('é🎉')]);
    expect(errors).toEqual(['A line of 13 characters is not JSON, and is skipped.']);
  });

  test('any message arrives with all its digits, wherever its bytes are cut', async () => {
    const long = fc
      .bigInt({ min: 2n ** 53n, max: 10n ** 30n })
      .chain((n) => fc.constantFrom(n, -n));
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(`:${ID}`, '",1e5', '\\'));
    const number = fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((n) => n + 0);
    const { data } = fc.letrec((tie) => ({
      data: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(long, text, number, fc.constantFrom(null, true)),
        fc.array(tie('data'), { maxLength: 3 }),
        fc.dictionary(text, tie('data'), { maxKeys: 3, noNullPrototype: true }),
      ),
    }));
    const property = fc.asyncProperty(data, fc.nat(), async (value, cut) => {
      const [written, input] = [new PassThrough(), new PassThrough()];
      const transport = streamTransport(input, written);
      const received = new Promise((resolve) => (transport.onmessage = resolve));
      await transport.start();
      await transport.send({ value });
      const bytes = written.read();
      input.write(bytes.subarray(0, cut % bytes.length));
      input.write(bytes.subarray(cut % bytes.length));
      expect(await received).toEqual({ value });
    });
    await fc.assert(property, RUNS);
  });

  test('a result of any shape is answered, and none of its addresses gets through', async () => {
    const odd = fc.constantFrom(
      'ann@example.org',
      { to: 'ann@example.org' },
      ['ann@example.org'],
      null,
      0,
      '',
    );
    const orOdd = (usual) => fc.oneof({ weight: 3, arbitrary: usual }, odd);
    const oneOf = (...values) => orOdd(fc.constantFrom(...values));
    const some = (fields) => orOdd(fc.record(fields, { requiredKeys: [] }));
    const text = oneOf('To ann@example.org', '{"to":"ann@example.org"}');
    const mimeType = oneOf('text/plain', 'image/png');
    const resource = some({ uri: oneOf('a:b'), text, mimeType, blob: oneOf('AQID') });
    const block = fc.oneof(
      fc.record({ type: oneOf('text'), text }),
      some({ type: oneOf('image', 'resource'), data: oneOf('AQID'), mimeType, resource }),
    );
    const anyResult = some({
      content: orOdd(fc.array(orOdd(block), { maxLength: 2 })),
      structuredContent: oneOf({ content: 'To ann@example.org' }),
      isError: oneOf(true, false),
      toolResult: odd,
    });
    let next;
    const { send } = await wired([piiFilter()], () => JSON.stringify(next));
    const property = fc.asyncProperty(anyResult, async (result) => {
      next = result;
      expect(await send(call('{}'))).not.toContain('ann@example');
    });
    await fc.assert(property, RUNS);
  });

  test.each([[[]], [[piiFilter()]]])(
    'a result that nests too deep is answered with an error (%#)',
    async (filters) => {
      const deep = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
      for (const key of ['structuredContent', '_meta']) {
        const { send } = await wired(filters, () => `{"content":[],"${key}":{"a":${deep}}}`);
        expect(await send(call('{}'))).toMatch(/"error"|"isError":true/);
      }
    },
  );

  test('a batch, or a call without an id, never reaches the server', async () => {
    const { send, calls } = await wired();
    const unanswerable = call('{}').replace('"id":1,', '');
    expect(await send(unanswerable, `[${call('{}').trim()}]\n`)).toContain('-32600');
    expect(calls).toEqual([]);
  });

  test('arguments that nest too deep are refused, and the connection goes on', async () => {
    const { send, calls } = await wired();
    expect(await send(call(`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`))).toContain(
      'did not run',
    );
    await send(call('{}'));
    expect(calls).toHaveLength(1);
  });

  test('a line without end closes the connection', async () => {
    const { proxy, fromClient, errors } = await wired();
    const megabyte = Buffer.alloc(2 ** 20, 'x');
    for (let i = 0; i < 129; i++) fromClient.write(megabyte);
    expect(await proxy.closed).toBe('client');
    expect(errors).toEqual([expect.stringContaining('128 MiB')]);
  });
});
