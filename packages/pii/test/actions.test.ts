import { inspect } from 'node:util';
import { describe, expect, test } from '@jest/globals';
import { Kernel, kernelFunction } from 'kernel-filters';
import { piiFilter } from 'kernel-filters/pii';
import { inBothModes } from '../../core/test/modes.js';
import { API_KEY } from './secrets.js';
import { ANN, BOB, call, echo, reload, SSN, setUp } from './set-up.js';

/** Finds the word "Ann", and records what it was asked. */
function nameDetector() {
  const asked = [];
  const detect = async (text) => {
    asked.push(text);
    return [...text.matchAll(/Ann/g)].map(({ index }) => ({
      type: 'PERSON',
      start: index,
      end: index + 3,
    }));
  };
  return { types: ['PERSON'], detect, asked };
}

inBothModes('actions', (mode) => {
  test('secrets and redacted values are not restored, and not stored', async () => {
    const { kernel, history } = setUp(echo, { actions: { US_SSN: 'redact' } });
    const result = await mode.chat(kernel, `${API_KEY} ${SSN} ${ANN}`, { history });
    expect(result.value).toBe(`<SECRET_1> <US_SSN_1> ${ANN}`);
    expect(history.messages.map(({ content }) => content)).toEqual([result.value, result.value]);
    expect(history.metadata.pii.placeholders.map(({ name }) => name)).toEqual(['<EMAIL_1>']);
    const next = await mode.chat(kernel, `${API_KEY}2`, { history: reload(history) });
    expect(next.value).toBe('<SECRET_2>');
  });

  test('a secret is not stored when the turn fails, ends early or is answered by a filter', async () => {
    const failing = setUp([call('read'), { error: new Error('Down') }], {}, { key: API_KEY });
    await expect(mode.chat(failing.kernel, API_KEY, { history: failing.history })).rejects.toThrow(
      'Down',
    );
    const ending = setUp([call('read')], {}, { key: API_KEY });
    ending.kernel.autoFunctionInvocationFilters.push(async (context, next) => {
      await next(context);
      context.terminate = true;
    });
    await mode.chat(ending.kernel, 'hi', { history: ending.history });
    const answered = setUp([]);
    answered.kernel.filters.unshift({
      order: -1e6,
      onFunctionInvocation: (context) => void (context.result = { value: 'No.' }),
    });
    await mode.chat(answered.kernel, API_KEY, { history: answered.history });
    for (const { history } of [failing, ending, answered]) {
      expect(JSON.stringify(history)).toContain('<SECRET_1>');
      expect(JSON.stringify(history)).not.toContain(API_KEY);
    }
  });

  test('an aborted turn keeps its record, without the secret', async () => {
    const abort = new AbortController();
    const stop = () => (abort.abort(new Error('Stop')), 'late');
    const { kernel, history } = setUp([call('read'), stop], {}, `key ${API_KEY}`);
    await expect(mode.chat(kernel, ANN, { history, signal: abort.signal })).rejects.toThrow('Stop');
    expect(history.messages.map(({ content }) => content)).toEqual([ANN, '', 'key <SECRET_1>']);
  });

  test('block ends the run without the value, and later turns go on', async () => {
    const { kernel, history, wire } = setUp(
      [call('read'), 'ok'],
      { actions: { US_SSN: 'block' } },
      SSN,
    );
    const results = [];
    for (const text of [SSN, SSN, 'Read it', 'Never mind'])
      results.push(await mode.chat(kernel, text, { history }));
    expect(results.map(({ status }) => status)).toEqual([
      'blocked',
      'blocked',
      'blocked',
      'completed',
    ]);
    expect(results[0]).toMatchObject({
      blockedBy: 'pii',
      reason: expect.stringContaining('US_SSN'),
    });
    expect(wire() + JSON.stringify([results, history])).not.toContain(SSN);
  });

  test('a blocked value in a message that the caller sends again as history is masked', async () => {
    const { kernel, history, seen } = setUp(['ok'], { actions: { US_SSN: 'block' } });
    await mode.chat(kernel, 'Sorry', { history: history.addUserMessage(SSN) });
    expect(seen()).toEqual(['<US_SSN_1>', 'Sorry']);
  });

  test('overlapping values are hidden whole, under the stricter action', async () => {
    const { kernel } = setUp(echo, { patterns: { NOTE: /note \S+/ } });
    expect((await mode.chat(kernel, `a note ${API_KEY} b`)).value).toBe('a <SECRET_1> b');
  });

  test('ignored types and allowed values are sent', async () => {
    const options = {
      actions: { US_SSN: 'ignore' },
      allow: ['ANN@example.com', /.*@shop\.example/],
    };
    const { kernel, seen } = setUp(['ok'], options);
    await mode.chat(kernel, `${SSN} ${ANN} help@shop.example help@shop.example.org ${BOB}`);
    expect(seen()).toEqual([`${SSN} ${ANN} help@shop.example <EMAIL_1> <EMAIL_2>`]);
  });
});

