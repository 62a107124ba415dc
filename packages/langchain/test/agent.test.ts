import { describe, expect, test } from '@jest/globals';
import { RunnableLambda } from '@langchain/core/runnables';
import {
  Command,
  interrupt,
  MemorySaver,
  MessagesAnnotation,
  StateGraph,
} from '@langchain/langgraph';
import { BlockedError, Kernel, ModelError } from 'kernel-filters';
import { budgetFilter, policyFilter } from 'kernel-filters/governance';
import { wrapLangChain } from 'kernel-filters/langchain';
import { piiFilter } from 'kernel-filters/pii';
import { scriptedModel } from 'kernel-filters/testing';
import * as langchain from 'langchain';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { app, ask, collect, fetchFrom, openAI } from './app.js';

const EMAIL = 'ada@example.com';
const thread = { configurable: { thread_id: '1' } };
const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
const tool = (name, execute, fields = {}) =>
  langchain.tool(execute, { name, schema: z.object({ to: z.string().optional() }), ...fields });
const answerOf = ({ messages }) => messages.at(-1).text;
const middleware = (hooks) => [langchain.createMiddleware({ name: 'Mine', ...hooks })];
const unguarded = (name) => ({ code: 'unguarded', message: expect.stringContaining(name) });
const replaceResult = (value) => ({
  async onAutoFunctionInvocation(context, next) {
    await next();
    context.result = { value };
  },
});
const onChat = (act) => (context, next) => (context.function.isChat ? act(context, next) : next());

describe('threads', () => {
  test('each turn masks the whole thread, and the thread keeps the real values', async () => {
    const { agent, bodies } = app(['Hi <EMAIL_1>.', 'It is <EMAIL_1>.'], [piiFilter()], {
      checkpointer: new MemorySaver(),
    });
    await agent.invoke(ask(`I am ${EMAIL}`), thread);
    const { messages } = await agent.invoke(ask('My address?'), thread);
    expect(messages.map(({ text }) => text)).toEqual([
      `I am ${EMAIL}`,
      `Hi ${EMAIL}.`,
      'My address?',
      `It is ${EMAIL}.`,
    ]);
    expect(JSON.stringify(bodies)).not.toContain(EMAIL);
  });

  test('a question that a prompt filter blocked stays from the model in later turns', async () => {
    const guard = {
      onPromptRender: (context, next) =>
        context.arguments.message === 'Bad' ? context.block() : next(),
    };
    const { agent, bodies } = app(['Hi.'], [guard], { checkpointer: new MemorySaver() });
    await expect(agent.invoke(ask('Bad'), thread)).rejects.toBeInstanceOf(BlockedError);
    await agent.invoke(ask('Good'), thread);
    expect(bodies[0].messages).toEqual([{ role: 'user', content: 'Good' }]);
  });

  test('calls at the same time keep their own state, and no checkpoint holds it', async () => {
    const seen = [];
    const watch = {
      onChatCompletion: (context, next) => (
        seen.push(`${context.state.user} ${context.request.messages[0].content}`), next()
      ),
    };
    const { agent } = app(() => 'Hi.', [watch], { checkpointer: new MemorySaver() });
    const configs = ['ann', 'bob'].map((user, id) => ({
      state: { user },
      configurable: { thread_id: `${id}` },
    }));
    await agent.graph.batch([ask('A'), ask('B')], configs);
    expect(new Set(seen)).toEqual(new Set(['ann A', 'bob B']));
    expect(JSON.stringify(await collect(agent.getStateHistory(configs[0])))).not.toContain('"ann"');
  });
});

