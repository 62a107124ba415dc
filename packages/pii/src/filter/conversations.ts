import type { ChatHistory, FilterContext } from 'kernel-filters';
import { Conversation } from './conversation.js';
import { Ledger } from './ledger.js';
import type { Rules } from './options.js';
import { Scanner } from './scanner.js';
import { TextMasker } from './text-masker.js';
import { ValueIndex } from './value-index.js';

/** One filter's conversations. Each lives as long as its history. */
export class Conversations {
  readonly #scanner: Scanner;
  readonly #byHistory = new WeakMap<ChatHistory, Conversation>();
  /** For runs that code, not a prompt, began. */
  readonly #learntByRun = new WeakMap<object, ValueIndex>();
  /** Absent where values depend on the state, so that one conversation's verdict is not another's. */
  readonly #clean: WeakSet<object> | undefined;

  constructor(rules: Rules) {
    this.#scanner = new Scanner(rules);
    const dependsOnState = rules.values.some(([, values]) => typeof values === 'function');
    this.#clean = dependsOnState ? undefined : new WeakSet();
  }

  /** The conversation of a prompt, made ready for this run. */
  enter(history: ChatHistory, { root, state }: FilterContext): Conversation {
    const conversation = this.#of(history);
    const { masker } = conversation;
    masker.learntInRun = root.history ? this.#of(root.history).masker.learnt : this.#learntIn(root);
    if (this.#clean) return conversation;
    const { size } = masker.stateValues;
    this.#scanner.addStateValues(masker.stateValues, state);
    if (masker.stateValues.size > size) conversation.forget();
    return conversation;
  }

  #of(history: ChatHistory): Conversation {
    const ledger = Ledger.of(history);
    let conversation = this.#byHistory.get(history);
    if (conversation?.masker.ledger !== ledger) {
      conversation = new Conversation(
        new TextMasker(this.#scanner, ledger),
        this.#clean ?? new WeakSet(),
      );
      this.#byHistory.set(history, conversation);
    }
    return conversation;
  }

  #learntIn(root: object): ValueIndex {
    if (!this.#learntByRun.has(root)) this.#learntByRun.set(root, new ValueIndex());
    return this.#learntByRun.get(root) as ValueIndex;
  }
}
