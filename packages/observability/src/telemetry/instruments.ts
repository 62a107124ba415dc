import type { Counter, Histogram, Meter } from '@opentelemetry/api';
import type { OperationName } from './attributes.js';

export interface Instruments {
  readonly duration: Readonly<Record<OperationName, Histogram>>;
  readonly firstChunk: Histogram;
  readonly tokens: Histogram;
  readonly errors: Counter;
  readonly blocks: Counter;
}

// The SDK's default buckets suit milliseconds; these are the ones that the conventions advise.
const SECONDS = Array.from({ length: 14 }, (_, i) => 2 ** i / 100);
const TOKENS = Array.from({ length: 14 }, (_, i) => 4 ** i);

export function createInstruments(meter: Meter): Instruments {
  const seconds = (name: string, description: string): Histogram =>
    meter.createHistogram(name, {
      description,
      unit: 's',
      advice: { explicitBucketBoundaries: SECONDS },
    });
  return {
    duration: {
      chat: seconds('gen_ai.client.operation.duration', 'Time of one model request'),
      execute_tool: seconds('gen_ai.execute_tool.duration', 'Time of one call, filters included'),
      invoke_agent: seconds('gen_ai.invoke_agent.duration', 'Time of one prompt or chat turn'),
    },
    firstChunk: seconds('gen_ai.client.operation.time_to_first_chunk', 'Time to the first text'),
    tokens: meter.createHistogram('gen_ai.client.token.usage', {
      description: 'Tokens of one model request',
      unit: '{token}',
      advice: { explicitBucketBoundaries: TOKENS },
    }),
    errors: meter.createCounter('kernel_filters.errors', {
      description: 'Calls and requests that failed',
      unit: '{error}',
    }),
    blocks: meter.createCounter('kernel_filters.blocks', {
      description: 'Calls that a filter blocked',
      unit: '{call}',
    }),
  };
}
