import { ExpiringMap } from '../expiring-map.js';
import type { BudgetStore, Reservation, ReserveOutcome } from './store.js';

/** One budget, in memory. */
export class Ledger implements BudgetStore {
  /** What was spent, plus what is held. */
  used: number;
  readonly #holds = new Map<string, { amount: number; until: number }>();

  constructor(used = 0) {
    this.used = used;
  }

  reserve({ id, limit, need, hold, leaseMs }: Reservation): ReserveOutcome {
    const now = Date.now();
    const room = limit - this.used;
    if (hold > room) {
      let held = 0;
      for (const { amount, until } of this.#holds.values()) if (until > now) held += amount;
      if (need > room + held) return 'exhausted';
      if (held > 0) return 'busy';
    }
    this.used += hold;
    this.#holds.set(id, { amount: hold, until: now + leaseMs });
    return room;
  }

  settle(_key: string, id: string, spent: number): void {
    this.used += spent - (this.#holds.get(id)?.amount ?? spent);
    this.#holds.delete(id);
  }
}

export function memoryBudgets(): BudgetStore {
  const ledgers = new ExpiringMap<Ledger>();
  return {
    reserve(reservation) {
      const ledger = ledgers.get(reservation.key) ?? new Ledger();
      ledgers.set(reservation.key, ledger, reservation.ttlMs);
      return ledger.reserve(reservation);
    },
    settle: (key, id, spent) => ledgers.get(key)?.settle(key, id, spent),
  };
}