inBothModes('names', (mode) => {
  test('the parts of a name that was found for sure stay hidden, also after a reload', async () => {
    const { kernel, history, seen } = setUp(() => 'ok');
    await mode.chat(kernel, 'My name is Will Zorbek', { history });
    await mode.chat(kernel, 'ZORBEK will call, says Will', { history: reload(history) });
    expect(seen().at(-1)).toBe('<PERSON_2> will call, says <PERSON_3>');
    await mode.chat(kernel, 'ZORBEK will call');
    expect(seen()).toEqual(['ZORBEK will call']);
  });

  test.each([{ actions: { PERSON: 'ignore' } }, { allow: ['Will Zorbek'] }])(
    'a name that is left alone hides no part (%j)',
    async (options) => {
      const { kernel, history, seen } = setUp(() => 'ok', options);
      await mode.chat(kernel, 'My name is Will Zorbek', { history });
      await mode.chat(kernel, `ZORBEK, ${ANN}`, { history });
      expect(seen()).toEqual(['My name is Will Zorbek', 'ok', 'ZORBEK, <EMAIL_1>']);
    },
  );
});

inBothModes('more detectors', (mode) => {
  test('patterns and known values are found as people type them', async () => {
    const values = { PERSON: ['Zoë Lee', 'Ann', null, ''] };
    const { kernel, seen } = setUp(echo, { patterns: { STAFF: [/E-\d{4}/, /z*/] }, values });
    const text = 'E-１２３４, ZOE\u0308\u00a0LEE, ann, Annual';
    expect((await mode.chat(kernel, text)).value).toBe(text);
    expect(seen()).toEqual(['<STAFF_1>, <PERSON_1>, <PERSON_2>, Annual']);
  });

  test("known values may come from the caller's state, and cover earlier messages", async () => {
    const { kernel, history, seen } = setUp(() => 'ok', {
      values: { PERSON: ({ name }) => [name] },
    });
    await mode.chat(kernel, 'fox and owl', { history });
    await mode.chat(kernel, 'fox', { history, state: { name: 'fox' } });
    expect(seen()).toEqual(['<PERSON_1> and owl', 'ok', '<PERSON_1>']);
    await mode.chat(kernel, 'fox and owl', { state: { name: 'owl' } });
    expect(seen()).toEqual(['fox and <PERSON_1>']);
  });

  test.each(['mask', 'redact'])(
    'each text is scanned once in a conversation (%s)',
    async (action) => {
      const detector = nameDetector();
      const script = [call('read'), call('read', { again: 1 }), 'First', 'Second'];
      const { kernel, history, wire } = setUp(
        script,
        { detectors: [detector], actions: { PERSON: action } },
        'data',
      );
      kernel.chatCompletionFilters.push((context, next) => {
        context.allowStreaming();
        context.request.messages.unshift({ role: 'system', content: 'About Ann' });
        return next(context);
      });
      await mode.chat(kernel, 'I am Ann', { history });
      await mode.chat(kernel, 'More', { history });
      const times = (text) => detector.asked.filter((asked) => asked === text).length;
      expect(['About Ann', 'I am Ann', '{"again":1}', 'First'].map(times)).toEqual([1, 1, 1, 1]);
      expect(wire()).not.toContain('Ann');
      expect(JSON.stringify(history).includes('Ann')).toBe(action === 'mask');
    },
  );

  test('a masked message is the same frozen object in every request', async () => {
    const { kernel, model } = setUp([call('read'), 'ok']);
    await mode.chat(kernel, ANN);
    const [first, second] = model.requests.map(({ messages }) => messages[0]);
    expect(first === second && Object.isFrozen(first)).toBe(true);
  });

  test.each([
    (text) => Promise.reject(new Error(`Timeout on ${text}`)),
    (text) => [{ type: 'PERSON', start: 0, end: text.length + 1 }],
    (text) => [{ type: text, start: 0, end: 1 }],
    () => undefined,
  ])('a broken detector stops the request, and its error quotes nothing (%#)', async (detect) => {
    const { kernel, model } = setUp(['ok'], { detectors: [{ types: ['PERSON'], detect }] });
    const error = await mode.chat(kernel, `Zebulon ${ANN}`).catch((thrown) => thrown);
    expect(error.code).toBe('pii-detector-failed');
    expect(inspect(error)).not.toMatch(/Zebulon|ann@/);
    expect(model.requests).toEqual([]);
  });

  test('an abort does not wait for a detector', async () => {
    const abort = new AbortController();
    const detect = () => (abort.abort(new Error('Stop')), new Promise(() => {}));
    const { kernel } = setUp(['ok'], { detectors: [{ types: ['PERSON'], detect }] });
    await expect(mode.chat(kernel, 'hi', { signal: abort.signal })).rejects.toThrow('Stop');
  });
});

