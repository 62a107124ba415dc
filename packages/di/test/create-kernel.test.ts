import 'reflect-metadata';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { kernelFunction } from 'kernel-filters';
import {
  AUTO_FUNCTION_INVOCATION_FILTER,
  CHAT_COMPLETION_FILTER,
  CHAT_MODEL,
  createKernel,
  FILTER,
  FUNCTION_INVOCATION_FILTER,
  PLUGIN,
  PROMPT_RENDER_FILTER,
} from 'kernel-filters/di';
import { scriptedModel } from 'kernel-filters/testing';
import { container as root, inject, injectable, Lifecycle } from 'tsyringe';
import { inBothModes } from '../../core/test/modes.js';

const ping = kernelFunction({ name: 'ping', execute: () => 'pong' });
const fresh = () => root.createChildContainer();

const mark = (label) => async (context, next) => {
  context.allowStreaming?.();
  context.state.log.push(label);
  await next(context);
};

const markingClass = (label) =>
  class {
    onFunctionInvocation = mark(label);
  };

async function entered(kernel, mode?) {
  const state = { log: [] };
  await (mode ? mode.invoke(kernel, ping, {}, { state }) : kernel.invoke(ping, {}, { state }));
  return state.log;
}

inBothModes('createKernel', (mode) => {
  test('takes the model, plugins and a bare function for each stage from the container', async () => {
    const container = fresh()
      .register(CHAT_MODEL, {
        useValue: scriptedModel([{ toolCalls: [{ name: 'net-ping' }] }, 'Up.']),
      })
      .register(PLUGIN, { useValue: { name: 'net', functions: [ping], filters: [mark('plugin')] } })
      .register(CHAT_COMPLETION_FILTER, { useValue: mark('request') })
      .register(AUTO_FUNCTION_INVOCATION_FILTER, { useValue: mark('tool') })
      .register(PROMPT_RENDER_FILTER, { useValue: mark('render') })
      .register(FUNCTION_INVOCATION_FILTER, { useValue: mark('function') });
    const state = { log: [] };
    const result = await mode.chat(createKernel(container), 'Is it up?', { state });
    expect(result.value).toBe('Up.');
    expect(state.log.join(' ')).toBe('function render request tool function plugin request');
  });

  test('a filter from the container wraps one that is pushed later', async () => {
    const kernel = createKernel(fresh().register(FILTER, markingClass('A')));
    kernel.functionInvocationFilters.push(mark('B'));
    expect(await entered(kernel, mode)).toEqual(['A', 'B']);
  });

  test('filters from the container are ordinary list members', async () => {
    const kernel = createKernel(
      fresh().register(FILTER, markingClass('A')).register(FILTER, markingClass('B')),
    );
    kernel.functionInvocationFilters.splice(1, 0, mark('C'));
    expect(await entered(kernel, mode)).toEqual(['A', 'C', 'B']);
    kernel.filters.remove(kernel.filters.at(0));
    expect(await entered(kernel, mode)).toEqual(['C', 'B']);
  });

  test('a clone has each registered and each pushed filter once', async () => {
    const kernel = createKernel(fresh().register(FUNCTION_INVOCATION_FILTER, markingClass('A')));
    kernel.filters.push(mark('B'));
    const clone = kernel.clone();
    clone.filters.push(mark('C'));
    expect(await entered(kernel, mode)).toEqual(['A', 'B']);
    expect(await entered(clone, mode)).toEqual(['A', 'B', 'C']);
  });
});

test('an empty container gives an empty kernel', () => {
  const kernel = createKernel(fresh());
  expect([kernel.model, kernel.filters.length, kernel.functions]).toEqual([undefined, 0, []]);
});

test('the container is read once, and kernels share no list', async () => {
  const container = fresh().register(PLUGIN, { useValue: { name: 'net', functions: [ping] } });
  const first = createKernel(container);
  container.register(FILTER, markingClass('late'));
  first.addPlugin('extra', [ping]).filters.push(mark('own'));
  const second = createKernel(container);
  expect(first.filters.length).toBe(1);
  expect(second.functions.map((fn) => fn.fullName)).toEqual(['net-ping']);
  expect(await entered(second)).toEqual(['late']);
});

