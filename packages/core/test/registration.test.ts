import { expect, test } from '@jest/globals';
import { checkOptions, Kernel, promptFunction } from 'kernel-filters';
import { z } from 'zod';
import { calls, coded, everyStage, logging, setup, thrownBy, tool } from './fixtures.js';
import { inBothModes } from './modes.js';

const LISTS = [
  'functionInvocationFilters',
  'promptRenderFilters',
  'autoFunctionInvocationFilters',
  'chatCompletionFilters',
];
const entries = (log) => log.filter((line) => line.endsWith('>')).join(' ');

inBothModes('order', ({ chat, invoke, invokePrompt }) => {
  test.each(LISTS)('%s are entered first to last and left last to first', async (list) => {
    const { kernel } = setup([calls('a'), 'answer']);
    const log = [];
    kernel[list].push(logging(log, 'A'), logging(log, 'B'), logging(log, 'C'));
    await chat(kernel, 'hi');
    expect(log.slice(0, 3)).toEqual(['A>', 'B>', 'C>']);
    expect(log.slice(-3)).toEqual(['<C', '<B', '<A']);
  });

  test('a spliced filter takes its place, and position 0 is outermost', async () => {
    const { kernel } = setup();
    const log = [];
    kernel.filters.push(logging(log, 'A'), logging(log, 'B'));
    kernel.functionInvocationFilters.splice(1, 0, logging(log, 'C'));
    kernel.filters.unshift(logging(log, 'D'));
    await invoke(kernel, 'a');
    expect(entries(log)).toBe('D> A> C> B>');
  });

  test('a filter added twice runs twice, and remove takes one entry', async () => {
    const { kernel } = setup();
    const log = [];
    const filter = logging(log, 'A');
    kernel.filters.push(filter, filter);
    await invoke(kernel, 'a');
    expect(kernel.filters.remove(filter)).toBe(true);
    await invoke(kernel, 'a');
    expect(entries(log)).toBe('A> A> A>');
    expect(kernel.filters.remove(() => {})).toBe(false);
  });

  test('a run keeps the chains that it began with, in nested calls too', async () => {
    const { kernel } = setup([calls('outer'), 'answer']);
    kernel.addFunction(tool('outer', (_, context) => context.kernel.invoke('a')));
    const log = [];
    const clear = async (context, next) => {
      context.allowStreaming();
      kernel.filters.splice(0);
      await next();
    };
    kernel.filters.push(clear, logging(log, 'B'));
    await chat(kernel, 'hi');
    await invoke(kernel, 'a');
    expect(entries(log)).toBe('B> B> B>');
  });

  test('a clone has each filter once, and its lists are its own', async () => {
    const { kernel } = setup();
    const log = [];
    kernel.filters.push(logging(log, 'A'));
    const clone = kernel.clone().addFunction(tool('extra', () => 1));
    clone.filters.push(logging(log, 'B'));
    await invoke(kernel, 'a');
    await invoke(clone, 'a');
    expect(entries(log)).toBe('A> A> B>');
    expect(clone.filters.at(0)).toBe(kernel.filters.at(0));
    expect(kernel.findFunction('extra')).toBeUndefined();
  });

  test.each(['chat', 'prompt'])('a %s meets every stage', async (entry) => {
    const { kernel } = setup([calls('a'), 'answer']);
    const log = [];
    kernel.filters.push(everyStage((context, next) => logging(log, context.stage)(context, next)));
    await (entry === 'chat'
      ? chat(kernel, 'hi')
      : invokePrompt(kernel, 'hi', {}, { tools: 'all' }));
    const around = (stage, ...inner) => [`${stage}>`, ...inner.flat(), `<${stage}`];
    expect(log).toEqual(
      around(
        'function-invocation',
        around('prompt-render'),
        around('chat-completion'),
        around('auto-function-invocation', around('function-invocation')),
        around('chat-completion'),
      ),
    );
  });

  test('kernel, plugin, function and call filters nest in that order, unless order says so', async () => {
    const log = [];
    const kernel = new Kernel({ filters: [logging(log, 'kernel')] });
    const fn = tool('f', () => 1, { filters: [logging(log, 'function')] });
    kernel.addPlugin('p', [fn], { filters: [logging(log, 'plugin')] });
    kernel.filters.unshift({ order: 1, onFunctionInvocation: logging(log, 'late') });
    const early = { parts: [{ order: -1, onFunctionInvocation: logging(log, 'early') }] };
    await invoke(kernel, fn, {}, { filters: [logging(log, 'call'), early] });
    expect(entries(log)).toBe('early> kernel> plugin> function> call> late>');
  });

  test("a tool call meets the auto filters of its prompt and of its tool, and no other plugin's", async () => {
    const { kernel } = setup([calls('p-t'), 'answer']);
    const log = [];
    const auto = (name) => ({ filters: [{ onAutoFunctionInvocation: logging(log, name) }] });
    const ask = promptFunction({ name: 'ask', template: 'hi', tools: ['p.t'], ...auto('prompt') });
    kernel.addPlugin('p', [ask, tool('t', () => 1, auto('tool'))], auto('plugin'));
    kernel.addPlugin('other', [tool('t', () => 1)], auto('other'));
    await invoke(kernel, 'p.ask');
    expect(entries(log)).toBe('plugin> prompt> tool>');
  });

  test('the chain of a prompt and a tool that both have filters is built once', async () => {
    const { kernel } = setup((_, i) => (i % 2 ? 'answer' : calls('t', 't')));
    const own = { filters: [{ onAutoFunctionInvocation: logging([], 'own') }] };
    kernel.addFunction(tool('t', () => 1, own));
    kernel.addFunction(promptFunction({ name: 'ask', template: 'hi', tools: ['t'], ...own }));
    let wrapped = 0;
    kernel.filters.push({ wrapFilter: (method) => (wrapped++, method) });
    await invoke(kernel, 'ask');
    const afterFirstRun = wrapped;
    await invoke(kernel, 'ask');
    expect([afterFirstRun > 0, wrapped]).toEqual([true, afterFirstRun]);
  });

  test('state, signal and per-call filters reach nested calls', async () => {
    const { kernel } = setup([calls('outer'), 'answer']);
    kernel.addFunction(tool('outer', (_, context) => context.kernel.clone().invoke('a')));
    const seen = [];
    const state = { user: 'ann' };
    const watch = async (context, next) => {
      context.allowStreaming();
      seen.push(context);
      await next();
    };
    await chat(kernel, 'hi', { state, filters: [watch] });
    expect(seen.map((c) => [c.function.name, c.origin, c.parent?.function.name])).toEqual([
      ['chat', 'code', undefined],
      ['outer', 'model', 'chat'],
      ['a', 'code', 'outer'],
    ]);
    for (const context of seen) {
      expect(context.state).toBe(state);
      expect(context.runId).toBe(seen[0].runId);
      expect(context.root).toBe(seen[0]);
    }
  });
});

