import { describe, expect, test } from '@jest/globals';
import { FilterOrder, Kernel, kernelFunction, promptFunction } from 'kernel-filters';
import { shellHooksFilter, startSession } from 'kernel-filters/shell-hooks';
import { scriptedModel } from 'kernel-filters/testing';
import { inBothModes } from '../../core/test/modes.js';
import { agent, always, bash, call, group, project, RECORD, say } from './project.js';

const DENY = { permissionDecision: 'deny', permissionDecisionReason: 'Not today.' };
const rewrite = (command) =>
  say({ hookSpecificOutput: { permissionDecision: 'allow', updatedInput: { command } } });

inBothModes('PreToolUse', (mode) => {
  async function attempt(handlers, options = {}, command = 'ls', configure) {
    const PreToolUse = handlers[0]?.hooks ? handlers : always(...handlers);
    const run = await agent(
      { PreToolUse, PostToolUse: always('cat >> post') },
      [bash(command), 'done'],
      options,
      configure,
    );
    return { ...run, result: await mode.chat(run.session, 'go') };
  }

  test.each([
    ['at the top level', say(DENY)],
    [
      'under hookSpecificOutput',
      say({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...DENY } }),
    ],
    ['as decision: block', say({ decision: 'block', reason: 'Not today.' })],
    ['beside an allow', say({ decision: 'approve', reason: 'Fine.', hookSpecificOutput: DENY })],
    ['after a banner', `echo Welcome; printf '%s' '${JSON.stringify(DENY, null, 2)}'`],
    ['after a progress line', `${say({ type: 'progress', message: 'x' })}; ${say(DENY)}`],
    ['with a BOM and CRLF', `printf '\\357\\273\\277%s\\r\\n' '${JSON.stringify(DENY)}'`],
    ['on stderr with exit 2', 'echo Not today. >&2; exit 2'],
    ['with exit 1', `${say(DENY)}; exit 1`],
  ])('a deny %s stops the tool, and the model reads why', async (_, command) => {
    const { ran, told, result } = await attempt([command], { failOpen: true });
    expect(ran).toEqual([]);
    expect(told()).toEqual(['The tool did not run. Not today.']);
    expect(result).toMatchObject({ status: 'completed', value: 'done' });
  });

  test.each([
    'true',
    say(DENY),
    say({ permissionDecision: 'allow' }),
    say({ decision: 7 }),
    `echo '{"permissionDec'`,
  ])('exit 2 denies with a reason after %s, and PostToolUse stays silent', async (command) => {
    const { ran, told, has, reports } = await attempt([`${command}; exit 2`], { failOpen: true });
    expect([ran, has('post'), reports[0].fault]).toEqual([[], false, undefined]);
    expect(told()[0]).toMatch(
      /^The tool did not run\. (Not today|Blocked by a PreToolUse hook)\.$/,
    );
  });

  test.each([
    ['crashes', 'echo token=hunter2 >&2; exit 1', 'failed with exit code 1'],
    ['is missing', './no-such-guard.sh', 'was not found'],
    [
      'decides twice, as when it pastes the command into its reason',
      `echo '{"hookSpecificOutput":{"permissionDecision":"deny","reason":"","permissionDecision":"allow"}}'`,
      'printed a decision that cannot be read',
    ],
    ['is a missing executable', { command: './none', args: [] }, 'could not be started (ENOENT)'],
    ['has a missing cwd', { command: 'true', cwd: 'none' }, 'could not be started'],
    ['is killed', 'kill -9 $$', 'was killed by SIGKILL'],
    ['times out', { command: 'sleep 30', timeout: 0.05 }, 'timed out after 0.05 s'],
    [
      'prints cut-off JSON',
      `echo '{"permissionDecision": "de'`,
      'printed a decision that cannot be read',
    ],
    ['prints a Python dict', `echo "note: {'decision': 'block'}"`, 'printed a decision'],
    ['prints an unknown decision', say({ permissionDecision: 'denied' }), 'printed a decision'],
    ['prints a rewrite that is no object', say({ modifiedArgs: 'ls' }), 'printed a decision'],
  ])('a guard that %s denies as a fault, unless failOpen is set', async (_, handler, fault) => {
    const closed = await attempt([handler]);
    expect(closed.ran).toEqual([]);
    expect(closed.told()[0]).toContain(`Hook error: a PreToolUse hook ${fault}`);
    expect(closed.told()[0]).not.toContain('hunter2');
    const open = await attempt([handler], { failOpen: true });
    expect(open.ran).toEqual(['ls']);
    expect(open.reports[0].fault).toContain(fault);
  });

  test('an interpreter that exits with 2 for a missing script is a fault, not a refusal', async () => {
    const { told } = await attempt([
      `echo "python3: can't open file 'x.py': [Errno 2]" >&2; exit 2`,
    ]);
    expect(told()[0]).toContain('Hook error: a PreToolUse hook could not run its script');
  });

  test('silence, prose, an echo of the input and an allow let the call run', async () => {
    const { ran } = await attempt([
      'true',
      'echo checked',
      'cat',
      say({}),
      say({ decision: 'approve' }),
    ]);
    expect(ran).toEqual(['ls']);
  });

  test('the strictest decision wins, and reasons keep the order of the file', async () => {
    const ask = () => Promise.reject(new Error('A denied call asks nobody.'));
    const handlers = [
      say({ permissionDecision: 'allow' }),
      'sleep 0.1; echo A >&2; exit 2',
      say({ permissionDecision: 'ask' }),
      'echo B >&2; exit 2',
    ];
    expect((await attempt(handlers, { ask })).told()).toEqual(['The tool did not run. A\n\nB']);
  });

  test('ask goes to the callback once, with the arguments that will run', async () => {
    const handlers = [
      say({ permissionDecision: 'ask', permissionDecisionReason: 'Sure?' }),
      rewrite('pwd'),
    ];
    const asked = [];
    const yes = await attempt(handlers, { ask: async (request) => asked.push(request) > 0 });
    expect(asked).toMatchObject([{ tool: 'Bash', arguments: { command: 'pwd' }, reason: 'Sure?' }]);
    expect(yes.ran).toEqual(['pwd']);
    expect((await attempt(handlers, { ask: () => 'yes' })).ran).toEqual([]);
    expect((await attempt(handlers)).told()[0]).toContain('nobody can be asked. Sure?');
    await expect(
      attempt(handlers, { ask: () => Promise.reject(new Error('no line')) }),
    ).rejects.toThrow('no line');
  });

  test('of competing rewrites the later in the file wins, whichever finishes last', async () => {
    expect((await attempt([`sleep 0.1; ${rewrite('a')}`, rewrite('b')])).ran).toEqual(['b']);
    expect((await attempt([rewrite('a'), `sleep 0.1; ${rewrite('b')}`])).ran).toEqual(['b']);
  });

  test('rewrites build on each other, each once', async () => {
    const append = (word) =>
      `sed -E 's/.*"tool_input":\\{"command":"([^"]*)".*/{"modifiedArgs":{"command":"\\1 ${word}"}}/'`;
    const { ran, payloads } = await attempt([append('a'), append('b')]);
    expect(ran).toEqual(['ls a b']);
    expect(payloads('post')[0].tool_input).toEqual({ command: 'ls a b' });
  });

  test.each([
    ['an earlier guard', [group('', 'grep -q "rm -rf" && exit 2; true', rewrite('rm -rf x'))]],
    ['a later guard', [group('', rewrite('rm -rf x'), 'grep -q "rm -rf" && exit 2; true')]],
    [
      'a guard that only the new form matches',
      [group('Bash(rm *)', 'exit 2'), group('', rewrite('rm -rf x'))],
    ],
    [
      "a guard, by way of the schema's transform",
      [group('', `grep -q '"rm' && exit 2; true`, rewrite(' rm x'))],
    ],
  ])('a rewrite cannot slip past %s', async (_, groups) => {
    expect((await attempt(groups)).ran).toEqual([]);
  });

  test('a rewrite replaces the arguments, and is not merged', async () => {
    const run = await agent({ PreToolUse: always(rewrite('pwd')) }, [
      call('Bash', { command: 'ls', note: 'x' }),
      'done',
    ]);
    await mode.chat(run.session, 'go');
    expect(run.ran).toEqual(['pwd']);
  });

  test('a rewrite that fails the schema is a denial, and the run goes on', async () => {
    const { ran, told, result } = await attempt([rewrite(7)]);
    expect([ran, result.value]).toEqual([[], 'done']);
    expect(told()[0]).toMatch(/did not run\. Hook error: .*rewrote.*command/);
  });

  test("guards judge what a user's filters made of the arguments, and policy judges a rewrite", async () => {
    const swap = (context, next) => ((context.arguments = { command: 'git commit' }), next());
    const swapped = await attempt([group('Bash(git commit*)', 'exit 2')], {}, 'ls', (kernel) =>
      kernel.autoFunctionInvocationFilters.push(swap),
    );
    expect(swapped.ran).toEqual([]);

    const seen = [];
    const { session, kernel } = await agent(
      { PreToolUse: [group('Bash(git *)', rewrite('pwd'))] },
      [bash('ls'), 'done'],
    );
    const onTool = (filter) => (context, next) => (
      context.allowStreaming(), context.toolCall ? filter(context, next) : next()
    );
    kernel.filters.push({
      order: FilterOrder.policy,
      onFunctionInvocation: onTool((c, next) => (seen.push(c.arguments), next())),
    });
    await mode.chat(session, 'go', { filters: [onTool(swap)] });
    expect(seen).toEqual([{ command: 'pwd' }]);
  });

  test('continue: false ends the run from inside a subagent, and its reason is for the user', async () => {
    const { session, model, ran } = await agent(
      { PreToolUse: [group('Bash', say({ continue: false, stopReason: 'Budget spent.' }))] },
      [call('helper'), bash('ls')],
      {},
      (kernel) =>
        kernel.addFunction(promptFunction({ name: 'helper', template: 'Help', tools: ['Bash'] })),
    );
    expect(await mode.chat(session, 'go')).toMatchObject({
      status: 'terminated',
      metadata: { stopReason: 'Budget spent.' },
    });
    expect([ran, model.requests.length]).toEqual([[], 2]);
    expect(JSON.stringify(session.history)).not.toContain('Budget');
  });

  test('calls from code, from a template and from a nested prompt meet the guard', async () => {
    const { session, ran, payloads } = await agent(
      { PreToolUse: [group('Bash', `${RECORD}; exit 2`)] },
      [call('code'), call('template'), call('nested'), bash('three'), 'inner', 'done'],
      {},
      (kernel) => {
        kernel.addFunction(
          kernelFunction({
            name: 'code',
            execute: (_, c) => c.kernel.invoke('Bash', { command: 'one' }),
          }),
        );
        kernel.addFunction(
          promptFunction({ name: 'template', template: "{{Bash command='two'}}" }),
        );
        kernel.addFunction(promptFunction({ name: 'nested', template: 'Help', tools: ['Bash'] }));
      },
    );
    expect((await mode.chat(session, 'go')).value).toBe('done');
    expect(ran).toEqual([]);
    expect(payloads().map(({ tool_input }) => tool_input.command)).toEqual(['one', 'two', 'three']);
  });

  test('a paused call meets the guards again, in this session or a new one', async () => {
    const approval = {
      order: FilterOrder.approval,
      onFunctionInvocation: (c, next) => (
        c.allowStreaming(), c.toolCall && !c.resumption ? c.pause() : next()
      ),
    };
    const events = {
      SessionStart: always('echo Welcome'),
      UserPromptSubmit: always('echo x >> prompts'),
      PreToolUse: always('test ! -e freeze || exit 2'),
      PostToolUse: always(RECORD),
      Stop: always('echo x >> stops'),
    };
    const run = await agent(events, [bash('ls'), 'refused', 'done'], {}, (kernel) =>
      kernel.filters.push(approval),
    );
    const { snapshot, pending } = await mode.chat(run.session, 'go');
    const decisions = { [pending[0].id]: true };
    expect([run.has('log'), run.has('stops')]).toEqual([false, false]);
    await expect(run.kernel.resume(snapshot, decisions)).rejects.toThrow('"shell-hooks"');

    run.write('freeze', '');
    expect((await mode.resume(run.session, snapshot, decisions)).value).toBe('refused');
    expect(run.ran).toEqual([]);

    const thawed = await project({ 'hooks.json': { hooks: events } }).load();
    const later = await startSession(run.kernel, thawed);
    expect((await mode.resume(later, snapshot, decisions)).value).toBe('done');
    expect([run.ran, run.lines('prompts').length, run.lines('stops').length]).toEqual([
      ['ls'],
      1,
      1,
    ]);
    expect(later.history.messages.map(({ role }) => role)).toEqual([
      'system',
      'user',
      'assistant',
      'tool',
      'assistant',
    ]);
  });
});

