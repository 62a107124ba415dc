import type { FunctionResult, PromptMessage, PromptRenderContext } from '../contract/context.js';
import type { Arguments } from '../contract/function.js';
import { checkOptions, optionRule } from '../data/check-options.js';
import { KernelError } from '../data/errors.js';
import { CONTENT_SHAPE, isContent } from '../data/history-check.js';
import { copyData, isSameData, stringsIn } from '../data/json.js';
import type { ChatMessage, Content } from '../data/message.js';
import type { ModelSettings } from '../data/model.js';
import { ArgumentTrail } from '../pipeline/argument-trail.js';
import { BaseStage, COMPLETED } from '../pipeline/base-stage.js';
import { parseArguments } from '../pipeline/callable.js';
import { dispatch } from '../pipeline/dispatch.js';
import type { Frame } from '../pipeline/frame.js';
import { PROMPT_ROLES } from '../template/markup.js';
import { argumentsOfCall, checkVariables, toPromptText } from '../template/render.js';
import { Rendering } from '../template/rendering.js';
import type { Call, Template } from '../template/template.js';
import { FunctionStage } from './function-stage.js';
import { Progress } from './progress.js';
import { toQuestion } from './question.js';
import { defineContext } from './views.js';

/** The template's finished calls, which a retry does not make again. */
export type TemplateCalls = Map<Call, { readonly args: Arguments; readonly text: string }>;

/** What to render. */
export interface Prompt {
  readonly template: Template;
  readonly args: Arguments;
  readonly settings: ModelSettings;
  /** Keeps the template's calls from one attempt to the next. */
  readonly turn?: { readonly templateCalls: TemplateCalls };
  /** A chat's question as it was given. */
  readonly question?: Content | undefined;
  readonly isReplay?: boolean;
}

interface Addition {
  readonly message: PromptMessage;
  readonly at: 'start' | 'end';
  readonly by: Frame | undefined;
}

const MESSAGE_RULES = {
  role: optionRule.required(optionRule.oneOf(...PROMPT_ROLES)),
  content: optionRule.required(optionRule.where(CONTENT_SHAPE, isContent)),
};
const PLACE_RULES = { at: optionRule.oneOf('start', 'end') };

/** The prompt-render stage. */
export class PromptStage extends BaseStage {
  readonly stage = 'prompt-render';
  declare readonly parent: FunctionStage;
  readonly prompt: Prompt;
  /** How often filters had looked at the function's arguments when this stage began. */
  readonly #earlierLooks: number;
  #rendering: Rendering | undefined;
  #hasRendered = false;
  #result: FunctionResult | undefined;
  #additions: Addition[] = [];

  constructor(call: FunctionStage, prompt: Prompt, cancellation = call.cancellation) {
    const args = new ArgumentTrail(prompt.args, call.args.input);
    super(call.fn, args, { scope: call.scope, parent: call, cancellation });
    this.prompt = prompt;
    this.#earlierLooks = call.args.looks;
  }

  run(): Promise<void> {
    return dispatch(this, this.scope.chains.for(this.fn)[this.stage]);
  }

  async work(): Promise<void> {
    const { template } = this.prompt;
    const args = this.args.current;
    checkVariables(template, args, this.fn.fullName);
    const values: string[] = [];
    for (const segment of template.segments) {
      if (segment.type === 'variable') {
        values.push(toPromptText(args[segment.name], `The variable "${segment.name}"`));
      } else if (segment.type === 'call') {
        const output = await this.#call(segment);
        if (output === undefined) return;
        values.push(output);
      }
    }
    this.#rendering = new Rendering(template.segments, values);
    this.#hasRendered = true;
    this.settle(COMPLETED);
    await Promise.resolve();
  }

  get isStreaming(): boolean {
    return this.parent.isStreaming;
  }

  get renderedPrompt(): string {
    return this.#rendering?.text ?? '';
  }

