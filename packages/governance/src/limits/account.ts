import { randomUUID } from 'node:crypto';
import { type AnyContext, type KernelState, raceAbort } from 'kernel-filters';
import { fromStore } from '../store-call.js';
import { tryAgainIn } from './period.js';
import type { BudgetStore, Reservation, ReserveOutcome } from './store.js';

/** How long a request waits for others to settle before it is blocked. */
const MAX_WAIT_MS = 30_000;
const MAX_POLL_MS = 200;
/** Lets processes whose clocks differ a little agree on a period's total. */
const CLOCK_SLACK_MS = 60_000;

/** How much of one total, such as tokens, a caller may use. */
export interface Allowance {
  readonly amountFor: (state: KernelState) => number;
  /** Turns an amount into the whole numbers that a store counts. */
  readonly scale: number;
  /** Finishes "The budget for". */
  readonly describe: (amount: number) => string;
}

type Demand = Pick<Reservation, 'need' | 'hold' | 'leaseMs'>;

export interface Grant {
  /** How much of the limit was free. Below the hold for a budget's last requests. */
  readonly room: number;
  /** Replaces the hold with what was spent. It never rejects. */
  readonly settle: (spent: number) => Promise<void>;
}

/** Where a total is kept. */
export interface Place {
  readonly store: BudgetStore;
  readonly key: string;
  readonly endsAt?: number;
}

export type Locate = (context: AnyContext) => Place;

async function settle(store: BudgetStore, { key, id }: Reservation, spent: number): Promise<void> {
  try {
    await store.settle(key, id, spent);
  } catch {
    // The work is done, so its result must not be lost. The whole hold stays charged.
  }
}

/** One total with its limit. */
export class Account {
  readonly #allowance: Allowance;
  readonly #locate: Locate;

  constructor(allowance: Allowance, locate: Locate) {
    this.#allowance = allowance;
    this.#locate = locate;
  }

  /** Resolves to a grant, or to the reason for a refusal. */
  async reserve(context: AnyContext, { need, hold, leaseMs }: Demand): Promise<Grant | string> {
    const { amountFor, scale, describe } = this.#allowance;
    const amount = amountFor(context.state);
    const limit = Math.round(amount * scale);
    const id = randomUUID();
    let waitedMs = 0;
    while (waitedMs < MAX_WAIT_MS) {
      const { store, key, endsAt } = this.#locate(context);
      const leftMs = endsAt ? endsAt - Date.now() : 0;
      const reservation = { key, id, limit, need, hold, leaseMs, ttlMs: leftMs + CLOCK_SLACK_MS };
      let outcome: ReserveOutcome;
      try {
        outcome = await fromStore(() => store.reserve(reservation));
      } catch (error) {
        // A store that answered too late may still have granted it.
        void settle(store, reservation, 0);
        throw error;
      }
      if (typeof outcome === 'number' && outcome >= 0) {
        return { room: outcome, settle: (spent) => settle(store, reservation, spent) };
      }
      if (outcome !== 'busy') {
        const advice = endsAt ? ` ${tryAgainIn(leftMs)}` : '';
        return `The budget for ${describe(amount)} would be exceeded.${advice}`;
      }
      const pauseMs = Math.min(MAX_POLL_MS, 2 + waitedMs / 4) * (0.5 + Math.random());
      await raceAbort(new Promise((wake) => setTimeout(wake, pauseMs)), context.signal);
      waitedMs += pauseMs;
    }
    return `The rest of the budget for ${describe(amount)} is held by requests that have not finished.`;
  }
}
