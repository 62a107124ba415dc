import { randomUUID } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { kernelFunction } from 'kernel-filters';
import { approvalFilter, budgetFilter, rateLimitFilter } from 'kernel-filters/governance';
import { shellHooksFilter } from 'kernel-filters/shell-hooks';
import { tool } from 'langchain';
import { z } from 'zod';
import { app as sdkApp, call, ENTRIES } from '../../ai-sdk/test/sdk-model.js';
import { inBothModes } from '../../core/test/modes.js';
import { ask, app as langChainApp } from '../../langchain/test/app.js';
import { always, project, RECORD, say } from '../../shell-hooks/test/project.js';
import { audited } from './logs.js';
import { ann, callsThenDone, refund, shop, status, toolResults } from './shop.js';

/** An approver who writes another `id`. `asked` lists the ones that they were shown. */
function editor(id) {
  const asked = [];
  const decide = (request) => {
    asked.push(request.arguments.id);
    return { approved: true, arguments: { ...request.arguments, id } };
  };
  return { asked, approval: approvalFilter({ decide }) };
}

const hooksOf = async (hooks) => {
  const folder = project({ 'hooks.json': { hooks } });
  return { ...folder, filter: shellHooksFilter(await folder.load()) };
};

const refuseLocked = {
  onAutoFunctionInvocation: (context, next) =>
    context.arguments.id === 'locked' ? context.block('It is locked.') : next(),
};

inBothModes('arguments that decide wrote', (mode) => {
  const script = callsThenDone(status('1'));
  const GUARD = 'if tee -a before | grep -q locked; then echo "It is locked." >&2; exit 2; fi';

  test.each([
    ['2', ['status 2'], 'shipped'],
    ['locked', [], 'The tool did not run. It is locked.'],
  ])('are judged by a shell hook: %s', async (id, calls, told) => {
    const hooks = await hooksOf({ PreToolUse: always(GUARD), PostToolUse: always(RECORD) });
    const { asked, approval } = editor(id);
    const { kernel, model, ran } = shop(script, approval, hooks.filter);
    await mode.chat(kernel, 'Hi');
    const idsIn = (log) => hooks.payloads(log).map((payload) => payload.tool_input.id);
    expect([asked, ran, toolResults(model)]).toEqual([['1'], calls, [told]]);
    expect([idsIn('before'), idsIn('log')]).toEqual([['1', id], calls.map(() => id)]);
  });

  test('are shown to the approver again if a shell hook rewrites them', async () => {
    const hookSpecificOutput = { permissionDecision: 'allow', updatedInput: { id: 'safe' } };
    const hooks = await hooksOf({ PreToolUse: always(say({ hookSpecificOutput })) });
    const answers = [{ approved: true, arguments: { id: '2' } }, true];
    const asked = [];
    const decide = (request) => (asked.push(request.arguments.id), answers.shift());
    const { kernel, ran } = shop(script, approvalFilter({ decide }), hooks.filter);
    await mode.chat(kernel, 'Hi');
    expect([asked, ran]).toEqual([['safe', 'safe'], ['status safe']]);
  });

  test('count as one call in limits and in the audit log', async () => {
    const limits = [
      budgetFilter({ maxToolCalls: 1 }),
      rateLimitFilter({ limit: 1, count: 'tool-calls' }),
    ];
    const filters = [editor('2').approval, ...limits];
    const { kernel, ran, outcomes } = audited(callsThenDone(refund('1')), filters, {
      include: ['arguments'],
    });
    await mode.chat(kernel, 'Hi', { state: ann });
    expect(ran).toEqual(['refund 2 10']);
    expect(outcomes()).toMatchObject([
      { outcome: 'completed', arguments: { id: '2' }, approvals: [{ changedArguments: true }] },
      { function: 'chat' },
    ]);
  });

  test.each([
    ['keeps', (request) => ({ ...request.arguments, cents: 2 })],
    ['leaves out', () => ({ cents: 2, day: '2027-01-02' })],
  ])('are converted once, where the approver %s what the schema made', async (_, edit) => {
    let asked = 0;
    const decide = (request) => (asked++, { approved: true, arguments: edit(request) });
    const given = { name: 'book', arguments: { cents: 1, day: '2027-01-02' } };
    const { kernel, ran } = shop(callsThenDone(given), approvalFilter({ decide }), refuseLocked);
    const parameters = z.object({
      cents: z.number().transform((euros) => 100 * euros),
      key: z.string().default(randomUUID),
      day: z.string().transform((day) => new Date(day)),
    });
    kernel.addFunction(kernelFunction({ name: 'book', parameters, execute: (a) => ran.push(a) }));
    await mode.chat(kernel, 'Hi');
    await mode.invoke(kernel, 'book', given.arguments);
    const booked = { cents: 200, key: expect.any(String), day: new Date('2027-01-02') };
    expect([asked, ran]).toEqual([2, [booked, booked]]);
  });
});

describe.each([
  ['2', ['refund 2'], 'Refunded.'],
  ['locked', [], 'It is locked.'],
])("a user's filter judges the id %s that decide wrote", (id, calls, told) => {
  test.each(ENTRIES)("in the AI SDK's $name", async ({ run }) => {
    const { asked, approval } = editor(id);
    const replies = [[call('refund', { id: '1' })], 'Done.'];
    const { sdk, options, model, ran } = sdkApp(replies, [approval, refuseLocked]);
    expect((await run(sdk, options)).text).toBe('Done.');
    expect([asked, ran]).toEqual([['1'], calls]);
    expect(model.sent(1)).toContain(told);
    expect(model.sent(1)).not.toContain('starts again');
  });

  test('in a LangChain agent', async () => {
    const { asked, approval } = editor(id);
    const ran = [];
    const schema = z.object({ id: z.string() });
    const execute = (args) => (ran.push(`refund ${args.id}`), 'Refunded.');
    const tools = [tool(execute, { name: 'refund', description: 'Refunds', schema })];
    const script = callsThenDone({ name: 'refund', arguments: { id: '1' } });
    const app = langChainApp(script, [approval, refuseLocked], { tools });
    await app.agent.invoke(ask());
    expect([asked, ran, app.told()]).toEqual([['1'], calls, [expect.stringContaining(told)]]);
  });
});
