import { spawnSync } from 'node:child_process';
import { expect, jest, test } from '@jest/globals';
import { runHooks, startSession } from 'kernel-filters/shell-hooks';
import { agent, always, bash, group, project, RECORD, say, until } from './project.js';

const BASH = { tool: 'Bash', input: { command: 'ls' } };
const guarded = (...handlers) =>
  project({ 'hooks.json': { hooks: { PreToolUse: always(...handlers) } } });
const fire = async (folder, trial = {}) =>
  runHooks(await folder.load(), 'PreToolUse', { ...BASH, ...trial });

/** A killed process whose parent has gone may stay a zombie, where no init collects it. */
const isAlive = (pid) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout);

const STUBBORN = 'trap "" TERM; sleep 300 & echo $$ $! > pids.tmp; mv pids.tmp pids; wait';

async function expectGone(folder) {
  const pids = folder.lines('pids')[0].split(' ');
  expect(pids).toHaveLength(2);
  await until(() => !pids.some(isAlive));
}

test('a time-out ends the wait and the whole group, even if it ignores SIGTERM', async () => {
  const folder = guarded({ command: STUBBORN, timeout: 1 });
  expect(await fire(folder)).toMatchObject({
    decision: 'deny',
    reason: expect.stringContaining('timed out after 1 s'),
  });
  await expectGone(folder);
});

test('an abort rejects and ends the whole group', async () => {
  const run = await agent(
    { PreToolUse: always(STUBBORN), errorOccurred: always('touch reported') },
    [bash('ls')],
  );
  const controller = new AbortController();
  const turn = run.session.chat('go', { signal: controller.signal });
  await until(() => run.has('pids'));
  expect(run.lines('pids')[0].split(' ').every(isAlive)).toBe(true);
  controller.abort(new Error('enough'));
  await expect(turn).rejects.toThrow('enough');
  await expectGone(run);
  expect([run.ran, run.has('reported')]).toEqual([[], false]);
});

test('a child that keeps the pipe open is neither waited for nor ended, and the deny counts', async () => {
  const folder = guarded(
    `sleep 300 & echo $! > pid; ${say({ permissionDecision: 'deny', permissionDecisionReason: 'No.' })}`,
  );
  const result = await fire(folder);
  const [pid] = folder.lines('pid');
  expect(isAlive(pid)).toBe(true);
  process.kill(Number(pid));
  expect(result).toMatchObject({ decision: 'deny', reason: 'No.' });
});

test('endless output is cut off and denies, and a long reason is shortened', async () => {
  expect((await fire(guarded('yes'))).reason).toContain('printed more than 10 MiB');
  const { reason, reports } = await fire(guarded('yes | head -c 3000000 >&2; exit 2'));
  expect(reason.length).toBeLessThan(51_000);
  expect(reports[0].stderr).toHaveLength(65_536);
});

test('a large input reaches a hook whole, and does not trouble one that never reads it', async () => {
  const folder = guarded('true', RECORD);
  const command = 'é'.repeat(2_000_000);
  expect((await fire(folder, { input: { command } })).decision).toBeUndefined();
  expect(folder.payloads()[0].tool_input.command === command).toBe(true);
});

test("the model's text is data, never shell text", async () => {
  const folder = guarded(`${RECORD}; echo "$CLAUDE_TOOL_NAME" $CLAUDE_TOOL_ARG_command > seen`);
  const command = '\'"; touch owned; $(touch owned) `touch owned` \0';
  await fire(folder, { input: { command } });
  expect([folder.has('owned'), folder.lines('seen')]).toEqual([false, ['Bash']]);
  expect(folder.payloads()[0].tool_input).toEqual({ command });
});

test("a plugin's root is data too, and may hold spaces even where the file leaves it unquoted", async () => {
  const root = 'my $(touch owned) plugin';
  const folder = project({
    [`${root}/note.sh`]: 'echo "$1" >> log',
    [`${root}/hooks/hooks.json`]: {
      hooks: {
        sessionStart: [
          { bash: 'bash "${CLAUDE_PLUGIN_ROOT}/note.sh" quoted' },
          {
            bash: 'bash ${CLAUDE_PLUGIN_ROOT}/note.sh $(bash $PLUGIN_ROOT/note.sh inner; echo bare)',
          },
          { bash: 'bash ${PLUGIN_ROOT:-${COPILOT_PLUGIN_ROOT}}/note.sh fallback' },
          { command: 'bash', args: ['${CLAUDE_PLUGIN_ROOT}/note.sh', '$HOME; exec form'] },
        ],
      },
    },
  });
  await runHooks(await folder.load(root), 'SessionStart');
  expect(folder.lines('log')).toEqual(['quoted', 'inner', 'bare', 'fallback', '$HOME; exec form']);
  expect(folder.has('owned')).toBe(false);
});

test('a hook runs in bash, in its cwd, with its env, and without ~/.bashrc', async () => {
  const handler = {
    command: '[[ -d . ]] && echo "$PWD $CLAUDE_PROJECT_DIR $A $B $C"',
    cwd: 'sub',
    env: { A: '${C}-${UNSET_NAME:-x}', B: '{{project_dir}}' },
  };
  const folder = guarded(handler);
  folder.write('sub/.bashrc', 'echo from bashrc');
  const { reports } = await fire(folder, { env: { C: 'c', HOME: folder.path('sub'), SHLVL: '0' } });
  expect(reports[0].stdout).toBe(`${folder.path('sub')} ${folder.cwd} c-x ${folder.cwd} c\n`);
});

test('a script with a syntax error or CRLF line ends is a fault, though bash exits with 2', async () => {
  for (const script of ['if true; then\n', 'true\r\nexit 0\r\n', 'exit 0\r\n']) {
    const folder = guarded('bash guard.sh');
    folder.write('guard.sh', script);
    expect((await fire(folder)).reason).toContain('could not run its script');
  }
});

test('PascalCase hooks run side by side, and camelCase ones in turn', async () => {
  const folder = project({
    'hooks.json': {
      hooks: {
        PreToolUse: always('until test -e second; do sleep 0.02; done', 'touch second'),
        preToolUse: [{ bash: 'sleep 0.1; echo 1 >> log' }, { bash: 'echo 2 >> log' }],
      },
    },
  });
  expect((await fire(folder)).reports.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0]);
  expect(folder.lines('log')).toEqual(['1', '2']);
});

test('among 500 handlers only those that match start a process', async () => {
  const groups = Array.from({ length: 500 }, (_, i) =>
    group(i % 2 ? `Tool${i}` : `Bash(job${i} *)`, `echo ${i} >> log`),
  );
  const { session, lines, ran } = await agent({ PreToolUse: groups }, [
    bash('ls'),
    bash('ls && job250 x'),
    'done',
  ]);
  await session.chat('go');
  expect([lines('log'), ran.length]).toEqual([['250'], 2]);
});

test('without onReport, a failure is a process warning', async () => {
  const { kernel, hooks } = await agent({ SessionStart: always('exit 3') }, []);
  const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => {});
  await startSession(kernel, hooks);
  expect(warn.mock.calls).toMatchObject([
    [expect.stringMatching(/hooks\.json:\d+.*exit code 3/), { code: 'KERNEL_FILTERS_HOOK_FAILED' }],
  ]);
  warn.mockRestore();
});
