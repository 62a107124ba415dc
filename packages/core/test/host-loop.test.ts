// What only an app's own loop can do. The conformance suite has the rules that all loops share.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { BlockedError, QuestionMemory } from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';
import { calls, coded, contents, expectValid, holding, setup, tool } from './fixtures.js';

const hi = () => [{ role: 'user', content: 'hi' }];
const call = (name, id = name) => ({ id, name, arguments: '{}' });

async function loop(run, messages = hi()) {
  for (;;) {
    const { message } = await run.request({ messages });
    if (!message.toolCalls?.length) return message.content;
    messages.push(message);
    for (const toolCall of message.toolCalls) {
      const { content } = await run.callTool(toolCall);
      messages.push({ role: 'tool', toolCallId: toolCall.id, content });
    }
  }
}

test("the app's tools serve one run, its messages are not frozen, and usage is summed", async () => {
  const { kernel } = setup([calls('own'), 'answer']);
  const messages = hi();
  const result = await kernel.run((run) => loop(run, messages), {
    functions: [tool('own', () => 'mine')],
  });
  expect(result).toEqual({
    status: 'completed',
    value: 'answer',
    finishReason: 'stop',
    usage: { inputTokens: 20, outputTokens: 10 },
  });
  expect([messages[2].content, Object.isFrozen(messages[0]), kernel.findFunction('own')]).toEqual([
    'mine',
    false,
    undefined,
  ]);
});

test('a request takes its own tools, settings, model and listener', async () => {
  const { kernel, ran } = setup([]);
  const model = scriptedModel([{ text: 'One moment', ...calls('b') }]);
  const texts = [];
  const { value } = await kernel.run(
    async (run) => {
      const request = { messages: hi(), tools: ['a'], settings: { temperature: 0 } };
      const { message } = await run.request(request, {
        model,
        onText: (text) => void texts.push(text),
      });
      return (await run.callTool(message.toolCalls[0])).outcome;
    },
    { settings: { topP: 1 } },
  );
  expect([value, ran, texts.join('')]).toEqual(['invalid', [], 'One moment']);
  expect(model.requests[0]).toMatchObject({
    tools: [{ name: 'a' }],
    settings: { temperature: 0, topP: 1 },
  });
});

test('a tool can be called with no request, from another async context', async () => {
  const { kernel } = setup([]);
  let handOut;
  let finish;
  const lent = new Promise((resolve) => (handOut = resolve));
  const running = kernel.run((run) => (handOut(run), new Promise((resolve) => (finish = resolve))));
  const run = await lent;
  expect(await run.callTool(call('a'))).toEqual({
    outcome: 'completed',
    content: 'result a',
    value: 'result a',
    terminate: false,
  });
  finish();
  await running;
  await expect(run.callTool(call('b'))).rejects.toMatchObject(coded('run-ended'));
});

test('calls that the loop did not await end before the run does', async () => {
  const { kernel } = setup([]);
  const done = [];
  kernel.addFunction(tool('slow', async () => void done.push(await sleep(5, 'slow'))));
  await kernel.run((run) => void run.callTool(call('slow')));
  expect(done).toEqual(['slow']);
});

test("the loop's own error rejects the run, and cuts off its calls", async () => {
  const { kernel, ran } = setup([]);
  const body = (run) => {
    for (const name of ['slow', 'a']) void run.callTool(call(name));
    throw new Error('boom');
  };
  await expect(kernel.run(body, { functions: [tool('slow', () => sleep(5))] })).rejects.toThrow(
    'boom',
  );
  await sleep(10);
  expect(ran).toEqual([]);
});

test('after a block, request rejects with the reason and no tool runs', async () => {
  const { kernel, ran } = setup([]);
  kernel.chatCompletionFilters.push(function closed(context) {
    context.block('Closed.');
  });
  let seen;
  const result = await kernel.run(async (run) => {
    seen = [
      await run.request({ messages: hi() }).catch((error) => error),
      await run.callTool(call('a')),
    ];
    return 'ignored';
  });
  expect(seen[0]).toBeInstanceOf(BlockedError);
  expect(seen).toMatchObject([
    { code: 'blocked', reason: 'Closed.', blockedBy: 'closed' },
    { outcome: 'skipped', terminate: true },
  ]);
  expect([result.status, result.value, ran]).toEqual(['blocked', undefined, []]);
});

