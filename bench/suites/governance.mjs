import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { GUARDS, logPath, state, withFilters } from '../lib/filters.mjs';
import { agent } from '../lib/workloads.mjs';

const guarded = (names, rounds = 5) => agent('kernel-filters', rounds, withFilters(names));

const EACH = [...GUARDS, 'approval', 'time-out'];

/** Writes a real log, two records for each call. */
async function writeLog(records) {
  const { Kernel, kernelFunction } = await import('kernel-filters');
  const { auditFilter } = await import('kernel-filters/governance');
  const path = logPath();
  const kernel = new Kernel({ filters: [auditFilter({ path })] });
  const ping = kernelFunction({ name: 'ping', execute: () => 'pong' });
  for (let written = 0; written < records; written += 2000) {
    await Promise.all(Array.from({ length: 1000 }, () => kernel.invoke(ping, {}, { state })));
  }
  return path;
}

/** Verifies in a new process, and gives a figure from its resource usage. */
const verifying = (records, figure) => async () => {
  const program = `import { verifyAuditLog } from 'kernel-filters/governance';
    const before = process.cpuUsage();
    const { ok, records } = await verifyAuditLog(process.argv[1]);
    const { user, system } = process.cpuUsage(before);
    const peakMB = process.resourceUsage().maxRSS / 1024;
    console.log(JSON.stringify({ ok, records, peakMB, cpuPerRecord: (user + system) / records }));`;
  const args = ['--input-type=module', '-e', program, await writeLog(records)];
  return () => {
    const cwd = new URL('..', import.meta.url);
    const report = JSON.parse(execFileSync(process.execPath, args, { cwd }));
    assert.deepEqual([report.ok, report.records], [true, records]);
    return report[figure];
  };
};

const verifyCase = (name, figure, unit) => ({
  name,
  title: 'verifying an audit log',
  measure: 'own',
  unit,
  warmUps: 0,
  batches: 3,
  contenders: {
    '100,000 records': verifying(100_000, figure),
    'a million records': verifying(1_000_000, figure),
  },
  targets: [{ of: 'a million records', to: '100,000 records', atMost: 1.2 }],
});

const ALL_ON = ['masking', 'policy', 'budget', 'rate limit', 'retry'];

const allOn = (rounds) => ({
  name: `all-on${rounds}`,
  title: `${rounds} rounds in memory with ${ALL_ON.join(', ')}, against the AI SDK with none`,
  warmUps: 50,
  contenders: {
    'all on': guarded(ALL_ON, rounds),
    bare: guarded([], rounds),
    ai: agent('ai', rounds, { toolLayers: 0 }),
  },
  targets: [
    { of: 'all on', to: 'ai', atMost: 1 },
    { of: 'all on', to: 'bare' },
  ],
});

export default [
  allOn(5),
  allOn(50),
  {
    name: 'each',
    title: '5 rounds of 3 calls in memory, with one filter',
    warmUps: 50,
    contenders: {
      bare: guarded([]),
      ...Object.fromEntries(EACH.map((name) => [name, guarded([name])])),
    },
    targets: EACH.map((name) => ({ of: name, to: 'bare' })),
  },
  verifyCase('verify-memory', 'peakMB', 'MB at the peak'),
  verifyCase('verify-time', 'cpuPerRecord', 'µs of CPU per record'),
];
