import { KernelError } from '../errors.js';
import { isTracer } from '../filters/chains.js';
import type { FunctionResult, MessageEdit } from '../filters/context.js';
import { promptOf } from '../functions/callable.js';
import type { Invocation } from '../functions/invocation.js';
import type { Arguments } from '../functions/kernel-function.js';
import { copyData, isSameData } from '../json.js';
import { RenderContext } from '../prompts/render-context.js';
import { ChatHistory, invalidHistory } from './history.js';
import { findMessageProblem, findPairingProblem } from './history-check.js';
import { type ChatMessage, textOf, valueToText } from './message.js';
import { withoutResult } from './notices.js';
import type { Slot, ToolRound } from './tool-round.js';

const busy = new WeakSet<ChatHistory>();

/** OpenAI takes call ids of at most 40 characters. */
const MAX_ID_LENGTH = 40;

/** Nine letters and digits suit every server. */
const newCallId = (): string => crypto.randomUUID().replaceAll('-', '').slice(0, 9);

const WITHHELD = '(withheld)';

function withheld({ role, toolCalls, toolCallId }: ChatMessage): ChatMessage {
  if (role === 'tool') return { role, toolCallId, content: WITHHELD };
  if (!toolCalls) return { role, content: WITHHELD };
  const calls = toolCalls.map(({ id, name }) => ({ id, name, arguments: '{}' }));
  return { role, content: '', toolCalls: calls };
}

