import {
  HOST_REQUEST_OPTION_RULES,
  HOST_REQUEST_RULES,
  type HostOptions,
  type HostRequest,
  type HostRequestOptions,
  type TextListeners,
} from '../contract/host.js';
import { checkOptions } from '../data/check-options.js';
import { BlockedError, KernelError } from '../data/errors.js';
import { type ChatMessage, textOf } from '../data/message.js';
import type { ModelResponse, ToolDefinition } from '../data/model.js';
import { valueToText } from '../data/value-text.js';
import { COMPLETED, type Ending } from '../pipeline/base-stage.js';
import type { Cancellation } from '../pipeline/cancellation.js';
import { TextPipe } from '../pipeline/text-pipe.js';
import type { FunctionStage } from '../stages/function-stage.js';
import type { WorkOutcome } from '../stages/work.js';
import {
  type Answer,
  askModel,
  checkToolChoice,
  choiceFor,
  type RequestPlan,
} from './ask-model.js';
import type { HostCalls } from './host-calls.js';
import { HostHistory } from './host-history.js';
import { HostQuestions } from './host-questions.js';
import { sinkFor } from './host-sink.js';
import type { ToolRound } from './tool-round.js';
import { type Turn, turnOf } from './turn.js';
import { WaitingLine } from './waiting-line.js';

/** The requests of an app's own loop, and the outcome that they lead to. */
export class HostRequests {
  readonly #call: FunctionStage;
  readonly #cancellation: Cancellation;
  readonly #options: HostOptions;
  readonly #calls: HostCalls;
  readonly #turn: Turn;
  readonly #history: HostHistory;
  readonly #questions: HostQuestions;
  readonly #line: WaitingLine;
  #block: Ending | undefined;
  /** The last response, and its text as the app got it from the function filters' transforms. */
  #last: { readonly answer: Answer; readonly edited: string } | undefined;
  #lastOnText: TextListeners['onText'];

  constructor(
    call: FunctionStage,
    cancellation: Cancellation,
    options: HostOptions,
    calls: HostCalls,
  ) {
    this.#call = call;
    this.#cancellation = cancellation;
    this.#options = options;
    this.#calls = calls;
    this.#turn = turnOf(call);
    this.#history = new HostHistory(this.#turn);
    this.#questions = new HostQuestions(call, cancellation);
    // An answer that is sent back is asked again from the history, so no other request may replace that.
    this.#line = new WaitingLine(call.answerChecks.length > 0 ? 1 : Infinity);
  }

  get lastOnText(): TextListeners['onText'] {
    return this.#lastOnText;
  }

  async send(request: HostRequest, options: HostRequestOptions): Promise<ModelResponse> {
    checkOptions('run.request', request, HOST_REQUEST_RULES);
    checkOptions('run.request', options, HOST_REQUEST_OPTION_RULES);
    const messages = this.#history.copy(request.messages);
    const plan = this.#plan(request, options);
    this.#lastOnText = options.onText;
    await this.#line.enter();
    try {
      return await this.#ask(messages, plan);
    } finally {
      this.#line.leave();
    }
  }

