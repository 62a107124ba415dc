import type { Arguments } from '../contract/function.js';
import type { PromptOptions } from '../contract/options.js';
import { KernelError } from '../data/errors.js';
import { copyData, isSameData } from '../data/json.js';
import type { ModelSettings, ToolDefinition } from '../data/model.js';
import type { Output } from '../data/output.js';
import { COMPLETED } from '../pipeline/base-stage.js';
import type { FunctionStage } from '../stages/function-stage.js';
import { PromptStage } from '../stages/prompt-stage.js';
import type { Work, WorkOutcome } from '../stages/work.js';
import type { Template } from '../template/template.js';
import { type Answer, askModel, checkToolChoice, choiceFor, NO_TOOLS } from './ask-model.js';
import { runRound } from './run-round.js';
import { Turn, turnOf } from './turn.js';
import { recordUnrendered } from './unrendered.js';

export interface PromptDefinition {
  readonly template: Template;
  readonly options: PromptOptions;
  readonly defaults?: Arguments;
  readonly output?: Output | undefined;
}

async function answeredOutcome(call: FunctionStage, answer: Answer): Promise<WorkOutcome> {
  const { output, usage } = call;
  const { text, kind, response, ending } = answer;
  if (output && ['refusal', 'length', 'content_filter'].includes(response.finishReason)) {
    throw output.invalid(`has no value: it ended with "${response.finishReason}"`);
  }
  const value = output ? await output.parse(text) : text;
  return { ending, result: { value, usage }, text, kind };
}

/** The kernel's own loop: render once, then ask and run tools until there is an answer. */
export class PromptLoop implements Work {
  readonly template: Template;
  readonly options: PromptOptions;
  readonly output: Output | undefined;
  readonly #defaults: Arguments;

  constructor({ template, options, defaults = {}, output }: PromptDefinition) {
    this.template = template;
    this.options = options;
    this.output = output;
    this.#defaults = defaults;
  }

  startTurn(): Turn {
    return new Turn();
  }

  async run(call: FunctionStage): Promise<WorkOutcome> {
    const turn = turnOf(call);
    const { options, cancellation, scope } = call;
    const own = this.options;
    const selection = options.tools ?? own.tools;
    const named = selection && selection !== 'all' ? scope.registry.tools(selection) : NO_TOOLS;
    // Read for each request, since a filter or a tool may add a plugin.
    const tools = (): readonly ToolDefinition[] =>
      selection === 'all' ? scope.registry.tools('all') : named;
    const toolChoice = checkToolChoice(options.toolChoice ?? own.toolChoice, tools());
    const settings = { ...own.settings, ...options.settings };

    // A retry goes on from the recorded question and results, unless its arguments changed.
    const askedWith = turn.question?.askedWith;
    if (askedWith !== 'resumed' && !isSameData(askedWith, call.args.current)) {
      turn.restart('a prompt with other arguments');
      const early = await this.#render(call, turn, settings);
      if (early) return early;
    }
    for (;;) {
      const round = turn.lastRound;
      if (round) {
        const offer = round.offer ?? turn.offerOf(tools(), settings);
        await runRound(call, round, offer, options.concurrency ?? own.concurrency ?? 1);
        if (turn.stoppers.size > 0) return turn.terminatedOutcome(call);
        if (round.waiting.length === 0) turn.forgetRounds();
        else if (!call.isCalledOff) return { ending: { status: 'paused' } };
      }
      const reply = await askModel(call, turn, {
        cancellation,
        model: call.model,
        tools: tools(),
        toolChoice: choiceFor(turn, toolChoice),
        settings,
        output: call.output?.format,
        maxToolRounds: options.maxToolRounds ?? own.maxToolRounds,
        sink: call.site.sink,
        wantsReasoning: options.reasoning === true,
      });
      if (reply.type === 'ended') return { ending: reply.ending };
      if (reply.type === 'answer') return answeredOutcome(call, reply);
    }
  }

  /** Puts the question into the turn. Gives an outcome if a prompt filter blocked or answered it. */
  async #render(
    call: FunctionStage,
    turn: Turn,
    settings: ModelSettings,
  ): Promise<WorkOutcome | undefined> {
    const { template } = this;
    // A copy, so that a retry compares its arguments with those that the function was given.
    const args = { ...call.args.current };
    for (const [name, value] of Object.entries(this.#defaults)) {
      if (args[name] === undefined) args[name] = value;
    }
    const { question } = call.site;
    const prompt = new PromptStage(call, { template, args, settings, turn, question });
    await prompt.run();
    call.cancellation.throwIfAborted();
    if (prompt.ending?.status === 'blocked') return { ending: prompt.ending };
    const { result, renderedPrompt } = prompt;
    if (result && !prompt.hasRendered) {
      recordUnrendered(turn, prompt, prompt.skipped ?? []);
      return { ending: COMPLETED, result };
    }
    const messages = prompt.withAdditions(prompt.ownMessages());
    if (messages.length === 0 && !result) {
      throw new KernelError('empty-prompt', `The prompt of "${call.fn.fullName}" is blank.`);
    }
    const askedWith = result ? undefined : copyData(call.args.current);
    const editedVariables = prompt.isEdited ? template.variables : undefined;
    if (messages.length > 0) turn.ask({ messages, renderedPrompt, askedWith, editedVariables });
    return result && { ending: COMPLETED, result };
  }
}
