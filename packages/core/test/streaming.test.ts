import { setTimeout as sleep } from 'node:timers/promises';
import { expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { Kernel, promptFunction } from 'kernel-filters';
import { z } from 'zod';
import { calls, coded, contents, expectValid, holding, logging, setup, tool } from './fixtures.js';
import { drain } from './modes.js';

const STAGES = ['functionInvocationFilters', 'chatCompletionFilters'];
const boom = new Error('boom');
const transforming = (create) => (context, next) => (context.transformText(create), next());
const upper = transforming(() => ({ push: (text) => text.toUpperCase() }));

function replace(context, text) {
  if (context.stage === 'function-invocation') context.result = { value: text };
  else context.response = { ...context.response, message: { role: 'assistant', content: text } };
}

/** Holds back a word until it is whole. */
function maskKeys() {
  let held = '';
  const mask = (text) => text.replace(/sk-\w+/g, '[key]');
  return {
    push(text) {
      const [, whole, rest] = /^([\s\S]*\s)?(\S*)$/.exec(held + text);
      held = rest;
      return mask(whole ?? '');
    },
    flush: () => mask(held),
  };
}

/** A model that counts the pieces it has sent, and streams without end. */
function endless() {
  const model = {
    name: 'endless',
    sent: 0,
    async complete(_, { signal, onText }) {
      model.signal = signal;
      while (!signal.aborted) await onText(`${model.sent++} `);
      throw signal.reason;
    },
  };
  return model;
}

test('events carry text, and only the id, name and outcome of tool calls', async () => {
  const script = [
    { text: 'One moment.', ...calls({ name: 'math-double', arguments: { n: 2 } }) },
    'It is 4.',
  ];
  const call = { id: 'call_0_0', name: 'math-double' };
  const { events } = await drain(setup(script).kernel.chatStream('hi'));
  expect(events).toEqual([
    ...['One ', 'moment.'].map((text) => ({ type: 'text', text })),
    { type: 'tool-call', ...call },
    { type: 'tool-result', ...call, outcome: 'completed' },
    ...['It ', 'is ', '4.'].map((text) => ({ type: 'text', text })),
  ]);
  const full = await drain(setup(script).kernel.chatStream('hi', { toolPayloads: true }));
  expect(full.events.slice(2, 4)).toMatchObject([{ arguments: '{"n":2}' }, { result: '4' }]);
});

test('nothing runs until the stream is used, and awaiting result alone drains it', async () => {
  const { kernel, model } = setup([{ text: Array(100).fill('x') }]);
  const stream = kernel.chatStream('hi');
  const { result } = stream;
  await sleep(5);
  expect(model.requests).toEqual([]);
  expect((await result).value).toHaveLength(100);
  expect((await drain(stream)).text).toHaveLength(100);
});

test('a catch on result drains the stream too, awaited or not', async () => {
  const { kernel, ran } = setup((_, i) => (i % 2 ? 'answer' : calls('a')));
  kernel.chatStream('hi').result.catch(() => {});
  await sleep(10);
  const stream = kernel.chatStream('hi');
  await stream[Symbol.asyncIterator]().next();
  expect([(await stream.result.catch(() => {})).value, ran]).toEqual(['answer', ['a', 'a']]);
});

test('awaiting result inside the loop does not deadlock', async () => {
  const stream = setup([{ text: Array(100).fill('x') }]).kernel.chatStream('hi');
  let total = 0;
  for await (const _ of stream) total += (await stream.result).value.length;
  expect(total).toBe(100 * 100);
});

test.each(STAGES)('in %s, text flows at once and next resolves when it is done', async (list) => {
  const { kernel } = setup(['a b']);
  const log = [];
  kernel[list].push(logging(log, 'A'));
  for await (const { text } of kernel.chatStream('hi')) log.push(text);
  expect(log).toEqual(['A>', 'a ', 'b', '<A']);
});

test.each(STAGES)('in %s, held text leaves as the filter left it', async (list) => {
  const { kernel, history } = setup(['the secret']);
  kernel[list].push(
    logging([], 'outer'),
    holding((c, next) => next().then(() => replace(c, 'safe'))),
    upper,
  );
  const seen = await drain(kernel.chatStream('hi', { history }));
  expect(seen.texts).toEqual(['safe']);
  expect(JSON.stringify([seen, history])).not.toMatch(/secret/i);
});

test('remarks between tool calls, which a holding function filter never saw, are not released', async () => {
  const { kernel, history } = setup([{ text: 'secret', ...calls('a') }, 'secret']);
  kernel.filters.push(holding((c, next) => next().then(() => c.parent || replace(c, 'safe'))));
  const seen = await drain(kernel.chatStream('hi', { history }));
  expect(seen.texts).toEqual(['safe']);
  expect(JSON.stringify([seen, history])).not.toContain('secret');
});

test("a held request's text still passes the transforms further out, message by message", async () => {
  const { kernel, history } = setup([{ text: 'a b', ...calls('nope') }, 'c d']);
  kernel.filters.push(upper, { onChatCompletion: holding((_, next) => next()) });
  expect((await drain(kernel.chatStream('hi', { history }))).texts).toEqual(['A B', 'C D']);
  expect([history.at(1).content, history.at(-1).content]).toEqual(['A B', 'C D']);
});

test('the first hold warns with the name and the fix, once', async () => {
  const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => {});
  const { kernel } = setup(() => 'a b');
  kernel.filters.push({ name: 'timer', onChatCompletion: (_, next) => next() }, upper);
  await kernel.chat('hi');
  expect(warn).not.toHaveBeenCalled();
  for (const _ of [1, 2]) await kernel.chatStream('hi').result;
  expect(warn.mock.calls).toEqual([
    [expect.stringMatching(/"timer".*allowStreaming\(\)/), expect.anything()],
  ]);
  warn.mockRestore();
});

