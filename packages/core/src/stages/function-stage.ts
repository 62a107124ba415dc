import type {
  Annotation,
  AnswerCheck,
  FunctionInvocationContext,
  FunctionResult,
  MessageEdit,
} from '../contract/context.js';
import { type CallOptions, NO_OPTIONS } from '../contract/options.js';
import type { PauseListener } from '../contract/snapshot.js';
import type { Content } from '../data/message.js';
import type { ChatModel, FinishReason } from '../data/model.js';
import type { Output } from '../data/output.js';
import { addUsage, type Usage } from '../data/usage.js';
import { textIfAny } from '../data/value-text.js';
import type { ArgumentTrail } from '../pipeline/argument-trail.js';
import { type Ending, type StageSite, TERMINATED } from '../pipeline/base-stage.js';
import type { Callable } from '../pipeline/callable.js';
import { withinDepth } from '../pipeline/depth.js';
import { dispatch } from '../pipeline/dispatch.js';
import { filledInOf } from '../pipeline/filled-in.js';
import type { TextEditor, TextKind } from '../pipeline/text-editor.js';
import type { EventSink } from '../pipeline/text-pipe.js';
import { TextStage } from '../pipeline/text-stage.js';
import { FunctionAnswer } from './function-answer.js';
import type { Progress } from './progress.js';
import type { ToolStage } from './tool-stage.js';
import { defineContext, STREAM_CONTROLS } from './views.js';
import type { Work, WorkOutcome } from './work.js';

export interface CallSite extends StageSite {
  readonly parent: FunctionStage | undefined;
  readonly origin: FunctionInvocationContext['origin'];
  readonly progress: Progress;
  /** The auto stage around it, when the origin is `model`. */
  readonly toolCall?: ToolStage;
  readonly options?: CallOptions;
  readonly output?: Output | undefined;
  readonly sink?: EventSink | undefined;
  /** A chat's question as it was given. */
  readonly question?: Content | undefined;
}

const NO_USAGE: Usage = Object.freeze({ inputTokens: 0, outputTokens: 0 });

const CANNOT_PAUSE =
  "It needs approval, which cannot be awaited from a template, from code or in an app's own loop. " +
  'Give the approval filter "decide".';

/** The function-invocation stage. */
export class FunctionStage extends TextStage {
  readonly stage = 'function-invocation';
  declare readonly parent: FunctionStage | undefined;
  readonly site: CallSite;
  readonly options: CallOptions;
  readonly output: Output | undefined;
  readonly answer: FunctionAnswer;
  model: ChatModel | undefined;
  readonly #work: Work;
  #usage = NO_USAGE;
  #finishReason: FinishReason | undefined;

  constructor(fn: Callable, args: ArgumentTrail, site: CallSite) {
    super(fn, args, site);
    const work = fn.work as Work;
    this.#work = work;
    this.site = site;
    this.options = site.options ?? NO_OPTIONS;
    this.output = site.output ?? work.output;
    this.model = this.options.model ?? work.options?.model ?? site.scope.model;
    this.answer = new FunctionAnswer(fn.kind !== 'native' && !work.isHosted);
    site.progress.prepare(work);
  }

  run(): Promise<void> {
    return withinDepth(this, () => dispatch(this, this.scope.chains.for(this.fn)[this.stage]));
  }

  async work(): Promise<void> {
    const { progress } = this.site;
    progress.notePause(undefined);
    this.answer.forgetWork();
    const refusal = this.#reasonNotToRun();
    if (refusal) {
      this.settle(refusal);
      return Promise.resolve();
    }
    this.cancellation.throwIfAborted();
    progress.noteState('cut-off');
    let outcome: WorkOutcome;
    try {
      outcome = await this.#work.run(this);
    } catch (error) {
      if (!this.cancellation.aborted) progress.noteState('failed');
      throw error;
    }
    if (!this.cancellation.aborted) progress.noteState('done');
    this.settle(outcome.ending);
    if (outcome.result) this.answer.setFromWork(outcome.result, outcome);
    this.noteStreamedAnswer();
  }

  override get call(): FunctionStage {
    return this;
  }

  override get annotations(): Annotation[] {
    return this.site.toolCall?.annotations ?? super.annotations;
  }

  override get toolCallId(): string | undefined {
    return this.site.toolCall?.toolCallId;
  }

  get isStreaming(): boolean {
    return this.site.sink !== undefined;
  }

  get isHosted(): boolean {
    return this.#work.isHosted === true;
  }

  get endsTurn(): boolean {
    return this.#work.options?.endsTurn ?? true;
  }

  get conversation(): FunctionInvocationContext['conversation'] {
    return this.#work.options?.conversation;
  }

  get result(): FunctionResult {
    return this.answer.get();
  }

  set result(given: FunctionResult) {
    const result = this.toResult(given);
    this.checkReplacement(result?.value);
    this.answer.set(result);
  }

  get hasAnswer(): boolean {
    return this.answer.isSet;
  }

  get usage(): Usage {
    return this.#usage;
  }

  get finishReason(): FinishReason | undefined {
    return this.#finishReason;
  }

