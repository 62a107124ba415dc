import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Kernel, KernelError, kernelFunction, RichContent } from 'kernel-filters';
import { checkHooks, runHooks, shellHooksFilter, startSession } from 'kernel-filters/shell-hooks';
import { firesOn, tool } from './guard.js';
import { always, group, project } from './project.js';

const check = (numRuns, ...args) => fc.assert(fc.asyncProperty(...args), { seed: 4, numRuns });
const soup = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((list) => list.join(''));
const folder = project();

/** Returns nothing if the file is refused, which must be with our own error. */
async function load(content) {
  folder.write('hooks.json', content);
  return folder.load().catch((error) => {
    expect(error).toBeInstanceOf(KernelError);
    expect(error.code).toBe('invalid-hooks');
  });
}

test('a damaged file loads exactly when it is still JSON of the right shape', () => {
  const text = JSON.stringify({
    version: 1,
    hooks: { PreToolUse: [group('Bash', { command: 'a', timeout: 5 })], Stop: always('b') },
  });
  return check(
    300,
    fc.nat(text.length),
    fc.nat(4),
    soup('{', '}', '[', ']', '"', ',', ':', '\\', '1', '\n', '/', '\0'),
    async (at, cut, added) => {
      const damaged = text.slice(0, at) + added.slice(0, 2) + text.slice(at + cut);
      if (await load(damaged)) expect(() => JSON.parse(damaged)).not.toThrow();
    },
  );
});

test('any values in any field give handlers, warnings or an error, and no guard vanishes unsaid', () => {
  const keys = 'type command bash exec args matcher if timeout async env cwd shell __proto__'.split(
    ' ',
  );
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom('command', 'x', 'Bash(x)', 5),
  );
  const handler = fc
    .dictionary(fc.constantFrom(...keys), value, { maxKeys: 3 })
    .map((fields) => ({ command: 'x', ...fields }));
  return check(
    300,
    fc.constantFrom('PreToolUse', 'Stop', 'postToolUse'),
    fc.oneof(handler, value),
    fc.boolean(),
    async (event, entry, isNested) => {
      const hooks = await load({ hooks: { [event]: [isNested ? { hooks: [entry] } : entry] } });
      if (hooks)
        expect(
          hooks.handlers.length + hooks.warnings.filter(({ kind }) => kind === 'skipped').length,
        ).toBe(1);
      else expect(event).toBe('PreToolUse');
    },
  );
});

const LINE = soup(
  'git',
  ' commit',
  ' ',
  ';',
  '&&',
  '|',
  '$(',
  '(',
  ')',
  '`',
  '"',
  "'",
  '\\',
  '\n',
  '${',
  '}',
  '{',
  ',',
  '<<',
  'E',
  '$((',
  'bash -c ',
  'env -S',
  'xargs -I',
  'find -exec ',
  '*',
  '[',
  '#',
  '\0',
);

test('any matcher that loads can judge any call', () => {
  const pattern = soup(
    'Bash',
    'Edit',
    '(',
    ')',
    '*',
    '**/',
    '|',
    ',',
    ' ',
    '.',
    ':',
    '[',
    ']',
    '{',
    '}',
    '\\',
    '+',
    '!',
    '/',
    '~',
    'git',
  );
  const matcher = fc.oneof(
    pattern,
    pattern.map((p) => `Bash(${p})`),
    pattern.map((p) => `Edit(${p})`),
  );
  return check(250, matcher, LINE, async (text, line) => {
    const hooks = await load({ hooks: { PreToolUse: [group(text, 'true')] } });
    if (!hooks) return;
    const kernel = new Kernel({ filters: [shellHooksFilter(hooks)] });
    for (const [name, args] of Object.entries({
      Bash: { command: line },
      Edit: { file_path: line },
    })) {
      const { value, code } = await kernel.invoke(tool(name), args).catch((error) => error);
      expect(['ran', 'unmatched-pattern']).toContain(value ?? code);
    }
  });
});

test('whatever else a guard prints, a deny on a line of its own denies', async () => {
  const hooks = await load({ hooks: { PreToolUse: always('cat output') } });
  const noise = soup(
    '{',
    '}',
    '\n',
    '\r\n',
    ' ',
    '"decision":',
    '"allow"',
    '{}',
    ',',
    '[',
    'ok',
    '{"decision":"approve"}',
  );
  await check(150, noise, noise, async (before, after) => {
    folder.write('output', `${before}\n{"permissionDecision":"deny"}\n${after}`);
    expect((await runHooks(hooks, 'PreToolUse', { tool: 'Bash' })).decision).toBe('deny');
  });
});

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
test('checkHooks reads any command, and finds the missing script that stands before it', () =>
  check(200, LINE, async (line) => {
    const commands = [line, `./gone.sh ${quote(line)}`];
    const hooks = await load({ hooks: { Stop: always(...commands) } });
    const problems = checkHooks(hooks).filter(({ path }) => path.endsWith('hooks[1]'));
    expect(problems).toHaveLength(line.includes('\0') ? 0 : 1);
  }));

