// The command from start to exit, beside a Node process that does nothing.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { hookFile, mixedHooks } from '../lib/hook-files.mjs';

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const MAIN = here('node_modules/kernel-filters/dist/cli/src/main.js');

const command = (args, expected, input) => () => () => {
  const start = performance.now();
  const output = execFileSync(process.execPath, args, { input, maxBuffer: 2 ** 26 });
  assert.match(String(output), expected);
  return performance.now() - start;
};
const chat = (words) =>
  command(
    [MAIN, 'chat', '--config', here('lib/echo-kernel.mjs')],
    /word end/,
    `${'word '.repeat(words)}end`,
  );

const hooks = (count, args, expected) => () =>
  command([MAIN, 'hooks', ...args, hookFile(mixedHooks(count))], expected)();
const check = (count) => hooks(count, ['check', '--json'], /"problems":\[\]/);
const run = (count) => hooks(count, ['run', 'PreToolUse', '--command', 'ls'], /No PreToolUse hook/);

export default [
  {
    name: 'start',
    title: 'the command, from start to exit',
    measure: 'own',
    unit: 'ms of wall time',
    batches: 3,
    contenders: {
      node: command(['-p', '1'], /1/),
      '--help': command([MAIN, '--help'], /Usage/),
      demo: command([MAIN, 'demo'], /terminated/),
      'hooks check, 100 handlers': check(100),
      'hooks check, 1,000 handlers': check(1000),
      'hooks run, 100 handlers': run(100),
      'hooks run, 1,000 handlers': run(1000),
      'chat, 10 words': chat(10),
      'chat, 10,000 words': chat(10_000),
      'chat, 100,000 words': chat(100_000),
    },
    targets: [
      { of: 'chat, 10 words', to: 'node' },
      { of: 'hooks check, 1,000 handlers', to: 'hooks check, 100 handlers', atMost: 10 },
      { of: 'hooks run, 1,000 handlers', to: 'hooks run, 100 handlers', atMost: 10 },
      { of: 'chat, 100,000 words', to: 'chat, 10,000 words', atMost: 15 },
    ],
  },
];
