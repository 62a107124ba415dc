import {
  type AnyContext,
  type Filter,
  type FunctionInvocationContext,
  isRecord,
} from 'kernel-filters';
import { Account, type Place } from './account.js';
import { Ledger } from './ledger.js';

/** A run's total lives with the run. Across a pause, it travels in the snapshot's history. */
export class RunAccount extends Account {
  readonly #ledgers = new WeakMap<object, Ledger>();

  protected locate({ root }: AnyContext): Place {
    return { store: this.#ledgerOf(root), key: '' };
  }

  /** Called when the run's outermost invocation has paused, or has ended after a pause. */
  carryOver(root: FunctionInvocationContext): void {
    const metadata = root.history?.metadata;
    if (!metadata) return;
    const { id } = this.allowance;
    if (root.status !== 'paused') delete metadata[id];
    else metadata[id] = { runId: root.runId, used: this.#ledgerOf(root).used };
  }

  #ledgerOf(root: FunctionInvocationContext): Ledger {
    const turn = root.endsTurn ? root : (root.history ?? root);
    let ledger = this.#ledgers.get(turn);
    if (!ledger) {
      ledger = new Ledger(this.#usedBeforePause(root));
      this.#ledgers.set(turn, ledger);
    }
    return ledger;
  }

  #usedBeforePause({ resumption, runId }: FunctionInvocationContext): number {
    const saved = resumption?.snapshot.turn?.history.metadata?.[this.allowance.id];
    const used = isRecord(saved) && saved.runId === runId ? Number(saved.used) : 0;
    return used > 0 ? used : 0;
  }
}

export function pauseCarrier(accounts: readonly RunAccount[]): Filter {
  async function carryOver(root: FunctionInvocationContext, work: Promise<void>): Promise<void> {
    await work;
    if (root.status !== 'paused' && !root.resumption) return;
    // An aborted run has already rejected, and its history is the caller's again.
    if (root.signal.aborted) return;
    for (const account of accounts) account.carryOver(root);
  }

  return {
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      return context.parent ? next(context) : carryOver(context, next(context));
    },
  };
}