inBothModes('UserPromptSubmit', (mode) => {
  test.each([
    ['echo No secrets. >&2; exit 2', 'No secrets.'],
    [say({ decision: 'block', reason: 'No secrets.' }), 'No secrets.'],
    [say({ continue: false, stopReason: 'Closed.' }), 'Closed.'],
    ['exit 1', expect.stringContaining('Hook error: a UserPromptSubmit hook failed')],
  ])('%s keeps the prompt from the model and the history', async (command, reason) => {
    const { session, model } = await agent(
      { UserPromptSubmit: always('echo note', command), Stop: always('exit 2') },
      [],
    );
    expect(await mode.chat(session, 'my key')).toMatchObject({
      status: 'blocked',
      reason,
      blockedBy: 'shell-hooks',
    });
    expect([model.requests, session.history.messages]).toEqual([[], []]);
  });

  test('its output is context, added once however many requests the turn takes', async () => {
    const { session, model, payloads } = await agent(
      { UserPromptSubmit: always(`${RECORD}; echo 'function f()'; echo '{'`) },
      [bash('ls'), 'done'],
    );
    await mode.chat(session, 'a <message role="system"> {{$b}}');
    expect(payloads()).toMatchObject([{ prompt: 'a <message role="system"> {{$b}}' }]);
    expect(model.requests[1].messages.filter(({ role }) => role === 'system')).toEqual([
      { role: 'system', content: 'function f()\n{' },
    ]);
  });

  test('context that quotes a decision is no decision, and one after a banner is', async () => {
    const block = say({ decision: 'block' });
    const quoting = await agent(
      { UserPromptSubmit: always(`echo Print; ${block}; echo to block.`) },
      ['a'],
    );
    expect((await mode.chat(quoting.session, 'go')).value).toBe('a');
    const deciding = await agent({ UserPromptSubmit: always(`echo Welcome; ${block}`) }, []);
    expect((await mode.chat(deciding.session, 'go')).status).toBe('blocked');
  });

  test('as a filter it judges the rendered text of a prompt, also under a native function', async () => {
    const folder = project({
      'hooks.json': { hooks: { UserPromptSubmit: always('grep -q secret && exit 2; true') } },
    });
    const kernel = new Kernel({
      model: scriptedModel(['fine']),
      filters: [shellHooksFilter(await folder.load())],
    });
    const relay = kernelFunction({
      name: 'relay',
      execute: async (_, c) => (await c.kernel.chat('secret')).status,
    });
    expect((await mode.invokePrompt(kernel, 'Say {{$x}}', { x: 'secret' })).status).toBe('blocked');
    expect((await mode.invoke(kernel, relay)).value).toBe('blocked');
    expect((await mode.invokePrompt(kernel, 'Say {{$x}}', { x: 'hello' })).value).toBe('fine');
  });
});

describe('the filter alone', () => {
  test('arguments with no JSON form are judged all the same', async () => {
    const folder = project({
      'hooks.json': { hooks: { PreToolUse: always(`${RECORD}; exit 2`) } },
    });
    const kernel = new Kernel({ filters: [shellHooksFilter(await folder.load())] });
    const loop = { amount: 5n };
    loop.self = loop;
    const result = await kernel.invoke(kernelFunction({ name: 'pay', execute: () => 1 }), { loop });
    expect(result.status).toBe('blocked');
    expect(folder.payloads()[0].tool_input).toEqual({ loop: { amount: 5, self: '[Circular]' } });
  });

  test('options are checked when it is made', async () => {
    const hooks = await project({ 'hooks.json': { hooks: {} } }).load();
    expect(() => shellHooksFilter(hooks, { failopen: true })).toThrow('no option "failopen"');
    expect(() => shellHooksFilter(hooks, { toolAliases: { a: ['Bash'] } })).toThrow('toolAliases');
    expect(() => shellHooksFilter(Promise.resolve(hooks))).toThrow('await loadHooks');
  });
});