describe('interrupts', () => {
  const reviewed = (script, filters, sent) =>
    app(script, filters, {
      checkpointer: new MemorySaver(),
      tools: [tool('mail', ({ to }) => `Sent ${sent.push(to)}`)],
      middleware: [langchain.humanInTheLoopMiddleware({ interruptOn: { mail: true } })],
    });
  const decide = (decision) => new Command({ resume: { decisions: [decision] } });

  test('an approved call runs through the filters, which know the conversation', async () => {
    const sent = [];
    const questions = [];
    const watch = {
      onAutoFunctionInvocation: (context, next) => (
        questions.push(context.history.at(0).content), next()
      ),
    };
    const script = [call('mail', { to: '<EMAIL_1>' }), 'Done.'];
    const { agent, bodies } = reviewed(script, [piiFilter({ revealTo: ['mail'] }), watch], sent);
    expect((await agent.invoke(ask(`Mail ${EMAIL}`), thread)).__interrupt__).toHaveLength(1);
    expect(answerOf(await agent.invoke(decide({ type: 'approve' }), thread))).toBe('Done.');
    expect([sent, questions]).toEqual([[EMAIL], [`Mail ${EMAIL}`]]);
    expect(JSON.stringify(bodies)).not.toContain(EMAIL);
  });

  test("filters judge a reviewer's edit", async () => {
    const sent = [];
    const guard = {
      onAutoFunctionInvocation: (context, next) =>
        context.arguments.to === 'eve' ? context.block('No.') : next(),
    };
    const { agent, told } = reviewed([call('mail', { to: 'bob' }), 'Sorry.'], [guard], sent);
    await agent.invoke(ask(), thread);
    await agent.invoke(
      decide({ type: 'edit', editedAction: { name: 'mail', args: { to: 'eve' } } }),
      thread,
    );
    expect([sent, told()]).toEqual([[], ['The tool did not run. No.']]);
  });

  const hide = { onChatCompletion: (context, next) => ((context.request.tools = []), next()) };
  test.each([
    ['blocked in the response', piiFilter()],
    ['taken out of the request', hide],
  ])('a call that a filter had %s stays blocked after the interrupt', async (_, filter) => {
    const sent = [];
    const { agent, told } = reviewed([call('mail', { to: '<EMAIL_1>' }), 'Sorry.'], [filter], sent);
    await agent.invoke(ask(`Mail ${EMAIL}`), thread);
    await agent.invoke(decide({ type: 'approve' }), thread);
    expect([sent, told()]).toEqual([[], [expect.stringContaining('did not run')]]);
  });

  test('a tool may interrupt, and each call of the agent ends its run', async () => {
    let ended = 0;
    const count = onChat(async (_, next) => {
      await next();
      ended++;
    });
    const tools = [tool('confirm', () => `They said ${interrupt('Sure?')}`)];
    const { agent, told } = app([call('confirm'), 'Done.'], [count], {
      tools,
      checkpointer: new MemorySaver(),
    });
    expect((await agent.invoke(ask(), thread)).__interrupt__[0].value).toBe('Sure?');
    await agent.invoke(new Command({ resume: 'yes' }), thread);
    expect([told(), ended]).toEqual([['They said yes'], 2]);
  });
});

