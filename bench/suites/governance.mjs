import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { agent } from '../lib/workloads.mjs';

const state = { user: 'ann', tenant: 'acme', roles: ['support'] };

function logPath() {
  const folder = mkdtempSync(join(tmpdir(), 'bench-audit-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  return join(folder, 'audit.jsonl');
}

const governance = () => import('kernel-filters/governance');
const FILTERS = {
  pii: async () => (await import('kernel-filters/pii')).piiFilter({ revealTo: ['lookup'] }),
  retry: async () => (await import('kernel-filters/resilience')).retryFilter(),
  policy: async () =>
    (await governance()).policyFilter({
      allow: [{ name: 'lookup', roles: ['support'] }],
      deny: [(call) => call.arguments.n < 0],
    }),
  budget: async () => (await governance()).budgetFilter({ maxTokens: 1e15, period: 'day' }),
  'rate-limit': async () => (await governance()).rateLimitFilter({ limit: 100_000, windowMs: 100 }),
  approval: async () => (await governance()).approvalFilter({ decide: () => true }),
  audit: async () => (await governance()).auditFilter({ path: logPath() }),
};

const guarded = (rounds, names) =>
  agent('kernel-filters', rounds, {
    toolLayers: 0,
    runOptions: { state },
    async configure(kernel) {
      for (const name of names) kernel.filters.push(await FILTERS[name]());
    },
  });

const allOn = (rounds) => ({
  name: `all-on${rounds}`,
  title: `${rounds} rounds with PII, policy, budget, rate limit and retry, against the AI SDK with none`,
  warmUps: 20,
  contenders: {
    'all-on': guarded(rounds, ['pii', 'policy', 'budget', 'rate-limit', 'retry']),
    bare: guarded(rounds, []),
    ai: agent('ai', rounds, { toolLayers: 0 }),
  },
  targets: [
    { of: 'all-on', to: 'ai', atMost: 1 },
    { of: 'all-on', to: 'bare' },
  ],
});

const EACH = ['policy', 'approval', 'budget', 'rate-limit', 'audit'];

/** Writes a real log, two records for each call. */
async function writeLog(records) {
  const { Kernel, kernelFunction } = await import('kernel-filters');
  const path = logPath();
  const kernel = new Kernel({ filters: [(await governance()).auditFilter({ path })] });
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
  contenders: { '100k': verifying(100_000, figure), '1M': verifying(1_000_000, figure) },
  targets: [{ of: '1M', to: '100k', atMost: 1.2 }],
});

export default [
  allOn(5),
  allOn(50),
  {
    name: 'each',
    title: '5 rounds of 3 calls with one filter',
    contenders: {
      bare: guarded(5, []),
      ...Object.fromEntries(EACH.map((name) => [name, guarded(5, [name])])),
    },
    targets: EACH.map((name) => ({ of: name, to: 'bare' })),
  },
  verifyCase('verify-memory', 'peakMB', 'MB at the peak'),
  verifyCase('verify-time', 'cpuPerRecord', 'µs of CPU per record'),
];
