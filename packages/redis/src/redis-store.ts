import type { CacheStore } from 'kernel-filters/cache';
import type { ApprovalStore, BudgetStore, RateLimitStore } from 'kernel-filters/governance';
import { redisApprovalStore } from './approval-store.js';
import { redisCacheStore } from './cache-store.js';
import type { RedisClient } from './client.js';
import { Connection, type RedisStoreOptions } from './connection.js';
import { redisLimitStore } from './limit-store.js';

export type RedisStore = ApprovalStore & BudgetStore & RateLimitStore & Required<CacheStore>;

/**
 * One store for approvals, budgets, rate limits and caches, shared by every process on this Redis.
 * The client stays yours to connect and to close.
 *
 * @example const store = redisStore(await createClient({ url }).connect());
 */
export function redisStore(client: RedisClient, options?: RedisStoreOptions): RedisStore {
  const connection = new Connection('redisStore', client, options);
  return {
    ...redisApprovalStore(connection),
    ...redisLimitStore(connection),
    ...redisCacheStore(connection),
  };
}
