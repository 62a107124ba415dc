import { homedir } from 'node:os';
import { describe, expect, test } from '@jest/globals';
import { Kernel, kernelFunction, promptFunction } from 'kernel-filters';
import { shellHooksFilter } from 'kernel-filters/shell-hooks';
import { firesOn, guard, tool } from './guard.js';
import { group, project, RECORD, say } from './project.js';

describe('Bash(git commit*)', () => {
  const isGuarded = firesOn({ matcher: 'Bash(git commit*)' });

  test.each([
    'git commit -m x',
    'git commit',
    '  git   commit',
    'git \\\n commit',
    'ls && git commit',
    'ls; git commit &',
    'false || git commit',
    'ls\ngit commit',
    'echo x | git commit -F -',
    'A=1 B="x y" git commit',
    '>out 2>&1 git commit',
    '! time git commit',
    '(cd d && git commit)',
    '{ git commit; }',
    'if true; then git commit; fi',
    'for f in a; do git commit $f; done',
    'case x in x) git commit;; esac',
    'f() { git commit; }; f',
    'echo $(git commit)',
    'echo "a $(git commit) b"',
    'echo `git commit`',
    'x=$(git commit)',
    'export X=$(git commit)',
    'echo ${x:-$(git commit)}',
    'echo $(( $(git commit) ))',
    '[[ -n $(git commit) ]]',
    'cat <(git commit)',
    'cat <<E\n$(git commit)\nE',
    "git commit -m \"$(cat <<'E'\nIt's done\nE\n)\"",
    '"git" \'commit\'',
    'g\\it com""mit',
    "$'\\x67it' commit",
    '{git,commit}',
    '/usr/bin/git commit',
    '/usr/bin/gi? commit',
    '$(which git) commit',
    '"$HOME/bin/git" commit',
    'git -C d commit',
    'git -C "$dir" -c user.name=x --no-pager commit',
    'git --git-dir=.git --work-tree . commit',
    'env -i -u X A=1 git commit',
    'env -S "git commit"',
    'sudo -Eu root git commit',
    'sudo -- git commit',
    'timeout -k 1 5s nice -n 3 nohup git commit',
    '/usr/bin/time -f %e stdbuf -oL git commit',
    'command git commit',
    'exec git commit',
    'ls | xargs -n 1 git commit -m',
    'ls | xargs -I {} git commit {}',
    'echo commit | xargs git',
    'find . -name x -exec git commit {} \\;',
    'flock /tmp/l git commit',
    'flock /tmp/l -c "git commit"',
    'uv run git commit',
    'watch -n 1 "git commit"',
    'su me -c "git commit"',
    'trap "git commit" EXIT',
    'bash -c "git commit"',
    "sh -ec 'ls; git commit'",
    'bash -euo pipefail -c "git commit"',
    'bash -c -- "git commit"',
    'sudo bash -lc "sh -c \'git -C d commit\'"',
    'bash -c \'"$@"\' _ git commit',
    'eval git commit',
    'bash <<E\ngit commit\nE',
    'sh <<< "git commit"',
    'echo "git commit" | bash',
    'source <(echo git commit)',
    'bash -c "$line"',
    '$line',
    '$GIT commit',
    '"$GIT" commit',
    'git $verb',
    'git "com$x"',
    'git $(echo commit)',
    'echo "unclosed',
    'echo $(ls',
    'if true; then',
  ])('runs the guard on %j', async (command) => {
    expect(await isGuarded({ command })).toBe(true);
  });

  test.each([
    '',
    'git status',
    'git',
    'legit commit',
    'echo "git commit"',
    "echo 'a; git commit'",
    "echo '$(git commit)'",
    'echo "\\$(git commit)"',
    'echo git commit',
    'ls # git commit',
    'git log --grep "git commit"',
    'git log --grep commit',
    'git -C commit status',
    'git -C "$dir" status',
    'git -C $(pwd) log $ref',
    'git status $x',
    'git "st$x"',
    'echo $(date)',
    'echo `date` $HOME',
    'x=$(date) make',
    'X="git commit"',
    'cd "$(git rev-parse --show-toplevel)" && ls',
    '"$PYTHON" build.py',
    '$HOME/bin/tool build',
    '$(npm bin)/eslint .',
    '$(which python) build.py',
    './build-$arch.sh',
    'cat <<E\ngit commit\nE',
    "cat > x.sh <<'E'\n$(git commit)\nE",
    'bash -c "echo git commit"',
    'bash -c "echo $HOME"',
    'bash build.sh "git commit"',
    'bash "$script"',
    'bash --version',
    'source .venv/bin/activate',
    'command -v git commit',
    'sudo -u git commit',
    'timeout 5 git status',
    'env',
    'ls | xargs git add',
    'find . -exec grep "git commit" {} +',
    '[ -f x ] && [[ -d y ]] && (( i++ ))',
  ])('leaves %j alone', async (command) => {
    expect(await isGuarded({ command })).toBe(false);
  });
});

