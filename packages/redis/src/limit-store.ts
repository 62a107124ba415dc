import type { BudgetStore, RateLimitStore, ReserveOutcome } from 'kernel-filters/governance';
import { type Connection, WITH_NOW } from './connection.js';

/** `whole` keeps Lua from writing an exponent. */
const PRELUDE = `${WITH_NOW}
local function whole(n) return string.format('%.0f', n) end`;

/**
 * A hash of `used`, which is spent plus held, and of each hold as `amount:deadline`. Sent twice, as
 * after a failover, it holds once.
 */
const RESERVE = `${PRELUDE}
local limit, need, hold = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local used = tonumber(redis.call('HGET', KEYS[1], 'used') or 0)
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then return math.max(need, limit - used + hold) end
if used + hold > limit then
  local held = 0
  for _, value in ipairs(redis.call('HVALS', KEYS[1])) do
    local amount, deadline = string.match(value, '(%d+):(%d+)')
    if amount and tonumber(deadline) > now then held = held + amount end
  end
  if used - held + need > limit then return 'exhausted' end
  if held > 0 then return 'busy' end
end
redis.call('HSET', KEYS[1], 'used', whole(used + hold), ARGV[1], whole(hold) .. ':' .. whole(now + ARGV[5]))
redis.call('PEXPIRE', KEYS[1], ARGV[6])
return limit - used`;

const SETTLE = `${PRELUDE}
local hold = redis.call('HGET', KEYS[1], ARGV[1])
if not hold then return end
local used = redis.call('HGET', KEYS[1], 'used') + ARGV[2] - string.match(hold, '%d+')
redis.call('HSET', KEYS[1], 'used', whole(used))
redis.call('HDEL', KEYS[1], ARGV[1])`;

/** A list of the times of recent hits. Only expired ones are dropped, so the limit may change. */
const HIT = `${PRELUDE}
local limit = tonumber(ARGV[1])
local length = redis.call('LLEN', KEYS[1])
if length >= limit then
  local wait = redis.call('LINDEX', KEYS[1], length - limit) + ARGV[2] - now
  if wait > 0 then return wait end
  redis.call('LTRIM', KEYS[1], length - limit + 1, -1)
end
redis.call('RPUSH', KEYS[1], whole(now))
redis.call('PEXPIRE', KEYS[1], ARGV[2])
return 0`;

export function redisLimitStore(redis: Connection): BudgetStore & RateLimitStore {
  const budget = (key: string): [string] => [redis.key('budget:v1', key)];
  return {
    async reserve({ key, id, limit, need, hold, leaseMs, ttlMs }) {
      const args = [id, limit, need, hold, leaseMs, ttlMs];
      return (await redis.run(RESERVE, budget(key), args)) as ReserveOutcome;
    },
    async settle(key, id, spent) {
      await redis.run(SETTLE, budget(key), [id, spent]);
    },
    hit: async (key, limit, windowMs) =>
      (await redis.run(HIT, [redis.key('rate:v1', key)], [limit, windowMs])) as number,
  };
}