test('any tree of containers runs each filter once: parents first, then in registration order', async () => {
  const providers = [
    (label) => [{ useValue: mark(label) }],
    (label) => [{ useFactory: () => mark(label) }],
    ...[0, 1, 2, 3].map((lifecycle) => (label) => [markingClass(label), { lifecycle }]),
  ];
  const registration = fc.record({
    level: fc.nat(3),
    token: fc.constantFrom(FILTER, FUNCTION_INVOCATION_FILTER),
    provider: fc.constantFrom(...providers),
  });
  const steps = fc.array(fc.oneof({ arbitrary: registration, weight: 4 }, fc.constant('child')), {
    maxLength: 20,
    size: 'max',
  });
  await fc.assert(
    fc.asyncProperty(steps, async (actions) => {
      const chain = [{ container: fresh(), labels: [] }];
      for (const [label, action] of actions.entries()) {
        if (action === 'child') {
          chain.push({ container: chain.at(-1).container.createChildContainer(), labels: [] });
          continue;
        }
        const { container, labels } = chain.at(-1 - (action.level % chain.length));
        container.register(action.token, ...action.provider(label));
        labels.push(label);
      }
      for (const [depth, { container }] of chain.entries()) {
        const expected = chain.slice(0, depth + 1).flatMap(({ labels }) => labels);
        expect(await entered(createKernel(container))).toEqual(expected);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a filter that is registered twice under one token runs twice', async () => {
  const provider = { useValue: mark('A') };
  const container = fresh().register(FILTER, provider).register(FILTER, provider);
  expect(await entered(createKernel(container.createChildContainer()))).toEqual(['A', 'A']);
});

class TwoStages {
  onFunctionInvocation = mark('function');
  onPromptRender = mark('render');
}

test.each([
  ['class', { useClass: TwoStages }],
  ['token', { useToken: TwoStages }],
  ['value', { useValue: new TwoStages() }],
  ['factory', { useFactory: () => new TwoStages() }],
])("a %s under each of its stages' tokens runs once in each stage", async (_, provider) => {
  const container = fresh()
    .register(CHAT_MODEL, { useValue: scriptedModel(['Hi']) })
    .register(FUNCTION_INVOCATION_FILTER, { ...provider })
    .register(PROMPT_RENDER_FILTER, { ...provider });
  const state = { log: [] };
  await createKernel(container).chat('Hello', { state });
  expect(state.log).toEqual(['function', 'render']);
});

@injectable()
class UserFilter {
  isDisposed = false;
  constructor(@inject('user') readonly user) {}
  onFunctionInvocation(context, next) {
    return mark(this.user)(context, next);
  }
  dispose() {
    this.isDisposed = true;
  }
}

const requestOf = (parent, user) =>
  parent.createChildContainer().register('user', { useValue: user });

test.each(['Transient', 'ContainerScoped', 'ResolutionScoped'])(
  "a parent's %s filter gets each child's dependencies, even if registered after the child was made",
  async (lifecycle) => {
    const parent = fresh();
    const early = [requestOf(parent, 'a'), requestOf(parent, 'b')];
    parent.register(FILTER, UserFilter, { lifecycle: Lifecycle[lifecycle] });
    const children = [...early, requestOf(parent, 'c'), requestOf(parent, 'd')];
    const logs = await Promise.all(children.map((child) => entered(createKernel(child))));
    expect(logs).toEqual([['a'], ['b'], ['c'], ['d']]);
  },
);

test("a child may add a class that its parent has, with the child's own dependencies", async () => {
  const parent = requestOf(fresh(), 'system').registerSingleton(FILTER, UserFilter);
  const child = requestOf(parent, 'a').register(FUNCTION_INVOCATION_FILTER, UserFilter);
  expect(await entered(createKernel(child))).toEqual(['system', 'a']);
});

test('a container-scoped filter is one instance in one child', () => {
  const parent = fresh().register(FILTER, UserFilter, { lifecycle: Lifecycle.ContainerScoped });
  const child = requestOf(parent, 'a');
  expect(createKernel(child).filters.at(0)).toBe(child.resolve(FILTER));
});

test.each([
  ['directly', (parent) => parent.registerSingleton(FILTER, UserFilter)],
  [
    'through a token',
    (parent) => parent.registerSingleton(UserFilter).register(FILTER, { useToken: UserFilter }),
  ],
])("a singleton registered %s keeps no request's data, and outlives it", async (_, register) => {
  const parent = register(requestOf(fresh(), 'system'));
  const child = requestOf(parent, 'first');
  const filter = createKernel(child).filters.at(0);
  await child.dispose();
  expect([filter.user, filter.isDisposed]).toEqual(['system', false]);
  expect(createKernel(requestOf(parent, 'second')).filters.at(0)).toBe(filter);
});

test("the nearest model wins, and plugins add to their parents'", () => {
  const [first, second] = [scriptedModel([]), scriptedModel([])];
  const parent = fresh()
    .register(CHAT_MODEL, { useValue: first })
    .register(PLUGIN, { useValue: { name: 'a', functions: [ping] } });
  const child = parent
    .createChildContainer()
    .register(CHAT_MODEL, { useValue: second })
    .register(PLUGIN, { useValue: { name: 'b', functions: [ping] } });
  expect(createKernel(parent.createChildContainer()).model).toBe(first);
  expect(createKernel(child).model).toBe(second);
  expect(createKernel(child).functions.map((fn) => fn.fullName)).toEqual(['a-ping', 'b-ping']);
});

test('plugins may be classes, lists, single functions or objects of functions', () => {
  class WithGetter {
    name = 'a';
    get functions() {
      return [ping];
    }
  }
  const container = fresh()
    .register(PLUGIN, WithGetter)
    .register(PLUGIN, { useFactory: () => [{ name: 'b', functions: { ping } }, ping] })
    .register(PLUGIN, { useValue: { name: 'c', functions: new Set([ping]) } });
  const names = createKernel(container).functions.map((fn) => fn.fullName);
  expect(names).toEqual(['a-ping', 'b-ping', 'ping', 'c-ping']);
});

test('a factory may give several filters, or none', async () => {
  const container = fresh()
    .register(FILTER, { useFactory: () => [mark('A'), mark('B')] })
    .register(FILTER, { useFactory: () => [] });
  expect(await entered(createKernel(container))).toEqual(['A', 'B']);
});

class Undecorated {
  constructor(readonly logger) {}
}

const UNRESOLVED = 'unresolved-registration';
const INVALID = 'invalid-registration';

test.each([
  [FILTER, Undecorated, UNRESOLVED, /FILTER \(Undecorated\).*@inject/],
  [FILTER, UserFilter, UNRESOLVED, /FILTER \(UserFilter\).*"user"/s],
  [FILTER, mark('x'), UNRESOLVED, /useValue/],
  [FILTER, async () => {}, UNRESOLVED, /useValue/],
  [FILTER, new TwoStages(), UNRESOLVED, /useValue/],
  [FILTER, { useValue: undefined }, UNRESOLVED, /check that it is defined/],
  [FILTER, { useValue: TwoStages }, 'invalid-filter', /TwoStages is a class/],
  [FILTER, { useFactory: () => undefined }, 'invalid-filter', /^FILTER: /],
  [FILTER, { useFactory: () => Promise.reject(new Error('late')) }, INVALID, /is a promise/],
  [CHAT_COMPLETION_FILTER, TwoStages, 'invalid-filter', /\(TwoStages\).*onChatCompletion/],
  [CHAT_MODEL, { useValue: 'gpt-4.1' }, INVALID, /CHAT_MODEL is not a model/],
  [PLUGIN, TwoStages, INVALID, /PLUGIN \(TwoStages\).*name, functions/],
  [PLUGIN, { useValue: TwoStages }, INVALID, /useClass/],
  [
    PLUGIN,
    { useValue: { name: 'a', functions: [ping], filter: [mark('x')] } },
    INVALID,
    /"filters"/,
  ],
  [PLUGIN, { useValue: { name: 'a', functions: Promise.resolve([ping]) } }, INVALID, /promise/],
  [PLUGIN, { useValue: { name: 'a', functions: ping } }, 'invalid-function', /PLUGIN \(a\)/],
  [PLUGIN, { useValue: { name: 'a b', functions: [ping] } }, 'invalid-name', /PLUGIN \(a b\)/],
  [PLUGIN, { useValue: [ping, ping] }, 'duplicate-function', /"ping"/],
])(
  'a registration that cannot work is named, with its cause (%#)',
  (token, provider, code, text) => {
    expect(() => createKernel(fresh().register(token, provider))).toThrow(
      expect.objectContaining({ code, message: expect.stringMatching(text) }),
    );
  },
);

test('anything but a live container is refused', async () => {
  const disposed = fresh();
  await disposed.dispose();
  for (const given of [undefined, {}, disposed]) {
    expect(() => createKernel(given)).toThrow(
      expect.objectContaining({ code: 'invalid-container' }),
    );
  }
});
