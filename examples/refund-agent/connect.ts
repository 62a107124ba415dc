import { join } from 'node:path';
import type { Kernel } from 'kernel-filters';
import { redisStore } from 'kernel-filters/redis';
import { createClient } from 'redis';
import { eagerModel, refundAgent, refundFilters } from './agent.js';

/** Builds the agent on the Redis at `REDIS_URL`, as each process of a service would. */
export async function withAgent<T>(
  folder: string,
  use: (kernel: Kernel) => Promise<T>,
): Promise<T> {
  const url = process.env.REDIS_URL;
  if (!url) throw new Error('Set REDIS_URL to a Redis server, such as redis://127.0.0.1:6379.');
  const client = await createClient({ url }).connect();
  try {
    // A prefix of its own gives each run of the example a fresh budget.
    const store = redisStore(client, { prefix: `refund-agent:${folder}:` });
    const filters = refundFilters(join(folder, 'audit.jsonl'), store);
    return await use(refundAgent(eagerModel(), filters, console.log));
  } finally {
    client.destroy();
  }
}