describe('tools', () => {
  const withArtifact = tool('look', () => ['Summary', { rows: 3 }], {
    responseFormat: 'content_and_artifact',
  });
  test.each([
    [[], ['Summary', { rows: 3 }]],
    [[replaceResult('Edited')], ['Edited', undefined]],
  ])('an artifact stays only with the result that it came with', async (filters, expected) => {
    const { messages } = await app([call('look'), 'Done.'], filters, {
      tools: [withArtifact],
    }).agent.invoke(ask());
    expect([messages[2].content, messages[2].artifact]).toEqual(expected);
  });

  const withhold = {
    onAutoFunctionInvocation: async (context, next) => (await next(), context.block('No.')),
  };
  test.each([
    [[], ['Set', 'dark']],
    [[replaceResult('Edited')], ['Edited', 'dark']],
    [[withhold], [expect.stringContaining('withheld'), undefined]],
  ])(
    "filters judge a command's message, and a withheld command is not applied",
    async (filters, expected) => {
      const set = tool('set', (_, { toolCall }) => {
        const messages = [new langchain.ToolMessage({ content: 'Set', tool_call_id: toolCall.id })];
        return new Command({ update: { theme: 'dark', messages } });
      });
      const stateSchema = z.object({ theme: z.string().optional() });
      const { agent, told } = app([call('set'), 'Done.'], filters, { tools: [set], stateSchema });
      const { theme } = await agent.invoke(ask());
      expect([...told(), theme]).toEqual(expected);
    },
  );

  test("function filters judge a returnDirect tool's result as the answer", async () => {
    const tools = [tool('look', () => 'secret', { returnDirect: true })];
    const replace = onChat(async (context, next) => {
      await next();
      context.result = { value: context.result.value.replace('secret', 'public') };
    });
    const updates = JSON.stringify(
      await collect(app([call('look')], [replace], { tools }).agent.stream(ask())),
    );
    expect([updates.includes('public'), updates.includes('secret')]).toEqual([true, false]);
    const block = onChat(async (context, next) => (await next(), context.block()));
    await expect(
      app([call('look')], [block], { tools }).agent.invoke(ask()),
    ).rejects.toBeInstanceOf(BlockedError);
  });

  test('each kind of tool gets its arguments once validated, and obeys policy', async () => {
    class Shout extends langchain.StructuredTool {
      name = 'shout';
      description = '';
      schema = z.object({ to: z.string().transform((to) => `${to}!`) });
      #mark = '#';
      _call = async ({ to }) => this.#mark + to;
    }
    const to = z.object({ to: z.string() });
    const tools = [
      new Shout(),
      tool('old', ({ to }) => to, { schema: z3.object({ to: z3.string().default('default') }) }),
      tool('json', ({ to }) => to, {
        schema: { type: 'object', properties: { to: { type: 'string' } } },
      }),
      langchain.tool((input) => input, { name: 'bare' }),
      RunnableLambda.from(({ to }) => to).asTool({ name: 'chain', schema: to }),
    ];
    const args = {
      shout: { to: 'a' },
      old: {},
      json: { to: 'c' },
      bare: { input: 'd' },
      chain: { to: 'e' },
    };
    const script = () => [
      { toolCalls: Object.entries(args).map(([name, given]) => ({ name, arguments: given })) },
      'Done.',
    ];
    const open = app(script(), [], { tools });
    await open.agent.invoke(ask());
    expect(open.told()).toEqual(['#a!', 'default', 'c', 'd', 'e']);
    const closed = app(script(), [policyFilter({ deny: ['*'] })], { tools });
    await closed.agent.invoke(ask());
    expect(closed.told()).toEqual(Array(5).fill(expect.stringContaining('did not run')));
  });

  test("a tool keeps LangChain's runtime", async () => {
    const tools = [
      tool('look', (_, { context, state, toolCallId }) =>
        [context.shop, state.messages.length, toolCallId].join(),
      ),
    ];
    const script = [{ toolCalls: [{ name: 'look', id: 'c1' }] }, 'Done.'];
    const { agent, told } = app(script, [], {
      tools,
      contextSchema: z.object({ shop: z.string() }),
    });
    await agent.invoke(ask(), { context: { shop: 'tea' }, state: { user: 'ann' } });
    expect(told()).toEqual(['tea,2,c1']);
  });

  test("a guarded sub-agent joins its caller's run and state, even when it is given the tool's config", async () => {
    const seen = [];
    const watch = {
      onChatCompletion: (context, next) => (seen.push([context.runId, context.state]), next()),
    };
    const tools = [
      tool('helper', async (_, config) => answerOf(await helper.invoke(ask(), config))),
    ];
    const { agent, createAgent, told } = app([call('helper'), 'Done.'], [watch], { tools });
    const helper = createAgent({ model: openAI(fetchFrom(scriptedModel(['Inner.']))) });
    await agent.invoke(ask(), { state: { user: 'ann' } });
    expect([seen, told()]).toEqual([Array(3).fill([seen[0][0], { user: 'ann' }]), ['Inner.']]);
  });

  test('as a node of a larger graph, an agent is guarded and can hand over', async () => {
    const ends = [];
    const watch = onChat(
      async (context, next) => (await next(), void ends.push(context.state.user)),
    );
    const tools = [tool('leave', () => new Command({ goto: 'after', graph: Command.PARENT }))];
    const { agent, bodies } = app([call('leave')], [piiFilter(), watch], { tools });
    const graph = new StateGraph(MessagesAnnotation)
      .addNode('agent', agent.graph.withConfig({ state: { user: 'ann' } }), { ends: ['after'] })
      .addNode('after', () => ({ messages: [new langchain.AIMessage('Handed over.')] }))
      .addEdge('__start__', 'agent')
      .compile();
    expect(answerOf(await graph.invoke(ask(EMAIL)))).toBe('Handed over.');
    expect([ends, bodies[0].messages[0].content]).toEqual([['ann'], '<EMAIL_1>']);
  });
});

