// An app's own loop may trim, edit, reorder and repeat what it is given, and run requests side by side.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { ChatHistory, promptFunction, textOf } from 'kernel-filters';
import { z } from 'zod';
import { calls, coded, contents, expectValid, holding, results, setup, tool } from './fixtures.js';

const user = (content) => ({ role: 'user', content });
const resultOf = ({ id }, content) => ({ role: 'tool', toolCallId: id, content });
const lastQuestion = (messages) => messages.findLast(({ role }) => role === 'user').content;

/** `prepare` may change the messages of each request. */
async function loop(run, messages, prepare = (given, _step) => given) {
  for (let step = 0; ; step++) {
    const { message } = await run.request({ messages: prepare(messages, step) });
    if (!message.toolCalls?.length) return message.content;
    messages.push(message);
    for (const call of message.toolCalls) {
      messages.push(resultOf(call, (await run.callTool(call)).content));
    }
  }
}

const QUESTION = 'My code is 4711';
const marked = (message) => ({ ...message, providerData: { provider: 'p', fields: { cache: 1 } } });

test.each([
  ['adds a user message', (messages) => [...messages, user('Go on')]],
  ['marks the question for a cache', (messages) => messages.with(0, marked(messages[0]))],
  ['adds to the question', (messages) => messages.with(0, user(`${QUESTION}. Hurry.`))],
  [
    'adds to the question and asks another',
    (messages) => [...messages.with(0, user(`${QUESTION}. Hurry.`)), user('Go on')],
  ],
])(
  'what a function filter took out of the question stays out when the loop %s',
  async (_, edit) => {
    const { kernel, model } = setup([calls('a'), 'answer']);
    kernel.filters.push((context, next) => {
      if (context.function.isChat) context.arguments.message = 'My code is hidden';
      return next();
    });
    const prepare = (messages, step) => (step === 0 ? messages : edit(messages));
    await kernel.run((run) => loop(run, [user(QUESTION)], prepare), { message: QUESTION });
    expect(model.requests[1].messages[0].content).toMatch('My code is hidden');
    expect(JSON.stringify(model.requests)).not.toMatch('4711');
  },
);

test('a function filter that edits the question leaves earlier turns alone', async () => {
  const { kernel, model } = setup();
  kernel.filters.push((context, next) => ((context.arguments.message += '!'), next()));
  const messages = [user('hi'), { role: 'assistant', content: 'Hello.' }, user('hi')];
  await kernel.run((run) => loop(run, messages), { message: 'hi' });
  expect(contents(model.requests[0].messages)).toEqual(['hi', 'Hello.', 'hi!']);
});

test.each([
  ['trims an earlier turn', (messages) => [...messages.slice(2), user('Go on')], ['Go on']],
  ['marks the question for a cache', (messages) => messages.with(2, marked(messages[2])), []],
])(
  'prompt filters see the question once, and their message stays, when the loop %s',
  async (_, edit, later) => {
    const { kernel, model } = setup([calls('a'), 'answer']);
    const seen = [];
    kernel.promptRenderFilters.push((context, next) => {
      seen.push(context.arguments.message);
      if (context.arguments.message === 'new')
        context.addMessage({ role: 'system', content: 'Rule' });
      return next();
    });
    const messages = [user('old'), { role: 'assistant', content: 'Hello.' }, user('new')];
    await kernel.run((run) => loop(run, messages, (given, step) => (step ? edit(given) : given)));
    expect(seen).toEqual(['old', 'new', ...later]);
    expect(contents(model.requests[1].messages)).toContain('Rule');
  },
);

test("loops that run side by side never get each other's messages", async () => {
  for (let lag = 0; lag < 40; lag++) {
    const { kernel, model } = setup(({ messages }) =>
      messages.length < 7 ? { text: messages[0].content, ...calls('a') } : 'done',
    );
    const after = async (ticks, run, name) => {
      for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
      return loop(run, [user(name)]);
    };
    await kernel.run((run) => Promise.all([after(0, run, 'left'), after(lag, run, 'right')]));
    for (const { messages } of model.requests) {
      expectValid({ messages });
      const texts = contents(messages.filter(({ role }) => role !== 'tool'));
      expect(new Set(texts).size).toBe(1);
    }
  }
});

