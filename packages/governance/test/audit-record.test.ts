import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { ChatHistory, kernelFunction, ModelError, RichContent } from 'kernel-filters';
import { flowFilter } from 'kernel-filters/flow';
import { approvalFilter, policyFilter, verifyAuditLog } from 'kernel-filters/governance';
import { fallbackFilter } from 'kernel-filters/resilience';
import { scriptedModel } from 'kernel-filters/testing';
import { inBothModes } from '../../core/test/modes.js';
import { audited, recordsOf } from './logs.js';
import { ann, callsThenDone, decideAll, refund, status, withCode } from './shop.js';

const EVERYTHING = { include: ['arguments', 'result', 'reason'] };

/** A filter that notes something at one stage. */
const noting = (method, type, data) => ({
  name: 'notary',
  [method](context, next) {
    context.allowStreaming?.();
    context.annotate(type, data);
    return next();
  },
});

const masking = (mask) => ({ mask, onAutoFunctionInvocation: (_, next) => next() });
const hide = (text) => text.replace(/hunter2|4111/g, '<SECRET_1>');

inBothModes('an audit record', (mode) => {
  test('names each model and endpoint that got a request, also after a fallback', async () => {
    const down = () => Promise.reject(new ModelError('Down', { retryable: true }));
    const eu = { name: 'eu', endpoint: 'https://eu.example/v1', complete: down };
    const backup = scriptedModel(['Hello.']);
    const us = {
      name: 'us',
      provider: 'acme',
      endpoint: 'https://us.example/v1',
      complete: (...args) => backup.complete(...args),
    };
    const { kernel, requests, outcomes } = audited([], [fallbackFilter({ models: [us] })]);
    await mode.chat(kernel, 'Hi', { model: eu, state: ann });
    expect(requests()).toMatchObject([
      { model: 'eu', endpoint: 'https://eu.example/v1', ...ann },
      { model: 'us', provider: 'acme', endpoint: 'https://us.example/v1' },
    ]);
    expect(outcomes()).toMatchObject([{ requests: 2, callId: requests()[0].callId }]);
  });

  test('withholds a tool name that the model made up', async () => {
    const { kernel, path } = audited(callsThenDone({ name: 'lookup_Anna_Mueller_HIV' }));
    await mode.chat(kernel, 'Hi');
    expect(recordsOf(path)).toContainEqual(expect.objectContaining({ outcome: 'invalid' }));
    expect(readFileSync(path, 'utf8')).not.toMatch('Anna');
  });

  test('names the rule that blocked, and the one that would have in shadow mode', async () => {
    const deny = [
      { id: 'no-refunds', name: 'orders-refund' },
      { id: 'not-2', name: 'orders-status', when: (call) => call.arguments.id === '2' },
    ];
    const script = callsThenDone(refund('1'), status('2'));
    const rules = deny.map(({ id }) => [{ filter: 'policy', id, version: 'v7' }]);
    const enforced = audited(script, [policyFilter({ deny, version: 'v7' })]);
    await mode.chat(enforced.kernel, 'Hi');
    expect(enforced.outcomes().map((outcome) => outcome.rules)).toMatchObject([
      ...rules,
      undefined,
    ]);
    const shadow = audited(script, [policyFilter({ deny, version: 'v7', mode: 'shadow' })]);
    await mode.chat(shadow.kernel, 'Hi');
    expect(shadow.outcomes().slice(0, 2)).toMatchObject(
      rules.map((wouldBlock) => ({ ran: true, wouldBlock })),
    );
  });

  test('tells that a model was ruled out, and has no request for it', async () => {
    const policy = policyFilter({ version: 'v7', models: () => false });
    const { kernel, outcomes, requests } = audited(['Hello.'], [policy]);
    await mode.chat(kernel, 'Hi');
    const rules = [{ effect: 'block', model: 'scripted', version: 'v7' }];
    expect([requests(), outcomes()]).toMatchObject([
      [],
      [{ outcome: 'blocked', requests: 0, rules }],
    ]);
  });

  test('tells why the flow guard asked, without the value', async () => {
    const script = [{ toolCalls: [status('1')] }, { toolCalls: [refund('order-4711')] }, 'Done.'];
    const flow = flowFilter({ tools: { 'orders-status': { readOnly: true } } });
    const { kernel, outcomes, path } = audited(script, [flow]);
    await mode.chat(kernel, 'Hi', { state: ann });
    expect(outcomes()[1].approvalNeeded[0].reason).toMatch(
      /"id".*orders-status|orders-status.*"id"/,
    );
    expect(readFileSync(path, 'utf8')).not.toMatch('order-4711');
  });

  test('holds cached and reasoning tokens', async () => {
    const usage = { inputTokens: 9, outputTokens: 8, cachedInputTokens: 7, reasoningTokens: 6 };
    const message = { role: 'assistant', content: '' };
    const model = { name: 'm', complete: async () => ({ message, finishReason: 'stop', usage }) };
    const { kernel, outcomes } = audited([]);
    await mode.chat(kernel, 'Hi', { model });
    expect(outcomes()[0].usage).toEqual(usage);
  });

  test("holds the filters' annotations, each where it belongs", async () => {
    const afterResponse = {
      name: 'late',
      async onChatCompletion(context, next) {
        context.allowStreaming();
        await next();
        context.annotate('would-block', { reason: 'Rude.' });
      },
    };
    const { kernel, requests, outcomes } = audited(callsThenDone(status('1')), [
      noting('onChatCompletion', 'masked', { counts: { EMAIL: 2 } }),
      noting('onAutoFunctionInvocation', 'rule', { id: 'r1', version: '7', effect: 'allow' }),
      noting('onAutoFunctionInvocation', 'approval-needed', { reason: '"id" is from mail-read.' }),
      noting('onAutoFunctionInvocation', 'untrusted', { source: 'mail-read' }),
      noting('onPromptRender', 'consent', { given: true }),
      afterResponse,
    ]);
    await mode.chat(kernel, 'Hi');
    expect(requests().map(({ masked }) => masked)).toEqual([{ EMAIL: 2 }, { EMAIL: 2 }]);
    expect(outcomes()).toMatchObject([
      {
        rules: [{ filter: 'notary', id: 'r1', version: '7', effect: 'allow' }],
        approvalNeeded: [{ filter: 'notary', reason: '"id" is from mail-read.' }],
        annotations: [{ filter: 'notary', type: 'untrusted', source: 'mail-read' }],
      },
      { wouldBlock: [{ filter: 'late', reason: 'Rude.' }], annotations: [{ type: 'consent' }] },
    ]);
  });

  test('has the arguments as an object, whichever way the call was refused', async () => {
    const deny = ['orders-refund', { name: 'orders-status', when: () => true }];
    const script = callsThenDone(refund('1'), status('2'), { name: 'x', arguments: { id: '3' } });
    const { kernel, outcomes } = audited(script, [policyFilter({ deny })], EVERYTHING);
    await mode.chat(kernel, 'Go');
    const ids = outcomes().map((record) => record.arguments.id);
    expect(ids).toEqual(['1', '2', '3', undefined]);
  });

  test.each([hide, async (text) => (await sleep(1), hide(text))])(
    'masks its content, unless it is asked for raw',
    async (mask) => {
      const script = callsThenDone(status('hunter2'), refund('broken'), {
        name: 'x',
        arguments: { a: 'hunter2' },
      });
      const masked = audited(script, [masking(mask)], EVERYTHING);
      await mode.chat(masked.kernel, 'It is hunter2');
      expect(readFileSync(masked.path, 'utf8')).not.toMatch(/hunter2|card 4111/);
      expect(masked.outcomes().slice(0, 2)).toMatchObject([
        { arguments: { id: '<SECRET_1>' }, result: 'shipped' },
        { reason: 'The bank rejected card <SECRET_1>.' },
      ]);
      const raw = audited(script, [masking(mask)], { ...EVERYTHING, raw: true });
      await mode.chat(raw.kernel, 'It is hunter2');
      expect(raw.outcomes()[0].arguments).toEqual({ id: 'hunter2' });
    },
  );
});

