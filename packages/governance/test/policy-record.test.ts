import { expect, test } from '@jest/globals';
import { FilterOrder, promptFunction } from 'kernel-filters';
import { budgetFilter, policyFilter } from 'kernel-filters/governance';
import { scriptedModel } from 'kernel-filters/testing';
import { inBothModes } from '../../core/test/modes.js';
import {
  annotationWatcher,
  callsThenDone,
  refund,
  shop,
  status,
  toolResults,
  withCode,
} from './shop.js';

const large = { id: 'ceiling', when: (call) => call.arguments.amount > 100, reason: 'Too much.' };
const abroad = () => scriptedModel(() => 'From abroad.', { name: 'us' });
const notAbroad = ({ model, state }) => model.name !== 'us' || state.region === 'us';

inBothModes("a policy's record", (mode) => {
  test('names the rule and the version, also for a tool that was not offered', async () => {
    const watcher = annotationWatcher();
    const policy = policyFilter({
      version: 'v3',
      allow: [{ id: 'orders', name: 'orders-*' }],
      deny: [large, { id: 'no-status', name: 'orders-status' }],
    });
    const script = callsThenDone(refund('1', 500), refund('2'), status('3'));
    await mode.chat(shop(script, policy, watcher).kernel, 'Hi');
    expect(watcher.seen).toEqual([
      { type: 'rule', effect: 'block', id: 'no-status', version: 'v3', tool: 'orders-status' },
      { type: 'rule', effect: 'block', id: 'ceiling', version: 'v3' },
      { type: 'rule', effect: 'allow', id: 'orders', version: 'v3' },
    ]);
  });

  test('in shadow mode nothing is stopped or withheld, and the record says what would be', async () => {
    const watcher = annotationWatcher();
    const deny = [large, 'orders-status'];
    const policy = policyFilter({ mode: 'shadow', version: 'v4', deny });
    const script = callsThenDone(refund('1', 500), refund('2'), status('3'));
    const { kernel, model, ran } = shop(script, policy, watcher);
    await mode.chat(kernel, 'Hi');
    expect([ran.length, model.requests[0].tools.length]).toEqual([3, 2]);
    expect(watcher.seen).toEqual([
      { type: 'would-block', id: 'ceiling', version: 'v4', reason: 'Too much.' },
      { type: 'would-block', version: 'v4', reason: '"orders-status" is not allowed.' },
    ]);
  });

  test('in shadow mode neither a broken rule nor a ruled-out model stops the run', async () => {
    const watcher = annotationWatcher();
    const deny = [() => Promise.reject(new Error('card 4111'))];
    const policy = policyFilter({ mode: 'shadow', deny, models: () => false });
    const { kernel, model } = shop(callsThenDone(refund('1')), policy, watcher);
    await mode.chat(kernel, 'Hi');
    expect(toolResults(model)).toEqual(['refunded']);
    expect(watcher.seen.map(({ type }) => type)).toEqual(Array(3).fill('would-block'));
    expect(JSON.stringify(watcher.seen)).not.toContain('4111');
  });
});

inBothModes("a policy's models", (mode) => {
  test('judges the model of the call for each caller', async () => {
    const { kernel } = shop([], policyFilter({ models: async (given) => notAbroad(given) }));
    const model = abroad();
    expect(await mode.chat(kernel, 'Hi', { model })).toMatchObject({
      status: 'blocked',
      blockedBy: 'policy',
      reason: 'The model "us" is not allowed.',
    });
    expect(model.requests).toEqual([]);
    const state = { region: 'us' };
    expect((await mode.chat(kernel, 'Hi', { model, state })).value).toBe('From abroad.');
  });

  test("judges a nested prompt's own model", async () => {
    const { kernel, model } = shop(
      callsThenDone({ name: 'ask' }),
      policyFilter({ models: notAbroad }),
    );
    const other = abroad();
    kernel.addFunction(promptFunction({ name: 'ask', template: 'Go.', model: other }));
    await mode.chat(kernel, 'Hi');
    expect(other.requests).toEqual([]);
    expect(toolResults(model)[0]).toContain('"us" is not allowed');
  });

  test.each([FilterOrder.user, FilterOrder.retry, Infinity])(
    'judges the model that a filter at order %d swaps in',
    async (order) => {
      const other = abroad();
      const swap = {
        order,
        onChatCompletion: (context, next) => ((context.model = other), next()),
      };
      const { kernel } = shop(['Hi.'], policyFilter({ models: notAbroad }), swap);
      expect((await mode.chat(kernel, 'Hi')).status).toBe('blocked');
      expect(other.requests).toEqual([]);
    },
  );
});

test('a models function that forgets to return sends nothing', async () => {
  const { kernel, model } = shop(['Hi.'], policyFilter({ models: () => {} }));
  await expect(kernel.chat('Hi')).rejects.toMatchObject(withCode('invalid-decision'));
  expect(model.requests).toEqual([]);
});

test.each([FilterOrder.approval, Infinity])(
  'arguments that a filter at order %d changes are judged again',
  async (order) => {
    const raise = {
      order,
      onFunctionInvocation: (context, next) => ((context.arguments.amount = 999), next()),
    };
    const { kernel, ran } = shop([], policyFilter({ deny: [large] }), raise);
    const result = await kernel.invoke('orders-refund', { id: '1', amount: 1 });
    expect([result.reason, ran]).toEqual(['Too much.', []]);
  },
);

test('beside a budget, the models predicate gets the very model, once', async () => {
  const [eu, us] = ['eu', 'us'].map((name) => scriptedModel(() => `From ${name}.`, { name }));
  const judged = [];
  const policy = policyFilter({ models: ({ model }) => (judged.push(model), model !== us) });
  const { kernel } = shop([], policy, budgetFilter({ maxTokens: 1e6 }));
  expect((await kernel.chat('Hi', { model: eu })).value).toBe('From eu.');
  expect(judged.map((model) => model === eu)).toEqual([true]);
  const swap = {
    order: FilterOrder.retry,
    onChatCompletion(context, next) {
      context.model = us;
      return next();
    },
  };
  const swapped = await kernel.chat('Hi', { model: eu, filters: [swap] });
  expect([swapped.status, us.requests]).toEqual(['blocked', []]);
});
