import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AnyContext,
  type FunctionInvocationContext,
  isRecord,
  type KernelState,
} from 'kernel-filters';
import { fromStore } from '../store-call.js';
import { Ledger } from './ledger.js';
import { type Period, periodEnd, tryAgainIn } from './period.js';
import type { BudgetStore, Reservation, ReserveOutcome } from './store.js';

/** How long a request waits for others to settle before it is blocked. */
const MAX_WAIT_MS = 30_000;
const MAX_POLL_MS = 200;
/** Lets processes whose clocks differ a little agree on a period's total. */
const CLOCK_SLACK_MS = 60_000;

export type Amounts = Pick<Reservation, 'need' | 'hold' | 'leaseMs'>;

export interface Grant {
  /** How much of the limit was free. Below the hold for a budget's last requests. */
  readonly room: number;
  /** Replaces the hold with what was spent. It never rejects. */
  readonly settle: (spent: number) => Promise<void>;
}

/** Where one of a budget's totals is kept. */
interface Place {
  readonly store: BudgetStore;
  readonly key: string;
  readonly endsAt?: number;
}

/** One total, such as tokens, with its limit. */
export abstract class Account {
  protected readonly id: string;
  readonly #limit: number;
  readonly #title: string;

  /** `title` finishes "The budget for". */
  constructor(id: string, limit: number, title: string) {
    this.id = id;
    this.#limit = limit;
    this.#title = title;
  }

  protected abstract locate(context: AnyContext): Place;

  /** Resolves to a grant, or to the reason for a refusal. */
  async reserve(context: AnyContext, { need, hold, leaseMs }: Amounts): Promise<Grant | string> {
    const id = randomUUID();
    for (let waited = 0; ; ) {
      const { store, key, endsAt } = this.locate(context);
      const left = endsAt ? endsAt - Date.now() : 0;
      const ttlMs = left + CLOCK_SLACK_MS;
      const settle = async (spent: number): Promise<void> => {
        try {
          await store.settle(key, id, spent);
        } catch {
          // The work is done, so its result must not be lost. The whole hold stays charged.
        }
      };
      let outcome: ReserveOutcome;
      try {
        const reservation = { key, id, limit: this.#limit, need, hold, leaseMs, ttlMs };
        outcome = await fromStore(() => store.reserve(reservation));
      } catch (error) {
        // A store that answered too late may still have granted it.
        void settle(0);
        throw error;
      }
      if (typeof outcome === 'number') {
        if (context.signal.aborted) await settle(0);
        context.signal.throwIfAborted();
        return { room: outcome, settle };
      }
      if (outcome !== 'busy') {
        const wait = endsAt ? ` ${tryAgainIn(left)}` : '';
        return `The budget for ${this.#title} would be exceeded.${wait}`;
      }
      if (waited >= MAX_WAIT_MS) {
        return `The rest of the budget for ${this.#title} is held by requests that have not finished.`;
      }
      const pause = Math.min(MAX_POLL_MS, 2 + waited / 4) * (0.5 + Math.random());
      // Its own abort error would hide the signal's reason.
      await sleep(pause, undefined, { signal: context.signal }).catch(() => {});
      context.signal.throwIfAborted();
      waited += pause;
    }
  }
}

export interface PeriodScope {
  readonly period: Period;
  readonly store: BudgetStore;
  readonly keyOf: (state: KernelState) => string;
}

export class PeriodAccount extends Account {
  readonly #scope: PeriodScope;

  constructor(id: string, limit: number, title: string, scope: PeriodScope) {
    super(id, limit, title);
    this.#scope = scope;
  }

  /** The limit is not in the key, so that changing it does not forget what was spent. */
  protected locate({ state }: AnyContext): Place {
    const { period, store, keyOf } = this.#scope;
    const endsAt = periodEnd(period, Date.now());
    return { store, key: `${this.id} ${period} ${endsAt} ${keyOf(state)}`, endsAt };
  }
}

/** A run's total lives with the run. Across a pause, it travels in the snapshot's history. */
export class RunAccount extends Account {
  readonly #ledgers = new WeakMap<FunctionInvocationContext, Ledger>();

  protected locate({ root }: AnyContext): Place {
    return { store: this.#ledgerOf(root), key: '' };
  }

  /** Called when the run's outermost invocation has ended. */
  carryOver(root: FunctionInvocationContext): void {
    const metadata = root.history?.metadata;
    if (!metadata) return;
    if (root.status === 'paused')
      metadata[this.id] = { runId: root.runId, used: this.#ledgerOf(root).used };
    else if (root.resumption) delete metadata[this.id];
  }

  #ledgerOf(root: FunctionInvocationContext): Ledger {
    let ledger = this.#ledgers.get(root);
    if (!ledger) {
      const saved = root.resumption?.snapshot.turn?.history.metadata?.[this.id];
      const used = isRecord(saved) && saved.runId === root.runId ? Number(saved.used) : 0;
      this.#ledgers.set(root, (ledger = new Ledger(used > 0 ? used : 0)));
    }
    return ledger;
  }
}
