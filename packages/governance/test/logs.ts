import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { auditFilter } from 'kernel-filters/governance';
import { ann, shop } from './shop.js';

const folder = mkdtempSync(join(tmpdir(), 'audit-'));
let count = 0;

afterAll(() => rmSync(folder, { recursive: true }));

export const newPath = () => join(folder, `${count++}.jsonl`);
export const linesOf = (path) => readFileSync(path, 'utf8').split('\n').slice(0, -1);
export const recordsOf = (path) => linesOf(path).map((line) => JSON.parse(line));

/** Appends two records for each call. */
export async function logCalls(calls, options = {}) {
  const { path = newPath() } = options;
  const { kernel } = shop([], auditFilter({ ...options, path }));
  for (let i = 0; i < calls; i++)
    await kernel.invoke('orders-status', { id: `é${i}` }, { state: ann });
  return path;
}