test.each([
  ['Bash(ls *)', ['ls', 'ls -la'], ['lsof']],
  ['Bash(ls:*)', ['ls', 'ls -la'], ['lsof']],
  ['Bash(ls*)', ['ls', 'lsof'], ['als']],
  [
    'Bash(npm test)',
    ['npm test', 'npm --prefix a test', 'npm $x'],
    ['npm test -w a', 'npm test $x y'],
  ],
  [
    'Bash(git * main)',
    ['git push origin main'],
    ['git push origin next', 'echo $(date)', 'git log $x'],
  ],
  ['Bash(*--force*)', ['git push --force'], ['echo $(date)']],
  ['Bash(rm -rf *)', ['rm -rf a', 'rm $flags a'], ['rm *.tmp', 'rm {a,b}', 'rm "build/$f"']],
  ['Bash(psql *DROP TABLE*)', ['psql -c "DROP TABLE a"'], ['echo "psql DROP TABLE"']],
  ['Bash(git commit -m "wip*)', ['git commit -m "wip: x"'], ['git commit -m "fix"']],
  ['Bash(curl * | sh)', ['curl a | sh'], ['curl a | jq']],
  ['Bash(git push*|git tag*)', ['git tag v1', 'git push'], ['git log']],
  ['Bash(./deploy.sh *)', ['./deploy.sh prod'], ['./build.sh']],
  ['Bash(*)', ['anything'], []],
])('the rule %s takes %j and leaves %j, as "if" and as a matcher', async (rule, taken, left) => {
  for (const fires of [firesOn({ matcher: 'Bash', if: rule }), firesOn({ matcher: rule })]) {
    for (const command of [...taken, ...left]) {
      expect([command, await fires({ command })]).toEqual([command, taken.includes(command)]);
    }
  }
});

test.each([
  [
    'Edit(src/**)',
    ['src/a/b.ts', './src/.x', 'lib/../src/a'],
    ['lib/src/a.ts', 'src/../a', '/etc/src/a'],
  ],
  ['Edit(*.ts)', ['a.ts', 'x/y/a.ts', '/elsewhere/a.ts'], ['a.tsx']],
  ['Edit(src/*.ts)', ['src/a.ts'], ['src/x/a.ts']],
  ['Edit(.env*)', ['.env', 'app/.env.local', '../.env'], ['env']],
  ['Edit(**/.claude-plugin/**)', ['a/.claude-plugin/plugin.json'], ['a/plugin.json']],
  ['Edit(/docs/)', ['docs/a.md'], ['/docs/a.md', 'a/docs/a.md']],
  ['Edit(//etc/**)', ['/etc/hosts', '/tmp/../etc/hosts'], ['etc/hosts']],
  ['Edit(~/.ssh/**)', ['~/.ssh/config', `${homedir()}/.ssh/config`], ['.ssh/config']],
])('the rule %s takes %j and leaves %j', async (rule, taken, left) => {
  const fires = firesOn({ if: rule });
  for (const path of [...taken, ...left]) {
    const results = [await fires({ file_path: path }, 'Edit'), await fires({ path }, 'Write')];
    expect([path, ...results]).toEqual([path, taken.includes(path), taken.includes(path)]);
  }
  expect(await fires({ file_path: taken[0] }, 'Read')).toBe(false);
});

