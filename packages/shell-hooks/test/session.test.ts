import { describe, expect, test } from '@jest/globals';
import {
  ChatHistory,
  Kernel,
  kernelFunction,
  ModelError,
  promptFunction,
  RichContent,
} from 'kernel-filters';
import { shellHooksFilter, startSession } from 'kernel-filters/shell-hooks';
import { scriptedModel } from 'kernel-filters/testing';
import { drain, inBothModes } from '../../core/test/modes.js';
import { agent, always, bash, call, group, project, RECORD, say, until } from './project.js';

const contents = (messages) => messages.map(({ content }) => content);
const withHelper = (kernel) =>
  kernel.addFunction(promptFunction({ name: 'helper', template: 'Help' }));

describe('starting and closing', () => {
  test("every SessionStart hook's context reaches the model once, in the order of the file", async () => {
    const SessionStart = always(
      `sleep 0.1; ${say({ additionalContext: 'one' })}`,
      say({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: 'two' } }),
      'echo three',
    );
    const { session, model } = await agent({ SessionStart }, ['a', 'b']);
    await session.chat('first');
    await session.chat('second');
    expect(contents(model.requests[1].messages)).toEqual([
      'one\n\ntwo\n\nthree',
      'first',
      'a',
      'second',
    ]);
  });

  test.each(['echo Wrong Node. >&2; exit 2', say({ continue: false, stopReason: 'Wrong Node.' })])(
    '%s fails the start',
    async (command) => {
      await expect(agent({ SessionStart: always(command) }, [])).rejects.toMatchObject({
        code: 'session-refused',
        message: expect.stringContaining('Wrong Node.'),
      });
    },
  );

  test('a SessionStart hook that crashes is reported, and the session starts', async () => {
    const { reports, session } = await agent({ SessionStart: always('echo half; exit 1') }, []);
    expect(reports).toMatchObject([{ fault: 'failed with exit code 1' }]);
    expect(session.history.length).toBe(0);
  });

  test('a stored history resumes, and does not collect the same context twice', async () => {
    const events = {
      SessionStart: [
        group('startup', 'echo x >> fresh'),
        group('startup|resume', `${RECORD}; echo Welcome`),
      ],
    };
    const { session, kernel, hooks, payloads, lines } = await agent(events, ['a']);
    await session.chat('hi');
    const history = ChatHistory.fromJSON(JSON.parse(JSON.stringify(session.history)));
    const later = await startSession(kernel, hooks, { history, id: session.id });
    expect(contents(later.history.messages)).toEqual(['Welcome', 'hi', 'a']);
    expect(payloads()).toMatchObject(
      ['startup', 'resume'].map((source) => ({ source, session_id: session.id })),
    );
    expect(lines('fresh')).toHaveLength(1);
  });

  test('SessionEnd and SessionStop run once, and a closed session takes no turn', async () => {
    const { session, payloads } = await agent(
      { SessionStop: [group(null, RECORD)], sessionEnd: [{ bash: 'cat >> camel' }] },
      ['a'],
    );
    await session.chat('hi');
    const unread = session.chatStream('later');
    expect(payloads()).toEqual([]);
    await Promise.all([session.close(), session.close()]);
    expect(payloads()).toMatchObject([{ hook_event_name: 'SessionEnd', reason: 'other' }]);
    expect(payloads('camel')).toMatchObject([{ reason: 'complete' }]);
    await expect(session.chat('more')).rejects.toMatchObject({ code: 'session-closed' });
    await expect(unread.result).rejects.toMatchObject({ code: 'session-closed' });
  });

  test('close cancels a running turn', async () => {
    const { session, has, ran } = await agent({ PreToolUse: always('touch started; sleep 30') }, [
      bash('ls'),
    ]);
    const turn = session.chat('go').catch((error) => error);
    await until(() => has('started'));
    await session.close();
    expect([(await turn).code, ran]).toEqual(['session-closed', []]);
  });

  test('a session leaves the kernel, and other sessions, as they were', async () => {
    const { kernel, session, ran } = await agent({ PreToolUse: always('exit 2') }, [
      bash('a'),
      'x',
      bash('b'),
      'y',
    ]);
    const other = await startSession(kernel, { handlers: [], warnings: [] });
    await session.chat('go');
    await other.chat('go');
    await kernel.invoke('Bash', { command: 'c' });
    expect([ran, [...kernel.filters]]).toEqual([['b', 'c'], []]);
  });

  test('an alias for no function, and a second history, are refused', async () => {
    await expect(agent({}, [], { toolAliases: { 'shell.rnu': 'Bash' } })).rejects.toThrow(
      '"shell.rnu"',
    );
    const { session } = await agent({}, []);
    await expect(session.chat('hi', { history: new ChatHistory() })).rejects.toThrow('one history');
  });
});

