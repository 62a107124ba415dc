import type { CacheStore, StoredVector } from 'kernel-filters/cache';
import { type Connection, WITH_NOW } from './connection.js';

/**
 * KEYS: one kind's entries by expiry. ARGV: the entry's key, ttlMs, maxEntries. Returns the keys to
 * evict, which a cluster keeps on other nodes. They are few, so that lowering maxEntries stalls nothing.
 */
const LIST_ENTRY = `${WITH_NOW}
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', '(' .. now)
local excess = redis.call('ZCARD', KEYS[1]) + 1 - ARGV[3]
local evicted = {}
if excess > 0 and not redis.call('ZSCORE', KEYS[1], ARGV[1]) then
  local popped = redis.call('ZPOPMIN', KEYS[1], math.min(excess, 100))
  for i = 1, #popped, 2 do table.insert(evicted, popped[i]) end
end
redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[2]) then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
return evicted`;

/** KEYS: the log. ARGV: maxEntries, ttlMs, key, partition, vector. */
const ADD_VECTOR = `
redis.call('XADD', KEYS[1], 'MAXLEN', ARGV[1], '*', 'key', ARGV[3], 'partition', ARGV[4], 'vector', ARGV[5])
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[2]) then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end`;

/** About 1.5 MB at 1,536 dimensions, so that a first read delays no other command for long. */
const PAGE = 256;

type LogRecord = [id: Buffer, fields: [Buffer, Buffer, Buffer, Buffer, Buffer, Buffer]];

function toVector([, [, key, , partition, , bytes]]: LogRecord): StoredVector {
  const vector = new Float32Array(bytes.length >> 2);
  bytes.copy(new Uint8Array(vector.buffer));
  return { key: key.toString(), partition: partition.toString(), vector };
}

/** Redis holds the entries and a log of their vectors. Each process searches its own copy of the log. */
export function redisCacheStore(connection: Connection): Required<CacheStore> {
  const prefix = `${connection.prefix}cache:v1:`;
  const log = `${prefix}vectors`;
  return {
    getCached: (key) => connection.send(['GET', `${prefix}entry:${key}`]) as Promise<string | null>,
    async setCached(key, value, { kind, ttlMs, maxEntries }) {
      const entry = `${prefix}entry:${key}`;
      const [evicted] = await Promise.all([
        connection.run(LIST_ENTRY, [prefix + kind], [entry, ttlMs, maxEntries]),
        connection.send(['SET', entry, value, 'PX', String(ttlMs)]),
      ]);
      await Promise.all((evicted as string[]).map((old) => connection.send(['DEL', old])));
    },
    addVector({ key, partition, vector }, { ttlMs, maxEntries }) {
      const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
      return connection.run(ADD_VECTOR, [log], [maxEntries, ttlMs, key, partition, bytes]);
    },
    async vectorsAfter(cursor) {
      const range = [cursor ? `(${cursor}` : '-', '+', 'COUNT', String(PAGE)];
      const reply = await connection.send(['XRANGE', log, ...range], { buffers: true });
      const records = reply as LogRecord[];
      return {
        vectors: records.map(toVector),
        cursor: records.at(-1)?.[0].toString(),
        hasMore: records.length === PAGE,
      };
    },
  };
}