test('content that cannot be masked is left out, and the call is still recorded', async () => {
  const broken = masking(() => Promise.reject(new Error('No detector')));
  const { kernel, outcomes } = audited([], [broken], EVERYTHING);
  await kernel.invoke('orders-status', { id: 'hunter2' });
  expect(outcomes()[0].arguments).toEqual({ $omitted: 'It could not be masked.' });
});

test('content holds maps and long numbers whole, and files without their bytes', async () => {
  const { kernel, outcomes } = audited([], [], EVERYTHING);
  const url = `data:application/pdf;base64,${'QUJD'.repeat(1e6)}`;
  for (const value of [
    { stock: new Map([['tea', 4]]), id: 1390218847561203713n, bytes: Buffer.alloc(3) },
    new RichContent([{ type: 'file', mediaType: 'application/pdf', url, filename: 'a.pdf' }]),
    [`data:text/plain,${'"\n'.repeat(2e6)}\\`, 'after'],
  ]) {
    await kernel.invoke(kernelFunction({ name: 'give', execute: () => value }));
  }
  expect(outcomes().map(({ result }) => result)).toMatchObject([
    { stock: { tea: 4 }, id: '1390218847561203713', bytes: '[binary data: Buffer, 3 bytes]' },
    [{ filename: 'a.pdf', url: 'data:application/pdf;base64,[4000000 characters]' }],
    [expect.stringMatching(/^data:text\/plain,\[\d+ characters]$/), 'after'],
  ]);
});

