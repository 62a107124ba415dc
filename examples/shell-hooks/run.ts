// Two plugins' hooks around one agent, in a temporary git repository. The model follows a script;
// git, the shell and the MCP server are real.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { Kernel, kernelFunction, promptFunction, textOf } from 'kernel-filters';
import { mcpPlugin } from 'kernel-filters/mcp';
import { loadHooks, startSession } from 'kernel-filters/shell-hooks';
import { scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';

const cwd = mkdtempSync(join(tmpdir(), 'shell-hooks-example-'));
process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));

// Neither the user's git settings nor a surrounding repository may reach the temporary one.
for (const name of Object.keys(process.env)) if (name.startsWith('GIT_')) delete process.env[name];
process.env.GIT_CONFIG_GLOBAL = devNull;

const shell = (command: string): string =>
  execFileSync('sh', ['-c', command], { cwd, encoding: 'utf8' }).trim();
shell('git init -q -b main && git config user.name example && git config user.email a@example.com');

const SCREENSHOT = Buffer.from('the bytes of an image');
const server = new McpServer({ name: 'figma', version: '1.0.0' });
server.registerTool('get_screenshot', { inputSchema: { nodeId: z.string() } }, () => ({
  content: [{ type: 'image', data: SCREENSHOT.toString('base64'), mimeType: 'image/png' }],
}));
const client = new Client({ name: 'example', version: '1.0.0' });
const [near, far] = InMemoryTransport.createLinkedPair();
await Promise.all([server.connect(far), client.connect(near)]);

const run = (command: string) => ({ toolCalls: [{ name: 'shell-run', arguments: { command } }] });
const model = scriptedModel([
  { toolCalls: [{ name: 'figma-get_screenshot', arguments: { nodeId: '12:34' } }] },
  { toolCalls: [{ name: 'review', arguments: { design: 'the login page' } }] },
  'The contrast is fine.',
  run('git add -A && git commit -qm "Add the design"'),
  run('git switch -qc login-page'),
  run('git add -A && git commit -qm "Add the design"'),
  'The design is committed on login-page.',
]);

const kernel = new Kernel({ model });
kernel.addPlugin('figma', (await mcpPlugin('figma', client)).functions);
kernel.addFunction(promptFunction({ name: 'review', template: 'Review {{$design}}.' }));
kernel.addPlugin('shell', [
  kernelFunction({
    name: 'run',
    parameters: z.object({ command: z.string() }),
    execute: ({ command }) => shell(command) || 'Done.',
  }),
]);

const plugin = (name: string): string => fileURLToPath(new URL(`plugins/${name}`, import.meta.url));
const hooks = await loadHooks([plugin('workflow'), plugin('design')], { cwd });
const start = () => startSession(kernel, hooks, { toolAliases: { 'shell.run': 'Bash' } });

await assert.rejects(start(), /has no \.ai\/config\.yaml/);
mkdirSync(join(cwd, '.ai'));
writeFileSync(join(cwd, '.ai/config.yaml'), 'project: example\n');
writeFileSync(join(cwd, '.nvmrc'), '0.10\n');
await assert.rejects(start(), /\.nvmrc asks for Node 0\.10/);
writeFileSync(join(cwd, '.nvmrc'), shell('node --version'));

const session = await start();
const result = await session.chat('Fetch the login design, have it reviewed, and commit it.');
await session.close();
await client.close();

const transcript = session.history.messages.map(({ role, content, toolCalls }) => {
  const calls = toolCalls?.map((call) => `${call.name} ${call.arguments}`).join(', ');
  return `${role}: ${calls ?? (textOf(content) || '(an image)')}`;
});
console.log(transcript.join('\n'));

assert.equal(result.status, 'completed');
assert.match(transcript[0] ?? '', /^system: The environment is in order/);
assert.equal(transcript.filter((line) => line.includes('main is protected')).length, 1);
assert.equal(shell('git log --all --format=%D'), 'HEAD -> login-page');
assert.deepEqual(readFileSync(join(cwd, '.ai/screenshots/12-34.png')), SCREENSHOT);
assert.match(readFileSync(join(cwd, '.ai/subagents.log'), 'utf8'), /^\S+ a subagent finished\n$/);
