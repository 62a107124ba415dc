import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';

// Jest's sandbox hides unhandled rejections, so the property runs in a process that dies of one.
test('under random filters the history stays valid, both modes agree and no rejection is unhandled', () => {
  const program = fileURLToPath(new URL('random-filters.ts', import.meta.url));
  const output = execFileSync(process.execPath, [
    '--unhandled-rejections=strict',
    '--import',
    'tsx',
    program,
  ]);
  const endings = ['aborted', 'blocked', 'completed', 'failed', 'round-limit', 'terminated'];
  expect(JSON.parse(String(output))).toEqual(endings);
}, 120_000);
