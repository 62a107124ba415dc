import 'reflect-metadata';
import { expect, jest, test } from '@jest/globals';
import { KernelError, ModelError } from 'kernel-filters';
import { createKernel, FILTER } from 'kernel-filters/di';
import { approvalFilter } from 'kernel-filters/governance';
import { loggingFilter } from 'kernel-filters/observability';
import { scriptedModel } from 'kernel-filters/testing';
import { pino } from 'pino';
import { container } from 'tsyringe';
import { drain, inBothModes } from '../../core/test/modes.js';
import { fail, fallBackTo, REFUND, SECRET, shop } from './shop.js';

function logs(options = {}, level = 'info') {
  const lines = [];
  const sink = { write: (line) => lines.push(JSON.parse(line)) };
  const logger = pino({ level, base: null, timestamp: false }, sink);
  return { lines, logger, filter: loggingFilter(logger, options) };
}

inBothModes('loggingFilter', (mode) => {
  test('writes one line for each call and request, and no content', async () => {
    const { lines, filter } = logs();
    await mode.chat(shop([filter]), SECRET);
    const common = {
      level: 30,
      runId: lines[0].runId,
      outcome: 'completed',
      durationMs: expect.any(Number),
    };
    const request = {
      ...common,
      msg: 'model request',
      function: 'chat',
      model: 'scripted',
      inputTokens: 10,
      outputTokens: 5,
    };
    expect(lines).toEqual([
      { ...request, finishReason: 'tool_calls' },
      { ...common, msg: 'function call', function: 'orders-refund', toolCallId: 'c1' },
      { ...request, finishReason: 'stop' },
      { ...common, msg: 'function call', function: 'chat', inputTokens: 20, outputTokens: 10 },
    ]);
    expect(common.runId).toMatch(/^[\da-f-]{36}$/);
  });

  test.each(['onAutoFunctionInvocation', 'onFunctionInvocation'])(
    'a tool call that %s blocks has one warning, which names the filter but not its reason',
    async (method) => {
      const { lines, filter } = logs({}, 'warn');
      const guard = {
        name: 'guard',
        [method](context, next) {
          context.allowStreaming?.();
          return context.function.name === 'refund' ? context.block(SECRET) : next();
        },
      };
      await mode.chat(shop([guard, filter]), 'Hi');
      expect(lines).toMatchObject([
        { level: 40, function: 'orders-refund', outcome: 'blocked', blockedBy: 'guard' },
      ]);
      expect(JSON.stringify(lines)).not.toContain(SECRET);
    },
  );

  test('an error is logged by its class, without its message', async () => {
    class OutOfStock extends Error {}
    const { lines, filter } = logs({}, 'error');
    await mode.chat(shop([filter], { execute: fail(new OutOfStock(SECRET)) }), 'Hi');
    expect(lines).toMatchObject([{ level: 50, outcome: 'failed', errorType: 'OutOfStock' }]);
    expect(JSON.stringify(lines)).not.toContain(SECRET);
  });

  test('each attempt has a line with the model that got it', async () => {
    const { lines, filter } = logs();
    const error = new ModelError('Down', { retryable: true });
    const backup = fallBackTo(scriptedModel(['Hi'], { name: 'backup' }));
    await mode.chat(shop([filter, backup], { script: [{ error }] }), 'Hi');
    expect(lines).toMatchObject([
      { model: 'scripted', outcome: 'failed', errorType: 'ModelError', errorCode: 'model-error' },
      { model: 'backup', outcome: 'completed' },
      { function: 'chat', outcome: 'completed' },
    ]);
  });

  test('calls that the kernel refuses are logged, but not a name that the model made up', async () => {
    const { lines, filter } = logs({}, 'warn');
    const toolCalls = [{ name: SECRET }, { name: 'orders-refund', arguments: { id: 7 } }];
    await mode.chat(shop([filter], { script: [{ toolCalls }, 'Sorry'] }), 'Hi');
    expect(lines.map((line) => [line.function, line.outcome])).toEqual([
      [undefined, 'invalid'],
      ['orders-refund', 'invalid'],
    ]);
  });

  test.each([
    [undefined, 'aborted'],
    ['The user left.', 'aborted'],
    [new Error('The user left.'), 'aborted'],
    [new KernelError('session-closed', 'The session is closed.'), 'aborted'],
    [new DOMException('Too slow.', 'TimeoutError'), 'failed'],
  ])('a run that is cancelled with %s is %s', async (reason, expected) => {
    const { lines, filter } = logs();
    const stop = new AbortController();
    const kernel = shop([filter], { execute: () => new Promise(() => stop.abort(reason)) });
    const error = await mode.chat(kernel, 'Hi', { signal: stop.signal }).catch((e) => e);
    expect(error).toBe(stop.signal.reason);
    expect(lines.map(({ outcome }) => outcome)).toEqual(['completed', expected, expected]);
  });

  test('a resumed run does not report the tokens from before its pause again', async () => {
    const { lines, filter } = logs();
    const kernel = shop([filter, approvalFilter()]);
    const { snapshot, pending } = await mode.chat(kernel, 'Hi');
    await mode.resume(kernel, snapshot, { [pending[0].id]: true });
    const turns = lines.filter((line) => line.function === 'chat' && !line.model);
    expect(turns.map(({ inputTokens }) => inputTokens)).toEqual([10, 10]);
  });

  test('a run that a broken filter aborts has failed', async () => {
    const { lines, filter } = logs();
    const broken = (context, next) => {
      context.transformText(() => ({ push: () => JSON.parse('{') }));
      return next();
    };
    await expect(mode.chat(shop([filter, broken]), 'Hi')).rejects.toThrow(/JSON/);
    expect(lines.at(-1)).toMatchObject({ function: 'chat', outcome: 'failed' });
  });

  test('content is logged on request, and a request as the model got it', async () => {
    const { lines, filter } = logs(
      { content: true, level: 'debug', fields: ({ user }) => ({ user }) },
      'debug',
    );
    const mask = {
      order: 9000,
      onChatCompletion(context, next) {
        context.allowStreaming();
        context.request.messages[0] = { role: 'user', content: '***' };
        return next();
      },
    };
    await mode.chat(shop([filter, mask], { script: [REFUND, 'Done'] }), SECRET, {
      state: { user: 'u1' },
    });
    expect(lines[0]).toMatchObject({ level: 20, user: 'u1', messages: [{ content: '***' }] });
    expect(lines[1]).toMatchObject({ arguments: { id: SECRET }, result: { refunded: SECRET } });
  });
});

