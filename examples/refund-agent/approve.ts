// The approver's process. It shares nothing with the first but Redis, the snapshot and the log.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KernelError, type RunSnapshot } from 'kernel-filters';
import { STATE } from './agent.js';
import { withAgent } from './connect.js';

const folder = process.argv[2] as string;
const snapshot = JSON.parse(await readFile(join(folder, 'snapshot.json'), 'utf8')) as RunSnapshot;
const decisions = Object.fromEntries(
  snapshot.pending.map(({ id }) => [id, { approved: true, by: 'manager-1' }]),
);

try {
  const result = await withAgent(folder, (kernel) =>
    kernel.resume(snapshot, decisions, { state: STATE }),
  );
  console.log(`Answer: ${String(result.value)}`);
} catch (error) {
  if (!(error instanceof KernelError && error.code === 'approval-invalid')) throw error;
  console.log(`Refused: ${error.message}`);
}
