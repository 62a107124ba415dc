import { chmodSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { Kernel, kernelFunction } from 'kernel-filters';
import { checkHooks, runHooks, shellHooksFilter, startSession } from 'kernel-filters/shell-hooks';
import { z } from 'zod';
import { tool } from './guard.js';
import { always, group, project } from './project.js';

const load = (hooks) => project({ 'hooks.json': { hooks } }).load();
const guardOn = (matcher, handler = 'exit 2') => load({ PreToolUse: [group(matcher, handler)] });

const claims = () =>
  new Kernel()
    .addPlugin('claims', [tool('pay'), tool('pay_all'), tool('read')])
    .addPlugin('my-db', [tool('drop-table', { mcp: { tool: 'drop-table' } })]);

describe('a matcher that nearly names a tool', () => {
  test.each([
    'claims_pay',
    'Claims-Pay',
    'claimsPay',
    'claim-pay',
    'claims-pya',
    'Pay',
    'Bash|claims_pay',
    'claims_pay(currency:EUR)',
    'claims_.*',
    '^claims_pay$',
    'mcp__my_db__drop-table',
  ])('%s is an error before any tool runs', async (matcher) => {
    const hooks = await guardOn(matcher);
    const error = { code: 'unmatched-pattern', message: expect.stringMatching(/hooks\.json:\d+/) };
    await expect(startSession(claims(), hooks)).rejects.toMatchObject(error);
    const kernel = claims();
    kernel.filters.push(shellHooksFilter(hooks));
    await expect(kernel.invoke('claims.pay')).rejects.toMatchObject(error);
    expect(checkHooks(hooks, { kernel })).toHaveLength(1);
  });

  test.each([
    'claims-pay',
    'claims_pay|claims-pay',
    'Read|Write',
    'claims-deny',
    'mcp__github__.*',
    '^claim-pay$',
    'say',
  ])('%s is none', async (matcher) => {
    await expect(startSession(claims(), await guardOn(matcher))).resolves.toBeDefined();
  });

  test('it is found in "if", and for a function that joins later or is never added', async () => {
    const hooks = await guardOn('', { command: 'exit 2', if: 'claims_pay' });
    const kernel = new Kernel({ filters: [shellHooksFilter(hooks)] }).addFunction(tool('other'));
    await kernel.invoke('other');
    await expect(kernel.invoke(tool('claims-pay'))).rejects.toThrow('Did you mean');
    kernel.addPlugin('claims', [tool('pay')]);
    await expect(kernel.invoke('other')).rejects.toThrow('Did you mean');
  });
});

describe('a misspelt event', () => {
  test.each([
    'PreToolUes',
    'PreTolUse',
    'preToolUses',
    'PreTool',
    'UserPromtSubmit',
    'PreToolUse:',
  ])('%s, which is near a guard, fails the load', async (event) => {
    await expect(load({ [event]: always('exit 2') })).rejects.toMatchObject({
      code: 'invalid-hooks',
      message: expect.stringMatching(/Did you mean "(PreToolUse|UserPromptSubmit)"/i),
    });
  });

  test.each(['PosToolUse', 'PreCompact', 'beforeShellExecution', '//PreToolUse'])(
    '%s is left out with a warning',
    async (event) => {
      expect(await load({ [event]: always('exit 2') })).toMatchObject({
        handlers: [],
        warnings: [{ kind: 'skipped' }],
      });
    },
  );

  test.each(['Hooks', 'hook', 'hoks'])('so do guards under the key %s', async (key) => {
    const folder = project({ 'hooks.json': { [key]: { PreToolUse: always('exit 2') } } });
    await expect(folder.load()).rejects.toThrow('Did you mean "hooks"?');
  });
});

describe('checkHooks', () => {
  async function problemsOf(handler) {
    const folder = project({
      'my plugin/hooks/hooks.json': { hooks: { PreToolUse: always(handler) } },
      'my plugin/there.sh': '',
      'plain.sh': '',
    });
    chmodSync(folder.path('my plugin/there.sh'), 0o755);
    return checkHooks(await folder.load('my plugin')).map(({ message }) => message);
  }

  test.each([
    './gone.sh',
    'bash gone.sh --strict',
    '[[ -n $CI ]] || ./gone.sh',
    'python3 -u "$CLAUDE_PROJECT_DIR"/gone.py',
    'node ${CLAUDE_PLUGIN_ROOT}/gone.mjs || true',
    'A=1 timeout 5 uv run hooks/gone.py',
    "bash -c 'cat | ./gone.sh'",
    { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/gone.js'] },
    { command: 'bash plain.sh', cwd: 'gone' },
  ])('finds the missing script of %j', async (handler) => {
    expect(await problemsOf(handler)).toEqual([expect.stringMatching(/gone.* does not exist/)]);
  });

  test('finds a script that is not executable', async () => {
    expect(await problemsOf('./plain.sh')).toEqual([expect.stringContaining('not executable')]);
  });

  test.each([
    '${CLAUDE_PLUGIN_ROOT}/there.sh out/new.txt',
    'bash plain.sh',
    'echo ./gone.sh > out/log.sh',
    '[ -f gone.sh ] && bash gone.sh',
    '[[ -x "$CLAUDE_PROJECT_DIR/gone.sh" ]] && ./gone.sh',
    'echo true >gone.sh; bash gone.sh',
    'cd elsewhere && ./gone.sh',
    '"$OTHER"/gone.sh',
    'node -e "require(\'./gone.js\')"',
    'python3 -m gone.py',
  ])('finds nothing wrong with %s', async (command) => {
    expect(await problemsOf(command)).toEqual([]);
  });
});

describe('runHooks gives the answer of a run', () => {
  const matchers = ['pay', 'claims-pay', 'claims.pay', '^claims-', 'read', 'mcp__my-db__.*'];
  test.each([
    ['claims-pay', 'claims.pay'],
    ['claims.pay', 'claims.pay'],
    ['mcp__my-db__drop-table', 'my-db.drop-table'],
  ])('for %s', async (typed, name) => {
    for (const matcher of [...matchers, 'drop-table', 'my-db-drop-table']) {
      const hooks = await guardOn(matcher);
      const { status } = await claims().invoke(name, {}, { filters: [shellHooksFilter(hooks)] });
      const { decision } = await runHooks(hooks, 'PreToolUse', { tool: typed });
      expect([matcher, decision === 'deny']).toEqual([matcher, status === 'blocked']);
    }
  });

  test('or says that the name is ambiguous or misspelt', async () => {
    const run = async (matcher, tool) => runHooks(await guardOn(matcher), 'PreToolUse', { tool });
    await expect(run('drop-table', 'my-db-drop-table')).rejects.toThrow('my-db.drop-table');
    await expect(run('claims_pay', 'claims-pay')).rejects.toThrow('Did you mean');
  });
});

test.each([
  [{ name: 'Bash', args: { cmd: 'command' } }, /args/],
  [{ name: 'Bash', arguments: { command: 'cmd' } }, /"command", which is no argument/],
  ['', /toolAliases/],
])('the alias %j is refused', async (alias, message) => {
  const parameters = z.object({ cmd: z.string() });
  const kernel = new Kernel().addFunction(
    kernelFunction({ name: 'run', parameters, execute() {} }),
  );
  const started = startSession(kernel, await guardOn('Bash'), { toolAliases: { run: alias } });
  await expect(started).rejects.toMatchObject({
    code: 'invalid-option',
    message: expect.stringMatching(message),
  });
});
