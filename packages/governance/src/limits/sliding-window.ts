import { ExpiringMap } from '../expiring-map.js';
import type { RateLimitStore } from './store.js';

/** Keeps the times of the last `limit` hits in a ring, so that no window anywhere holds more. */
export function memoryRateLimits(): RateLimitStore {
  const rings = new ExpiringMap<{ times: number[]; oldest: number }>();
  return {
    hit(key, limit, windowMs) {
      const now = Date.now();
      const ring = rings.get(key) ?? { times: [], oldest: 0 };
      if (ring.times.length < limit) {
        ring.times.push(now);
      } else {
        const wait = (ring.times[ring.oldest] as number) + windowMs - now;
        if (wait > 0) return wait;
        ring.times[ring.oldest] = now;
        ring.oldest = (ring.oldest + 1) % limit;
      }
      rings.set(key, ring, windowMs);
      return 0;
    },
  };
}
