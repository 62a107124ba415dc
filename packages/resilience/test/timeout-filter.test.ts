import { afterEach, expect, jest, test } from '@jest/globals';
import { setTimeout as sleep } from 'node:timers/promises';
import { promptFunction } from 'kernel-filters';
import { retryFilter, timeoutFilter } from 'kernel-filters/resilience';
import { scriptedModel } from 'kernel-filters/testing';
import { drain, inBothModes } from '../../core/test/modes.js';
import { calls, hangs, kernelWith } from './failures.js';

afterEach(() => void jest.useRealTimers());

inBothModes('timeoutFilter', (mode) => {
  test('aborts a slow request with a retryable error', async () => {
    const complete = jest.fn(hangs);
    const kernel = kernelWith({ name: 'slow', complete }, [timeoutFilter({ requestMs: 5 })]);
    await expect(mode.chat(kernel, 'Go')).rejects.toMatchObject({
      code: 'timeout',
      retryable: true,
      message: 'The model "slow" took more than 5 ms.',
    });
    expect(complete.mock.calls[0][1].signal.aborted).toBe(true);
  });

  test('aborts a slow tool, and the model goes on knowing that the outcome is unknown', async () => {
    const refund = jest.fn(hangs);
    const model = scriptedModel([calls('refund'), 'Sorry.']);
    const kernel = kernelWith(model, [timeoutFilter({ toolMs: 5 }), retryFilter()], { refund });
    expect((await mode.chat(kernel, 'Go')).value).toBe('Sorry.');
    expect(refund.mock.calls.map(([, { signal }]) => signal.aborted)).toEqual([true]);
    expect(model.requests[1].messages.at(-1).content).toMatch(/unknown/);
  });

  test('limits the named tools alone', async () => {
    const tools = { slow: hangs, other: () => sleep(30, 'ok') };
    const kernel = kernelWith(undefined, [timeoutFilter({ toolMs: 5, tools: ['slow'] })], tools);
    await expect(mode.invoke(kernel, 'slow', {})).rejects.toMatchObject({ code: 'timeout' });
    expect((await mode.invoke(kernel, 'other', {})).value).toBe('ok');
  });

  test('toolMs limits a prompt that is called as a tool, but not the chat around it', async () => {
    const model = scriptedModel([calls('summarise'), hangs, () => sleep(30, 'Sorry.')]);
    const kernel = kernelWith(model, [timeoutFilter({ toolMs: 5 }), retryFilter()]);
    kernel.addFunction(promptFunction({ name: 'summarise', template: 'Summarise.' }));
    expect((await mode.chat(kernel, 'Go')).value).toBe('Sorry.');
    expect(model.requests).toHaveLength(3);
  });

  test('a named tool that timed out is retried with a fresh signal', async () => {
    const lookup = jest.fn((_, { signal }) => signal.aborted).mockImplementationOnce(hangs);
    const retry = retryFilter({ tools: ['lookup'], initialDelayMs: 0 });
    const kernel = kernelWith(undefined, [timeoutFilter({ toolMs: 5 }), retry], { lookup });
    expect((await mode.invoke(kernel, 'lookup', {})).value).toBe(false);
  });

  test('leaves no timer behind', async () => {
    jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
    const filter = timeoutFilter({ requestMs: 60_000, toolMs: 60_000 });
    await mode.chat(kernelWith(scriptedModel([calls('a'), 'Done.']), [filter], { a() {} }), 'Go');
    expect(jest.getTimerCount()).toBe(0);
  });
});

test('text streams live', async () => {
  const filter = timeoutFilter({ requestMs: 60_000, toolMs: 60_000 });
  const { texts } = await drain(kernelWith(scriptedModel(['a b']), [filter]).chatStream('Go'));
  expect(texts).toEqual(['a ', 'b']);
});

test.each([
  undefined,
  5000,
  {},
  { ms: 5 },
  { requestMs: 0 },
  { requestMs: 2 ** 31 },
  { requestMs: 5, tools: ['a'] },
])('refuses the options %j', (options) => {
  expect(() => timeoutFilter(options)).toThrow(expect.objectContaining({ code: 'invalid-option' }));
});