test('a call that a filter blocked in the response stays blocked if the app changes it', async () => {
  const { kernel, ran } = setup([calls('a')]);
  kernel.chatCompletionFilters.push(async (context, next) => {
    await next();
    const { message } = context.response;
    const toolCalls = message.toolCalls.map((given) => ({
      ...given,
      blocked: { reason: 'No.', by: 'guard' },
    }));
    context.response = { ...context.response, message: { ...message, toolCalls } };
  });
  const { value } = await kernel.run(async (run) => {
    const { message } = await run.request({ messages: hi() });
    return (
      await run.callTool({ ...message.toolCalls[0], blocked: undefined, arguments: '{"x":1}' })
    ).outcome;
  });
  expect([value, ran]).toEqual(['blocked', []]);
});

test('at the round limit, one last request is made with tools off', async () => {
  const { kernel, ran } = setup(({ tools }) =>
    tools.length > 0 ? calls('a') : { text: 'enough', ...calls('a') },
  );
  expect(await kernel.run(loop, { maxToolRounds: 2 })).toMatchObject({
    status: 'round-limit',
    value: 'enough',
  });
  expect(ran).toEqual(['a', 'a']);
});

test('beforeStore is refused by name, unless the run is given a history to keep', async () => {
  const { kernel, history } = setup([calls('a'), 'answer']);
  kernel.filters.push(function shout(context, next) {
    context.beforeStore((message) => ({ ...message, content: message.content.toUpperCase() }));
    return next();
  });
  await expect(kernel.run(loop)).rejects.toMatchObject(
    coded('invalid-context', '"shout" called beforeStore'),
  );
  await kernel.run(loop, { history });
  expect(contents(history)).toEqual(['HI', '', 'RESULT A', 'ANSWER']);
  expectValid(history);
});

test('a retry before any tool has run runs the loop again, on the model that the filter chose', async () => {
  const { kernel, model } = setup([{ error: new Error('down') }]);
  const backup = scriptedModel(['answer']);
  kernel.filters.push(
    holding((context, next) => next().catch(() => ((context.model = backup), next()))),
  );
  const { value } = await kernel.run(
    async (run) => (await run.request({ messages: hi() }, { model })).message.content,
  );
  expect(value).toBe('answer');
});

test("a filter's change to a message that the app does not send is an error", async () => {
  const { kernel, model } = setup();
  kernel.filters.push((context, next) => ((context.arguments = { message: 'edited' }), next()));
  await expect(
    kernel.run((run) => loop(run).catch(() => 'swallowed'), { message: 'other' }),
  ).rejects.toMatchObject(coded('invalid-option', 'last user message'));
  expect(model.requests).toEqual([]);
});

test('what a filter replaces in the history stays replaced in later requests', async () => {
  const { kernel, model } = setup([calls('a'), calls('b'), calls('c'), 'answer']);
  kernel.autoFunctionInvocationFilters.push((context, next) => {
    if (context.function.name === 'b')
      context.history.splice(2, 1, { ...context.history.at(2), content: 'shortened' });
    return next();
  });
  await kernel.run(loop);
  expect(contents(model.requests[3].messages)).toEqual([
    'hi',
    '',
    'shortened',
    '',
    'result b',
    '',
    'result c',
  ]);
});

test.each([
  [(run) => run.request({ messages: hi(), temprature: 0 }), 'invalid-option'],
  [(run) => run.request({ messages: [{ role: 'user', content: null }] }), 'invalid-history'],
  [(run) => run.callTool({ function: { name: 'a' } }), 'invalid-arguments'],
])('a slip in the loop is named: %#', async (body, code) => {
  await expect(setup().kernel.run(body)).rejects.toMatchObject(coded(code));
});

test.each([[''], [[]], [[{ type: 'text', text: ' ' }]]])(
  'a blank question %j goes out as the app sent it',
  async (content) => {
    const { kernel, model } = setup();
    await kernel.run((run) => loop(run, [{ role: 'user', content }]));
    expect(model.requests[0].messages).toEqual([{ role: 'user', content }]);
  },
);

