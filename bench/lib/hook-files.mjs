import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { times } from './task.mjs';

export const group = (matcher, command = 'exit 2') => ({
  matcher,
  hooks: [{ type: 'command', command }],
});

export function hookFile(hooks) {
  const folder = mkdtempSync(join(tmpdir(), 'bench-hooks-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  writeFileSync(join(folder, 'hooks.json'), JSON.stringify({ hooks }));
  return join(folder, 'hooks.json');
}

/** Names, alternatives, regular expressions and rules, before and after tools. All would deny. */
export function mixedHooks(count) {
  const forms = (i) => [`Tool${i}`, `Edit|Write${i}`, `mcp__server${i}__.*`, `Bash(job${i} *)`];
  const groups = times(count, (i) => group(forms(i)[i % 4]));
  return { PreToolUse: groups.slice(0, count / 2), PostToolUse: groups.slice(count / 2) };
}
