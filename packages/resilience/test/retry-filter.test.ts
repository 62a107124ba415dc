import { afterEach, expect, jest, test } from '@jest/globals';
import { ChatHistory, FilterOrder, ToolError } from 'kernel-filters';
import { retryFilter } from 'kernel-filters/resilience';
import { scriptedModel } from 'kernel-filters/testing';
import { drain, inBothModes } from '../../core/test/modes.js';
import { calls, fails, kernelWith, overloaded } from './failures.js';

const quick = (options = {}) => retryFilter({ initialDelayMs: 0, ...options });

afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

inBothModes('retryFilter', (mode) => {
  test('repeats the failed request alone, so the tool runs once', async () => {
    const refund = jest.fn(() => 'refunded');
    const model = scriptedModel([calls('refund'), fails(), fails(), 'Done.']);
    const history = new ChatHistory();
    const result = await mode.chat(kernelWith(model, [quick()], { refund }), 'Go', { history });
    expect(result.value).toBe('Done.');
    expect(refund).toHaveBeenCalledTimes(1);
    expect(history.messages.map((m) => m.role)).toEqual(['user', 'assistant', 'tool', 'assistant']);
  });

  test('gives up after two retries with the last error', async () => {
    const last = overloaded();
    const model = scriptedModel([fails(), fails(), fails(last), 'never']);
    await expect(mode.chat(kernelWith(model, [quick()]), 'Go')).rejects.toBe(last);
  });

  test.each([overloaded({ retryable: false }), new Error('bug'), 'text', null])(
    'leaves an error that is not transient alone: %s',
    async (error) => {
      const model = scriptedModel([{ error }, 'never']);
      await expect(mode.chat(kernelWith(model, [quick()]), 'Go')).rejects.toBe(error);
    },
  );

  test("never retries a filter's own error, whatever it claims", async () => {
    const error = overloaded();
    const onChatCompletion = jest.fn(() => Promise.reject(error));
    const inner = { order: FilterOrder.masking, onChatCompletion };
    const kernel = kernelWith(scriptedModel([]), [quick({ when: () => true }), inner]);
    await expect(mode.chat(kernel, 'Go')).rejects.toBe(error);
    expect(onChatCompletion).toHaveBeenCalledTimes(1);
  });

  test('"when" chooses the errors', async () => {
    const model = scriptedModel([fails(new Error('ECONNRESET')), 'Done.']);
    const kernel = kernelWith(model, [quick({ when: (error) => error.message === 'ECONNRESET' })]);
    expect((await mode.chat(kernel, 'Go')).value).toBe('Done.');
  });

  test('a retry-after beyond maxDelayMs fails at once', async () => {
    const error = overloaded({ retryAfterMs: 3_600_000 });
    const model = scriptedModel([fails(error), 'never']);
    await expect(mode.chat(kernelWith(model, [quick()]), 'Go')).rejects.toBe(error);
  });

  test('an abort ends the back-off and leaves no timer', async () => {
    jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
    const controller = new AbortController();
    const model = scriptedModel([fails(), 'never']);
    const run = mode.chat(kernelWith(model, [retryFilter()]), 'Go', { signal: controller.signal });
    await jest.advanceTimersByTimeAsync(1);
    expect(jest.getTimerCount()).toBe(1);
    controller.abort('left');
    await expect(run).rejects.toBe('left');
    expect([model.requests.length, jest.getTimerCount()]).toEqual([1, 0]);
  });

  test('retries a named tool and no other', async () => {
    const flaky = () => jest.fn(() => 'ok').mockRejectedValueOnce(new Error('reset'));
    const tools = { lookup: flaky(), refund: flaky() };
    const model = scriptedModel([calls('lookup'), calls('refund'), 'Done.']);
    await mode.chat(kernelWith(model, [quick({ tools: ['look*'] })], tools), 'Go');
    expect(model.requests[1].messages.at(-1).content).toBe('ok');
    expect([tools.lookup.mock.calls.length, tools.refund.mock.calls.length]).toEqual([2, 1]);
  });

  test.each([new ToolError('No such order.'), { retryable: false }])(
    "a named tool's final error is not retried: %s",
    async (error) => {
      const lookup = jest.fn(() => Promise.reject(error));
      const kernel = kernelWith(undefined, [quick({ tools: ['lookup'] })], { lookup });
      await expect(mode.invoke(kernel, 'lookup', {})).rejects.toBe(error);
      expect(lookup).toHaveBeenCalledTimes(1);
    },
  );

  test("a filter's error from deep inside a named tool is not retried", async () => {
    const outer = jest.fn((_, { kernel }) => kernel.invoke('inner', {}));
    const guard = (context, next) => {
      context.allowStreaming();
      if (context.function.name === 'inner') throw new Error('guard broke');
      return next();
    };
    const kernel = kernelWith(undefined, [quick({ tools: ['outer'] }), guard], {
      outer,
      inner() {},
    });
    await expect(mode.invoke(kernel, 'outer', {})).rejects.toThrow('guard broke');
    expect(outer).toHaveBeenCalledTimes(1);
  });

  test('"*" does not multiply the retries of a prompt', async () => {
    const model = scriptedModel(() => fails());
    const kernel = kernelWith(model, [quick({ tools: ['*'] })], { lookup() {} });
    await expect(mode.chat(kernel, 'Go')).rejects.toThrow('Overloaded');
    expect(model.requests).toHaveLength(3);
  });

  test('a tool name with a typo is an error', async () => {
    const kernel = kernelWith(scriptedModel(['Hi']), [quick({ tools: ['lokup'] })], {
      lookup() {},
    });
    await expect(mode.chat(kernel, 'Go')).rejects.toMatchObject({ code: 'unmatched-pattern' });
  });
});