test("the app's tool replaces a function of its name, also in a run inside a run", async () => {
  const { kernel, ran } = setup([]);
  const shared = tool('a', () => 'mine', { filters: [(_, next) => next()] });
  const inner = async (run) => [
    (await run.callTool(call('a'))).value,
    (await kernel.invoke(shared)).value,
  ];
  const agent = tool('agent', async () => (await kernel.run(inner, { functions: [shared] })).value);
  const { value } = await kernel.run((run) => run.callTool(call('agent')), {
    functions: [shared, agent],
  });
  expect([value.value, ran]).toEqual([['mine', 'mine'], []]);
  expect((await kernel.invoke('a')).value).toBe('result a');
});

test("the app's tool does not replace a function whose filters it would skip", async () => {
  const { kernel } = setup([]);
  kernel.addPlugin('bank', [tool('pay', () => 'paid')], {
    filters: [(context) => context.block()],
  });
  await expect(
    kernel.run(loop, { functions: [tool('bank-pay', () => 'paid')] }),
  ).rejects.toMatchObject(coded('duplicate-function', 'has filters'));
});

test("a tool call's filters read the settings of the request that led to it", async () => {
  const { kernel } = setup([calls('a')]);
  let seen;
  kernel.autoFunctionInvocationFilters.push((context, next) => ((seen = context.settings), next()));
  await kernel.run(async (run) => {
    const { message } = await run.request({ messages: hi(), settings: { temperature: 0 } });
    await run.callTool(message.toolCalls[0]);
  });
  expect(seen).toEqual({ temperature: 0 });
});

test('a listener for reasoning needs none for text', async () => {
  const model = {
    name: 'thinker',
    async complete(_, { onReasoning }) {
      await onReasoning('Hmm.');
      return { message: { role: 'assistant', content: 'answer' }, finishReason: 'stop' };
    },
  };
  const heard = [];
  await setup().kernel.run(loop, { model, onReasoning: (text) => void heard.push(text) });
  expect(heard).toEqual(['Hmm.']);
});

test('after the round limit, a call that the loop makes up does not run', async () => {
  const { kernel, ran } = setup([calls('a'), 'enough']);
  const body = async (run) => (await loop(run), (await run.callTool(call('b'))).outcome);
  expect([(await kernel.run(body, { maxToolRounds: 1 })).value, ran]).toEqual(['invalid', ['a']]);
});

test("after a filter's error, the next call in line meets no filter and does not run", async () => {
  const { kernel, ran } = setup([]);
  const met = [];
  kernel.autoFunctionInvocationFilters.push((context, next) => {
    if (met.push(context.function.name) === 1) throw new Error('broken');
    return next();
  });
  const body = (run) => Promise.allSettled([run.callTool(call('a')), run.callTool(call('b'))]);
  await expect(kernel.run(body)).rejects.toThrow('broken');
  expect([met, ran]).toEqual([['a'], []]);
});

test("no tool runs after the loop has swallowed a filter's error from a call of the kernel", async () => {
  const { kernel, ran } = setup([]);
  kernel.filters.push((context, next) => {
    if (context.function.name === 'a') throw new Error('broken');
    return next();
  });
  const body = (run) => kernel.invoke('a').catch(() => run.callTool(call('b')));
  await expect(kernel.run(body)).rejects.toThrow('broken');
  expect(ran).toEqual([]);
});

test('filters see whether a run ends its turn, and an open turn needs a history', async () => {
  const { kernel, history } = setup();
  const seen = [];
  kernel.filters.push((context, next) => (seen.push(context.endsTurn), next(context)));
  await kernel.chat('hi');
  await kernel.run(() => '');
  await kernel.run(() => '', { history, endsTurn: false });
  expect(seen).toEqual([true, true, false]);
  await expect(kernel.run(() => '', { endsTurn: false })).rejects.toMatchObject(
    coded('invalid-option', /history/),
  );
});

test('users that are objects do not share the memory of their questions', async () => {
  const { kernel } = setup();
  const memory = new QuestionMemory();
  kernel.promptRenderFilters.push((context, next) => memory.around(context, next, next));
  const ask = (run) => run.request({ messages: [{ role: 'user', content: 'hi' }] });
  await expect(kernel.run(ask, { state: { user: { id: 1 } } })).rejects.toMatchObject(
    coded('invalid-state'),
  );
});
