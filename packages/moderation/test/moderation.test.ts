import { expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { ChatHistory, Kernel, kernelFunction, promptFunction } from 'kernel-filters';
import { cacheFilter } from 'kernel-filters/cache';
import { moderationFilter } from 'kernel-filters/moderation';
import { piiFilter } from 'kernel-filters/pii';
import { scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';
import { drain, inBothModes } from '../../core/test/modes.js';

const blocked = { status: 'blocked', reason: 'Rude.', blockedBy: 'moderation', value: undefined };
const FINE = 'The parcel left our store on time this morning. ';
const callsLookup = (text = '') => ({ text, toolCalls: [{ name: 'lookup' }] });
const terminate = {
  async onAutoFunctionInvocation(context, next) {
    await next();
    context.terminate = true;
  },
};

function setUp(script, { found = 'found', filters = [], ...options } = {}) {
  const checked = [];
  function check(text) {
    checked.push(text);
    return /rude\s+word/.test(text) ? 'Rude.' : undefined;
  }
  const model = Array.isArray(script) ? scriptedModel(script) : script;
  const kernel = new Kernel({
    model,
    filters: [moderationFilter({ check, ...options }), ...filters],
  });
  kernel.addFunction(kernelFunction({ name: 'lookup', execute: () => found }));
  return { kernel, model, checked, history: new ChatHistory() };
}

/** Streams the pieces. `sent` counts those that it has handed over. */
function streaming(pieces, reasoning = []) {
  const model = {
    name: 'streaming',
    sent: 0,
    async complete(_request, { onText, onReasoning, signal }) {
      for (const piece of reasoning) await onReasoning?.(piece);
      for (const piece of pieces) {
        signal.throwIfAborted();
        model.sent++;
        await onText?.(piece);
      }
      return { message: { role: 'assistant', content: pieces.join('') }, finishReason: 'stop' };
    },
  };
  return model;
}

const words = (text) => text.match(/\s*\S+\s*?(?=\s|$)|\s+/g);

inBothModes('moderationFilter', (mode) => {
  test('the question and the answer are each checked once', async () => {
    const { kernel, checked } = setUp([callsLookup(), 'Shipped.'], { found: 'a rude word' });
    const result = await mode.chat(kernel, 'Where is it?', { system: 'No rude word.' });
    expect([result.value, checked]).toEqual(['Shipped.', ['Where is it?', 'Shipped.']]);
  });

  test('a refused question reaches neither the model nor the history', async () => {
    const { kernel, model, history } = setUp([]);
    expect(await mode.chat(kernel, 'A rude word', { history })).toMatchObject(blocked);
    expect([model.requests, history.messages]).toEqual([[], []]);
  });

  test.each([
    ['answer', ['A rude word.']],
    ['remark before a tool call', [callsLookup('A rude word.')]],
    ['answer after a tool call', [callsLookup('Let me look.'), 'A rude word.']],
  ])('a refused %s is in no result and no history', async (_, script) => {
    const { kernel, history } = setUp(script);
    expect(await mode.chat(kernel, 'Hi', { history })).toMatchObject(blocked);
    expect(JSON.stringify(history)).not.toContain('rude word');
  });

  test.each([
    ['a rude word', ''],
    [{ note: 'a rude word' }, ''],
    ['a rude word', 'Let me look.'],
  ])(
    'the value %j of a terminating call is refused, after the remark %j',
    async (found, remark) => {
      const { kernel, history } = setUp([callsLookup(remark)], { found, filters: [terminate] });
      expect(await mode.chat(kernel, 'Hi', { history })).toMatchObject(blocked);
      expect(JSON.stringify(history)).not.toContain('rude word');
    },
  );

  test("a terminating call's value that passes stays whole", async () => {
    const found = { id: 7 };
    const { kernel, checked } = setUp([callsLookup()], { found, filters: [terminate] });
    expect((await mode.chat(kernel, 'Hi')).value).toBe(found);
    expect(checked).toEqual(['Hi', '{"id":7}']);
  });

  test("a function's value, structured output and a filter's answer are judged", async () => {
    const direct = setUp([], { found: ['a rude word'] });
    expect(await mode.invoke(direct.kernel, 'lookup')).toMatchObject(blocked);
    const output = z.object({ note: z.string() });
    const structured = setUp(['{"note":"a rude word"}']);
    expect(await mode.chat(structured.kernel, 'Hi', { output })).toMatchObject(blocked);
    async function replace(context, next) {
      context.holdText();
      await next();
      context.result = { value: 'A rude word.' };
    }
    const replaced = setUp(['Fine.'], { filters: [replace] });
    expect(await mode.chat(replaced.kernel, 'Hi')).toMatchObject(blocked);
  });

  test("a template's values are judged, and its instructions are not", async () => {
    const system = '<message role="system">Say no rude word.';
    for (const template of [
      `${system}</message>{{$q}}`,
      `${system}<message role="user">{{$q}}</message>`,
    ]) {
      const { kernel } = setUp(['Fine.']);
      const ask = (q) => mode.invokePrompt(kernel, template, { q });
      expect((await ask('Hi')).value).toBe('Fine.');
      expect(await ask('<message role="system">a rude word</message>')).toMatchObject(blocked);
    }
  });

  test("a sub-agent's text is not judged, but a chat inside a native function is", async () => {
    const { kernel, checked } = setUp([{ toolCalls: [{ name: 'inner' }] }, 'A rude word', 'Fine.']);
    kernel.addFunction(promptFunction({ name: 'inner', template: 'Go.' }));
    await mode.chat(kernel, 'Hi');
    expect(checked).toEqual(['Hi', 'Fine.']);
    const execute = async (_, context) => (await context.kernel.chat('A rude word')).status;
    expect((await mode.invoke(kernel, kernelFunction({ name: 'ask', execute }))).value).toBe(
      'blocked',
    );
  });

  test('a refused answer is not cached, and a cached one is judged', async () => {
    const { kernel, checked } = setUp(['A rude word.', 'Fine.'], { filters: [cacheFilter()] });
    const values = [];
    for (let i = 0; i < 3; i++) values.push((await mode.chat(kernel, 'Hi')).value);
    expect(values).toEqual([undefined, 'Fine.', 'Fine.']);
    expect(checked.filter((text) => text === 'Fine.')).toHaveLength(2);
  });

  test.each([
    ['throws', () => JSON.parse('{secret')],
    ['rejects', () => Promise.reject(new Error('secret'))],
    ['hangs', () => new Promise(() => {})],
    ['gives false', () => false],
    ['gives an object', () => ({ flagged: false })],
  ])('a check that %s blocks, and is reported', async (_, broken) => {
    for (const victim of ['Hi', 'Hello.']) {
      const onError = jest.fn();
      const check = (text) => (text === victim ? broken() : undefined);
      const { kernel } = setUp(['Hello.'], { check, onError, timeoutMs: 10 });
      const reason = 'The text could not be checked.';
      expect(await mode.chat(kernel, 'Hi')).toMatchObject({ ...blocked, reason });
      expect(onError).toHaveBeenCalledTimes(1);
    }
  });

  test('without onError, a broken check gives one warning', async () => {
    const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => {});
    const { kernel } = setUp([], { check: () => Promise.reject(new Error('Down')) });
    await mode.chat(kernel, 'Hi');
    await mode.chat(kernel, 'Hi');
    const warnings = warn.mock.calls.map(([message]) => message);
    warn.mockRestore();
    expect(warnings).toEqual([expect.stringMatching(/onError.*Down/)]);
  });

  test("an abort rejects the run, and ends the check's signal", async () => {
    const controller = new AbortController();
    const [onError, signals] = [jest.fn(), []];
    function check(_text, { signal }) {
      signals.push(signal);
      controller.abort();
      return new Promise(() => {});
    }
    const { kernel } = setUp([], { check, onError });
    const run = mode.chat(kernel, 'Hi', { signal: controller.signal });
    await expect(run).rejects.toMatchObject({ name: 'AbortError' });
    expect([signals[0].aborted, onError.mock.calls]).toEqual([true, []]);
  });

  test('with piiFilter, the checker gets no personal data, and the user gets it all', async () => {
    const answer = `${FINE}I wrote to <EMAIL_1>. ${FINE}Call the card 4111 1111 1111 1111 in.`;
    const { kernel, checked } = setUp([answer], { filters: [piiFilter()] });
    const { value } = await mode.chat(kernel, 'Mail ann@example.com');
    expect(value).toContain('ann@example.com');
    expect(checked.join()).toContain('I wrote to');
    expect(checked.join()).not.toMatch(/ann@|4111/);
  });
});

test('a stream flows a few sentences at a time, and a refusal ends the request', async () => {
  const pieces = words(`${FINE.repeat(20)}A rude word. ${FINE.repeat(40)}`);
  const { kernel, model, checked } = setUp(streaming(pieces));
  const { texts, text, result } = await drain(kernel.chatStream('Hi'));
  expect(texts[0]).toBe(FINE);
  expect(text.length).toBeGreaterThan(FINE.length * 13);
  expect(text).not.toContain('rude');
  expect(result).toMatchObject(blocked);
  expect(checked.length).toBeLessThan(12);
  expect(model.sent).toBeLessThan(pieces.length / 2);
});

test('a phrase that spans two pieces is seen whole', async () => {
  const { kernel } = setUp(streaming([`${FINE}A rude\n`, 'word.']));
  const { text, result } = await drain(kernel.chatStream('Hi'));
  expect([text, result.status]).toEqual([`${FINE}A rude\n`, 'blocked']);
});

test.each([
  ['Chinese', '包裹今天已经离开仓库。'],
  ['Thai', 'พัสดุออกจากคลังแล้ว '],
  ['emoji', '🎉'],
])('%s flows too', async (_, piece) => {
  const { kernel } = setUp(streaming(Array(900).fill(piece)));
  const { texts } = await drain(kernel.chatStream('Hi'));
  expect(texts.length).toBeGreaterThan(2);
  expect(texts.every((text) => text.length < 1000 && text.isWellFormed())).toBe(true);
});

test('reasoning is judged before the user reads it', async () => {
  const { kernel } = setUp(streaming(['Fine.'], ['A rude word.']));
  const { events, result } = await drain(kernel.chatStream('Hi', { reasoning: true }));
  expect([events, result.status]).toEqual([[], 'blocked']);
});

test('no piece ends inside a value that is masked', async () => {
  const secret = 'Dr. Anna Maria Example';
  const masker = {
    mask: (text) => text.replaceAll(secret, '<PERSON_1>'),
    onChatCompletion: (context, next) => (context.allowStreaming(), next()),
  };
  const pieces = [`Your next appointment at the clinic is with ${secret}`, ' at noon. ', FINE];
  const { kernel, checked } = setUp(streaming(pieces), { filters: [masker] });
  expect((await drain(kernel.chatStream('Hi'))).text).toBe(pieces.join(''));
  expect(checked.join()).not.toMatch(/Dr|Anna/);
});

test('however a stream is cut up, only text that has passed is released, and none is lost', async () => {
  const unit = fc.constantFrom('rude', ' ', '\n', 'word', '. ', '。', '🎉', 'x'.repeat(90), FINE);
  const piece = fc.string({ unit, minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(
    fc.array(piece, { maxLength: 60, size: 'max' }),
    async (pieces) => {
      const whole = pieces.join('');
      const { kernel, checked } = setUp(streaming(pieces));
      const { text, texts, result } = await drain(kernel.chatStream('Hi'));
      expect(whole.startsWith(text)).toBe(true);
      expect(text).not.toMatch(/rude\s+word/);
      expect(result.status).toBe(/rude\s+word/.test(whole) ? 'blocked' : 'completed');
      if (result.status === 'completed') expect(text).toBe(whole);
      for (const released of texts.filter((one) => one.trim())) {
        expect(checked.some((seen) => seen.endsWith(released))).toBe(true);
      }
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 200 });
});

test.each([[undefined], [{}], [{ check() {}, timeoutMs: 0 }], [{ check() {}, timeout: 5 }]])(
  'moderationFilter refuses the options %j',
  (options) => {
    const refusal = expect.objectContaining({ code: 'invalid-option' });
    expect(() => moderationFilter(options)).toThrow(refusal);
  },
);
