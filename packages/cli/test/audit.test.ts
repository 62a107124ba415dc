import { writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { linesOf, logCalls, newPath, recordsOf } from '../../governance/test/logs.js';
import { runCli } from './run-cli.js';

const verify = (args, env) => runCli(['audit', 'verify', ...args], { env });

test('a sound log exits with 0, and prints its head', async () => {
  const path = await logCalls(2);
  const stdout = `ok ${path}: 4 records, head ${recordsOf(path).at(-1).hash}\n`;
  expect(await verify([path])).toEqual({ code: 0, stdout, stderr: '' });
});

test('a bad record exits with 1, and is named', async () => {
  const path = await logCalls(2);
  const lines = linesOf(path);
  writeFileSync(path, lines.with(2, lines[2].replace('"ann"', '"bo"')).join('\n'));
  const stderr = `error: ${path}: Record 3 (line 3) does not match its hash: it was changed.\n`;
  expect(await verify([path])).toEqual({ code: 1, stdout: '', stderr });
});

test('--head finds a cut end, and --json reports it on stdout', async () => {
  const path = await logCalls(2);
  const head = recordsOf(path).at(-1).hash;
  writeFileSync(path, linesOf(path).slice(0, 2).join('\n'));
  const { code, stdout } = await verify([path, '--head', head, '--json']);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { ok: false, problem: 'truncated', records: 2 },
  ]);
});

test('the key comes from a variable, and is never printed', async () => {
  const path = await logCalls(1, { key: 's3cret' });
  expect((await verify([path, '--key-env', 'KEY'], { KEY: 's3cret' })).code).toBe(0);
  for (const args of [[path], [path, '--key-env', 's3cret']]) {
    const { code, stderr } = await verify(args);
    expect([code, stderr.includes('--key-env'), stderr.includes('s3cret')]).toEqual([
      2,
      true,
      false,
    ]);
  }
}, 90_000);

test('a missing file exits with 2, without a stack', async () => {
  const { code, stderr } = await verify([newPath()]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/^error: Cannot verify .*no such file.*\n$/),
  ]);
});
