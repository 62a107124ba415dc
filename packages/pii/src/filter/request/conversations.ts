import {
  type AnyContext,
  ChatHistory,
  type FunctionInvocationContext,
  type KernelState,
} from 'kernel-filters';
import { Scanner } from '../find/scanner.js';
import { Ledger } from '../ledger/ledger.js';
import type { Rules } from '../options.js';
import { Conversation } from './conversation.js';
import { callerKeyOf } from './restored-values.js';
import { TextMasker } from './text-masker.js';

function nearestPrompt(context: AnyContext | undefined): FunctionInvocationContext | undefined {
  if (context?.stage === 'function-invocation' && context.history) return context;
  return context && nearestPrompt(context.parent);
}

/** One filter's conversations. Each lives as long as its history. */
export class Conversations {
  readonly #scanner: Scanner;
  readonly #byHistory = new WeakMap<ChatHistory, Conversation>();
  /** Stand-ins for the runs that code, not a prompt, began. */
  readonly #historyByRun = new WeakMap<object, ChatHistory>();
  /** Absent where values depend on the state, so that one conversation's verdict is not another's. */
  readonly #clean: WeakSet<object> | undefined;

  constructor(rules: Rules) {
    this.#scanner = new Scanner(rules);
    const dependsOnState = rules.values.some(([, values]) => typeof values === 'function');
    this.#clean = dependsOnState ? undefined : new WeakSet();
  }

  /** The conversation of the nearest prompt, or without one that of the run, made ready for this run. */
  enter(context: AnyContext): Conversation {
    const { root, state } = context;
    const prompt = nearestPrompt(context) ?? root;
    const conversation = this.#ofCall(prompt);
    const ofRoot = prompt === root ? conversation : this.#ofCall(root);
    const outermost = ofRoot === conversation ? undefined : ofRoot;
    conversation.outermost = outermost;
    conversation.masker.outermost = outermost?.masker;
    conversation.masker.caller = callerKeyOf(state);
    if (!this.#clean) this.#addStateValues(conversation, state);
    return conversation;
  }

  #addStateValues(conversation: Conversation, state: KernelState): void {
    const { stateValues } = conversation.masker;
    const { size } = stateValues;
    this.#scanner.addStateValues(stateValues, state);
    if (stateValues.size > size) conversation.forget();
  }

  #ofCall(call: FunctionInvocationContext): Conversation {
    const conversation = this.#of(call.history ?? this.#standInFor(call));
    conversation.appsMessages = call.conversation;
    return conversation;
  }

  #of(history: ChatHistory): Conversation {
    const ledger = Ledger.of(history);
    const known = this.#byHistory.get(history);
    if (known?.masker.ledger === ledger) return known;
    ledger.addSecrets(this.#scanner.rules.secrets);
    const masker = new TextMasker(this.#scanner, ledger);
    const conversation = new Conversation(masker, this.#clean ?? new WeakSet());
    this.#byHistory.set(history, conversation);
    return conversation;
  }

  #standInFor(root: object): ChatHistory {
    if (!this.#historyByRun.has(root)) this.#historyByRun.set(root, new ChatHistory());
    return this.#historyByRun.get(root) as ChatHistory;
  }
}
