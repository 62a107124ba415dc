import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ChatHistory, Kernel } from 'kernel-filters';
import { mcpPlugin } from 'kernel-filters/mcp';
import { scriptedModel } from 'kernel-filters/testing';
import { inBothModes } from '../../core/test/modes.js';

const SERVER = 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js';
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kernel-filters-mcp-')));
const root = join(folder, 'root');
const client = new Client({ name: 'test', version: '1' });
let files;

beforeAll(async () => {
  mkdirSync(root);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [SERVER, root], stderr: 'ignore' }),
  );
  files = await mcpPlugin('files', client);
});

afterAll(async () => {
  await client.close();
  rmSync(folder, { recursive: true });
});

test("all of the server's tools become functions under their own names", async () => {
  const { tools } = await client.listTools();
  expect(files.functions.map(({ name }) => name)).toEqual(tools.map(({ name }) => name));
  expect(tools.length).toBeGreaterThan(10);
});

inBothModes('the filesystem server over stdio', (mode) => {
  async function results(calls, filters = []) {
    const toolCalls = calls.map(([name, args]) => ({ name: `files-${name}`, arguments: args }));
    const kernel = new Kernel({ model: scriptedModel([{ toolCalls }, 'Done']), filters });
    const history = new ChatHistory();
    await mode.chat(kernel.addPlugin(files), 'Go', { history });
    return history.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  }

  test('a model writes a file and reads it back', async () => {
    const path = join(root, `${mode.name}.txt`);
    const [, read] = await results([
      ['write_file', { path, content: 'héllo' }],
      ['read_text_file', { path }],
    ]);
    expect([read, readFileSync(path, 'utf8')]).toEqual(['héllo', 'héllo']);
  });

  test('a filter blocks by the hints, and the file is never written', async () => {
    const path = join(root, 'blocked.txt');
    const readOnly = {
      onAutoFunctionInvocation: (context, next) =>
        context.function.metadata.mcp.annotations.readOnlyHint
          ? next()
          : context.block('Read only.'),
    };
    const calls = [
      ['write_file', { path, content: 'x' }],
      ['list_allowed_directories', {}],
    ];
    expect(await results(calls, [readOnly])).toEqual([
      'The tool did not run. Read only.',
      expect.stringContaining(root),
    ]);
    expect(existsSync(path)).toBe(false);
  });

  test("the model reads the server's refusal, and our own of bad arguments", async () => {
    const calls = [
      ['read_text_file', { path: join(folder, 'outside.txt') }],
      ['write_file', { path: 7 }],
    ];
    expect(await results(calls)).toEqual([
      expect.stringContaining('Access denied'),
      expect.stringMatching(/did not run.*"content".*path: /),
    ]);
  });

  test('an image reaches the model as an image', async () => {
    const path = join(root, 'pixel.png');
    writeFileSync(path, PIXEL, 'base64');
    expect(await results([['read_media_file', { path }]])).toEqual([
      [{ type: 'image', url: `data:image/png;base64,${PIXEL}` }],
    ]);
  });
});