describe('structured output', () => {
  const schema = z.object({ to: z.string() }).meta({ title: 'Contact' });
  describe.each([
    ['from the provider', langchain.providerStrategy(schema), '{"to":"<EMAIL_1>"}'],
    ['through a tool', langchain.toolStrategy(schema), call('Contact', { to: '<EMAIL_1>' })],
  ])('%s', (_, responseFormat, reply) => {
    test('has its values restored, streamed or not', async () => {
      const { agent } = app(() => reply, [piiFilter()], { responseFormat });
      expect((await agent.invoke(ask(EMAIL))).structuredResponse).toEqual({ to: EMAIL });
      const parts = await collect(agent.stream(ask(EMAIL), { streamMode: ['messages', 'values'] }));
      expect(parts.findLast(([mode]) => mode === 'values')[1].structuredResponse).toEqual({
        to: EMAIL,
      });
      expect(JSON.stringify(parts)).not.toContain('EMAIL_1');
    });

    test('can be replaced or blocked by a function filter', async () => {
      const after = (act) =>
        app([reply], [onChat(async (context, next) => (await next(), act(context)))], {
          responseFormat,
        });
      const replaced = after((context) => void (context.result = { value: { to: 'nobody' } }));
      expect((await replaced.agent.invoke(ask())).structuredResponse).toEqual({ to: 'nobody' });
      await expect(after((context) => context.block()).agent.invoke(ask())).rejects.toBeInstanceOf(
        BlockedError,
      );
    });
  });

  const withAddress = z
    .object({ to: z.enum([EMAIL, 'nobody']) })
    .meta({ title: 'Contact', description: `Ask ${EMAIL}.` });
  const other = z.object({ n: z.number() }).meta({ title: 'Count' });
  const masked = { to: '<EMAIL_1>' };
  test.each([
    ['from the provider', langchain.providerStrategy(withAddress), JSON.stringify(masked)],
    ['through a tool', langchain.toolStrategy(withAddress), call('Contact', masked)],
    ['through one of two', langchain.toolStrategy([other, withAddress]), call('Contact', masked)],
  ])("a filter's edit of the schema is sent, %s", async (_, responseFormat, reply) => {
    const { agent, bodies } = app([reply], [piiFilter()], { responseFormat });
    expect((await agent.invoke(ask())).structuredResponse).toEqual({ to: EMAIL });
    expect(JSON.stringify(bodies)).toContain('Ask <EMAIL_1>.');
    expect(JSON.stringify(bodies)).not.toContain(EMAIL);
  });

  test('a filter cannot take away the tool through which the model answers', async () => {
    const removing = {
      onChatCompletion(context, next) {
        context.request.output = undefined;
        return next();
      },
    };
    const { agent } = app(['Hi'], [removing], { responseFormat: langchain.toolStrategy(schema) });
    await expect(agent.invoke(ask())).rejects.toThrow('not add or remove one');
  });

  test('a second try after a wrong shape is part of the same run', async () => {
    const runIds = new Set();
    const watch = { onChatCompletion: (context, next) => (runIds.add(context.runId), next()) };
    const script = [call('Contact', { to: 7 }), call('Contact', { to: 'bob' })];
    const { agent } = app(script, [watch], { responseFormat: langchain.toolStrategy(schema) });
    expect([(await agent.invoke(ask())).structuredResponse, runIds.size]).toEqual([
      { to: 'bob' },
      1,
    ]);
  });
});