test('the per-stage lists are views of the one list', () => {
  const { filters, promptRenderFilters, chatCompletionFilters } = new Kernel();
  const render = async () => {};
  const both = { onPromptRender() {}, onChatCompletion() {} };
  promptRenderFilters.push(render);
  filters.push(both, async () => {});
  expect([...promptRenderFilters]).toEqual([render, both]);
  expect([filters.length, chatCompletionFilters.length]).toEqual([3, 1]);
  expect(chatCompletionFilters.splice(-1, 1)).toEqual([both]);
  expect(filters.remove(render)).toBe(true);
  expect([filters.length, promptRenderFilters.length]).toEqual([1, 0]);
});

test.each([
  ['an object with no filter method', { onFunctionInvoke() {} }],
  ['a method that is not a function', { onPromptRender: true }],
  ['an order that is not a number', { order: Number.NaN, onPromptRender() {} }],
  ['a class', class Guard {}],
  ['a made-up method beside a right one', { onPromptRender() {}, onToolCall() {} }],
  ['a mistyped method beside a right one', { onPromptRender() {}, onChatCompletions() {} }],
  ['a promise', Promise.resolve()],
  ['nothing', undefined],
])('pushing %s throws and adds nothing', (_, filter) => {
  const { filters } = new Kernel();
  expect(thrownBy(() => filters.push(async () => {}, filter)).code).toBe('invalid-filter');
  expect(filters.length).toBe(0);
});