  /** `value` is what the loop returned. */
  outcome(value: unknown): WorkOutcome {
    const call = this.#call;
    if (this.#block) return { ending: this.#block };
    if (this.#turn.hasEnded(call)) return this.#turn.terminatedOutcome(call);
    const result = { value, usage: call.usage };
    if (!this.#last) return { ending: COMPLETED, result, text: '' };
    const { answer, edited } = this.#last;
    const { ending, text, kind } = answer;
    // Each function filter gets the answer as in `chat`, and its transform is not run on it again.
    if (value === edited) return { ending, result: { ...result, value: text }, text, kind };
    return { ending, result, text: typeof value === 'string' ? value : edited, kind: 'other' };
  }

  #plan(request: HostRequest, options: HostRequestOptions): RequestPlan {
    const call = this.#call;
    const own = this.#options;
    const tools = this.#definitions(request.tools ?? own.tools ?? 'all');
    const toolChoice = request.toolChoice ?? choiceFor(this.#turn, own.toolChoice);
    const { onText = own.onText, onReasoning = own.onReasoning } = options;
    return {
      cancellation: this.#cancellation,
      // A model that a filter assigned outranks the app's.
      model: call.model === call.scope.model ? (options.model ?? call.model) : call.model,
      tools,
      toolChoice: checkToolChoice(toolChoice, tools),
      settings: { ...own.settings, ...request.settings },
      output: request.output,
      maxToolRounds: own.maxToolRounds,
      sink: sinkFor({ onText, onReasoning }, call.scope.run),
      wantsReasoning: onReasoning !== undefined,
      onReasoning,
    };
  }

  #definitions(tools: NonNullable<HostRequest['tools']>): readonly ToolDefinition[] {
    const { registry } = this.#call.scope;
    if (tools === 'all') return registry.tools('all');
    return tools.map((tool) => (typeof tool === 'string' ? registry.tool(tool) : tool));
  }

  async #ask(given: readonly ChatMessage[], plan: RequestPlan): Promise<ModelResponse> {
    const call = this.#call;
    const turn = this.#turn;
    if (turn.hasEnded(call)) throw this.#end(call.lateBlock);
    const { messages, question } = await this.#questions.filter(given, plan.settings);
    this.#cancellation.throwIfAborted();
    if (question?.block) throw this.#end(question.block);
    if (!question || question.messages.length > 0) {
      this.#history.replace(messages);
      turn.ask({ messages: [], renderedPrompt: question?.renderedPrompt });
    }
    if (question?.result) return this.#answerWith(valueToText(question.result.value), plan);
    const reply = await askModel(call, turn, plan);
    if (reply.type === 'ended') throw this.#end(reply.ending);
    return reply.type === 'answer' ? this.#handOutAnswer(reply) : this.#handOutCalls(reply);
  }

  /** A prompt filter has answered in place of the model. */
  async #answerWith(text: string, { output, sink }: RequestPlan): Promise<ModelResponse> {
    const kind = output ? 'other' : this.#call.answerKind;
    const message = { role: 'assistant', content: text } as const;
    this.#turn.noteAnswer({});
    if (sink) await TextPipe.open(sink, [this.#call], kind)?.end(text, 0, kind);
    const response = { message, finishReason: 'stop' };
    return this.#handOutAnswer({ response, text, kind, ending: COMPLETED });
  }

  async #handOutAnswer(answer: Answer): Promise<ModelResponse> {
    const { response, text, kind, ending } = answer;
    const edited = await this.#call.editMessage(text, kind);
    if (this.#call.lateBlock) throw this.#end(this.#call.lateBlock);
    this.#last = { answer, edited };
    if (ending.status === 'round-limit') this.#calls.withdrawTools();
    // Calls that were dropped will get no result, and reasoning may quote the text that a filter took out.
    const { toolCalls: _dropped, ...message } = response.message;
    const isModelText = edited === this.#turn.modelText;
    const kept: ChatMessage = isModelText ? message : { role: 'assistant', content: edited };
    return { ...response, message: edited === text ? kept : { ...kept, content: edited } };
  }

  #handOutCalls({ response, round }: { response: ModelResponse; round: ToolRound }): ModelResponse {
    // A loop may stop after this round, and give the model's remark as its text.
    const text = textOf(response.message.content);
    const answer = { response, text, kind: 'other', ending: COMPLETED } as const;
    this.#last = { answer, edited: textOf(round.request.content) };
    this.#calls.expect(round);
    // A call keeps its block, since the app may put it aside and make it in a later run.
    const toolCalls = round.calls.map(({ stored, given: { blocked } }) =>
      blocked ? { ...stored, blocked } : stored,
    );
    return { ...response, message: { ...round.request, toolCalls } };
  }

  /** Stops the run's tools, and gives the error with which `request` rejects from now on. */
  #end(ending: Ending | undefined): KernelError {
    if (ending?.status === 'blocked' && !this.#turn.termination) this.#block ??= ending;
    this.#turn.stoppers.add(this);
    const block = this.#block;
    if (block) return new BlockedError(block.reason as string, block.blockedBy as string);
    const message = 'A filter has terminated this run, so it makes no further request.';
    return new KernelError('terminated', message);
  }
}
