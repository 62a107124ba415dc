import { expect, test } from '@jest/globals';
import { FilterOrder, kernelFunction } from 'kernel-filters';
import { approvalFilter } from 'kernel-filters/governance';
import { z } from 'zod';
import { inBothModes } from '../../core/test/modes.js';
import {
  ann,
  callsThenDone,
  refund,
  retryOnce,
  shop,
  status,
  toolResults,
  withCode,
} from './shop.js';

const asking = (decide, tools = ['orders-refund']) => approvalFilter({ tools, decide });

inBothModes('approvalFilter with decide', (mode) => {
  test('one denial leaves its siblings alone', async () => {
    const answers = {
      1: false,
      2: true,
      3: { approved: false, reason: 'Too old.' },
      4: 'No.',
      5: { reason: 'Ask Bo.' },
    };
    const asked = [];
    const decide = async (call) => (asked.push(call), answers[call.arguments.id]);
    const script = callsThenDone(...Object.keys(answers).map((id) => refund(id)), status('6'));
    const { kernel, model, ran } = shop(script, asking(decide));
    expect((await mode.chat(kernel, 'Hi', { state: ann, concurrency: 3 })).value).toBe('Done.');
    expect(new Set(ran)).toEqual(new Set(['refund 2 10', 'status 6']));
    expect(asked).toHaveLength(5);
    expect(asked[0]).toMatchObject({ ...refund('1'), state: ann });
    expect(toolResults(model)).toEqual([
      'The tool did not run. It was not approved.',
      'refunded',
      'The tool did not run. Too old.',
      'The tool did not run. No.',
      'The tool did not run. Ask Bo.',
      'shipped',
    ]);
  });

  test('it covers calls from code and from templates', async () => {
    const { kernel, ran } = shop(
      [],
      asking(() => false, ['*']),
    );
    const blocked = { status: 'blocked', blockedBy: 'approval' };
    expect(await mode.invoke(kernel, 'orders-status', { id: '1' })).toMatchObject(blocked);
    expect(await mode.invokePrompt(kernel, "{{orders.status id='1'}}")).toMatchObject(blocked);
    expect(ran).toEqual([]);
  });

  test('an abort ends the wait for a decision, and a late yes runs nothing', async () => {
    const abort = new AbortController();
    let answer;
    const decide = () => new Promise((resolve) => ((answer = resolve), abort.abort('stop')));
    const { kernel, ran } = shop(callsThenDone(refund('1')), asking(decide));
    await expect(mode.chat(kernel, 'Hi', { signal: abort.signal })).rejects.toBe('stop');
    answer(true);
    await new Promise(setImmediate);
    expect(ran).toEqual([]);
  });
});

test.each([[undefined], [null], [1], [{}], [{ approved: 'yes' }]])(
  'the answer %j approves nothing',
  async (answer) => {
    const { kernel, ran } = shop(
      callsThenDone(refund('1')),
      asking(() => answer),
    );
    await expect(kernel.chat('Hi')).rejects.toMatchObject(withCode('invalid-decision'));
    expect(ran).toEqual([]);
  },
);

test('a rule with a predicate asks only about the calls that it matches', async () => {
  const tools = [{ name: 'orders-refund', when: (call) => call.arguments.amount > 100 }];
  const script = callsThenDone(refund('1', 500), refund('2', 5));
  const { kernel, ran } = shop(
    script,
    asking(() => false, tools),
  );
  await kernel.chat('Hi');
  expect(ran).toEqual(['refund 2 5']);
});

test.each([
  ['assigns', (context) => (context.arguments = { id: '1', amount: 999 })],
  ['mutates', (context) => (context.arguments.amount = 999)],
])('a filter further in that %s the arguments voids the approval', async (_, edit) => {
  const editor = {
    order: FilterOrder.masking,
    onFunctionInvocation: (context, next) => (edit(context), next(context)),
  };
  const tooSmallToAsk = [{ name: 'orders-refund', when: (call) => call.arguments.amount > 100 }];
  for (const tools of [['orders-refund'], tooSmallToAsk]) {
    const { kernel, ran } = shop(
      [],
      editor,
      asking(() => true, tools),
    );
    const result = await kernel.invoke('orders-refund', { id: '1', amount: 10 });
    expect(result).toMatchObject({ status: 'blocked', reason: expect.stringContaining('changed') });
    expect(ran).toEqual([]);
  }
});

test('a change inside a Set while the approver thinks voids the approval', async () => {
  const { kernel } = shop(
    [],
    asking((call) => Boolean(call.arguments.ids.add('2')), ['purge']),
  );
  const parameters = z.object({ ids: z.array(z.string()).transform((ids) => new Set(ids)) });
  kernel.addFunction(kernelFunction({ name: 'purge', parameters, execute: () => 'purged' }));
  expect((await kernel.invoke('purge', { ids: ['1'] })).status).toBe('blocked');
});

test.each([FilterOrder.user, FilterOrder.retry])(
  'a retry at order %d asks again for its second attempt',
  async (order) => {
    const answers = [true, false];
    const retry = retryOnce('onFunctionInvocation', order);
    const { kernel, ran } = shop(
      [],
      retry,
      asking(() => answers.shift()),
    );
    const result = await kernel.invoke('orders-refund', { id: 'broken', amount: 1 });
    expect([result.status, ran, answers]).toEqual(['blocked', ['refund broken 1'], []]);
  },
);

test('a misspelt tool fails the first run, and a misspelt option fails at once', async () => {
  const { kernel } = shop(
    ['Hi.'],
    asking(() => true, ['orders-refnud']),
  );
  await expect(kernel.chat('Hi')).rejects.toMatchObject(withCode('unmatched-pattern'));
  for (const options of [{ tool: ['a'] }, { decide: true }, { ttlMs: 0 }, { store: {} }]) {
    expect(() => approvalFilter(options)).toThrow(
      expect.objectContaining({ code: 'invalid-option' }),
    );
  }
});
