import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import { always, group, project, say, until } from '../../shell-hooks/test/project.js';
import { runCli, startCli } from './run-cli.js';

const HOOKS = {
  env: { TOKEN: 'hunter2' },
  hooks: {
    PreToolUse: [
      group('Bash(git commit*)', "touch ran; printf 'Not \\033[31mhere' >&2; exit 2 # \u001b[2J"),
      group('Write', say({ permissionDecision: 'ask' })),
    ],
    agentStop: [{ bash: 'exit 1' }],
    'Bo\u001bgus': always('true'),
  },
};

function inProject(content = HOOKS) {
  const folder = project({ 'hooks.json': content });
  return { ...folder, cli: (...args) => runCli(['hooks', ...args], { cwd: folder.cwd }) };
}

describe('hooks check', () => {
  test('prints what fires when and what fails on each host, and runs nothing', async () => {
    const { cli, has } = inProject();
    const { code, stdout, stderr } = await cli('check', 'hooks.json');
    expect([code, has('ran')]).toEqual([0, false]);
    expect(stdout).toMatch(
      /PreToolUse: before a tool.*\n {2}matching Bash\(git commit\*\).*hooks\.json:\d+/,
    );
    expect(stdout).toMatch(/Copilot CLI: A rule as a matcher never fires/);
    expect(stdout).toMatch(/Claude Code: Write "Stop"/);
    expect(stdout).toContain('3 handlers, 2 warnings.');
    expect(stderr).toContain('Unknown event');
    expect(stdout + stderr).not.toContain('\u001b');
  });

  test('--json gives the same as data, without the values of env, and --strict fails on a warning', async () => {
    const { code, stdout } = await inProject().cli('check', '--json', '--strict', '.');
    const { handlers, warnings } = JSON.parse(stdout);
    expect(handlers.map(({ event }) => event)).toEqual(['PreToolUse', 'PreToolUse', 'Stop']);
    expect([code, warnings.length, handlers[0].env]).toEqual([1, 2, ['TOKEN']]);
  });

  test('a malformed file exits with 1 and a missing one with 2, each with one line', async () => {
    const { cli } = inProject('{\n  "hooks": {,}\n}');
    expect(await cli('check', 'hooks.json')).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/^error: .*hooks\.json:2:13: Invalid JSON.*\n$/),
    });
    expect(await cli('check', 'none.json')).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/^error: Cannot read .*none\.json.*\n$/),
    });
  });
});

describe('hooks run', () => {
  test('a denial exits with 3 and shows the output as text', async () => {
    const { code, stdout } = await inProject().cli(
      'run',
      'PreToolUse',
      'hooks.json',
      '--command',
      'ls && git commit',
    );
    expect(code).toBe(3);
    expect(stdout).toContain('Decision: deny\n  reason: Not \\u001b[31mhere');
    expect(stdout).not.toContain('\u001b');
  });

  test('no match exits with 0, an ask with 4, and a fault with 1', async () => {
    const { cli, has } = inProject();
    expect(await cli('run', 'PreToolUse', 'hooks.json', '--command', 'ls')).toMatchObject({
      code: 0,
      stdout: 'No PreToolUse hook matches.\n',
    });
    expect(has('ran')).toBe(false);
    const asked = await cli('run', 'preToolUse', '--hooks', '.', '--tool', 'Write', '--json');
    expect([asked.code, JSON.parse(asked.stdout)]).toMatchObject([
      4,
      { decision: 'ask', reports: [{ exitCode: 0 }] },
    ]);
    expect(await cli('run', 'Stop', '.')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('fault: it failed with exit code 1'),
    });
  });

  test.each([
    [['Bogus', '.'], 'Unknown event "Bogus". Valid: SessionStart'],
    [['PreToolUse', '.'], 'needs the name of a tool'],
    [['PreToolUse', '.', '--tool', 'x', '--input', '{'], '--input is not valid JSON'],
    [['Stop'], 'Name a hook file'],
  ])('%j is bad usage', async (args, cause) => {
    expect(await inProject({ hooks: { Stop: always('true') } }).cli('run', ...args)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });
});

test('hooks check fails on a missing script and, with a kernel, on a misspelt tool', async () => {
  const hooks = { PreToolUse: [group('Refund', 'bash scripts/guard.sh')] };
  const { cli, write } = inProject({ hooks });
  expect(await cli('check', 'hooks.json')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: .*scripts\/guard\.sh does not exist/),
  });
  write('scripts/guard.sh', 'exit 2');
  expect(await cli('check', 'hooks.json')).toMatchObject({ code: 0, stderr: '' });
  const config = fileURLToPath(new URL('configs/shop.mjs', import.meta.url));
  expect(await cli('check', 'hooks.json', '--config', config)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean "refund"?'),
  });
});

test("hooks run matches a function's bare name, and keeps every digit of the input", async () => {
  const { cli, lines } = inProject({ hooks: { PreToolUse: [group('pay', 'cat > log; exit 2')] } });
  const tool = ['--tool', 'claims-pay', '--input', '{"id":1390218847561203713}'];
  expect((await cli('run', 'PreToolUse', '.', ...tool)).code).toBe(3);
  expect(lines('log')[0]).toContain('1390218847561203713');
});

test('hooks run ends its hooks when it is terminated', async () => {
  const hook = 'touch began; until [ -f go ]; do sleep 0.02; done; touch survived';
  const { cwd, has, write } = inProject({ hooks: { Stop: always(hook) } });
  const child = startCli(['hooks', 'run', 'Stop', 'hooks.json'], { cwd });
  await until(() => has('began'));
  child.kill('SIGTERM');
  const [code] = await once(child, 'exit');
  write('go', '');
  await sleep(300);
  expect([code, has('survived')]).toEqual([143, false]);
});
