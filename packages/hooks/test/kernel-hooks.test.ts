import 'reflect-metadata';
import { setImmediate } from 'node:timers/promises';
import { afterEach, expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { Kernel, kernelFunction } from 'kernel-filters';
import { createKernel, FILTER } from 'kernel-filters/di';
import * as room from 'kernel-filters/hooks';
import { scriptedModel } from 'kernel-filters/testing';
import { container } from 'tsyringe';
import { drain, inBothModes } from '../../core/test/modes.js';
import { hookOf } from './hook-of.js';

const { FunctionInvokedHook, FunctionInvokingHook, KernelHooks, PreToolCallHook } = room;
const ping = kernelFunction({ name: 'ping', execute: () => 'pong' });
const callsPing = () => scriptedModel([{ toolCalls: [{ name: 'net-ping' }] }, 'Up']);

const mark = (label, members?, Base = FunctionInvokingHook) =>
  hookOf(
    Base,
    ({ context }) => void context.state.log.push(label ?? context.function.fullName),
    members,
  );

async function logOf(run) {
  const state = { log: [] };
  await run({ state });
  return state.log;
}

const pinged = (hooks) =>
  logOf((options) => new Kernel({ filters: [hooks] }).invoke(ping, {}, options));

afterEach(() => void jest.restoreAllMocks());

test('higher priorities run first and ties in order of adding, before and after, async or not', async () => {
  const hook = fc.record({
    priority: fc.constantFrom(-Infinity, 0, 50, 99, Infinity),
    isAsync: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(hook), async (specs) => {
      const log = [];
      const hooks = new KernelHooks();
      for (const Base of [FunctionInvokedHook, FunctionInvokingHook]) {
        for (const [index, { priority, isAsync }] of specs.entries()) {
          const note = () => void log.push(index);
          hooks.addHook(
            hookOf(Base, isAsync ? () => setImmediate().then(note) : note, { priority }),
          );
        }
      }
      await pinged(hooks);
      const expected = [Infinity, 99, 50, 0, -Infinity].flatMap((priority) =>
        specs.flatMap((spec, index) => (spec.priority === priority ? index : [])),
      );
      expect(log).toEqual([...expected, ...expected]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('the default priority is 50', () => {
  expect(new (class extends PreToolCallHook {})().priority).toBe(50);
});

test('a hook is replaced by name, and removed by name or by itself', async () => {
  const hooks = new KernelHooks();
  const third = mark('third');
  const madeUp = hooks.addHook(mark('first'));
  expect(hooks.addHook(mark('old'), 'audit')).toBe('audit');
  hooks.addHook(third);
  hooks.addHook(mark('new'), 'audit');
  expect(await pinged(hooks)).toEqual(['first', 'new', 'third']);
  expect([madeUp, third, madeUp].map((target) => hooks.removeHook(target))).toEqual([
    true,
    true,
    false,
  ]);
  expect([await pinged(hooks), [...hooks.hooks.keys()]]).toEqual([['new'], ['audit']]);
});

test('merged sets share their priorities, and the later set wins a name', async () => {
  const [first, second] = [
    new KernelHooks([mark('a')]),
    new KernelHooks([mark('b', { priority: 60 })]),
  ];
  first.addHook(mark('old'), 'shared');
  second.addHook(mark('new'), 'shared');
  expect(await pinged(KernelHooks.merge(first, undefined, second))).toEqual(['b', 'a', 'new']);
  expect(await pinged(first)).toEqual(['a', 'old']);
});

test('a hook is skipped only if its test says false', async () => {
  const hooks = [false, true, undefined].map((verdict) =>
    mark(`${verdict}`, { test: () => verdict }),
  );
  expect(await pinged(new KernelHooks(hooks))).toEqual(['true', 'undefined']);
});

test('an async test is awaited, and its failure fails the run', async () => {
  const hooks = [false, true].map((verdict) => mark(`${verdict}`, { test: async () => verdict }));
  expect(await pinged(new KernelHooks(hooks))).toEqual(['true']);
  const broken = mark('a', { test: () => Promise.reject(new Error('Down')) });
  await expect(pinged(new KernelHooks([broken]))).rejects.toThrow('Down');
});

class Misspelt extends PreToolCallHook {
  exec() {}
}

test.each([
  [Misspelt, /is a class/],
  [new Misspelt(), /Misspelt needs an execute/],
  [{ execute() {} }, /extends one of: FunctionInvokingHook/],
  [undefined, /extends one of/],
  [mark('a', { priority: 'high' }), /priority/],
])('what is not a working hook is refused when it is added (%#)', (hook, problem) => {
  expect(() => new KernelHooks().addHook(hook)).toThrow(
    expect.objectContaining({ code: 'invalid-hook', message: expect.stringMatching(problem) }),
  );
});

test('a second hook in the place of a name, or one outside an array, is refused', () => {
  expect(() => new KernelHooks().addHook(mark('a'), mark('b'))).toThrow(/one hook/);
  expect(() => new KernelHooks(mark('a'))).toThrow(/array/);
});

inBothModes('attaching hooks', (mode) => {
  const chat = (kernel, more?) =>
    logOf((options) => mode.chat(kernel, 'Up?', { ...options, ...more }));

  test('a change after push reaches later runs, and not the one under way', async () => {
    const hooks = new KernelHooks();
    const kernel = new Kernel({ filters: [hooks] }).addPlugin('net', [ping]);
    expect(await chat(kernel, { model: callsPing() })).toEqual([]);
    hooks.addHook(mark('guard', {}, PreToolCallHook), 'guard');
    const swap = () => {
      if (hooks.removeHook('guard')) hooks.addHook(mark('late', {}, PreToolCallHook));
    };
    hooks.addHook(hookOf(FunctionInvokingHook, swap));
    expect(await chat(kernel, { model: callsPing() })).toEqual(['guard']);
    expect(await chat(kernel, { model: callsPing() })).toEqual(['late']);
  });

  test("a plugin's and a function's hooks see their own functions only", async () => {
    const filters = [new KernelHooks([mark('tool', {}, PreToolCallHook), mark()])];
    const byPlugin = new Kernel({ model: callsPing() }).addPlugin('net', [ping], { filters });
    const own = kernelFunction({ name: 'ping', execute: () => 1, filters });
    const byFunction = new Kernel({ model: callsPing() }).addPlugin('net', [own]);
    expect(await chat(byPlugin)).toEqual(['tool', 'net-ping']);
    expect(await chat(byFunction)).toEqual(['tool', 'net-ping']);
  });

  test("a call's hooks reach its tools, and cannot outrank or replace the kernel's", async () => {
    const [outer, inner] = [new KernelHooks(), new KernelHooks()];
    outer.addHook(mark('kernel'), 'guard');
    inner.addHook(mark('call', { priority: 99 }), 'guard');
    const kernel = new Kernel({ filters: [outer] }).addPlugin('net', [ping]);
    const log = await chat(kernel, { model: callsPing(), filters: [inner] });
    expect(log).toEqual(['kernel', 'call', 'kernel', 'call']);
    expect(await chat(kernel, { model: callsPing() })).toEqual(['kernel', 'kernel']);
  });

  test('hooks come from a container, and a clone keeps them', async () => {
    class AppHooks extends KernelHooks {
      constructor() {
        super([mark()]);
      }
    }
    const kernel = createKernel(container.createChildContainer().register(FILTER, AppHooks));
    expect(await chat(kernel.clone(), { model: scriptedModel(['Up']) })).toEqual(['chat']);
  });

  test('no hook sees a response that a filter further in has blocked', async () => {
    const guard = {
      async onChatCompletion(context, next) {
        context.holdText();
        await next();
        context.block('Unsafe.');
      },
    };
    const hooks = new KernelHooks([mark('saw', {}, room.PostChatCompletionHook)]);
    const kernel = new Kernel({ model: scriptedModel(['Secret']), filters: [hooks, guard] });
    expect(await chat(kernel)).toEqual([]);
  });

  test('an abort rejects while a hook waits', async () => {
    const controller = new AbortController();
    const stuck = hookOf(FunctionInvokingHook, () => new Promise(() => controller.abort('stop')));
    const kernel = new Kernel({ filters: [new KernelHooks([stuck])] });
    await expect(mode.invoke(kernel, ping, {}, { signal: controller.signal })).rejects.toBe('stop');
  });
});

const LIVE = ['One ', 'two'];
const HELD = ['One two'];

test.each([
  ['FunctionInvoking', {}, LIVE],
  ['PromptRendering', {}, LIVE],
  ['PromptRendered', {}, LIVE],
  ['PreChatCompletion', {}, LIVE],
  ['PreToolCall', {}, LIVE],
  ['FunctionFailed', {}, LIVE],
  ['FunctionInvoked', {}, HELD],
  ['PostChatCompletion', {}, HELD],
  ['FunctionInvoked', { allowsStreaming: true }, LIVE],
  ['PostChatCompletion', { allowsStreaming: true }, LIVE],
])('under a %s hook with %j a stream gives %j, with no warning', async (kind, members, texts) => {
  const warn = jest.spyOn(process, 'emitWarning');
  const hooks = new KernelHooks([hookOf(room[`${kind}Hook`], (event) => event, members)]);
  const kernel = new Kernel({ model: scriptedModel(['One two']), filters: [hooks] });
  expect((await drain(kernel.chatStream('Count'))).texts).toEqual(texts);
  expect(warn).not.toHaveBeenCalled();
});

test('text that a hook replaces never streams, and one that allowed streaming cannot replace it', async () => {
  const redact = (event) => void (event.result = new room.FunctionResult('***'));
  const stream = (...hooks) =>
    drain(
      new Kernel({
        model: scriptedModel(['A secret']),
        filters: [new KernelHooks(hooks)],
      }).chatStream('Tell'),
    );
  const watcher = hookOf(FunctionInvokedHook, () => {}, { allowsStreaming: true });
  expect((await stream(watcher, hookOf(FunctionInvokedHook, redact))).texts).toEqual(['***']);
  await expect(
    stream(hookOf(FunctionInvokedHook, redact, { allowsStreaming: true })),
  ).rejects.toMatchObject({
    code: 'already-streamed',
  });
});