  set renderedPrompt(text: string) {
    if (typeof text !== 'string')
      throw this.misuse('set renderedPrompt to something other than text');
    const values = stringsIn([this.args.current, this.parent.args.current]);
    const hasReadArguments =
      this.frame?.hasArguments || this.parent.args.looks > this.#earlierLooks;
    this.#rendering ??= new Rendering([], []);
    if (this.#rendering.edit(text, { values, hasReadArguments })) return;
    throw new KernelError(
      'ambiguous-prompt',
      `The filter "${this.filterName}" left message tags in renderedPrompt that may have come from a ` +
        'value. Add its message with context.addMessage({ role, content }).',
    );
  }

  get result(): FunctionResult | undefined {
    return this.#result;
  }

  set result(given: FunctionResult | undefined) {
    this.#result = this.toResult(given);
  }

  get hasAnswer(): boolean {
    return this.#rendering !== undefined || this.#result !== undefined;
  }

  get hasRendered(): boolean {
    return this.#hasRendered;
  }

  /** Whether a filter changed the text, or the arguments from which it was made. */
  get isEdited(): boolean {
    const { validated } = this.args.first;
    return this.#rendering?.isEdited || (!!validated && !isSameData(validated, this.args.current));
  }

  addMessage(message: PromptMessage, options: { readonly at?: Addition['at'] } = {}): void {
    checkOptions('addMessage', message, MESSAGE_RULES);
    checkOptions('addMessage', options, PLACE_RULES);
    this.#additions.push({ message: copyData(message), at: options.at ?? 'start', by: this.frame });
  }

  /** What the rendered prompt holds, as the filters left it. */
  ownMessages(): ChatMessage[] {
    const pieces = this.#rendering?.pieces() ?? [];
    const messages = pieces.map(
      ({ role = 'user', text }): ChatMessage => ({ role, content: text }),
    );
    if (!this.fn.isChat) return messages;
    // The attachments join the user's last text.
    const at = messages.findLastIndex(({ role }) => role === 'user');
    const content = toQuestion(pieces[at]?.text ?? '', this.args.current, this.prompt.question);
    if (at >= 0) return messages.with(at, { role: 'user', content });
    return content.length > 0 ? [...messages, { role: 'user', content }] : messages;
  }

  /** Puts the messages of `addMessage` around the prompt's own. */
  withAdditions(own: readonly ChatMessage[]): ChatMessage[] {
    const added = (place: Addition['at']): ChatMessage[] =>
      this.#additions.filter(({ at }) => at === place).map(({ message }) => message);
    return [...added('start'), ...own, ...added('end')];
  }

  /** A chat's question alone, without the messages that filters added in any way. */
  questionAlone(): ChatMessage {
    const pieces = this.#rendering?.pieces() ?? [];
    const untagged = pieces.filter(({ role }) => !role);
    const own = untagged.length > 0 ? untagged : pieces.filter(({ role }) => role === 'user');
    const text = own.map((piece) => piece.text).join('\n');
    return { role: 'user', content: toQuestion(text, this.args.current, this.prompt.question) };
  }

  /** A result that is set before `next` stays, unlike in the other stages. */
  override beginAttempt(frame: Frame): void {
    const result = this.#result;
    this.discard();
    this.#result = result;
    // The inner filters will add their messages again.
    if (frame.calledNext) this.#additions = this.#additions.filter(({ by }) => !by?.hasReturned);
  }

  protected dropAnswer(): void {
    this.#rendering = undefined;
    this.#result = undefined;
    this.#hasRendered = false;
  }

  protected createView(): PromptRenderContext {
    return createContext(this);
  }

  /** Gives the call's text, or nothing if it was blocked. */
  async #call(site: Call): Promise<string | undefined> {
    const { scope, cancellation, parent } = this;
    const fn = scope.registry.get(site.name, ' (called in a template)');
    const given = argumentsOfCall(
      site,
      Object.keys(fn.jsonSchema.properties ?? {}),
      this.args.current,
    );
    const earlier = this.prompt.turn?.templateCalls.get(site);
    if (earlier && isSameData(earlier.args, given)) return earlier.text;
    const asked = copyData(given);
    const args = new ArgumentTrail(await parseArguments(fn, given), given);
    const call = new FunctionStage(fn, args, {
      origin: 'template',
      scope,
      parent,
      cancellation,
      progress: new Progress(),
    });
    await call.run();
    cancellation.throwIfAborted();
    if (call.ending?.status === 'blocked') {
      this.settle(call.ending);
      return undefined;
    }
    const text = toPromptText(call.result.value, `The result of "${fn.fullName}"`);
    this.prompt.turn?.templateCalls.set(site, { args: asked, text });
    return text;
  }
}

const createContext = defineContext<PromptRenderContext, PromptStage>(
  {
    settings: (stage) => stage.prompt.settings,
    renderedPrompt: (stage) => stage.renderedPrompt,
    result: (stage) => stage.result,
    isReplay: (stage) => stage.prompt.isReplay === true,
    addMessage: (stage) => stage.addMessage.bind(stage),
  },
  ['renderedPrompt', 'result'],
);
