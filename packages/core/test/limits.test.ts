import { execFileSync } from 'node:child_process';
import { getEventListeners } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import { calls, setup } from './fixtures.js';

test('input past each limit is refused, and awkward input within it finishes, in 256 MB and a minute', () => {
  const program = fileURLToPath(new URL('limits.ts', import.meta.url));
  const flags = ['--max-old-space-size=256', '--import', 'tsx'];
  const outcomes = JSON.parse(
    String(execFileSync(process.execPath, [...flags, program], { timeout: 60_000 })),
  );
  expect(outcomes).toEqual({
    'a template past its length': 'invalid-template',
    'a name past its length': 'invalid-name',
    'nested calls': 'max-depth',
    'recursion through the unbound kernel': 'max-depth',
    'recursion through detached calls': 'max-depth',
    'nested provider data': 'too-deep',
    'nested arguments from the model': 'completed',
    'a nested result': 'completed',
    '20,000 calls in one response': 'completed',
    '2,000 filters': 'completed',
    'repetitive templates and values': 'completed',
  });
}, 70_000);

test("a finished run leaves no listener on the caller's signal", async () => {
  const { signal } = new AbortController();
  const { kernel } = setup((_, i) => (i < 20 ? calls('a') : 'answer'));
  await Promise.all(Array.from({ length: 20 }, () => kernel.chat('hi', { signal })));
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('a timer that outlives its run does not keep that run in memory', () => {
  const program = fileURLToPath(new URL('retention.ts', import.meta.url));
  const printed = execFileSync(process.execPath, ['--expose-gc', '--import', 'tsx', program]);
  expect(String(printed).trim()).toBe('freed,freed');
}, 70_000);