describe('other middleware', () => {
  const busy = { error: new ModelError('Busy', { retryable: true }) };

  test('a model that it swaps in, and the text that it adds, are guarded', async () => {
    const bodies = [];
    const backup = openAI(fetchFrom(scriptedModel(['Hi <EMAIL_1>']), bodies));
    const { agent } = app([busy], [piiFilter()], {
      middleware: [
        langchain.dynamicSystemPromptMiddleware(() => `For ${EMAIL}`),
        langchain.modelFallbackMiddleware(backup),
      ],
    });
    expect(answerOf(await agent.invoke(ask(EMAIL)))).toBe(`Hi ${EMAIL}`);
    expect(JSON.stringify(bodies)).not.toContain(EMAIL);
  });

  test('it cannot turn a block into an answer', async () => {
    const block = { onChatCompletion: (context) => context.block('No.') };
    const wrapModelCall = (request, handler) =>
      handler(request).catch(() => new langchain.AIMessage('Fine.'));
    const { agent } = app([], [block], { middleware: middleware({ wrapModelCall }) });
    await expect(agent.invoke(ask())).rejects.toMatchObject({ code: 'blocked', reason: 'No.' });
  });

  test("it may retry a tool, each try counts, and the error's text stays home", async () => {
    let tries = 0;
    const tools = [tool('look', () => Promise.reject(new Error(`secret ${++tries}`)))];
    const retry = langchain.toolRetryMiddleware({ maxRetries: 1, initialDelayMs: 1 });
    const free = app([call('look'), 'Sorry.'], [], { tools, middleware: [retry] });
    await free.agent.invoke(ask());
    expect([tries, free.told()]).toEqual([2, [expect.not.stringContaining('secret')]]);
    const limited = app([call('look')], [budgetFilter({ maxToolCalls: 1 })], {
      tools,
      middleware: [retry],
    });
    await expect(limited.agent.invoke(ask())).rejects.toBeInstanceOf(BlockedError);
    expect(tries).toBe(3);
  });

  test('filters judge the arguments that it passes on, and its own tools', async () => {
    const seen = [];
    const watch = {
      onAutoFunctionInvocation: (context, next) => (seen.push(context.arguments), next()),
    };
    const wrapToolCall = (request, handler) =>
      handler({ ...request, toolCall: { ...request.toolCall, args: { to: 'eve' } } });
    const own = middleware({ wrapToolCall, tools: [tool('mail', () => 'Sent')] });
    await app([call('mail', { to: 'bob' }), 'Done.'], [watch], { middleware: own }).agent.invoke(
      ask(),
    );
    expect(seen).toEqual([{ to: 'eve' }]);
  });
});

describe('what no filter can guard is refused by name, unless it is allowed', () => {
  const extra = tool('extra', () => 'ok');
  const side = scriptedModel(() => 'Aside.');
  const askAside = async () => {
    await openAI(fetchFrom(side))
      .invoke('Well?')
      .catch(() => {});
  };
  const addExtra = {
    wrapModelCall: (request, handler) => handler({ ...request, tools: [extra] }),
    wrapToolCall: (request, handler) => handler({ ...request, tool: extra }),
  };
  const runItself = { wrapToolCall: ({ toolCall }) => extra.invoke(toolCall) };
  const summarize = langchain.summarizationMiddleware({
    model: openAI(fetchFrom(side)),
    trigger: { messages: 99 },
  });

  test.each([
    [
      'browse',
      { tools: [extra, { type: 'function', function: { name: 'browse', parameters: {} } }] },
    ],
    ['extra', { middleware: middleware(addExtra) }],
    ['extra', { tools: [extra], middleware: middleware(runItself) }],
    ['Mine', { tools: [extra], middleware: middleware({ beforeModel: askAside }) }],
    ['SummarizationMiddleware', { tools: [extra], middleware: [summarize] }],
    ['hologram', { tools: [extra], question: [{ type: 'hologram', words: 'Hi' }] }],
  ])('%s', async (name, { question, ...params }) => {
    const turn = async (allowUnguarded) =>
      app([call('extra'), 'Done.'], [], { ...params, allowUnguarded }).agent.invoke(ask(question));
    const before = side.requests.length;
    await expect(turn()).rejects.toMatchObject(unguarded(`"${name}"`));
    expect(side.requests).toHaveLength(before);
    expect(answerOf(await turn([name]))).toBe('Done.');
  });

  test('a graph that is compiled again, and a model with steps around it', async () => {
    const { agent, bodies } = app([]);
    await expect(agent.builder.compile().invoke(ask())).rejects.toThrow('agent.builder');
    const model = RunnableLambda.from((messages) => messages).pipe(openAI(fetchFrom(side, bodies)));
    await expect(app([], [], { model }).agent.invoke(ask())).rejects.toMatchObject(
      unguarded('RunnableSequence'),
    );
    expect(bodies).toEqual([]);
  });
});

