import type { MessageEdit } from '../contract/context.js';
import type { Arguments } from '../contract/function.js';
import { KernelError } from '../data/errors.js';
import {
  ChatHistory,
  deferRemovals,
  invalidHistory,
  stopDeferringRemovals,
} from '../data/history.js';
import { findPairingProblem } from '../data/history-check.js';
import type { ChatMessage } from '../data/message.js';
import type { ModelSettings, ToolDefinition } from '../data/model.js';
import { TextMender } from '../data/well-formed.js';
import type { Cancellation } from '../pipeline/cancellation.js';
import type { FunctionStage } from '../stages/function-stage.js';
import type { Offer, PlannedCall } from '../stages/model-call.js';
import { RUN_ENDED, withoutResult } from '../stages/notices.js';
import type { TurnRecord } from '../stages/progress.js';
import type { TemplateCalls } from '../stages/prompt-stage.js';
import type { ToolAnswer } from '../stages/tool-call.js';
import type { ToolSite } from '../stages/tool-stage.js';
import type { WorkOutcome } from '../stages/work.js';
import { StoreEdits } from './store-edits.js';
import type { ToolRound } from './tool-round.js';

/** What a turn asked. */
export interface Question {
  readonly messages: readonly ChatMessage[];
  readonly renderedPrompt?: string;
  /** The function's arguments, for a retry to compare its own with. */
  readonly askedWith?: Arguments | 'resumed';
  /** The template's variables, if a prompt filter changed the text that was made from them. */
  readonly editedVariables?: readonly string[] | undefined;
}

/** The model's last answer, whose reasoning is stored only with its own text. */
interface ModelAnswer {
  readonly text?: string | undefined;
  readonly message?: ChatMessage | undefined;
}

const busy = new WeakSet<ChatHistory>();

function take(history: ChatHistory, messages: readonly ChatMessage[]): void {
  if (busy.has(history)) {
    const message = 'Another run is using this history. Await it, or use a separate history.';
    throw new KernelError('history-busy', message);
  }
  const problem = findPairingProblem(messages);
  if (problem) throw invalidHistory(problem);
  busy.add(history);
}

/** The turn of a function whose work is a loop. */
export const turnOf = (call: FunctionStage): Turn => call.site.progress.turn as Turn;

/** One prompt's addition to a history. It grows in place, and is kept or undone when the run ends. */
export class Turn implements TurnRecord {
  readonly history: ChatHistory;
  readonly canStore: boolean;
  readonly mender = new TextMender();
  /** See `ToolSite`. */
  readonly stoppers = new Set<object>();
  readonly #isShared: boolean;
  readonly #before: readonly ChatMessage[];
  #edits: StoreEdits | undefined;
  #templateCalls: TemplateCalls | undefined;
  #question: Question | undefined;
  #rounds: ToolRound[] = [];
  #closedRounds = 0;
  #roundCount = 0;
  #requestCount = 0;
  #termination:
    | { readonly round: ToolRound; readonly call: PlannedCall; readonly answer: ToolAnswer }
    | undefined;
  #rejectedAnswers: ChatMessage[] = [];
  #modelAnswer: ModelAnswer | undefined;
  #isKept = false;
  #hadEffects = false;
  #usedCallIds: Set<string | undefined> | undefined;

