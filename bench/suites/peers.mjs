import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { agentFetch } from '../lib/wire.mjs';
import { agent, create, lookup, stream } from '../lib/workloads.mjs';

const US = 'kernel-filters';
const FRAMEWORKS = ['ai', 'agents', 'langchain'];
const THOROUGH = { warmUps: 32, batches: 9, batchMs: 200 };
const each = (contender) =>
  Object.fromEntries(
    [US, 'sdk', 'run-tools', ...FRAMEWORKS].map((name) => [name, contender(name)]),
  );

/** Each is compiled apart, as users' filters are, so that V8 cannot treat them as one function. */
const layers = (count) =>
  Array.from({ length: count }, (_, i) =>
    // oxlint-disable-next-line typescript/no-implied-eval
    new Function(`return async (context, next) => { await next(context); } // ${i}`)(),
  );

async function heapUsed() {
  for (let i = 0; i < 4; i++) {
    await sleep(30);
    globalThis.gc();
  }
  return process.memoryUsage().heapUsed;
}

/** Megabytes held by 1,000 runs that wait for their fourth response. */
const heap = (adapter) => async () => {
  let park;
  const fetch = agentFetch(3, (round) => (round === 3 ? park?.() : undefined));
  const peer = await create(adapter, { fetch, execute: lookup, rounds: 3, toolLayers: 10 });
  for (let i = 0; i < 50; i++) await peer.run();
  return async () => {
    const before = await heapUsed();
    const [allParked, gate] = [0, 1].map(() => {
      let resolve;
      return { promise: new Promise((settle) => (resolve = settle)), resolve };
    });
    let parked = 0;
    park = () => (++parked === 1000 && allParked.resolve(), gate.promise);
    const runs = Promise.all(Array.from({ length: 1000 }, () => peer.run()));
    await allParked.promise;
    const during = await heapUsed();
    gate.resolve();
    for (const text of await runs) assert.equal(text, 'done');
    return (during - before) / 1e6;
  };
};

const importing = (specifier) => () => () => {
  const program = `const before = process.cpuUsage();
    await import('${specifier}');
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 1000);`;
  const cwd = new URL('..', import.meta.url);
  return Number(execFileSync(process.execPath, ['--input-type=module', '-e', program], { cwd }));
};

export default [
  {
    name: 'agent5',
    title: '5 rounds of 3 calls, 10 filters',
    ...THOROUGH,
    contenders: each((name) => agent(name, 5)),
    targets: [
      { of: US, to: FRAMEWORKS, atMost: 0.45 },
      { of: US, to: 'run-tools', atMost: 0.6 },
      { of: US, to: 'sdk', atMost: 1.2 },
    ],
  },
  {
    name: 'agent5-signal',
    title: 'the same, with an abort signal',
    ...THOROUGH,
    contenders: Object.fromEntries(
      [US, 'sdk', 'ai'].map((name) => [name, agent(name, 5, { hasSignal: true })]),
    ),
    targets: [
      { of: US, to: 'ai', atMost: 0.5 },
      { of: US, to: 'sdk' },
    ],
  },
  {
    name: 'agent50',
    title: '50 rounds of 3 calls, 10 filters',
    ...THOROUGH,
    contenders: each((name) => agent(name, 50)),
    targets: [
      { of: US, to: FRAMEWORKS, atMost: 0.3 },
      { of: US, to: 'run-tools', atMost: 0.5 },
      { of: US, to: 'sdk', atMost: 0.8 },
    ],
  },
  {
    name: 'stream',
    title: '2,000 streamed chunks, 5 live filters, per chunk',
    per: 2000,
    contenders: each((name) => stream(name, 2000)),
    targets: [
      { of: US, to: FRAMEWORKS, atMost: 0.2 },
      { of: US, to: 'sdk', atMost: 0.5 },
    ],
  },
  {
    name: 'heap',
    title: '1,000 runs in flight',
    measure: 'own',
    unit: 'MB of heap',
    batches: 1,
    contenders: each(heap),
    targets: [
      { of: US, to: FRAMEWORKS, atMost: 0.5 },
      { of: US, to: 'sdk', atMost: 1.4 },
    ],
  },
  {
    name: 'chain',
    title: 'a call through 10 filters, await check on',
    batchMs: 100,
    contenders: {
      // The whole of `invoke`: the run, its signal and its result, not the chain alone.
      async [US]() {
        const { Kernel, kernelFunction } = await import('kernel-filters');
        const kernel = new Kernel({ filters: layers(10) });
        const fn = kernelFunction({ name: 'one', execute: () => 1 });
        return async () => assert.equal((await kernel.invoke(fn)).value, 1);
      },
      async 'koa-compose'() {
        const chain = (await import('koa-compose')).default(layers(10));
        const work = async (context) => void (context.value = 1);
        return async () => {
          const context = { value: 0 };
          await chain(context, work);
          assert.equal(context.value, 1);
        };
      },
    },
    targets: [{ of: US, to: 'koa-compose', atMost: 4 }],
  },
  {
    name: 'import',
    title: 'importing the package root',
    measure: 'own',
    unit: 'ms of CPU',
    batches: 5,
    contenders: { [US]: importing(US), openai: importing('openai') },
    targets: [{ of: US, to: 'openai', atMost: 0.25 }],
  },
];
