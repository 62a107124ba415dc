import {
  type AnyContext,
  type Filter,
  type FunctionInvocationContext,
  isRecord,
} from 'kernel-filters';
import type { Place } from './account.js';
import { Ledger } from './ledger.js';

/** A run's total lives with the run. Across a pause, it travels in the snapshot's history. */
export class RunTotal {
  /** Its key in the history's metadata. */
  readonly #id: string;
  /** By the run's root, or by the history while a turn of several runs is open. */
  readonly #ledgers = new WeakMap<object, Ledger>();

  constructor(id: string) {
    this.#id = id;
  }

  locate({ root }: AnyContext): Place {
    return { store: this.#ledgerOf(root), key: '' };
  }

  /** The run that ends a turn takes over the turn's total, so that the next turn starts afresh. */
  start(root: FunctionInvocationContext): void {
    const { history } = root;
    const open = history && this.#ledgers.get(history);
    if (!open || !root.endsTurn) return;
    this.#ledgers.delete(history);
    this.#ledgers.set(root, open);
  }

  /** Called when the run's outermost invocation has paused, or has ended after a pause. */
  carryOver(root: FunctionInvocationContext): void {
    const metadata = root.history?.metadata;
    if (!metadata) return;
    if (root.status !== 'paused') delete metadata[this.#id];
    else metadata[this.#id] = { runId: root.runId, used: this.#ledgerOf(root).used };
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
    const saved = resumption?.snapshot.turn?.history.metadata?.[this.#id];
    const used = isRecord(saved) && saved.runId === runId ? Number(saved.used) : 0;
    return used > 0 ? used : 0;
  }
}

/** Carries the totals from one run of a turn to the next, and across a pause. */
export function totalCarrier(totals: readonly RunTotal[]): Filter {
  async function carryOver(root: FunctionInvocationContext, work: Promise<void>): Promise<void> {
    await work;
    if (root.status !== 'paused' && !root.resumption) return;
    // An aborted run has already rejected, and its history is the caller's again.
    if (root.signal.aborted) return;
    for (const total of totals) total.carryOver(root);
  }

  return {
    skips: (fn) => fn.kind === 'native',
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      if (context.parent) return next();
      for (const total of totals) total.start(context);
      return carryOver(context, next());
    },
  };
}
