import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startProcess } from '../../governance/test/processes.js';
import { describeWithRedis, REDIS_URL, uniquePrefix } from './redis.js';

const WORKER = new URL('worker.ts', import.meta.url);
const ids = (worker, count) => Array.from({ length: count }, (_, i) => `${worker}-${i}`);
const total = (reports) => reports.reduce((sum, { requests }) => sum + requests, 0);
const refunds = (reports) => reports.flatMap((report) => report.refunds);

describeWithRedis('four processes on one Redis', () => {
  let workers = [];
  const all = (jobFor) =>
    Promise.all(workers.map(({ child, nextMessage }, i) => (child.send(jobFor(i)), nextMessage())));
  const load = (filter, options) => all((i) => ({ filter, options, chats: ids(i, 50) }));

  beforeAll(async () => {
    const args = [REDIS_URL, uniquePrefix()];
    workers = await Promise.all([0, 1, 2, 3].map(() => startProcess(WORKER, args)));
  }, 90_000);

  afterAll(async () => {
    for (const { child } of workers) child.disconnect();
    await Promise.all(workers.map(({ exited }) => exited));
  });

  test('they spend a token budget exactly', async () => {
    expect(total(await load('budgetFilter', { maxTokens: 12_000, period: 'month' }))).toBe(120);
  });

  test('they spend a cost budget exactly', async () => {
    const prices = { scripted: { input: 1.1, output: 4.4 } };
    const reports = await load('budgetFilter', { maxCost: 0.0121, prices, period: 'month' });
    expect(total(reports)).toBe(50);
  });

  test('they spend a tool-call budget exactly', async () => {
    const reports = await load('budgetFilter', { maxToolCalls: 37, period: 'month' });
    expect(refunds(reports)).toHaveLength(37);
  });

  test('they keep to one rate limit', async () => {
    const windowMs = 600_000;
    expect(total(await load('rateLimitFilter', { limit: 73, windowMs }))).toBe(73);
    expect(
      refunds(await load('rateLimitFilter', { limit: 9, windowMs, per: 'tool' })),
    ).toHaveLength(9);
  });

  test('each approved refund runs once, though all four resume it at once', async () => {
    const paused = await load('approvalFilter', {});
    expect(refunds(paused)).toEqual([]);
    const snapshots = paused.flatMap(({ results }) => results.map(({ snapshot }) => snapshot));
    const reports = await all(() => ({ filter: 'approvalFilter', snapshots }));
    expect(refunds(reports).toSorted()).toEqual([0, 1, 2, 3].flatMap((i) => ids(i, 50)).toSorted());
    const codes = reports.flatMap(({ results }) => results.flatMap(({ code }) => code ?? []));
    expect(codes).toEqual(Array(600).fill('approval-invalid'));
  });
});