test("a matcher that differs from a tool's name in case and separators alone fires or is refused", () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{2,5}$/), { minLength: 2, maxLength: 3 });
  const separator = fc.constantFrom('', '_', '-', '.', '__');
  return check(100, words, separator, fc.boolean(), async (parts, between, isUpper) => {
    const [plugin, ...rest] = parts;
    const written = (isUpper ? parts.map((part) => part.toUpperCase()) : parts).join(between);
    const hooks = await load({ hooks: { PreToolUse: [group(written, 'exit 2')] } });
    const kernel = new Kernel({ filters: [shellHooksFilter(hooks)] });
    kernel.addPlugin(plugin, [tool(rest.join('_'))]);
    const outcome = await kernel.invoke(`${plugin}.${rest.join('_')}`).then(
      ({ status }) => status,
      ({ code }) => code,
    );
    expect(['blocked', 'unmatched-pattern']).toContain(outcome);
  });
});

test('a SessionStart hook can export any text', async () => {
  const hooks = await load({
    hooks: { SessionStart: always('cat exports >> "$CLAUDE_ENV_FILE"') },
  });
  await check(25, soup('A=', '\n', ' ', "'", '"', '$X', '\\', 'é', '😀'), async (value) => {
    folder.write('exports', `export VALUE=${quote(value)}\n`);
    expect((await startSession(new Kernel(), hooks)).env).toEqual({ VALUE: value });
  });
});

test('any content that a hook hands back is the same content', async () => {
  const echo = `sed -E 's/.*"tool_response":(.*),"tool_result".*/{"updatedToolOutput":\\1}/'`;
  const filter = shellHooksFilter(await load({ hooks: { PostToolUse: always(echo) } }));
  const urlOf = (type) =>
    fc.oneof(
      fc.webUrl(),
      fc.base64String().map((data) => `data:${type};base64,${data}`),
    );
  const part = fc.oneof(
    fc.string().map((text) => ({ type: 'text', text })),
    urlOf('image/png').map((url) => ({ type: 'image', url })),
    urlOf('text/csv').map((url) => ({ type: 'file', mediaType: 'text/csv', url })),
  );
  await check(25, fc.array(part, { minLength: 1 }), async (parts) => {
    const fn = kernelFunction({ name: 'show', execute: () => new RichContent(parts) });
    const { value } = await new Kernel({ filters: [filter] }).invoke(fn);
    expect(value.parts).toEqual(parts);
    expect(value.parts[0]).not.toBe(parts[0]);
  });
});

const RUNS = [
  (c) => `true && ${c}`,
  (c) => `( ${c} )`,
  (c) => `{ ${c}; } | cat`,
  (c) => `echo "$( ${c} )"`,
  (c) => `if true; then ${c}; fi`,
  (c) => `env A=1 bash -c ${quote(c)}`,
  (c) => `eval ${quote(c)}`,
  (c) => `nice -n 1 bash -ec ${quote(c)}`,
  (c) => `bash <<< ${quote(c)}`,
];
const MENTIONS = [
  (c) => `echo ${quote(c)}`,
  (c) => `X=${quote(c)} true`,
  (c) => `cat <<< ${quote(c)}`,
];

test('a guard fires exactly when a real shell would run its command', () => {
  const fires = firesOn({ matcher: 'Bash(touch proof*)' });
  return check(
    60,
    fc.array(fc.constantFrom(...RUNS, ...MENTIONS), { maxLength: 4 }),
    async (layers) => {
      const command = layers.reduce((inner, wrap) => wrap(inner), 'touch proof');
      const { cwd, has } = project();
      expect(spawnSync('bash', ['--norc', '-c', command], { cwd }).status).toBeLessThanOrEqual(2);
      expect([command, await fires({ command })]).toEqual([command, has('proof')]);
    },
  );
});

test.each([
  ['substitutions', `${'$('.repeat(5000)}ls${')'.repeat(5000)}`],
  ['open substitutions', '"$('.repeat(5000)],
  ['subshells', `${'( '.repeat(20_000)}ls${' )'.repeat(20_000)}`],
  ['wrappers', `${'env '.repeat(20_000)}ls`],
  ['evals', `${'eval '.repeat(20_000)}ls`],
  ['characters', `echo ${'a'.repeat(1_000_000)}`],
])('a line past the limit of %s runs the guard', async (_, command) => {
  expect(await firesOn({ matcher: 'Bash(git commit*)' })({ command })).toBe(true);
});

test('patterns that could backtrack for years give an answer', async () => {
  expect(
    await firesOn({ matcher: `Bash(${'*a'.repeat(30)}*b)` })({ command: 'a'.repeat(100_000) }),
  ).toBe(false);
  expect(await firesOn({ matcher: '^(a+)+$' })({}, `${'a'.repeat(60)}b`)).toBe(true);
  expect(
    await firesOn({ matcher: `Edit(${'*a'.repeat(12)}*b)` })({ path: 'a'.repeat(200) }, 'Edit'),
  ).toBe(true);
});
