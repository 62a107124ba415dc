// The 5-round agent over real loopback HTTP with 32 runs in flight, so fetch and sockets count too.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { times } from '../lib/task.mjs';
import { create, lookup } from '../lib/workloads.mjs';

const US = 'kernel-filters';
const REQUESTS_PER_RUN = 6;
const BATCH_MS = 1000;

const underLoad = (figure) => (adapter) => async () => {
  const server = fork(new URL('../lib/http-server.mjs', import.meta.url));
  const [baseURL] = await once(server, 'message');
  const peer = await create(adapter, { baseURL, execute: lookup, rounds: 5, toolLayers: 10 });
  return async () => {
    const durations = [];
    const start = performance.now();
    const client = async () => {
      for (let from = start; from - start < BATCH_MS; from += durations.at(-1)) {
        assert.equal(await peer.run(), 'done');
        durations.push(performance.now() - from);
      }
    };
    await Promise.all(times(32, client));
    return figure(
      durations.sort((a, b) => a - b),
      performance.now() - start,
    );
  };
};

const overHttp = (name, unit, figure) => ({
  name,
  title: '5 rounds over loopback HTTP, 32 at once',
  measure: 'own',
  unit,
  warmUps: 4,
  batches: 7,
  contenders: Object.fromEntries([US, 'ai', 'sdk'].map((id) => [id, underLoad(figure)(id)])),
  targets: [
    { of: US, to: 'ai' },
    { of: US, to: 'sdk' },
  ],
});

export default [
  overHttp('rate', 'requests a second', (runs, ms) => (runs.length * REQUESTS_PER_RUN * 1000) / ms),
  overHttp('p99', "ms, a run's 99th percentile", (runs) => runs[Math.floor(runs.length * 0.99)]),
];
