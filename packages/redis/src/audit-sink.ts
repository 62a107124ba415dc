import type { AuditRecord, AuditSink } from 'kernel-filters/governance';
import type { RedisClient } from './client.js';
import { Connection, type RedisStoreOptions } from './connection.js';

/** How long a writer's last batch is remembered, so that sending it again adds nothing. */
const MARKER_TTL_MS = 86_400_000;
const PAGE_SIZE = 200;

/** KEYS: the stream, the marker. ARGV: the batch's last hash, the marker's life, the records. */
const ADD_BATCH = `
if redis.call('GET', KEYS[2]) == ARGV[1] then return 0 end
for i = 3, #ARGV do redis.call('XADD', KEYS[1], '*', 'record', ARGV[i]) end
redis.call('SET', KEYS[2], ARGV[1], 'PX', ARGV[2])
return 1`;

const streamOf = (redis: Connection): string => `${redis.prefix}audit`;

/** A cluster keeps it with the stream: a key without a `{hash tag}` is its own tag. */
function markerOf(stream: string, sender: string): string {
  const hasTag = /^[^{]*\{[^}]+\}/.test(stream);
  return `${hasTag ? stream : `{${stream}}`}:${sender}`;
}

/**
 * A sink for `auditFilter` that adds each record to the Redis stream `<prefix>audit`, as JSON in the
 * field `record`. A batch is added whole and once, also if it is sent again.
 *
 * @example kernel.filters.push(auditFilter({ sink: redisAuditSink(client) }));
 */
export function redisAuditSink(client: RedisClient, options?: RedisStoreOptions): AuditSink {
  const redis = new Connection('redisAuditSink', client, options);
  const stream = streamOf(redis);
  return async (records) => {
    const last = records.at(-1);
    if (!last) return;
    const marker = markerOf(stream, `${last.chain}:${last.writer}`);
    const lines = records.map((record) => JSON.stringify(record));
    await redis.run(ADD_BATCH, [stream, marker], [last.hash, MARKER_TTL_MS, ...lines]);
  };
}

/**
 * Reads the records that `redisAuditSink` has stored, oldest first.
 *
 * @example const { ok } = await verifyAuditLog(readRedisAudit(client), { key });
 */
export async function* readRedisAudit(
  client: RedisClient,
  options?: RedisStoreOptions,
): AsyncGenerator<AuditRecord> {
  const redis = new Connection('readRedisAudit', client, options);
  let start = '-';
  for (;;) {
    const range = [start, '+', 'COUNT', String(PAGE_SIZE)];
    const reply = await redis.send(['XRANGE', streamOf(redis), ...range]);
    const entries = reply as [id: string, fields: [name: string, record: string]][];
    for (const [id, [, record]] of entries) {
      start = `(${id}`;
      yield JSON.parse(record) as AuditRecord;
    }
    if (entries.length < PAGE_SIZE) return;
  }
}
