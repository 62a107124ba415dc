import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe } from '@jest/globals';
import { createClient } from 'redis';

export const REDIS_URL = process.env.REDIS_URL;

export const uniquePrefix = () => `kernel-filters-test:${randomUUID()}:`;

/** Runs a suite against `REDIS_URL`. `redis.client` is connected while its tests run. */
export function describeWithRedis(title, suite) {
  if (!REDIS_URL) {
    process.stderr.write(`Skipped "${title}": set REDIS_URL to a Redis server to run it.\n`);
    describe.skip(title, () => void suite({}));
    return;
  }
  describe(title, () => {
    const redis = { client: createClient({ url: REDIS_URL }) };
    beforeAll(() => redis.client.connect());
    afterAll(() => redis.client.destroy());
    suite(redis);
  });
}