test('a generator streams through transforms, and any other value is one piece', async () => {
  const double = transforming(() => ({ push: (text) => text.replace(/\d/g, (n) => 2 * n) }));
  const kernel = new Kernel({ filters: [double] });
  const count = tool('count', async function* () {
    yield* [1, 2, 3];
  });
  expect(await drain(kernel.invokeStream(count))).toMatchObject({
    texts: ['2', '4', '6'],
    result: { value: '246' },
  });
  expect((await kernel.invoke(count)).value).toBe('246');
  expect((await drain(kernel.invokeStream(tool('one', () => ({ a: true }))))).texts).toEqual([
    '{"a":true}',
  ]);
});

test.each([
  ['a skip', () => {}, []],
  ['a plain string', (context) => void (context.result = 'canned'), ['canned']],
])('%s streams %#', async (_, filter, texts) => {
  const { kernel } = setup();
  kernel.filters.push(filter);
  expect((await drain(kernel.chatStream('hi'))).texts).toEqual(texts);
});

test('a cut stream delivers its pieces and then its error, and stores nothing', async () => {
  const { kernel, history } = setup([{ text: 'a b', error: boom }]);
  const stream = kernel.chatStream('hi', { history });
  const texts = [];
  const read = async () => {
    for await (const { text } of stream) texts.push(text);
  };
  await expect(read()).rejects.toBe(boom);
  await expect(stream.result).rejects.toBe(boom);
  expect([texts, history.messages]).toEqual([['a ', 'b'], []]);
});

