// REDIS_URL=redis://127.0.0.1:6379 npx tsx examples/refund-agent/run.ts
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type AuditRecord, verifyAuditLog } from 'kernel-filters/governance';
import { REQUEST, STATE } from './agent.js';
import { withAgent } from './connect.js';

const folder = await mkdtemp(join(tmpdir(), 'refund-agent-'));
try {
  const paused = await withAgent(folder, (kernel) => kernel.chat(REQUEST, { state: STATE }));
  assert(paused.status === 'paused');
  for (const call of paused.pending)
    console.log('Waiting for approval:', call.name, call.arguments);
  await writeFile(join(folder, 'snapshot.json'), JSON.stringify(paused.snapshot));

  console.log('\nTwo new processes approve it at once:');
  const approver = [
    ...process.execArgv,
    fileURLToPath(new URL('approve.ts', import.meta.url)),
    folder,
  ];
  const replies = await Promise.all(
    [1, 2].map(() => promisify(execFile)(process.execPath, approver)),
  );
  const output = replies.map(({ stdout }) => stdout).join('');
  console.log(output);
  assert.deepEqual(output.match(/^(Refunded|Deleted).*/gm), [
    'Refunded 40 for order 7, receipt to ada@example.com',
  ]);

  const log = join(folder, 'audit.jsonl');
  const lines = (await readFile(log, 'utf8')).trimEnd().split('\n');
  const outcomes = lines.map((line) => JSON.parse(line) as AuditRecord).filter((r) => r.outcome);
  console.table(
    outcomes.map((record) => ({ ...record, approvedBy: record.approvals?.[0]?.by ?? '' })),
    ['function', 'outcome', 'blockedBy', 'approvedBy', 'error'],
  );
  const { ok, records } = await verifyAuditLog(log);
  assert(ok);
  console.log(`The audit log verifies: ${records} records.`);
} finally {
  await rm(folder, { recursive: true });
}
