import type { ApprovalStore } from 'kernel-filters/governance';
import type { Connection } from './connection.js';

export function redisApprovalStore(redis: Connection): ApprovalStore {
  const keyOf = (key: string): string => redis.key('approval', key);
  return {
    async putTicket(key, ticket, ttlMs) {
      await redis.send(['SET', keyOf(key), ticket, 'PX', String(ttlMs)]);
    },
    getTicket: async (key) =>
      ((await redis.send(['GET', keyOf(key)])) as string | null) ?? undefined,
    deleteTicket: async (key) => (await redis.send(['DEL', keyOf(key)])) === 1,
  };
}