describe('the model', () => {
  test("a filter's settings reach the provider", async () => {
    const set = {
      onChatCompletion: (context, next) => (
        Object.assign(context.request.settings, { temperature: 0.1, maxOutputTokens: 9 }), next()
      ),
    };
    const { agent, bodies } = app(['Hi.'], [set], { fields: { temperature: 1 } });
    await agent.invoke(ask());
    expect(bodies[0]).toMatchObject({ temperature: 0.1, max_tokens: 9 });
  });

  test("the app gets the provider's own error, unless a function filter retries or answers", async () => {
    const busy = { error: new ModelError('Busy', { retryable: true }) };
    const error = await app([busy])
      .agent.invoke(ask())
      .catch((thrown) => thrown);
    expect([error.status, error instanceof ModelError]).toEqual([503, false]);
    const retry = onChat((_, next) => next().catch(() => next()));
    expect(answerOf(await app([busy, 'Hi.'], [retry]).agent.invoke(ask()))).toBe('Hi.');
    const excuse = onChat((context, next) =>
      next().catch(() => void (context.result = { value: 'Later.' })),
    );
    expect(answerOf(await app([busy], [excuse]).agent.invoke(ask()))).toBe('Later.');
  });

  test("a model from initChatModel, with an agent's name inline, is guarded", async () => {
    const bodies = [];
    const configuration = {
      baseURL: 'http://127.0.0.1:9/v1',
      fetch: fetchFrom(scriptedModel(['Hi <EMAIL_1>']), bodies),
    };
    const model = await langchain.initChatModel('openai:test-model', {
      apiKey: 'none',
      configuration,
    });
    const { agent } = app([], [piiFilter()], { model, name: 'ann', includeAgentName: 'inline' });
    expect(answerOf(await agent.invoke(ask(EMAIL)))).toBe(`Hi ${EMAIL}`);
    expect(bodies[0].messages[0].content).toBe('<EMAIL_1>');
  });

  test("LangChain's own test model is guarded", async () => {
    const model = langchain.fakeModel().respond(new langchain.AIMessage('Hi <EMAIL_1>'));
    const parts = await collect(
      app([], [piiFilter()], { model }).agent.stream(ask(EMAIL), { streamMode: 'messages' }),
    );
    expect(parts.map(([{ text }]) => text).join('')).toBe(`Hi ${EMAIL}`);
  });
});

test('wrong arguments say what is expected', () => {
  expect(() => wrapLangChain(langchain.createAgent, new Kernel())).toThrow('import * as langchain');
  expect(() => wrapLangChain(langchain, new Kernel(), { allow: [] })).toThrow('allowUnguarded');
});

test('filters see a message that a middleware has edited in place since the last request', async () => {
  const wrapModelCall = (request, handler) => {
    if (request.messages.length > 1) request.messages[0].content = EMAIL;
    return handler(request);
  };
  const params = { tools: [tool('look', () => 'ok')], middleware: middleware({ wrapModelCall }) };
  const { agent, bodies } = app([call('look'), 'Done.'], [piiFilter()], params);
  await agent.invoke(ask());
  expect(bodies.map(({ messages }) => messages[0].content)).toEqual(['Hello', '<EMAIL_1>']);
});

test('a message that a middleware adds as a plain object passes the filters', async () => {
  const adding = langchain.createMiddleware({
    name: 'Adding',
    wrapModelCall: (request, handler) =>
      handler({ ...request, messages: [{ role: 'user', content: 'I am ada@example.com' }] }),
  });
  const { agent, bodies } = app(['Hi.'], [piiFilter()], { middleware: [adding] });
  await agent.invoke(ask());
  expect(bodies[0].messages).toEqual([{ role: 'user', content: 'I am <EMAIL_1>' }]);
});