for (const list of STAGES) {
  test.each([
    ['replacing', 'a b', (context) => replace(context, 'other')],
    [
      'editing in place',
      'a b',
      (c) => (c.response ? (c.response.message.content = 'x') : (c.result.value = 'x')),
    ],
    ['blocking', 'a b', (context) => context.block()],
    ['retrying', 'a b', (_, next) => next()],
    ['swallowing a cut', { text: 'a', error: boom }, () => {}],
  ])(`in ${list}, %s throws once text has streamed`, async (_, reply, act) => {
    const { kernel, model } = setup([reply]);
    kernel[list].push(async (context, next) => {
      context.allowStreaming();
      await next().catch(() => {});
      expect(context.hasStreamed).toBe(true);
      await act(context, next);
    });
    await expect(drain(kernel.chatStream('hi'))).rejects.toMatchObject(coded('already-streamed'));
    expect(model.requests).toHaveLength(1);
  });
}

test('a live filter may retry a cut stream while an outer one holds', async () => {
  const { kernel } = setup([{ text: 'a b', error: boom }, 'c d']);
  kernel.filters.push(holding((_, next) => next()));
  kernel.chatCompletionFilters.push(
    (context, next) => (context.allowStreaming(), next().catch(() => next())),
  );
  expect((await drain(kernel.chatStream('hi'))).text).toBe('c d');
});

test.each([
  ['throws', () => JSON.parse('{'), { name: 'SyntaxError' }],
  ['rejects', async () => JSON.parse('{'), { name: 'SyntaxError' }],
  ['gives no string', async () => 7, coded('invalid-filter', 'must give a string')],
])('a transform that %s fails the run in both modes, past any retry', async (_, push, error) => {
  const { kernel } = setup(() => 'secret');
  const retry = (context, next) => (context.allowStreaming(), next().catch(() => next()));
  kernel.chatCompletionFilters.push(
    retry,
    transforming(() => ({ push })),
  );
  await expect(kernel.chat('hi')).rejects.toMatchObject(error);
  await expect(kernel.chatStream('hi')[Symbol.asyncIterator]().next()).rejects.toMatchObject(error);
});

test.each([
  ['a transform in place of its factory', { push: (text) => text }],
  ['a function of the text', (text) => `${text}!`],
  ['a transform without push', () => ({ flush: () => '!' })],
])('transformText refuses %s, and names the filter', async (_, given) => {
  const { kernel } = setup(() => 'secret');
  kernel.filters.push(function notice(context, next) {
    context.transformText(given);
    return next();
  });
  const error = coded('invalid-context', '"notice" must give transformText');
  await expect(kernel.chat('hi')).rejects.toMatchObject(error);
  await expect(kernel.chatStream('hi').result).rejects.toMatchObject(error);
});

test('transformText after next throws, since it would change nothing', async () => {
  const { kernel } = setup();
  kernel.filters.push((context, next) => next().then(() => context.transformText(maskKeys)));
  await expect(kernel.chat('hi')).rejects.toMatchObject(coded('invalid-context'));
});

test('a transform reaches the parsed value of structured output', async () => {
  const { kernel } = setup(() => '{"note": "use sk-abc now"}');
  kernel.filters.push(transforming(maskKeys));
  const fn = promptFunction({ name: 'f', template: 'Go', output: z.object({ note: z.string() }) });
  const { text, result } = await drain(kernel.invokeStream(fn));
  expect([JSON.parse(text), result.value, (await kernel.invoke(fn)).value]).toEqual(
    Array(3).fill({ note: 'use [key] now' }),
  );
});

test('however the text is split, transforms give what they give unstreamed', async () => {
  const text = 'key sk-abc123 then\nsk-z';
  const cuts = fc.uniqueArray(fc.nat(text.length)).map((at) => [0, ...at.sort((a, b) => a - b)]);
  await fc.assert(
    fc.asyncProperty(cuts, fc.constantFrom(...STAGES), async (at, list) => {
      const { kernel, history } = setup(() => ({
        text: at.map((from, i) => text.slice(from, at[i + 1])),
      }));
      kernel.filters.push(upper);
      kernel[list].push(transforming(maskKeys));
      const streamed = await drain(kernel.chatStream('hi', { history }));
      const all = [
        streamed.text,
        streamed.result.value,
        history.at(-1).content,
        (await kernel.chat('hi')).value,
      ];
      expect(all).toEqual(Array(4).fill('KEY [KEY] THEN\n[KEY]'));
    }),
    { seed: 7, numRuns: 150 },
  );
});

