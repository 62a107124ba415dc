import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, test } from '@jest/globals';
import { startTestServer } from 'kernel-filters/testing';
import { runCli, startCli } from './run-cli.js';

const config = (name) => fileURLToPath(new URL(`configs/${name}`, import.meta.url));
const CHAT = ['chat', '--config', config('shop.mjs')];
const chat = (...args) => runCli([...CHAT, ...args]);

const folder = mkdtempSync(join(tmpdir(), 'chat-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test('the answer goes to stdout and tool calls to stderr, and --state joins the config', async () => {
  expect(await chat('whoami', '--state', '{"user":"bob"}')).toEqual({
    code: 0,
    stdout: 'Tool said: bob of acme\n',
    stderr: '[whoami: completed]\n',
  });
});

test('a long id in --state keeps its digits', async () => {
  const { stdout } = await chat('whoami', '--state', '{"user":1390218847561203713}');
  expect(stdout).toBe('Tool said: 1390218847561203713 of acme\n');
});

test('a piped stdin is one message', async () => {
  expect(await runCli(CHAT, { input: 'one\ntwo\n' })).toMatchObject({ stdout: 'Echo: one\ntwo\n' });
});

test("a model's control characters are spelled out, also when a chunk ends inside a sequence", async () => {
  expect((await chat('evil')).stdout).toBe('a\\u001b[2Jb\n\\u009b\\u202e\\u0007\tc\n');
});

test('--json prints the result as one line with the exact text, and no raw control character', async () => {
  const { stdout } = await chat('--json', 'evil');
  expect(stdout).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(stdout)).toEqual({
    status: 'completed',
    value: 'a\u001b[2Jb\r\n\u009b\u202e\u0007\tc',
    finishReason: 'stop',
    usage: { inputTokens: 10, outputTokens: 5 },
    toolCalls: [],
  });
});

test.each([
  ['finish', 0, '{"ticket":1}\n', '[finish: completed]\n'],
  ['fail', 1, 'Half an\n', 'error: Down \\u001b[2J\n'],
  ['', 2, '', 'error: The message is empty.\n'],
  ['forbidden', 3, '', 'Blocked by guard: Not here.\n'],
  ['refund', 4, '', 'Approval is needed for refund, and there is no terminal to ask at.\n'],
])('the message "%s" ends with exit code %i', async (message, code, stdout, stderr) => {
  expect(await runCli([...CHAT, message], { input: 'y\n' })).toEqual({ code, stdout, stderr });
});

test('SIGINT cancels the message, and the trace still comes', async () => {
  const child = startCli([...CHAT, '--trace', 'hang']);
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect(code).toBe(130);
  expect(stderr).toMatch(/^Cancelled\.[^]*tool call hang {2}aborted/);
});

test('a reader that stops early ends the command quietly', async () => {
  const child = startCli([...CHAT, 'flood']);
  await once(child.stdout, 'data');
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [141, null]]);
});

test('a trace holds content only with --trace-content', async () => {
  const path = join(folder, 'trace.html');
  const { stderr } = await chat('--trace', 'forbidden');
  expect(stderr).toContain('guard  blocked');
  expect(stderr).not.toContain('forbidden');
  await chat('--trace-html', path, '--trace-content', 'forbidden');
  expect(readFileSync(path, 'utf8')).toContain('forbidden');
});

test("--model takes the place of the config's model, at OPENAI_BASE_URL", async () => {
  const server = await startTestServer(['Over HTTP']);
  const env = { OPENAI_BASE_URL: server.baseURL };
  const { stdout } = await runCli([...CHAT, '--model', 'tiny', 'Hi'], { env });
  await server.close();
  expect(stdout).toBe('Over HTTP\n');
  expect(server.requests).toMatchObject([{ model: 'tiny', stream: true }]);
});

test('--hooks guards the tools, and the session ends', async () => {
  const run = (command) => [{ hooks: [{ type: 'command', command }] }];
  const hooks = {
    PreToolUse: run('echo "No tools." >&2; exit 2'),
    SessionEnd: run('echo bye > ended'),
  };
  const path = file('hooks.json', JSON.stringify({ hooks }));
  const { stdout, stderr } = await runCli([...CHAT, '--hooks', path, 'whoami'], { cwd: folder });
  expect(stdout).toMatch(/did not run.*No tools/);
  expect(stderr).toBe('[whoami: blocked]\n');
  expect(readFileSync(join(folder, 'ended'), 'utf8')).toBe('bye\n');
});

test('a config can be TypeScript, make its kernel in a function, and clean up', async () => {
  expect(await runCli(['chat', '-c', config('typed.ts'), 'Hi'])).toEqual({
    code: 0,
    stdout: 'From TypeScript\n',
    stderr: 'closed\n',
  });
});

test.each([
  [/There is no model/, []],
  [/needs OPENAI_API_KEY/, ['--model', 'tiny']],
  [/there is no file/, ['-c', join(folder, 'absent.mjs')]],
  [/did not load: Broken/, ['-c', file('throws.cjs', 'throw new Error("Broken");')]],
  [/must export a Kernel/, ['-c', file('other.mjs', 'export default {};')]],
  [/--state takes a JSON object/, ['--state', '[]']],
  [/absent\.json/, [...CHAT.slice(1), '--hooks', join(folder, 'absent.json')]],
])('bad usage exits with 2 and one line: %s', async (message, args) => {
  const { code, stderr } = await runCli(['chat', ...args, 'Hi']);
  expect(stderr).toMatch(message);
  expect([code, stderr.split('\n').length]).toEqual([2, 2]);
});
