import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { agentFetch } from '../lib/wire.mjs';
import { agent, create, lookup, stream } from '../lib/workloads.mjs';

const room = () => import('kernel-filters/observability');

const withFilter = (make) => ({ configure: async (kernel) => kernel.filters.push(await make()) });

const logging = (level) =>
  withFilter(async () => {
    const { pino } = await import('pino');
    return (await room()).loggingFilter(pino({ level }, { write() {} }));
  });

/** Without an SDK, so this is the filter's own work and not an exporter's. */
const telemetry = withFilter(async () => (await room()).telemetryFilter());

const tracing = (onTrace) => withFilter(async () => (await room()).traceFilter({ onTrace }));

const agentCase = (rounds) => ({
  name: `agent${rounds}`,
  title: `${rounds} rounds of 3 calls under 10 filters, with one observer`,
  warmUps: 40,
  contenders: {
    bare: agent('kernel-filters', rounds),
    'logging, level off': agent('kernel-filters', rounds, logging('silent')),
    logging: agent('kernel-filters', rounds, logging('info')),
    'telemetry, no SDK': agent('kernel-filters', rounds, telemetry),
    trace: agent(
      'kernel-filters',
      rounds,
      tracing(() => {}),
    ),
    'trace with its page': agent(
      'kernel-filters',
      rounds,
      tracing((trace) => trace.toHTML()),
    ),
  },
  targets: [
    { of: 'logging, level off', to: 'bare', atMost: 1.1 },
    ...['logging', 'telemetry, no SDK', 'trace', 'trace with its page'].map((of) => ({
      of,
      to: 'bare',
    })),
  ],
});

const auditing = (options) =>
  withFilter(async () => (await import('kernel-filters/governance')).auditFilter(options()));

const toSink = (more) => auditing(() => ({ async sink() {}, ...more }));

const toFile = auditing(() => {
  const folder = mkdtempSync(join(tmpdir(), 'bench-audit-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  return { path: join(folder, 'audit.jsonl') };
});

/** A contender that has 100 runs in flight, each with two requests and three tool calls. */
const hundredRuns = (options) => async () => {
  const fetch = agentFetch(1);
  const peer = await create('kernel-filters', { fetch, execute: lookup, rounds: 1, ...options });
  return async () => {
    const answers = await Promise.all(Array.from({ length: 100 }, () => peer.run()));
    assert.ok(answers.every((answer) => answer === 'done'));
  };
};

const auditCase = {
  name: 'audit100',
  title: '100 runs in flight, with 10 audit records each',
  contenders: {
    bare: hundredRuns(),
    'to a sink': hundredRuns(toSink()),
    'to a sink, keyed': hundredRuns(toSink({ key: 'a key for the benchmark' })),
    'to a file': hundredRuns(toFile),
  },
  targets: ['to a sink', 'to a sink, keyed', 'to a file'].map((of) => ({ of, to: 'bare' })),
};

export default [
  auditCase,
  agentCase(5),
  agentCase(50),
  {
    name: 'stream',
    title: 'a stream of 2,000 chunks, with one observer',
    contenders: {
      bare: stream('kernel-filters', 2000),
      'telemetry, no SDK': stream('kernel-filters', 2000, telemetry),
      trace: stream(
        'kernel-filters',
        2000,
        tracing(() => {}),
      ),
    },
    targets: ['telemetry, no SDK', 'trace'].map((of) => ({ of, to: 'bare' })),
  },
];