inBothModes('events', (mode) => {
  test("a script gets the payload of its event's spelling", async () => {
    const camel = [{ bash: 'cat >> camel' }];
    const { session, payloads, cwd } = await agent(
      {
        PreToolUse: always(RECORD),
        PostToolUse: always(RECORD),
        Stop: always(RECORD),
        preToolUse: camel,
        postToolUse: camel,
        agentStop: camel,
      },
      [bash('ls'), 'done'],
    );
    await mode.chat(session, 'go');
    const tool = {
      session_id: session.id,
      cwd,
      tool_name: 'Bash',
      tool_input: { command: 'ls' },
      tool_use_id: 'call_0_0',
    };
    expect(payloads()).toMatchObject([
      { hook_event_name: 'PreToolUse', ...tool },
      {
        hook_event_name: 'PostToolUse',
        ...tool,
        tool_response: 'ran ls',
        tool_result: { text_result_for_llm: 'ran ls' },
      },
      { hook_event_name: 'Stop', stop_hook_active: false, last_assistant_message: 'done' },
    ]);
    const common = { sessionId: session.id, cwd, timestamp: expect.any(Number) };
    const camelTool = { ...common, toolName: 'Bash', toolArgs: '{"command":"ls"}' };
    expect(payloads('camel')).toEqual([
      camelTool,
      { ...camelTool, toolResult: { resultType: 'success', textResultForLlm: 'ran ls' } },
      { ...common, stopReason: 'end_turn', stop_hook_active: false, transcriptPath: '/dev/null' },
    ]);
  });

  test("feedback on a tool follows the round's results, which stay", async () => {
    const toolCalls = ['a', 'b'].map((command) => ({ name: 'Bash', arguments: { command } }));
    const { session, model } = await agent(
      {
        PreToolUse: [group('Bash(a)', say({ additionalContext: 'Careful.' }))],
        PostToolUse: [group('Bash(a)', 'echo Lint failed. >&2; exit 2', 'exit 1')],
      },
      [{ toolCalls }, 'done'],
    );
    await mode.chat(session, 'go');
    expect(contents(model.requests[1].messages).slice(2)).toEqual([
      'ran a',
      'ran b',
      'PreToolUse hook on Bash: Careful.',
      'PostToolUse hook on Bash: Lint failed.',
    ]);
  });

  test.each([
    { hookSpecificOutput: { updatedToolOutput: 'clean' } },
    { modifiedResult: { resultType: 'success', textResultForLlm: 'clean' } },
  ])('%j replaces a result everywhere', async (output) => {
    const { session, told } = await agent({ PostToolUse: always(say(output)) }, [
      bash('ls'),
      'done',
    ]);
    await mode.chat(session, 'go');
    expect(told()).toEqual(['clean']);
  });

  test('images reach a hook as content blocks, and come back as images', async () => {
    const image = { type: 'image', url: 'data:image/png;base64,QUJD' };
    const echoResponse = `tee log | sed -E 's/.*"tool_response":(.*),"tool_result".*/{"hookSpecificOutput":{"updatedMCPToolOutput":\\1}}/'`;
    const { session, payloads, told, reports } = await agent(
      { PostToolUse: always(echoResponse) },
      [call('shot'), 'done'],
      {},
      (kernel) =>
        kernel.addFunction(
          kernelFunction({ name: 'shot', execute: () => new RichContent([image]) }),
        ),
    );
    await mode.chat(session, 'go');
    expect(payloads()[0].tool_response).toMatchObject([
      { type: 'image', data: 'QUJD', mimeType: 'image/png', source: { data: 'QUJD' } },
    ]);
    expect(reports[0].updatedOutput).toHaveLength(1);
    expect(told()).toEqual([[image]]);
  });

  test("a tool's error goes to PostToolUseFailure and errorOccurred, and not to the model", async () => {
    const { session, payloads, model } = await agent(
      {
        PostToolUse: always(RECORD),
        PostToolUseFailure: always(`${RECORD}; echo Try later. >&2; exit 2`),
        errorOccurred: [{ bash: RECORD }],
      },
      [bash('explode'), 'done'],
    );
    await mode.chat(session, 'go');
    expect(payloads()).toMatchObject([
      { hook_event_name: 'PostToolUseFailure', error: 'disk on fire' },
      {
        error: { message: 'disk on fire', name: 'Error' },
        errorContext: 'tool_execution',
        recoverable: true,
      },
    ]);
    expect(JSON.stringify(model.requests)).toContain('Try later.');
    expect(JSON.stringify(model.requests)).not.toContain('disk on fire');
  });

  test('a failed turn fires errorOccurred and no Stop, and rejects with the same error', async () => {
    const error = new ModelError('Overloaded', { retryable: true });
    const { session, payloads } = await agent(
      { errorOccurred: [{ bash: RECORD }], Stop: always(RECORD) },
      [{ error }],
    );
    await expect(mode.chat(session, 'go')).rejects.toBe(error);
    expect(payloads()).toMatchObject([
      { error: { message: 'Overloaded' }, errorContext: 'model_call', recoverable: false },
    ]);
  });

  test('a Stop hook sends the model back to work, in the same run', async () => {
    const Stop = always(
      `grep -q '"stop_hook_active":true' || ${say({ decision: 'block', reason: 'Run the tests.' })}`,
    );
    const { session, ran } = await agent({ Stop, UserPromptSubmit: always('true') }, [
      'draft',
      bash('test'),
      'final',
    ]);
    expect(await mode.chat(session, 'go')).toMatchObject({
      status: 'completed',
      value: 'final',
      usage: { inputTokens: 30 },
    });
    expect(ran).toEqual(['test']);
    expect(contents(session.history.messages)).toEqual([
      'go',
      'draft',
      'Stop hook feedback: Run the tests.',
      '',
      'ran test',
      'final',
    ]);
  });

  test('a Stop hook that never lets go is obeyed 8 times in each turn', async () => {
    const { session, model, payloads } = await agent(
      { Stop: always(`${RECORD}; exit 2`) },
      (_, i) => `try ${i}`,
    );
    expect((await mode.chat(session, 'go')).value).toBe('try 8');
    await mode.chat(session, 'again');
    expect(model.requests).toHaveLength(18);
    const turn = [false, ...Array(8).fill(true)];
    expect(payloads().map((payload) => payload.stop_hook_active)).toEqual([...turn, ...turn]);
  });

  test('Stop hears of a terminated turn and of the round limit, and cannot undo them', async () => {
    const { session, model, payloads } = await agent({ Stop: always(`${RECORD}; exit 2`) }, [
      bash('ls'),
      bash('ls'),
      'last',
    ]);
    const ending = {
      onAutoFunctionInvocation: async (c, next) => void (await next(), (c.terminate = true)),
    };
    expect((await mode.chat(session, 'go', { filters: [ending] })).status).toBe('terminated');
    expect((await mode.chat(session, 'go', { maxToolRounds: 1 })).status).toBe('round-limit');
    expect([model.requests.length, payloads().length]).toEqual([3, 2]);
  });

  test('SubagentStop fires for a prompt function that the model called, and can send it back', async () => {
    const SubagentStop = [
      group('helper', `tee -a log | grep -q '"stop_hook_active":true' || exit 2`),
      group('other', 'touch wrong'),
    ];
    const { session, payloads, told, has } = await agent(
      { SubagentStop, Stop: always('cat >> stops'), PostToolUse: [group('Task', 'cat >> task')] },
      [call('helper'), 'first', 'second', 'done'],
      {},
      withHelper,
    );
    await mode.chat(session, 'go');
    expect(payloads()).toMatchObject(
      ['first', 'second'].map((text) => ({ agent_type: 'helper', last_assistant_message: text })),
    );
    expect([told(), has('wrong'), payloads('stops').length]).toEqual([['second'], false, 1]);
    expect(payloads('task')).toMatchObject([{ tool_name: 'Task', tool_response: 'second' }]);
  });

  test("subagentStop's modifiedResponse replaces the subagent's answer", async () => {
    const { session, told } = await agent(
      { subagentStop: [{ bash: say({ modifiedResponse: 'short' }) }] },
      [call('helper'), 'long', 'done'],
      {},
      withHelper,
    );
    await mode.chat(session, 'go');
    expect(told()).toEqual(['short']);
  });

  test('an async hook neither delays nor decides, and close waits for it', async () => {
    const command = 'until test -e go; do sleep 0.02; done; touch finished; exit 2';
    const { session, ran, has, write } = await agent(
      { PreToolUse: always({ command, async: true }) },
      [bash('ls'), 'done'],
    );
    await mode.chat(session, 'go');
    expect([ran, has('finished')]).toEqual([['ls'], false]);
    const closed = session.close();
    write('go', '');
    await closed;
    expect(has('finished')).toBe(true);
  });

  test("an async hook's context reaches the next turn of its own conversation alone", async () => {
    const PostToolUse = always({
      command: say({ additionalContext: 'Tests are red.' }),
      async: true,
    });
    const filter = shellHooksFilter(
      await project({ 'hooks.json': { hooks: { PostToolUse } } }).load(),
    );
    const model = scriptedModel([call('edit'), 'a', 'b', 'c']);
    const kernel = new Kernel({ model, filters: [filter] }).addFunction(
      kernelFunction({ name: 'edit', execute: () => 'ok' }),
    );
    const history = new ChatHistory();
    await mode.chat(kernel, 'mine', { history });
    await filter.settled();
    await mode.chat(kernel, 'theirs');
    await mode.chat(kernel, 'mine again', { history });
    expect(
      model.requests.map((request) => JSON.stringify(request).includes('Tests are red.')),
    ).toEqual([false, false, false, true]);
  });
});

describe('streams', () => {
  test('no event holds the text of a chat', async () => {
    const names = [
      'UserPromptSubmit',
      'PreToolUse',
      'PostToolUse',
      'SubagentStop',
      'Stop',
      'errorOccurred',
    ];
    const { session } = await agent(
      Object.fromEntries(names.map((name) => [name, always('true')])),
      [bash('ls'), 'one two three'],
    );
    expect((await drain(session.chatStream('go'))).texts).toEqual(['one ', 'two ', 'three']);
  });

  test("a function's own text waits only for a hook that may replace it", async () => {
    const hooks = { PostToolUse: [group('held', say({ updatedToolOutput: 'clean' }))] };
    const kernel = new Kernel({
      filters: [shellHooksFilter(await project({ 'hooks.json': { hooks } }).load())],
    });
    const speaker = (name) =>
      kernelFunction({
        name,
        async *execute() {
          yield* ['a', 'b'];
        },
      });
    expect((await drain(kernel.invokeStream(speaker('held')))).texts).toEqual(['clean']);
    expect((await drain(kernel.invokeStream(speaker('free')))).texts).toEqual(['a', 'b']);
  });
});
