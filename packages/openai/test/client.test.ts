import { describe, expect, jest, test } from '@jest/globals';
import {
  OpenAIChat,
  OpenAIResponses,
  openAIEmbedder,
  openAIModerator,
} from 'kernel-filters/openai';
import OpenAI from 'openai';
import { createX509Transport } from 'openai/auth/x509-transport';
import { Agent } from 'undici';
import { ask, CLIENTS, clientOf, completion, failureOf, KEY, serveRaw, until } from './wire.js';

const ANSWER = JSON.stringify(completion({ content: 'Hi' }));

const USERS = [
  ['OpenAIChat', (options) => () => ask(new OpenAIChat(options))],
  [
    'a stream of OpenAIResponses',
    (options) => () => ask(new OpenAIResponses(options), { pieces: [] }),
  ],
  ['openAIEmbedder', (options) => () => openAIEmbedder(options)('Hi')],
  ['openAIModerator', (options) => () => openAIModerator(options)('Hi')],
];

describe.each(CLIENTS)('on openai $version and $via', ({ sdk, fetch }) => {
  test("the user's client is never changed", async () => {
    const { baseURL } = await serveRaw((response) =>
      response.writeHead(400).end('{"message":"Why"}'),
    );
    const azure = new sdk.AzureOpenAI({ baseURL, apiKey: KEY, apiVersion: '1' });
    for (const client of [clientOf(baseURL, { fetch }, sdk), azure]) {
      const before = Object.entries(client);
      for (const [, prepare] of USERS) {
        expect((await failureOf(prepare({ client, model: 'm' })())).message).toBe('400 Why');
      }
      expect(Object.getOwnPropertyNames(client)).toEqual(before.map(([key]) => key));
      for (const [key, value] of before) expect(client[key]).toBe(value);
    }
  });

  test("a later change of the client's key, and a subclass's methods, are used", async () => {
    const { baseURL, seen } = await serveRaw((response) => response.end(ANSWER));
    class TeamClient extends sdk.OpenAI {
      constructor(team) {
        super({ baseURL, apiKey: KEY });
        this.team = team;
      }
      async prepareRequest(request) {
        request.headers.set('team', this.team);
      }
    }
    const client = new TeamClient('a');
    const model = new OpenAIChat({ client, model: 'm' });
    client.apiKey = 'rotated';
    await ask(model);
    expect(seen[0].headers).toMatchObject({ authorization: 'Bearer rotated', team: 'a' });
  });

  describe('once requests have repeated', () => {
    /** Gives a function that makes three requests, and returns what the server saw of each. */
    async function repeating(createClient) {
      const { baseURL, seen } = await serveRaw((response) => response.end(ANSWER));
      const client = createClient({ baseURL, apiKey: KEY, fetch });
      const model = new OpenAIChat({ client, model: 'm' });
      async function askThrice() {
        for (let i = 0; i < 3; i++) await ask(model);
        return seen.slice(-3);
      }
      return { client, model, askThrice };
    }
    const valuesOf = (name, requests) => requests.map(({ headers }) => headers[name]);

    test('each has the headers of the first, which are not built again', async () => {
      const { askThrice } = await repeating((options) => new sdk.OpenAI(options));
      const [first] = await askThrice();
      const build = jest.spyOn(sdk.OpenAI.prototype, 'validateHeaders');
      const later = await askThrice();
      const builds = build.mock.calls.length;
      build.mockRestore();
      expect(builds).toBe(0);
      for (const { headers } of later) expect(headers).toEqual(first.headers);
    });

    test.each([
      ['apiKey', 'rotated', 'authorization', 'Bearer rotated'],
      ['organization', 'acme', 'openai-organization', 'acme'],
      ['project', 'p', 'openai-project', 'p'],
    ])('a new %s is used at once', async (member, value, header, expected) => {
      const { client, askThrice } = await repeating((options) => new sdk.OpenAI(options));
      await askThrice();
      client[member] = value;
      expect(valuesOf(header, await askThrice())).toEqual([expected, expected, expected]);
    });

    test('a new baseURL is used at once', async () => {
      const { client, askThrice } = await repeating((options) => new sdk.OpenAI(options));
      await askThrice();
      const other = await serveRaw((response) => response.end(ANSWER));
      client.baseURL = other.baseURL;
      await askThrice();
      expect(other.seen).toHaveLength(3);
    });

    // Each gives one value three times, as if it were fixed, and then a new one every time.
    test.each([
      ['a function as the key', (options, next) => new sdk.OpenAI({ ...options, apiKey: next })],
      [
        'a getter among the default headers',
        (options, next) => {
          const header = { enumerable: true, get: () => `Bearer ${next()}` };
          const defaultHeaders = Object.defineProperty({}, 'authorization', header);
          return new sdk.OpenAI({ ...options, defaultHeaders });
        },
      ],
      [
        'a subclass',
        (options, next) =>
          new (class extends sdk.OpenAI {
            async authHeaders() {
              return { authorization: `Bearer ${next()}` };
            }
          })(options),
      ],
      [
        'a patched method',
        (options, next) =>
          Object.assign(new sdk.OpenAI(options), {
            authHeaders: async () => ({ authorization: `Bearer ${next()}` }),
          }),
      ],
    ])('%s is still asked for each', async (_title, createClient) => {
      let keys;
      const next = () => keys?.shift() ?? 'first';
      const { askThrice } = await repeating((options) => createClient(options, next));
      await askThrice();
      keys = ['a', 'b', 'c'];
      const sent = valuesOf('authorization', await askThrice());
      expect(sent).toEqual(['Bearer a', 'Bearer b', 'Bearer c']);
    });

    describe.each([
      ["the SDK's class", () => sdk.OpenAI.prototype],
      ['the client', (client) => client],
    ])('a hidden patch of %s is asked for each', (_title, targetOf) => {
      test.each(['before', 'after'])('if it was made %s the first requests', async (when) => {
        const { client, askThrice } = await repeating((options) => new sdk.OpenAI(options));
        const original = Object.getOwnPropertyDescriptor(sdk.OpenAI.prototype, 'authHeaders');
        const keys = [];
        const { authHeaders: value } = {
          async authHeaders(this: void) {
            return { authorization: `Bearer ${keys.shift() ?? 'first'}` };
          },
        };
        if (when === 'after') await askThrice();
        Object.defineProperty(targetOf(client), 'authHeaders', { ...original, value });
        try {
          await askThrice();
          keys.push('a', 'b', 'c');
          const sent = valuesOf('authorization', await askThrice());
          expect(sent).toEqual(['Bearer a', 'Bearer b', 'Bearer c']);
        } finally {
          Object.defineProperty(sdk.OpenAI.prototype, 'authHeaders', original);
        }
      });
    });

    test('an assignment while a request is built leaves no trace in later ones', async () => {
      for (let ticks = 0; ticks < 12; ticks++) {
        const { client, model, askThrice } = await repeating((options) => new sdk.OpenAI(options));
        client.organization = 'theirs';
        await ask(model);
        client.organization = 'ours';
        const answer = ask(model);
        for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
        client.organization = 'theirs';
        await answer;
        client.organization = 'ours';
        const sent = valuesOf('openai-organization', await askThrice());
        expect(sent).toEqual(['ours', 'ours', 'ours']);
      }
    });

    test("a fetch's edit of the headers stays with its own request", async () => {
      function tagging(url, init) {
        init.headers.append('tag', 'one');
        return (fetch ?? globalThis.fetch)(url, init);
      }
      const { askThrice } = await repeating(
        (options) => new sdk.OpenAI({ ...options, fetch: tagging }),
      );
      await askThrice();
      expect(valuesOf('tag', await askThrice())).toEqual(['one', 'one', 'one']);
    });
  });

  describe.each(USERS)('for %s, a failure', (_title, prepare) => {
    async function failing(status, write) {
      let isClosed = false;
      const { baseURL } = await serveRaw((response) => {
        response.on('close', () => (isClosed = true));
        write(response.writeHead(status));
      });
      const client = clientOf(baseURL, { fetch }, sdk);
      const failure = await failureOf(prepare({ client, model: 'm', idleTimeoutMs: 1000 })());
      expect(failure).toMatchObject({ name: 'ModelError', status, retryable: true });
      await until(() => isClosed);
    }

    test('whose body stalls is given up', () =>
      failing(503, (response) => response.write('{"error":')));

    test('whose body never ends is cut off', async () => {
      let written = 0;
      const block = Buffer.alloc(2 ** 16, 'x');
      await failing(500, (response) => {
        const write = () =>
          response.write(block, (error) => error || ((written += block.length), write()));
        write();
      });
      expect(written).toBeLessThan(2 ** 25);
    });
  });
});

test('a client with an X.509 identity keeps the methods that the SDK insists on', async () => {
  const dispatcher = new Agent();
  const client = new OpenAI({
    apiKey: null,
    workloadIdentity: { type: 'x509', identityProviderId: 'a', serviceAccountId: 'b' },
    x509Transport: createX509Transport({
      runtime: 'node',
      dispatcher,
      certificateIdentity: 'static',
      proxy: 'direct',
    }),
  });
  expect(new OpenAIChat({ client, model: 'm' }).provider).toBe('openai');
  expect(Object.hasOwn(client, 'fetchWithTimeout')).toBe(false);
  await dispatcher.close();
});
