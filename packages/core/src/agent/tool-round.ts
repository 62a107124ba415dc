import type { ToolOutcome } from '../contract/events.js';
import type { ChatHistory } from '../data/history.js';
import type { ChatMessage, Content } from '../data/message.js';
import type { Offer, PlannedCall } from '../stages/model-call.js';
import { RUN_ENDED, withoutResult } from '../stages/notices.js';

/** One response's tool calls and their place in the history. */
export class ToolRound {
  readonly request: ChatMessage;
  readonly calls: readonly PlannedCall[];
  /** Absent when no request of this run led to the calls. */
  readonly offer: Offer | undefined;
  readonly #history: ChatHistory;
  readonly #outcomes: (ToolOutcome | undefined)[] = [];
  readonly #results: (ChatMessage | undefined)[] = [];
  /** The request as it was last found, and where. */
  #found: ChatMessage | undefined;
  #place = -1;
  #isClosed = false;

  constructor(
    history: ChatHistory,
    message: ChatMessage,
    calls: readonly PlannedCall[],
    offer?: Offer,
  ) {
    this.#history = history;
    this.request = { ...message, role: 'assistant', toolCalls: calls.map(({ stored }) => stored) };
    this.#found = this.request;
    this.calls = calls;
    this.offer = offer;
  }

  /** The messages that this round has written. */
  get messages(): ChatMessage[] {
    const messages = [this.request];
    for (const result of this.#results) if (result) messages.push(result);
    return messages;
  }

  get open(): PlannedCall[] {
    return this.calls.filter((call) => (this.outcomeOf(call) ?? 'paused') === 'paused');
  }

  get waiting(): PlannedCall[] {
    return this.calls.filter((call) => this.outcomeOf(call) === 'paused');
  }

  /** A tool has begun, or a decision on a resumed call was used up: either must stay on record. */
  get hasEffects(): boolean {
    return this.calls.some(({ progress, index }) => {
      const isDecided =
        progress.resumption && this.#results[index] && this.#outcomes[index] !== 'paused';
      return progress.hasRun || isDecided;
    });
  }

  outcomeOf({ index }: PlannedCall): ToolOutcome | undefined {
    return this.#outcomes[index];
  }

  /** For a call whose result is in the history already. */
  restoreOutcome({ index }: PlannedCall, outcome: ToolOutcome): void {
    this.#outcomes[index] = outcome;
  }

  /** Where the request stands now, or -1. Filters may have moved, replaced or removed it. */
  locate(): number {
    const history = this.#history;
    if (this.#place >= 0 && history.at(this.#place) === this.#found) return this.#place;
    this.#place = this.#lastIndexOf((message) => message === this.#found);
    if (this.#place >= 0) return this.#place;
    const { id } = (this.calls[0] as PlannedCall).stored;
    this.#place = this.#lastIndexOf(({ toolCalls }) => toolCalls?.[0]?.id === id);
    if (this.#place >= 0) this.#found = history.at(this.#place);
    return this.#place;
  }

  /** Puts a result straight after the request, in call order, in place of any earlier one. */
  record(call: PlannedCall, outcome: ToolOutcome, content: Content): void {
    if (this.#isClosed) return;
    const history = this.#history;
    const toolCallId = call.stored.id;
    const isError = outcome === 'failed' || outcome === 'invalid';
    const result: ChatMessage = { role: 'tool', toolCallId, content };
    const message = isError ? { ...result, isError } : result;
    this.#outcomes[call.index] = outcome;
    this.#results[call.index] = message;
    const at = this.#placeOf(call);
    if (at === history.length) history.add(message);
    else if (at) history.splice(at, history.at(at)?.toolCallId === toolCallId ? 1 : 0, message);
  }

  /** Answers every call that will get no result of its own. */
  abandon({ keepWaiting }: { readonly keepWaiting: boolean }): void {
    for (const call of this.open) {
      const isWaiting = this.outcomeOf(call) === 'paused';
      if (isWaiting && keepWaiting) continue;
      const { state, hasRun } = call.progress;
      // A prompt that waits for one of its own steps has begun, and will not finish.
      const notice = withoutResult(isWaiting && hasRun ? 'cut-off' : state, RUN_ENDED);
      this.record(call, hasRun ? 'failed' : 'skipped', notice);
    }
  }

  /** A tool that was cut off may still return, but by then the history is no longer this run's. */
  close(): void {
    this.#isClosed = true;
  }

  #lastIndexOf(test: (message: ChatMessage) => boolean): number {
    let at = this.#history.length - 1;
    while (at >= 0 && !test(this.#history.at(at) as ChatMessage)) at--;
    return at;
  }

  #placeOf({ index }: PlannedCall): number | undefined {
    const first = this.locate() + 1;
    if (first === 0) return undefined;
    const isResultAt = (at: number, call: PlannedCall | undefined): boolean =>
      this.#history.at(at)?.toolCallId === call?.stored.id;
    if (index === 0 || isResultAt(first + index - 1, this.calls[index - 1])) return first + index;
    let at = first;
    for (let earlier = 0; earlier < index; earlier++) if (isResultAt(at, this.calls[earlier])) at++;
    return at;
  }
}