test("the app's own fields are in every record", async () => {
  const fields = ({ caseId }) => ({ caseId, hash: 'not the chain’s' });
  const { kernel, path } = audited(callsThenDone(status('1'), { name: 'nope' }), [], { fields });
  await kernel.chat('Hi', { state: { caseId: 7 } });
  expect(new Set(recordsOf(path).map((record) => record.fields.caseId))).toEqual(new Set([7]));
  expect((await verifyAuditLog(path)).ok).toBe(true);
});

test('users and approvers are recorded under a pseudonym, which is asked for once in a run', async () => {
  const asked = [];
  const pseudonym = async (user, { tenant }) => `p${asked.push(`${tenant}/${user}`)}`;
  const twoPeople = noting('onAutoFunctionInvocation', 'approval', {
    approved: true,
    by: ['bob', 'cyd'],
    reason: 'Known to me',
  });
  const { kernel, path, outcomes } = audited(callsThenDone(status('1')), [twoPeople], {
    pseudonym,
  });
  await kernel.chat('Hi', { state: ann });
  expect(asked).toEqual(['acme/ann', 'acme/bob', 'acme/cyd']);
  expect(outcomes()[0]).toMatchObject({ user: 'p1', approvals: [{ by: 'p2' }, { by: 'p3' }] });
  expect(readFileSync(path, 'utf8')).not.toMatch(/"ann"|bob|cyd|Known/);
});

test.each([
  [{ pseudonym: () => undefined }, 'invalid-option'],
  [{ pseudonym: () => Promise.reject(Object.assign(new Error(), { code: 'db-down' })) }, 'db-down'],
  [{ fields: async () => ({}) }, 'invalid-option'],
  [{ fields: () => 'case 7' }, 'invalid-option'],
])(
  'a callback that fails stops the call, which is recorded without the user (%#)',
  async (more, code) => {
    const { kernel, ran, path } = audited([], [], more);
    const call = kernel.invoke('orders-status', { id: '1' }, { state: ann });
    await expect(call).rejects.toMatchObject(withCode(code, /^/));
    expect([ran, recordsOf(path)]).toMatchObject([[], [{ outcome: 'failed', ran: false }]]);
    expect(readFileSync(path, 'utf8')).not.toMatch('"ann"');
  },
);

test('an abort while the intent is being masked leaves one outcome and no intent', async () => {
  const abort = new AbortController();
  const slow = masking(async (text) => (abort.abort(), await sleep(5), text));
  const { kernel, audit, path, ran } = audited([], [slow], EVERYTHING);
  await kernel.invoke('orders-status', { id: '1' }, { signal: abort.signal }).catch(() => {});
  await audit.flush();
  expect([ran, recordsOf(path)]).toMatchObject([[], [{ outcome: 'aborted', ran: false }]]);
});

test('a turn that a filter answers is stored as it is without the audit', async () => {
  const canned = (context) => void (context.result = { value: 'Canned' });
  const history = new ChatHistory();
  await audited([], [canned]).kernel.chat('Hi', { history });
  expect(history.messages).toHaveLength(2);
});

test('the approver is on record when the reader leaves at the first event of a resume', async () => {
  const { kernel, audit, path } = audited(callsThenDone(refund('1')), [approvalFilter()]);
  const paused = await kernel.chat('Hi', { state: ann });
  const decisions = decideAll(paused, { approved: true, by: 'bo' });
  const stream = kernel.resumeStream(paused.snapshot, decisions, { state: ann });
  for await (const _ of stream) break;
  await stream.result.catch(() => {});
  await audit.flush();
  const approvals = recordsOf(path).flatMap((record) => record.approvals ?? []);
  expect(approvals).toContainEqual(expect.objectContaining({ approved: true, by: 'bo' }));
  expect(recordsOf(path).findLast((record) => record.function === 'chat').outcome).toBe('aborted');
});

test.each([undefined, () => {}])(
  "an app's own loop is recorded, with its own tools (%#)",
  async (onText) => {
    const script = callsThenDone({ name: 'own' }, { name: 'wipe' }, { name: 'made_up' });
    const policy = policyFilter({ deny: [{ id: 'no-wipe', name: 'wipe' }] });
    const { kernel, path } = audited(script, [policy]);
    const functions = ['own', 'wipe'].map((name) => kernelFunction({ name, execute: () => 'Ok' }));
    await kernel.run(
      async (run) => {
        const messages = [{ role: 'user', content: 'Hi' }];
        const { message } = await run.request({ messages });
        for (const call of message.toolCalls) await run.callTool(call);
      },
      { functions, onText, state: ann },
    );
    expect(recordsOf(path)).toMatchObject([
      { type: 'intent', function: 'chat', ...ann },
      { type: 'request', model: 'scripted' },
      { type: 'intent', function: 'own' },
      { outcome: 'completed', function: 'own' },
      { outcome: 'blocked', function: 'wipe', rules: [{ id: 'no-wipe' }] },
      { outcome: 'invalid' },
      { outcome: 'completed', function: 'chat', requests: 1 },
    ]);
    expect(readFileSync(path, 'utf8')).not.toMatch('made_up');
  },
);