describe('options', () => {
  test.each([
    [{ reveal: [] }, 'no option "reveal"'],
    [{ revealTo: 'send' }, '"revealTo"'],
    [{ actions: { EMIAL: 'block' } }, '"EMIAL"'],
    [{ actions: { EMAIL: 'drop' } }, 'mask, redact, block, ignore'],
    [{ actions: { SECRET: 'mask' } }, 'never restored'],
    [{ patterns: /x/ }, '"patterns"'],
    [{ patterns: { staff: /x/ } }, 'capitals'],
    [{ values: ['Ann'] }, '"values"'],
    [{ detectors: [() => []] }, '{ types, detect }'],
    [{ revealTo: [{ name: 'send', roles: ['admin'] }] }, '"revealTo[0].roles"'],
    [{ revealTo: [{ name: 'send', when: true }] }, '"revealTo[0].when"'],
    [{ revealTo: [{ name: 'send', types: ['EMIAL'] }] }, '"EMIAL"'],
    [{ revealTo: [{ name: 'send', types: [] }] }, 'not empty'],
    [{ revealTo: [{ name: 'send', types: undefined }] }, 'undefined'],
    [{ revealTo: [{ name: 'send', types: ['SECRET'] }] }, 'masked for good'],
    [{ fields: ['owner'] }, '"fields"'],
    [{ fields: { owner: 'PERSON' } }, 'capitals'],
    [{ fields: { PERSON: 'owner', STAFF: 'Owner' } }, 'both PERSON and STAFF'],
    [{ secret: undefined }, 'environment variable'],
    [{ secret: 'short' }, '16 bytes'],
  ])('%j is refused when the filter is made', (options, message) => {
    expect(() => piiFilter(options)).toThrow(message);
  });

  test('it is refused on a plugin whose tools make no request', () => {
    const tools = [kernelFunction({ name: 'find', execute: () => ANN })];
    expect(() => new Kernel().addPlugin('crm', tools, { filters: [piiFilter()] })).toThrow('pii');
  });
});

test('each request notes how many different values of each type it hid', async () => {
  const { kernel } = setUp([call('read'), 'ok'], {}, [BOB, ANN, API_KEY]);
  const noted = [];
  kernel.chatCompletionFilters.push(async (context, next) => {
    await next(context);
    noted.push(...context.annotations);
  });
  await kernel.chat(`${ANN} ${ANN} <PHONE_1>`);
  expect(noted).toEqual([
    { type: 'masked', by: 'pii', data: { counts: { EMAIL: 1 } } },
    { type: 'masked', by: 'pii', data: { counts: { EMAIL: 2, SECRET: 1 } } },
  ]);
});