  addUsage(usage: Usage): void {
    this.#usage = addUsage(this.#usage, usage);
    this.parent?.addUsage(usage);
  }

  noteFinishReason(finishReason: FinishReason): void {
    this.#finishReason = finishReason;
  }

  get canPause(): boolean {
    if (this.isHosted) return false;
    return !this.parent || (this.site.origin === 'model' && this.parent.canPause);
  }

  pause(listener?: PauseListener, reason?: string): void {
    if (this.frame?.calledNext) throw this.misuse('called pause() after next()');
    if (!this.canPause) return this.block(reason ? `${reason} ${CANNOT_PAUSE}` : CANNOT_PAUSE);
    this.stop({ status: 'paused' });
    const { arguments: args, filterName: by } = this;
    const filledIn = filledInOf(this.args);
    this.site.progress.notePause({ arguments: args, filledIn, by, reason, listener });
  }

  beforeStore(edit: MessageEdit): void {
    const { turn } = this.site.progress;
    if (turn && !turn.canStore) {
      throw this.misuse(
        "called beforeStore(), but the app's own loop keeps the history. Check context.canStore",
      );
    }
    turn?.beforeStore(edit);
  }

  beforeFinish(check: AnswerCheck): void {
    if (this.frame) (this.frame.checks ??= []).push(check);
  }

  /** Those of `beforeFinish`, innermost first. */
  get answerChecks(): AnswerCheck[] {
    return this.frame?.outward().flatMap(({ checks = [] }) => checks) ?? [];
  }

  /** A filter has blocked, or a tool call has terminated, around this call while it runs. */
  get isCalledOff(): boolean {
    const { toolCall } = this.site;
    return Boolean(
      this.lateBlock || toolCall?.lateBlock || toolCall?.isEnding || this.parent?.isCalledOff,
    );
  }

  /** `answer` if the model's last message here is the run's final answer, in prose. */
  get answerKind(): TextKind {
    return this.parent || this.output || this.fn.kind === 'native' ? 'other' : 'answer';
  }

  /** Sends the answer, if a stream has not had it piece by piece. */
  sendUnsentText(sink: EventSink): Promise<void> | undefined {
    if (!this.#hasFinished || this.hasStreamed) return undefined;
    const text = this.fn.kind === 'native' ? textIfAny(this.answer.value) : this.answer.text;
    return text ? sink.push({ type: 'text', text }) : undefined;
  }

  override async editText(editor: TextEditor): Promise<void> {
    if (!this.#hasFinished) return;
    const { result, output } = this;
    const { own } = this.answer;
    const json = output && own?.text;
    const before = json ?? result.value;
    if (typeof before !== 'string') return;
    const text = await editor.editWhole(before, own?.kind ?? this.answerKind);
    if (text === before || this.lateBlock) return;
    const edited = { ...result, value: output && json ? await output.parse(text) : text };
    if (own) this.answer.setFromWork(edited, { text, kind: own.kind });
    else this.answer.set(edited);
    this.noteStreamedAnswer();
  }

  /** Passes a message that is not the function's value through the transforms of all its filters. */
  async editMessage(text: string, kind: TextKind): Promise<string> {
    let edited = text;
    for (const { editors = [] } of this.frame?.outward() ?? []) {
      for (const editor of editors) edited = await editor.editWhole(edited, kind);
    }
    return edited;
  }

  protected get shownValue(): unknown {
    return this.answer.value;
  }

  protected dropAnswer(): void {
    this.answer.set(undefined);
  }

  protected createView(): FunctionInvocationContext {
    return createContext(this);
  }

  get #hasFinished(): boolean {
    return this.ending?.status === 'completed' || this.ending?.status === 'round-limit';
  }

  #reasonNotToRun(): Ending | undefined {
    if (this.site.toolCall && this.isCalledOff) return TERMINATED;
    const { pending, decision } = this.site.progress.resumption ?? {};
    if (!pending || decision?.approved) return undefined;
    const reason = decision?.reason ?? 'It was not approved.';
    return { status: 'blocked', reason, blockedBy: pending.pausedBy };
  }
}

const createContext = defineContext<FunctionInvocationContext, FunctionStage>(
  {
    ...STREAM_CONTROLS,
    origin: (call) => call.site.origin,
    toolCall: (call) => call.site.toolCall?.view,
    result: (call) => call.result,
    model: (call) => call.model,
    history: (call) => call.site.progress.turn?.history,
    renderedPrompt: (call) => call.site.progress.turn?.renderedPrompt,
    finishReason: (call) => call.finishReason,
    usage: (call) => call.usage,
    hasRun: (call) => call.site.progress.hasRun,
    isHosted: (call) => call.isHosted,
    conversation: (call) => call.conversation,
    endsTurn: (call) => call.endsTurn,
    canStore: (call) => call.site.progress.turn?.canStore ?? true,
    canPause: (call) => call.canPause,
    resumption: (call) => call.site.progress.resumption,
    beforeStore: (call) => call.beforeStore.bind(call),
    beforeFinish: (call) => call.beforeFinish.bind(call),
    pause: (call) => call.pause.bind(call),
  },
  ['result', 'model'],
);