test('it does not hold a stream', async () => {
  const { texts } = await drain(shop([logs().filter], { script: ['a b c'] }).chatStream('Hi'));
  expect(texts).toEqual(['a ', 'b ', 'c']);
});

test('no line is built while the level is off, and the level can change', async () => {
  const fields = jest.fn(() => ({}));
  const { lines, logger, filter } = logs({ fields }, 'silent');
  const kernel = shop([filter]);
  await kernel.invoke('orders.refund', { id: '1' });
  expect(fields).not.toHaveBeenCalled();
  logger.level = 'info';
  await kernel.invoke('orders.refund', { id: '1' });
  expect(lines).toMatchObject([{ function: 'orders-refund' }]);
});

test('it can be registered through DI', async () => {
  const { lines, logger } = logs();
  const scope = container.createChildContainer();
  scope.register('logger', { useValue: logger });
  scope.register(FILTER, { useFactory: (c) => loggingFilter(c.resolve('logger')) });
  await createKernel(scope).chat('Hi', { model: scriptedModel(['Hello']) });
  expect(lines.map(({ msg }) => msg)).toEqual(['model request', 'function call']);
});

test('a missing logger or a misspelt option is refused', () => {
  expect(() => loggingFilter({ content: true })).toThrow(/takes a logger/);
  expect(() => logs({ contents: true })).toThrow(/"contents".*level/);
  expect(() => logs({ content: 'false' })).toThrow(/"content".*must be true or false/);
});