async function waitsOf(options, error, random) {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  jest.spyOn(Math, 'random').mockReturnValue(random);
  const times = [];
  const model = scriptedModel(() => (times.push(Date.now()), fails(error)));
  const run = kernelWith(model, [retryFilter(options)]).chat('Go');
  await Promise.allSettled([run, jest.advanceTimersByTimeAsync(100_000)]);
  return times.slice(1).map((time, index) => time - times[index]);
}

test('waits double up to maxDelayMs, with jitter of up to half', async () => {
  const options = { maxRetries: 4, maxDelayMs: 3000 };
  expect(await waitsOf(options, overloaded(), 1)).toEqual([500, 1000, 2000, 3000]);
  expect(await waitsOf(options, overloaded(), 0)).toEqual([250, 500, 1000, 1500]);
});

test('waits at least as long as retry-after', async () => {
  const error = overloaded({ retryAfterMs: 7000 });
  expect(await waitsOf({}, error, 0)).toEqual([7000, 7000]);
  expect(await waitsOf({}, error, 1)).toEqual([7250, 7500]);
});

test('text streams live, and a request that has streamed is not repeated', async () => {
  const model = scriptedModel([{ text: ['Hel', 'lo'], error: overloaded() }, 'Hello']);
  const texts = [];
  const read = async () => {
    for await (const { text } of kernelWith(model, [quick()]).chatStream('Go')) texts.push(text);
  };
  await expect(read()).rejects.toThrow('Overloaded');
  expect(texts).toEqual(['Hel', 'lo']);
});

test('a cut stream that another filter held is retried, and its text comes once', async () => {
  const model = scriptedModel([{ text: 'Hel', error: overloaded() }, 'Hello']);
  const holder = (context, next) => (context.holdText(), next());
  expect((await drain(kernelWith(model, [quick(), holder]).chatStream('Go'))).text).toBe('Hello');
});

test.each([{ retries: 3 }, { maxRetries: -1 }, { initialDelayMs: NaN }, { tools: 'a' }, 3, null])(
  'refuses the options %j',
  (options) => {
    expect(() => retryFilter(options)).toThrow(expect.objectContaining({ code: 'invalid-option' }));
  },
);
