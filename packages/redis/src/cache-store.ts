import type { CacheStore, StoredVector } from 'kernel-filters/cache';
import type { Connection } from './connection.js';

/**
 * KEYS: the entry, and its kind's entries by expiry. ARGV: value, ttlMs, maxEntries.
 * One write evicts a bounded number, so that lowering maxEntries cannot stall the server.
 */
const SET_ENTRY = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', '(' .. now)
local excess = redis.call('ZCARD', KEYS[2]) + 1 - ARGV[3]
if excess > 0 and not redis.call('ZSCORE', KEYS[2], KEYS[1]) then
  local evicted = redis.call('ZPOPMIN', KEYS[2], math.min(excess, 100))
  for i = 1, #evicted, 2 do redis.call('DEL', evicted[i]) end
end
redis.call('ZADD', KEYS[2], now + ARGV[2], KEYS[1])
if redis.call('PTTL', KEYS[2]) < tonumber(ARGV[2]) then redis.call('PEXPIRE', KEYS[2], ARGV[2]) end`;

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
    setCached: (key, value, { kind, ttlMs, maxEntries }) =>
      connection.run(
        SET_ENTRY,
        [`${prefix}entry:${key}`, prefix + kind],
        [value, ttlMs, maxEntries],
      ),
    addVector({ key, partition, vector }, { ttlMs, maxEntries }) {
      const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
      return connection.run(ADD_VECTOR, [log], [maxEntries, ttlMs, key, partition, bytes]);
    },
    async vectorsAfter(cursor) {
      const range = ['XRANGE', log, cursor ? `(${cursor}` : '-', '+', 'COUNT', String(PAGE)];
      const records = (await connection.send(range, { buffers: true })) as LogRecord[];
      return {
        vectors: records.map(toVector),
        cursor: records.at(-1)?.[0].toString(),
        hasMore: records.length === PAGE,
      };
    },
  };
}