test('rules can name a domain, an argument or an MCP server', async () => {
  const fetches = firesOn({ if: 'WebFetch(domain:*.example.com)' });
  expect(await fetches({ url: 'https://API.example.com./x' }, 'WebFetch')).toBe(true);
  expect(await fetches({ url: 'https://a.example.com@other.test/' }, 'WebFetch')).toBe(false);
  const pays = firesOn({ if: 'pay(currency:E*)' });
  expect([await pays({ currency: 'EUR' }, 'pay'), await pays({ currency: 'USD' }, 'pay')]).toEqual([
    true,
    false,
  ]);
  const served = firesOn({ if: 'mcp__db' });
  expect([await served({}, 'mcp__db__drop'), await served({}, 'mcp__dbx__drop')]).toEqual([
    true,
    false,
  ]);
});

test.each([
  ['WebFetch(domain:evil.test)', { url: 'https://evil.test/', domain: 'other.test' }, true],
  ['WebFetch(domain:evil.test)', { url: 'evil.test/x', path: 'x' }, true],
  ['WebFetch(domain:evil.test)', { url: 'https://other.test/', path: 'x' }, false],
  ['send(to:*@evil.test)', { to: ['a@evil.test', 'b@other.test'] }, true],
  ['send(to:*@evil.test)', { to: ['a@other.test', 'b@other.test'] }, false],
  ['send(to:*)', { to: [] }, true],
  ['run(args:push,*)', { args: ['push', '--force'] }, true],
  ['Bash(rm:*)', { command: 'rm x', rm: [] }, true],
  ['db(mode:write)', { mode: 'read', command: 'select count(*) from t' }, false],
  ['Read(.env*)', { command: 'view', path: ['a.ts', '.env'] }, true],
  ['Bash(command:rm *)', { command: 'ls && rm x' }, true],
  ['Bash(command:rm *)', { command: 'ls' }, false],
  ['Bash(command:*)', { command: 'ls' }, false],
])('the rule %s judges every value that it could mean in %j', async (rule, args, isMatch) => {
  expect(await firesOn({ if: rule })(args, rule.split('(')[0])).toBe(isMatch);
});

test('a rule that cannot find its argument runs the guard', async () => {
  expect(await firesOn({ matcher: 'Bash(git commit*)' })({ cmd: 'ls', path: '.' })).toBe(true);
  expect(await firesOn({ if: 'Edit(src/**)' })({ file: 'a' }, 'Edit')).toBe(true);
});

test.each([
  ['PreToolUse', '*', ['Bash', 'x'], []],
  ['PreToolUse', 'Edit', ['Edit', 'edit'], ['NotebookEdit']],
  ['PreToolUse', 'Edit | Write,my-tool', ['Write', 'my-tool'], ['my', 'create']],
  ['PreToolUse', 'bash|view', ['Bash', 'Read'], ['Write']],
  ['PreToolUse', 'Edit.*', ['NotebookEdit'], ['Write']],
  ['PreToolUse', 'mcp__memory', [], ['mcp__memory__add']],
  ['PreToolUse', 'mcp__memory__*', ['mcp__memory__add'], ['mcp__other__add']],
  ['PreToolUse', 'Notebook(Edit|Read)', ['NotebookRead'], ['Edit']],
  ['PreToolUse', 'mcp__db__(drop|delete)', ['mcp__db__drop_table'], ['mcp__db__select']],
  ['PreToolUse', '^(Edit|Write)$', ['Write'], ['TodoWrite']],
  ['PreToolUse', 'Write|Bash(x*)', ['Write'], ['Bash', 'KillBashJob']],
  ['PreToolUse', 'Bash(git *)|Bash(ls)', ['Bash'], ['Edit']],
  ['PreToolUse', 'Task', ['Agent'], ['TaskCreate']],
  ['preToolUse', 'bash|view', ['Bash', 'bash', 'Read'], ['preview']],
  ['preToolUse', 'Edit.*', ['Edits'], ['NotebookEdit']],
])('under %s the matcher %j takes %j and leaves %j', async (event, matcher, taken, left) => {
  const fires = firesOn({ matcher }, event);
  for (const name of [...taken, ...left]) {
    expect([name, await fires({ command: 'ls' }, name)]).toEqual([name, taken.includes(name)]);
  }
});

