import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';

const SPEC = '../shared/spec/class-hooks.txt';
if (!existsSync(SPEC)) console.warn(`Skipping the spec's snippets: ${SPEC} is absent.`);

const node = (...args) =>
  promisify(execFile)(process.execPath, args).catch((error) => {
    throw new Error(error.message + error.stdout);
  });

const DRIVER = `
import { Kernel, kernelFunction } from 'kernel-filters';
import { KernelHooks } from 'kernel-filters/hooks';
import { scriptedModel } from 'kernel-filters/testing';

const runs: unknown[] = [];
const print = console.log;
for (const isStreaming of [false, true]) {
  const log: string[] = [];
  console.log = (line: string) => void log.push(line.replace(/\\s+/g, ' '));
  const model = scriptedModel([{ toolCalls: [{ name: 'clock' }] }, 'NOON']);
  const kernel = new Kernel({ model, filters: [new KernelHooks(HOOKS)] });
  kernel.addFunction(kernelFunction({ name: 'clock', execute: () => '12:00' }));
  const call = ['<message role="user">Tell the time as {{$style}}</message>', undefined, { tools: 'all' }] as const;
  const { value } = await (isStreaming ? kernel.invokePromptStream(...call).result : kernel.invokePrompt(...call));
  runs.push({ value, log, requests: model.requests.map(({ messages }) => messages) });
}
print(JSON.stringify(runs));
`;

(existsSync(SPEC) ? describe : describe.skip)("the spec's snippets, unchanged", () => {
  let folder;

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'kernel-filters-hooks-'));
    const snippets = readFileSync(SPEC, 'utf8').match(/^class [\s\S]*?^}/gm);
    expect(snippets).toHaveLength(6);
    const code = snippets.join('\n');
    const names = new Set(code.match(/\b(?:Function|Prompt|PreChat|PostChat)\w+(?:Hook|Event)\b/g));
    const instances = snippets.map((snippet) => `new ${snippet.split(' ')[1]}()`);
    const imports = `import { ${[...names].join()} } from 'kernel-filters/hooks';\n`;
    writeFileSync(
      join(folder, 'main.mts'),
      imports + code + DRIVER.replace('HOOKS', `[${instances.join()}]`),
    );
    const compilerOptions = {
      noEmit: true,
      rootDir: '/',
      typeRoots: [resolve('node_modules/@types')],
    };
    const config = { extends: resolve('tsconfig.base.json'), compilerOptions };
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
  });

  afterAll(() => rmSync(folder, { recursive: true }));

  test('compile under --strict', async () => {
    expect((await node('node_modules/typescript/bin/tsc', '-p', folder, '--strict')).stdout).toBe(
      '',
    );
  }, 120_000);

  test('do what the spec says, streamed and not', async () => {
    const [plain, streamed] = JSON.parse(
      (await node('--import', 'tsx', join(folder, 'main.mts'))).stdout,
    );
    expect(streamed).toEqual(plain);
    expect(plain.value).toBe('NOON');
    expect(plain.log).toEqual(
      [
        /^prompt : Pre Execution/,
        /^prompt : Prompt Rendering/,
        /^prompt : Prompt Rendered .* Seinfeld style$/,
        /^Chat completion/,
        /^clock : Pre Execution/,
        /^clock : Post Execution .* undefined$/,
        /^Chat completion/,
        /^prompt : Post Execution .*"inputTokens": 20, "outputTokens": 10/,
      ].map((line) => expect.stringMatching(line)),
    );
    expect(plain.requests).toHaveLength(2);
    for (const messages of plain.requests) {
      const textOf = (role) => messages.filter((m) => m.role === role).map((m) => m.content);
      expect(textOf('user').join()).toMatch(/as Seinfeld\W+USE SHORT/);
      expect(textOf('system')).toEqual([expect.stringMatching(/upper case/)]);
    }
  }, 120_000);
});