test("a stage's list refuses a filter of another stage", () => {
  const push = () => new Kernel().promptRenderFilters.push({ onChatCompletion() {} });
  expect(thrownBy(push)).toMatchObject(coded('invalid-filter', 'onPromptRender'));
});

test('bad names and schemas are refused with the cause', () => {
  const { kernel } = setup();
  const f = (name) => tool(name, () => 1);
  expect(thrownBy(() => f('a b'))).toMatchObject(coded('invalid-name', 'letters'));
  expect(thrownBy(() => kernel.addPlugin('a.b', [])).code).toBe('invalid-name');
  expect(thrownBy(() => kernel.addPlugin('p', [f('x'.repeat(63))])).code).toBe('invalid-name');
  expect(thrownBy(() => kernel.addPlugin('math', [f('half'), f('double')]))).toMatchObject(
    coded('duplicate-function', '"math-double"'),
  );
  expect(kernel.findFunction('math.half')).toBeUndefined();
  expect(thrownBy(() => kernel.addFunction({ name: 'x' })).code).toBe('invalid-function');
  for (const parameters of [z.string(), { id: z.string() }, z.object({ n: z.bigint() })]) {
    expect(thrownBy(() => tool('x', () => 1, { parameters })).code).toBe('invalid-schema');
  }
});

test('a function in two plugins must be invoked by name, so that the right filters apply', async () => {
  const fn = tool('f', () => 1);
  const kernel = new Kernel().addPlugin('p', [fn]).addPlugin('q', [fn]);
  await expect(kernel.invoke(fn)).rejects.toMatchObject(coded('ambiguous-function', 'p-f, q-f'));
});

test('a filter factory that was not called says so', async () => {
  const guard = (options = {}) => checkOptions('guard', options, {});
  await expect(setup().kernel.chat('hi', { filters: [guard] })).rejects.toThrow('guard().');
});

test('a mistyped or malformed option is refused, so that it cannot switch a guard off', async () => {
  const { kernel, model } = setup();
  for (const options of [{ filter: [] }, { concurrency: 0 }, { tools: 'a' }, { history: [] }]) {
    await expect(kernel.chat('hi', options)).rejects.toMatchObject(coded('invalid-option'));
  }
  const mistyped = { filter: [] };
  expect(thrownBy(() => new Kernel(mistyped)).code).toBe('invalid-option');
  expect(thrownBy(() => tool('x', () => 1, mistyped)).code).toBe('invalid-option');
  expect(thrownBy(() => promptFunction({ name: 'x', template: 'x', ...mistyped })).code).toBe(
    'invalid-option',
  );
  expect(model.requests).toEqual([]);
});

test('a filter and its parts are not called for a function that it skips', async () => {
  const { kernel } = setup([calls('a', 'b', 'c'), 'answer']);
  const seen = [];
  const noting = (place) => (context, next) => {
    seen.push(`${place} ${context.function.fullName}`);
    return next(context);
  };
  kernel.filters.push({
    skips: (fn) => fn.name === 'a',
    onFunctionInvocation: noting('function'),
    parts: [{ skips: (fn) => fn.name === 'b', onAutoFunctionInvocation: noting('call') }],
  });
  await kernel.chat('hi');
  expect(seen).toEqual(['function chat', 'function b', 'call c', 'function c']);
  await kernel.invoke('math-double', { n: 1 });
  expect(seen.at(-1)).toBe('function math-double');
});

test.each([
  ['a promise', async () => true],
  ['a string', () => 'yes'],
])('only true skips a function, and not %s', async (_title, skips) => {
  const { kernel } = setup();
  kernel.filters.push({ skips, onFunctionInvocation: (context) => context.block() });
  expect((await kernel.invoke('a')).status).toBe('blocked');
});

test('a filter whose skips throws fails the run, and the tool does not run', async () => {
  const { kernel, ran } = setup([calls('a'), 'answer']);
  const broken = new Error('broken');
  function skips() {
    throw broken;
  }
  kernel.filters.push({ skips, onAutoFunctionInvocation: logging([], 'A') });
  await expect(kernel.chat('hi')).rejects.toBe(broken);
  expect(ran).toEqual([]);
});
