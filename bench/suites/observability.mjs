import { agent, stream } from '../lib/workloads.mjs';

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

export default [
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
