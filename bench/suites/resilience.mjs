import assert from 'node:assert/strict';
import { agent } from '../lib/workloads.mjs';

const backup = { name: 'backup', complete: () => assert.fail('Nothing should fail.') };

const guarded = (rounds, makeFilters) =>
  agent('kernel-filters', rounds, {
    async configure(kernel) {
      kernel.filters.push(...makeFilters(await import('kernel-filters/resilience')));
    },
  });

const nothingFails = (rounds) => ({
  name: `rounds${rounds}`,
  title: `${rounds} rounds of 3 calls under 10 filters, in which nothing fails`,
  warmUps: 45,
  batches: 11,
  contenders: {
    bare: agent('kernel-filters', rounds),
    retry: guarded(rounds, ({ retryFilter }) => [retryFilter()]),
    'retry, fallback and time-out': guarded(rounds, (room) => [
      room.retryFilter(),
      room.fallbackFilter({ models: [backup] }),
      room.timeoutFilter({ requestMs: 60_000, toolMs: 60_000 }),
    ]),
  },
  targets: [
    { of: 'retry', to: 'bare', atMost: 1.1 },
    { of: 'retry, fallback and time-out', to: 'bare' },
  ],
});

export default [nothingFails(5), nothingFails(50)];
