export { readRedisAudit, redisAuditSink } from './audit-sink.js';
export type { RedisClient } from './client.js';
export type { RedisStoreOptions } from './connection.js';
export { type RedisStore, redisStore } from './redis-store.js';