test('a slow reader holds the model back, and a break cancels the request', async () => {
  const model = endless();
  const { kernel, history } = setup(['after']);
  const stream = kernel.chatStream('hi', { model, history });
  stream.result.catch(() => {});
  for await (const _ of stream) {
    await sleep(10);
    break;
  }
  expect(model.sent).toBeLessThan(20);
  expect(model.signal.aborted).toBe(true);
  await kernel.chat('again', { history });
  expect(contents(history)).toEqual(['again', 'after']);
  await expect(stream.result).rejects.toMatchObject({ name: 'AbortError' });
});

test('a break at a tool call comes before the tool runs', async () => {
  const { kernel, ran, history } = setup([calls('a', 'b')]);
  for await (const event of kernel.chatStream('hi', { history })) if (event.name === 'b') break;
  expect([ran, history.length]).toEqual([['a'], 4]);
  expectValid(history);
});

test('an abort in a later round rejects at once, with no success and no queued text', async () => {
  const controller = new AbortController();
  const { kernel, history } = setup([calls('a'), 'one two three']);
  const log = [];
  kernel.filters.push(logging(log, 'A'));
  const read = async () => {
    for await (const { text } of kernel.chatStream('hi', { history, signal: controller.signal })) {
      if (!text) continue;
      log.push(text);
      await sleep(5);
      controller.abort(boom);
    }
  };
  await expect(read()).rejects.toBe(boom);
  expect([log, contents(history)]).toEqual([
    ['A>', 'A>', '<A', 'one '],
    ['hi', '', 'result a'],
  ]);
});

test('a model that cannot stream still gives its text, and one that contradicts itself fails', async () => {
  const model = (pieces) => ({
    name: 'mine',
    async complete(_, { onText }) {
      pieces.forEach((piece) => onText(piece));
      return { message: { role: 'assistant', content: 'whole' }, finishReason: 'stop' };
    },
  });
  expect((await drain(new Kernel({ model: model([]) }).chatStream('hi'))).texts).toEqual(['whole']);
  await expect(drain(new Kernel({ model: model(['x']) }).chatStream('hi'))).rejects.toMatchObject(
    coded('invalid-response'),
  );
});

test('keepOnAbort keeps an answer that was sent back once', async () => {
  const { kernel, history } = setup(['bad', 'good answer']);
  kernel.filters.push((context, next) => {
    context.allowStreaming();
    context.beforeFinish((answer) => (answer === 'bad' ? 'Again' : undefined));
    return next();
  });
  for await (const { text } of kernel.chatStream('hi', { history, keepOnAbort: true })) {
    if (text.includes('good')) break;
  }
  expect(history.messages.map(({ content }) => content)).toEqual([
    'hi',
    'bad',
    'Again',
    expect.stringMatching(/^good/),
  ]);
});

test.each([
  ['swallows an error', 'recover', (context, next) => next(context).catch(() => {})],
  [
    'edits the result in place',
    'replace',
    async (context, next) => {
      await next(context);
      context.result.value = 'other';
    },
  ],
])(
  'a filter that %s after text has streamed is named, and not the one outside it',
  async (_, verb, act) => {
    const { kernel } = setup(['answer']);
    const live = (name, filter) => ({
      name,
      onFunctionInvocation: (context, next) => (context.allowStreaming(), filter(context, next)),
    });
    const failing = async (context, next) => {
      await next(context);
      if (verb === 'recover') throw new Error('late');
    };
    const watching = (context, next) => next(context);
    kernel.filters.push(live('watcher', watching), live('guilty', act), live('inner', failing));
    await expect(kernel.chatStream('hi').result).rejects.toMatchObject(
      coded('already-streamed', `"guilty" cannot ${verb}`),
    );
  },
);