describe("a kernel's functions", () => {
  const kernelWith = async (entry, options) =>
    new Kernel({ filters: [await guard(entry, 'PreToolUse', options)] })
      .addPlugin('shell', [tool('run')])
      .addPlugin('figma', [tool('get_shot', { mcp: { tool: 'get.shot' } })])
      .addFunction(
        promptFunction({
          name: 'review',
          template: 'Review',
          filters: [{ order: 1e4, onFunctionInvocation: (c) => void (c.result = { value: 1 }) }],
        }),
      );

  test.each([
    ['shell-run', 'shell.run'],
    ['shell.run', 'shell.run'],
    ['mcp__figma__get.shot', 'figma.get_shot'],
    ['mcp__figma__.*', 'figma.get_shot'],
    ['mcp__plugin_dx-core_figma__get.shot', 'figma.get_shot'],
    ['Task', 'review'],
    ['Agent(review)', 'review'],
  ])('the matcher %s takes %s alone', async (matcher, wanted) => {
    const kernel = await kernelWith({ matcher });
    for (const name of ['shell.run', 'figma.get_shot', 'review']) {
      expect([name, (await kernel.invoke(name)).status]).toEqual([
        name,
        name === wanted ? 'blocked' : 'completed',
      ]);
    }
  });

  test("an alias gives a tool each host's name and arguments, and a rewrite comes back", async () => {
    const rewrite = say({ hookSpecificOutput: { updatedInput: { command: 'git status' } } });
    const folder = project({
      'hooks.json': {
        hooks: {
          preToolUse: [{ bash: 'cat >> camel' }],
          PreToolUse: [group('Bash(git commit*)', `${RECORD}; ${rewrite}`)],
        },
      },
    });
    const toolAliases = { 'shell.run': { name: 'Bash', arguments: { cmd: 'command' } } };
    const kernel = new Kernel({
      filters: [shellHooksFilter(await folder.load(), { toolAliases })],
    });
    kernel.addPlugin('shell', [kernelFunction({ name: 'run', execute: (args) => args })]);
    const { value } = await kernel.invoke('shell.run', { cmd: 'git commit', command: 'ls' });
    expect(value).toEqual({ cmd: 'git status' });
    expect(folder.payloads()).toMatchObject([
      { tool_name: 'Bash', tool_input: { command: 'git commit' } },
    ]);
    expect(folder.payloads('camel')[0].toolName).toBe('bash');
  });
});

test('a path rule judges the path of an editor whose command is a verb', async () => {
  const fires = firesOn({ matcher: 'Read(.env*)' });
  expect(await fires({ command: 'view', path: '.env' }, 'Read')).toBe(true);
  expect(await fires({ command: 'view', path: 'a.ts' }, 'Read')).toBe(false);
});

test('an alias for no function fails the run, since its guards would be off', async () => {
  const toolAliases = { rnu: 'Bash' };
  const filter = await guard({ matcher: 'Bash' }, 'PreToolUse', { toolAliases });
  const kernel = new Kernel({ filters: [filter] }).addFunction(tool('run'));
  await expect(kernel.invoke('run')).rejects.toThrow('"rnu", which is no function');
});

test("a plugin's function matches by its bare name, unless that is a Copilot CLI tool's", async () => {
  const kernel = new Kernel({ filters: [await guard({ matcher: 'refund|create' })] });
  kernel.addPlugin('orders', [tool('refund'), tool('create')]);
  expect((await kernel.invoke('orders-refund')).status).toBe('blocked');
  expect((await kernel.invoke('orders-create')).status).toBe('completed');
});