  /** Takes the caller's history for itself until `release`. */
  constructor(history?: ChatHistory, canStore = true) {
    this.history = history ?? new ChatHistory();
    this.canStore = canStore;
    this.#isShared = history !== undefined;
    this.#before = this.history.slice();
    if (history) take(history, this.#before);
    deferRemovals(this.history);
  }

  get question(): Question | undefined {
    return this.#question;
  }

  get renderedPrompt(): string | undefined {
    return this.#question?.renderedPrompt;
  }

  get templateCalls(): TemplateCalls {
    return (this.#templateCalls ??= new Map());
  }

  get edits(): StoreEdits | undefined {
    return this.#edits;
  }

  get lastRound(): ToolRound | undefined {
    return this.#rounds.at(-1);
  }

  /** Rounds of tool calls, and answers that were sent back. */
  get roundCount(): number {
    return this.#roundCount;
  }

  get requestCount(): number {
    return this.#requestCount;
  }

  get usedCallIds(): Set<string | undefined> {
    return (this.#usedCallIds ??= new Set(
      this.history.slice().map(({ toolCallId }) => toolCallId),
    ));
  }

  /** The answer of the call that ended the loop. */
  get termination(): ToolAnswer | undefined {
    return this.#termination?.answer;
  }

  /** The last answer's text, as far as the model's reasoning may be stored with it. */
  get modelText(): string | undefined {
    return this.#modelAnswer?.text;
  }

  /** Something happened that must stay on record. */
  get hasEffects(): boolean {
    return this.#hadEffects || this.#rounds.some((round) => round.hasEffects);
  }

  beforeStore(edit: MessageEdit): void {
    (this.#edits ??= new StoreEdits()).add(edit);
  }

  /** A filter has blocked or terminated the loop, so no tool starts and no request is made. */
  hasEnded(call: FunctionStage): boolean {
    return this.stoppers.size > 0 || call.isCalledOff;
  }

  terminatedOutcome({ usage }: FunctionStage): WorkOutcome {
    const { result = { value: undefined }, reason } = this.termination ?? {};
    return { ending: { status: 'terminated', reason }, result: { ...result, usage } };
  }

  /** For calls that no request of this run led to. */
  offerOf(tools: readonly ToolDefinition[], settings: ModelSettings): Offer {
    return { tools, settings, requestIndex: Math.max(0, this.#requestCount - 1) };
  }

  siteOf(
    call: FunctionStage,
    round: ToolRound,
    offer: Offer,
    cancellation: Cancellation,
  ): ToolSite {
    const { history, stoppers } = this;
    return { call, cancellation, history, offer, callCount: round.calls.length, stoppers };
  }

  /** Undoes the turn, so that a retry can start anew. `what` names that retry in the error. */
  restart(what: string): void {
    if (this.hasEffects) {
      const message = `A filter retried ${what} after a tool had run, which could run it again.`;
      throw new KernelError('retry-after-tool', message);
    }
    if (this.#question) this.history.reset(this.#before);
    this.#question = undefined;
    this.#termination = undefined;
    this.#modelAnswer = undefined;
    this.#rounds = [];
    this.#closedRounds = 0;
    this.#roundCount = 0;
    this.#usedCallIds = undefined;
    this.stoppers.clear();
  }

  ask(question: Question): void {
    for (const message of question.messages) this.history.add(message);
    this.#question = question;
  }

  /** Goes on from a snapshot, whose round is in the history already. */
  resume(round: ToolRound, counts: { readonly rounds: number; readonly requests: number }): void {
    this.#question = { messages: [], askedWith: 'resumed' };
    this.#rounds = [round];
    this.#roundCount = counts.rounds;
    this.#requestCount = counts.requests;
  }

  /** Returns the new request's index. */
  countRequest(): number {
    return this.#requestCount++;
  }

  openRound(round: ToolRound): void {
    this.history.add(round.request);
    this.#rounds.push(round);
    this.#modelAnswer = undefined;
  }

  countRound(): void {
    this.#roundCount++;
  }

  /** The rounds so far write no more results. Gives the messages of those that were still open. */
  closeRounds(): ChatMessage[] {
    const messages: ChatMessage[] = [];
    for (const round of this.#rounds.slice(this.#closedRounds)) {
      round.close();
      for (const message of round.messages) messages.push(message);
    }
    this.#closedRounds = this.#rounds.length;
    return messages;
  }

  /** For a loop whose calls all have their results, so that a long turn does not hold on to them. */
  forgetRounds(): void {
    this.#hadEffects = this.hasEffects;
    for (const round of this.#rounds) round.close();
    this.#rounds = [];
  }

  /** Of concurrent calls that terminate, the first in call order gives the value. */
  record(round: ToolRound, call: PlannedCall, answer: ToolAnswer): void {
    round.record(call, answer.outcome, answer.content);
    const isFirst = call.index < (this.#termination?.call.index ?? Infinity);
    if (answer.terminate && isFirst) this.#termination = { round, call, answer };
  }

  sendBack(answer: string, objection: string): void {
    const remark: ChatMessage = { role: 'assistant', content: answer };
    this.history.add(remark).addUserMessage(objection);
    this.#rejectedAnswers.push(remark);
  }

  noteAnswer(answer: ModelAnswer): void {
    this.#modelAnswer = answer;
  }

  /** Writes a run's outcome into the history. */
  async finish(call: FunctionStage, cancellation: Cancellation): Promise<void> {
    const status = call.ending?.status;
    if (!this.#isShared && status !== 'paused') return;
    this.#closeCalls(call, status === 'paused');
    const isAnswered = (status === 'completed' || status === 'round-limit') && this.#question;
    if (isAnswered && (this.#modelAnswer || call.answer.isReplaced || !call.isHosted))
      this.#addAnswer(call.answer.text);
    this.#isKept =
      Boolean(isAnswered) || status === 'terminated' || status === 'paused' || this.hasEffects;
    if (this.#isKept) await this.applyEdits(cancellation);
    else this.history.reset(this.#before);
  }

  /** Leaves the history valid and true after an error. `partialAnswer` is what an abort cut short. */
  async fail(
    call: FunctionStage | undefined,
    cancellation: Cancellation,
    partialAnswer?: string,
  ): Promise<void> {
    if (!this.#isShared) return;
    const isStopped =
      partialAnswer !== undefined && !this.#isKept && Boolean(this.#question?.messages.length);
    if (!this.#isKept && !this.hasEffects && !isStopped) return this.history.reset(this.#before);
    this.#closeCalls(call, false);
    if (partialAnswer && !this.#isKept) this.history.addAssistantMessage(partialAnswer);
    await this.applyEdits(cancellation);
  }

  /** Frees the history. Nothing of this turn changes it afterwards. */
  release(): void {
    for (const round of this.#rounds) round.close();
    if (this.#isShared) busy.delete(this.history);
    stopDeferringRemovals(this.history);
  }

  async applyEdits(cancellation: Cancellation): Promise<void> {
    await this.#edits?.applyTo(this.history, this.#added(), cancellation);
  }

  #addAnswer(content: string): void {
    // Reasoning may quote the text that a filter took out.
    const { text, message } = this.#modelAnswer ?? {};
    const providerData = content === text ? message?.providerData : undefined;
    this.history.add({ role: 'assistant', content, ...(providerData && { providerData }) });
  }

  #closeCalls(call: FunctionStage | undefined, keepWaiting: boolean): void {
    for (const round of this.#rounds) round.abandon({ keepWaiting });
    if (call?.answer.isReplaced) this.#withholdUnseenText(call);
  }

  /** A filter that replaced the answer never saw the model's remarks between its tool calls. */
  #withholdUnseenText(call: FunctionStage): void {
    for (const [index, message] of this.#added()) {
      const isRemark = message.toolCalls ?? this.#rejectedAnswers.includes(message);
      if (isRemark && message.content) this.history.splice(index, 1, { ...message, content: '' });
    }
    if (this.#termination?.answer.outcome !== 'completed') return;
    const { round, call: last } = this.#termination;
    const reason = call.ending?.reason ?? RUN_ENDED;
    round.record(
      last,
      'completed',
      call.hasAnswer ? call.answer.text : withoutResult(last.progress.state, reason),
    );
  }

  #added(): [number, ChatMessage][] {
    const before = new Set(this.#before);
    return [...this.history.slice().entries()].filter(([, message]) => !before.has(message));
  }
}
