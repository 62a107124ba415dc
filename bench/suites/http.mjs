// The 5-round agent over real loopback HTTP, so that fetch and sockets count too. The server has a
// process of its own, and every run has an abort signal, as it has in a web server.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { GUARDS, withFilters } from '../lib/filters.mjs';
import { times } from '../lib/task.mjs';
import { create, lookup } from '../lib/workloads.mjs';

const US = 'kernel-filters';
const ROUNDS = 5;
const CALLS_PER_RUN = ROUNDS * 3;
const IN_FLIGHT = 32;
const LOAD_MS = 1000;

/** Gives one checked run of an adapter. `isPooled` swaps Node's `fetch` for `pooledFetch()`. */
async function connect(adapter, { isPooled = false, ...options } = {}) {
  const server = fork(new URL('../lib/http-server.mjs', import.meta.url), [String(ROUNDS)]);
  const [baseURL] = await once(server, 'message');
  const fetch = isPooled ? (await import('kernel-filters/openai')).pooledFetch() : undefined;
  let calls = 0;
  let runs = 0;
  function execute(args) {
    calls++;
    return lookup(args);
  }
  const peer = await create(adapter, {
    baseURL,
    fetch,
    execute,
    rounds: ROUNDS,
    toolLayers: 10,
    ...options,
  });
  return async () => {
    assert.equal(await peer.run(new AbortController().signal), 'done');
    runs++;
    assert.ok(calls >= runs * CALLS_PER_RUN);
  };
}

const inFlight = (adapter, options) => async () => {
  const run = await connect(adapter, options);
  return () => Promise.all(times(IN_FLIGHT, run));
};

const cpuCase = (name, work, contenders, targets) => ({
  name,
  title: `${work}, over loopback HTTP, ${IN_FLIGHT} at once, per run`,
  per: IN_FLIGHT,
  // The AI SDK takes about ten seconds to settle.
  warmUps: 34,
  batches: 11,
  batchMs: 400,
  contenders,
  targets,
});

/** Keeps so many runs in flight for a second, and gives `figure` their durations, shortest first. */
const underLoad = (figure, adapter, options) => async () => {
  const run = await connect(adapter, options);
  return async () => {
    const durations = [];
    const start = performance.now();
    async function keepRunning() {
      while (performance.now() - start < LOAD_MS) {
        const from = performance.now();
        await run();
        durations.push(performance.now() - from);
      }
    }
    await Promise.all(times(IN_FLIGHT, keepRunning));
    const shortestFirst = durations.toSorted((a, b) => a - b);
    return figure(shortestFirst, performance.now() - start);
  };
};

const loadCase = (name, unit, figure) => ({
  name,
  title: `5 rounds of 3 calls, 10 filters, over loopback HTTP, ${IN_FLIGHT} at once`,
  measure: 'own',
  unit,
  warmUps: 7,
  batches: 5,
  contenders: {
    [US]: underLoad(figure, US, { isPooled: true }),
    ai: underLoad(figure, 'ai'),
  },
  targets: [{ of: US, to: 'ai' }],
});

export default [
  cpuCase(
    'loop',
    '5 rounds of 3 calls, 10 filters',
    {
      [US]: inFlight(US, { isPooled: true }),
      [`${US}-node-fetch`]: inFlight(US),
      ai: inFlight('ai'),
      sdk: inFlight('sdk'),
    },
    [
      { of: US, to: 'ai', atMost: 0.33 },
      { of: US, to: 'sdk', atMost: 1 },
      { of: `${US}-node-fetch`, to: 'ai' },
      { of: 'sdk', to: 'ai' },
    ],
  ),
  cpuCase(
    'same-fetch',
    '5 rounds of 3 calls, 10 filters, all on pooledFetch',
    Object.fromEntries([US, 'ai', 'sdk'].map((name) => [name, inFlight(name, { isPooled: true })])),
    [
      { of: US, to: 'ai' },
      { of: US, to: 'sdk' },
    ],
  ),
  cpuCase(
    'guarded',
    '5 rounds with masking, flow, policy, budget, rate limit, retry and audit, and with no filter',
    {
      guarded: inFlight(US, { isPooled: true, ...withFilters(GUARDS) }),
      wrapAISDK: inFlight('wrapped-ai', { toolLayers: 0 }),
      ai: inFlight('ai', { toolLayers: 0 }),
    },
    [
      { of: 'guarded', to: 'ai', atMost: 0.6 },
      { of: 'wrapAISDK', to: 'ai', atMost: 1.2 },
    ],
  ),
  loadCase('rate', 'runs a second', (runs, ms) => (runs.length * 1000) / ms),
  loadCase('p99', "ms, a run's 99th percentile", (runs) => runs[Math.floor(runs.length * 0.99)]),
];