function parseLike(original: unknown, text: string): unknown {
  try {
    return typeof original === 'string' ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** One prompt's addition to a history. It grows in place, and is kept or undone when the run ends. */
export class Turn {
  readonly history: ChatHistory;
  readonly edits: MessageEdit[] = [];
  renderedPrompt: string | undefined;
  rounds = 0;
  requests = 0;
  /** The round that is running, or waiting for approval. */
  round: ToolRound | undefined;
  termination: { readonly slot: Slot; readonly result: FunctionResult } | undefined;
  isClosed = false;
  readonly #isShared: boolean;
  readonly #before: readonly ChatMessage[];
  /** The arguments of the question that is in the history. */
  #askedWith: Arguments | 'resumed' | undefined;
  #hasQuestion = false;
  /** Something happened that must stay on record. */
  #hasEffects = false;
  #callIds: Set<string> | undefined;
  #rejectedAnswers: ChatMessage[] | undefined;
  #modelAnswer: { readonly text?: string; readonly message?: ChatMessage } | undefined;

  /** Takes the caller's history for itself until `close`. */
  constructor(history: ChatHistory | undefined) {
    this.history = history ?? new ChatHistory();
    this.#isShared = history !== undefined;
    this.#before = this.history.slice();
    if (!history) return;
    if (busy.has(history)) {
      const message = 'Another run is using this history. Await it, or use a separate history.';
      throw new KernelError('history-busy', message);
    }
    const problem = findPairingProblem(this.#before);
    if (problem) throw invalidHistory(problem);
    busy.add(history);
  }

  markResumed(): void {
    this.#askedWith = 'resumed';
    this.#hasQuestion = true;
  }

  /** A retry goes on from the recorded question and results, unless its arguments changed. */
  needsRendering(args: Arguments): boolean {
    if (this.#askedWith === 'resumed') return false;
    if (this.#askedWith && isSameData(this.#askedWith, args)) return false;
    if (this.#hasEffects) {
      throw new KernelError(
        'retry-after-tool',
        'A filter retried a prompt with other arguments after a tool had run, which could run it again.',
      );
    }
    if (this.#hasQuestion) this.history.reset(this.#before);
    this.#askedWith = this.round = this.termination = this.renderedPrompt = undefined;
    this.#hasQuestion = false;
    this.rounds = 0;
    return true;
  }

  ask(invocation: Invocation, render: RenderContext): void {
    if (render.result && !render.hasRendered) return;
    const question = render.messages();
    if (question.length === 0 && !render.result) {
      throw new KernelError(
        'empty-prompt',
        `The prompt of "${render.function.fullName}" is blank.`,
      );
    }
    for (const message of question) this.history.add(message);
    this.renderedPrompt = render.renderedPrompt;
    this.#hasQuestion = question.length > 0;
    if (!render.result) this.#askedWith = copyData(invocation.arguments);
  }

  /** Keeps an id unless it is missing, too long or used before in this conversation. */
  claimId(given: unknown): string {
    const used = (this.#callIds ??= new Set());
    if (used.size === 0) {
      for (const { toolCallId } of this.history.slice()) if (toolCallId) used.add(toolCallId);
    }
    let id = typeof given === 'string' && given.length <= MAX_ID_LENGTH ? given : '';
    while (!id || used.has(id)) id = newCallId();
    used.add(id);
    return id;
  }

  openRound(round: ToolRound): void {
    this.history.add(round.request);
    this.round = round;
    this.rounds++;
  }

  sendBack(answer: string, objection: string): void {
    const remark: ChatMessage = { role: 'assistant', content: answer };
    this.history.add(remark).addUserMessage(objection);
    (this.#rejectedAnswers ??= []).push(remark);
    this.rounds++;
  }

  noteToolRun(): void {
    this.#hasEffects = true;
  }

  /** A decision on a resumed call is used up, so its answer stays on record even if it is a denial. */
  noteProgress(slot: Slot): void {
    if (slot.progress.resumption) this.#hasEffects = true;
  }

  /** Of concurrent calls that terminate, the first in call order gives the value. */
  noteTermination(slot: Slot, result: FunctionResult): void {
    if (slot.index < (this.termination?.slot.index ?? Infinity))
      this.termination = { slot, result };
  }

  noteAnswer(text: string | undefined, message: ChatMessage | undefined): void {
    this.#modelAnswer = { text, message };
  }

  /** Leaves the history valid and true, and frees it. `invocation` is absent if the run failed. */
  async close(invocation: Invocation | undefined): Promise<void> {
    if (this.isClosed) return;
    const status = invocation?.status;
    let isKept = this.#hasEffects;
    try {
      if (!this.#isShared && status !== 'paused') return;
      this.round?.abandon(status === 'paused');
      if (invocation?.isReplaced) this.#withholdUnseenText(invocation);
      if (status === 'terminated' || status === 'paused') isKept = true;
      else if (invocation && status !== 'blocked') isKept = await this.#addAnswer(invocation);
    } finally {
      this.isClosed = true;
      if (!isKept && this.#isShared) this.history.reset(this.#before);
      else if (this.#isShared || isKept) await this.applyEdits();
      busy.delete(this.history);
    }
  }

  async #addAnswer(invocation: Invocation): Promise<boolean> {
    const content = invocation.answerText;
    if (!this.#hasQuestion && !(await this.#askForTheRecord(invocation))) return false;
    // Reasoning may quote the text that a filter took out.
    const { text, message } = this.#modelAnswer ?? {};
    const providerData = content === text ? message?.providerData : undefined;
    this.history.add({ role: 'assistant', content, ...(providerData && { providerData }) });
    return true;
  }

  /**
   * A filter answered before the prompt was rendered. The question is stored only if that takes no
   * side effect and bypasses no other prompt filter, since the next turn would send it to the model.
   */
  async #askForTheRecord(invocation: Invocation): Promise<boolean> {
    const prompt = promptOf(invocation.function);
    const layers = invocation.scope.chains.for(invocation.function)['prompt-render'];
    const { length } = layers.filter(({ source }) => !isTracer(source));
    if (!prompt || prompt.template.hasCalls || length > (invocation.workResult ? 1 : 0))
      return false;
    const render = new RenderContext(invocation, prompt, {});
    try {
      await render.work();
      this.ask(invocation, render);
    } catch {
      // A prompt that cannot be rendered has no question to store; the filter's answer still stands.
    }
    return this.#hasQuestion;
  }

  /** A filter that replaced the answer never saw the model's remarks between its tool calls. */
  #withholdUnseenText(invocation: Invocation): void {
    for (const [index, message] of this.#added()) {
      const isRemark = message.toolCalls ?? this.#rejectedAnswers?.includes(message);
      if (!isRemark || !message.content) continue;
      this.history.splice(index, 1, { ...message, content: '' });
    }
    const slot = this.termination?.slot;
    if (slot?.outcome !== 'completed') return;
    const { reason, answerText } = invocation;
    this.round?.record(
      slot,
      slot.outcome,
      reason ? withoutResult(slot.progress.work, reason) : answerText,
    );
  }

  /** A paused prompt's arguments are stored too, and it will not render them again. */
  async editArguments(args: Arguments): Promise<Arguments> {
    const edited = { ...args };
    for (const [key, value] of Object.entries(args)) {
      const text = valueToText(value);
      const { content } = await this.#edit({ role: 'user', content: text });
      if (content !== text) edited[key] = parseLike(value, textOf(content));
    }
    return edited;
  }

  async applyEdits(): Promise<void> {
    for (const [index, original] of this.edits.length > 0 ? this.#added() : []) {
      const message = await this.#edit(original);
      if (message !== original) this.history.splice(index, 1, message);
    }
  }

  async #edit(original: ChatMessage): Promise<ChatMessage> {
    try {
      let message = original;
      for (const edit of this.edits) message = await edit(message);
      return findMessageProblem(message) ? withheld(original) : message;
    } catch {
      return withheld(original);
    }
  }

  #added(): [number, ChatMessage][] {
    const before = new Set(this.#before);
    return [...this.history.slice().entries()].filter(([, message]) => !before.has(message));
  }
}