test('an answer that is sent back is asked again in its own conversation', async () => {
  const { kernel } = setup(({ messages }) =>
    lastQuestion(messages) === 'Again' ? `good ${messages[0].content}` : 'bad',
  );
  kernel.filters.push((context, next) => {
    context.beforeFinish((answer) => (answer === 'bad' ? 'Again' : undefined));
    return next();
  });
  const { value } = await kernel.run((run) =>
    Promise.all(['left', 'right'].map((name) => loop(run, [user(name)]))),
  );
  expect(value).toEqual(['good left', 'good right']);
});

test('a history keeps the results that the loop gave itself, in its own order', async () => {
  const { kernel, history } = setup([calls('a', 'b'), 'answer']);
  await kernel.run(
    async (run) => {
      const { message } = await run.request({ messages: [user('hi')] });
      const [first, second] = message.toolCalls;
      const { content } = await run.callTool(second);
      const messages = [user('hi'), message, resultOf(second, content), resultOf(first, 'mine')];
      return (await run.request({ messages })).message.content;
    },
    { history },
  );
  expect(results(history)).toEqual(['result b', 'mine']);
});

test('messages that would leave a history invalid are refused', async () => {
  const { kernel, history } = setup([calls('a'), 'answer']);
  const dropRequest = (messages) => messages.filter(({ toolCalls }) => !toolCalls);
  await expect(
    kernel.run((run) => loop(run, [user('hi')], dropRequest), { history }),
  ).rejects.toMatchObject(coded('invalid-history', 'no such call'));
  expect(results(ChatHistory.fromJSON(history.toJSON()))).toEqual(['result a']);
});

test('a note that a filter takes back is not sent again', async () => {
  const { kernel, model } = setup([calls('a'), calls('b'), 'answer']);
  kernel.autoFunctionInvocationFilters.push(({ function: fn, history }, next) => {
    if (fn.name === 'a') history.addSystemMessage('note');
    else history.splice(contents(history).indexOf('note'), 1);
    return next();
  });
  await kernel.run((run) => loop(run, [user('hi')]));
  const hasNote = model.requests.map(({ messages }) => contents(messages).includes('note'));
  expect(hasNote).toEqual([false, true, false]);
});

test.each([
  ['text', (text) => JSON.stringify(JSON.parse(text))],
  ['an object', (text) => JSON.parse(text)],
])(
  "a loop that parses the arguments and passes %s still runs the model's own call",
  async (_, pass) => {
    const { kernel, ran } = setup([
      calls(
        { name: 'find', arguments: '{"id": 1390218847561203713}' },
        { name: 'a', arguments: '{"' },
      ),
    ]);
    const parameters = z.object({ id: z.coerce.string() });
    kernel.addFunction(tool('find', ({ id }) => id, { parameters }));
    const { value } = await kernel.run(async (run) => {
      const { message } = await run.request({ messages: [user('hi')] });
      return Promise.all(
        message.toolCalls.map((call) => run.callTool({ ...call, arguments: pass(call.arguments) })),
      );
    });
    expect(value).toMatchObject([{ value: '1390218847561203713' }, { outcome: 'invalid' }]);
    expect(ran).toEqual([]);
  },
);

test('a call that reuses an id starts afresh', async () => {
  const { kernel, ran } = setup(({ messages }) =>
    messages.length === 1 ? calls('a') : `on ${messages[0].content}`,
  );
  kernel.addFunction(promptFunction({ name: 'agent', template: '{{$topic}}', tools: ['a'] }));
  kernel.autoFunctionInvocationFilters.push((context, next) =>
    context.function.name === 'b' ? context.block('No.') : next(),
  );
  const { value } = await kernel.run(async (run) => {
    const ask = async (name, args) =>
      (await run.callTool({ id: '1', name, arguments: args })).content;
    return [
      await ask('agent', '{"topic":"x"}'),
      await ask('agent', '{"topic":"y"}'),
      await ask('b', ''),
    ];
  });
  expect(value).toEqual(['on x', 'on y', 'The tool did not run. No.']);
  expect(ran).toEqual(['a', 'a']);
});

