import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ChatHistory } from 'kernel-filters';
import { loggingFilter, telemetryFilter, traceFilter } from 'kernel-filters/observability';
import { pino } from 'pino';
import { drain, inBothModes } from '../../core/test/modes.js';
import { REFUND, shop } from './shop.js';

const BEHAVIOURS = {
  pass: (_, next) => next(),
  skip() {},
  block: (context) => context.block(),
  withhold: (context, next) => next().then(() => context.block()),
  throws() {
    throw new Error('From a filter');
  },
  swallow: (_, next) => next().catch(() => {}),
  retry: (_, next) =>
    next().then(
      () => next(),
      () => next(),
    ),
  forget: (_, next) => void next(),
  forgetAsync: async (_, next) => void next(),
  twice: (_, next) => Promise.all([next(), next()]),
  terminate: (context, next) => ((context.terminate = true), next()),
  pause: (context, next) => (context.toolCall ? context.pause() : next()),
  edit(context, next) {
    if (context.request) context.request.tools = [];
    else context.arguments = { ...context.arguments, id: 'edited' };
    return next();
  },
  answer(context) {
    if (!context.request) context.result = { value: 'Canned' };
    else
      context.response = {
        message: { role: 'assistant', content: 'Canned' },
        finishReason: 'stop',
      };
  },
};

const filterSpec = fc.record({
  method: fc.constantFrom(
    'onFunctionInvocation',
    'onPromptRender',
    'onAutoFunctionInvocation',
    'onChatCompletion',
  ),
  behaviour: fc.oneof(fc.constant('pass'), fc.constantFrom(...Object.keys(BEHAVIOURS))),
  isLive: fc.boolean(),
});

inBothModes('observers', (mode) => {
  async function run(specs, toolFails, observers) {
    const filters = specs.map(({ method, behaviour, isLive }, index) => ({
      name: `${behaviour} ${index}`,
      [method](context, next) {
        context[isLive ? 'allowStreaming' : 'holdText']?.();
        return BEHAVIOURS[behaviour](context, next);
      },
    }));
    const script = ({ messages }) => (messages.length < 3 ? REFUND : 'All done');
    const execute = async ({ id }) => (toolFails ? Promise.reject(new Error('From the tool')) : id);
    const kernel = shop([...filters, ...observers], { script, execute });
    const history = new ChatHistory();
    try {
      const { result, events } = mode.isStreaming
        ? await drain(kernel.chatStream('Hi', { history }))
        : { result: await kernel.chat('Hi', { history }), events: [] };
      return {
        ...result,
        snapshot: undefined,
        pending: undefined,
        events,
        history: history.messages,
        requests: kernel.model.requests,
      };
    } catch (error) {
      return { error: error.message };
    }
  }

  test('change no result, error, event, request or history, whatever the other filters do', async () => {
    const observers = [
      traceFilter({ content: true, onTrace: (trace) => trace.toHTML() }),
      loggingFilter(pino({}, { write() {} }), { content: true }),
      telemetryFilter({ content: true }),
    ];
    const property = fc.asyncProperty(
      fc.array(filterSpec, { maxLength: 5 }),
      fc.boolean(),
      async (specs, toolFails) => {
        expect(await run(specs, toolFails, observers)).toEqual(await run(specs, toolFails, []));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