test('a tool that runs under a changed call still forbids a retry of the loop', async () => {
  const { kernel, ran } = setup(() => calls({ name: 'math-double', arguments: { n: 1 } }));
  kernel.filters.push(holding((context, next) => (context.parent ? next() : next().then(next))));
  const body = async (run) => {
    const { message } = await run.request({ messages: [user('hi')] });
    return run.callTool({ ...message.toolCalls[0], arguments: '{"n":2}' });
  };
  await expect(kernel.run(body)).rejects.toMatchObject(coded('retry-after-tool'));
  expect(ran).toEqual(['double']);
});

test('a tool may make calls of its own run, which take turns inside its place', async () => {
  const { kernel } = setup([]);
  const log = [];
  const call = (name, id) => ({ id, name, arguments: '{}' });
  let lent;
  const functions = [
    tool('step', async () => void log.push(log.push('start') && (await sleep(2, 'end')))),
    tool('batch', () => Promise.all(['x', 'y'].map((id) => lent.callTool(call('step', id))))),
  ];
  await kernel.run(
    (run) => {
      lent = run;
      return Promise.all([run.callTool(call('batch', '1')), run.callTool(call('step', '2'))]);
    },
    { functions, signal: AbortSignal.timeout(2000) },
  );
  expect(log).toEqual(['start', 'end', 'start', 'end', 'start', 'end']);
});

test("a loop's copies of stored turns are not edited or withheld again", async () => {
  const { kernel, history } = setup([{ text: 'remark', ...calls('a') }, 'one', 'two']);
  await kernel.chat('first', { history });
  kernel.filters.push(async (context, next) => {
    context.beforeStore((message) => ({ ...message, content: `${textOf(message.content)}!` }));
    await next();
    context.result = { value: 'replaced' };
  });
  const messages = [...JSON.parse(JSON.stringify(history.messages)), user('first')];
  await kernel.run((run) => loop(run, messages), { history });
  expect(contents(history)).toEqual(['first', 'remark', 'result a', 'one', 'first!', 'replaced!']);
});

test('a file that a function filter took out of the question is not sent', async () => {
  const { kernel, model } = setup();
  kernel.filters.push((context, next) => ((context.arguments.files = []), next()));
  const text = { type: 'text', text: 'Read this' };
  const message = [text, { type: 'file', mediaType: 'text/plain', url: 'data:text/plain,secret' }];
  await kernel.run((run) => loop(run, [user(message)]), { message });
  expect(contents(model.requests[0].messages)).toEqual([[text]]);
});

test('a call that is made several times at once leaves a valid history with each result', async () => {
  const { kernel, history } = setup([]);
  let count = 0;
  const call = { id: 'same', name: 'count', arguments: '{}' };
  await kernel.run((run) => Promise.all([call, call, call].map(run.callTool)), {
    history,
    functions: [tool('count', () => ++count)],
  });
  expect(contents(history)).toEqual(['', '1', '', '2', '', '3']);
});

test('a repeated call gets no tool that its own request did not offer', async () => {
  const { kernel, ran } = setup([calls('b'), calls('a')]);
  await kernel.run(async (run) => {
    const { message } = await run.request({ messages: [user('hi')], tools: ['a'] });
    await run.callTool(message.toolCalls[0]);
    await run.request({ messages: [user('other')] });
    await run.callTool(message.toolCalls[0]);
  });
  expect(ran).toEqual([]);
});

test('a question that repeats a stored one is a new message, also after a trim', async () => {
  const { kernel, model } = setup([calls('a'), 'done']);
  const history = new ChatHistory()
    .addUserMessage('first')
    .addAssistantMessage('one')
    .addUserMessage('yes')
    .addAssistantMessage('two');
  kernel.filters.push({
    onFunctionInvocation(context, next) {
      if (context.function.isChat)
        context.beforeStore((message) => ({ ...message, content: `${textOf(message.content)}!` }));
      return next();
    },
    async onAutoFunctionInvocation(context, next) {
      await next();
      context.history.addSystemMessage('note');
    },
  });
  const messages = [...structuredClone(history.slice(2)), user('yes')];
  await kernel.run((run) => loop(run, messages), { history });
  expect(contents(model.requests[1].messages)).toEqual([
    'yes',
    'two',
    'yes',
    '',
    'result a',
    'note',
  ]);
  expect(contents(history).slice(0, 3)).toEqual(['yes', 'two', 'yes!']);
});
