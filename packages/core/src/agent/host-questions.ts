import type { FunctionResult } from '../contract/context.js';
import type { Arguments } from '../contract/function.js';
import { invalidOption } from '../data/check-options.js';
import { KernelError } from '../data/errors.js';
import { isSameData } from '../data/json.js';
import { type ChatMessage, textOf } from '../data/message.js';
import type { ModelSettings } from '../data/model.js';
import type { Ending } from '../pipeline/base-stage.js';
import type { Cancellation } from '../pipeline/cancellation.js';
import type { FunctionStage } from '../stages/function-stage.js';
import { PromptStage } from '../stages/prompt-stage.js';
import { toChatArguments, toQuestion } from '../stages/question.js';
import { CHAT_TEMPLATE } from '../template/template.js';

/** What the prompt filters made of one user message. */
interface Verdict {
  readonly original: ChatMessage;
  /** What stands in its place. Empty if its turn is taken out. */
  readonly messages: readonly ChatMessage[];
  /** Which of those is the user's own, as opposed to a filter's. */
  readonly own?: ChatMessage | undefined;
  readonly renderedPrompt: string;
  readonly block?: Ending;
  readonly result?: FunctionResult | undefined;
}

const isInstruction = ({ role }: ChatMessage): boolean => role === 'system' || role === 'developer';

const attachmentsOf = ({ content }: ChatMessage): readonly unknown[] =>
  typeof content === 'string' ? [] : content.filter(({ type }) => type !== 'text');

/** Verdicts by what a message says. An app may change the rest, such as a mark for the provider's cache. */
class Verdicts {
  readonly #byText = new Map<string, { message: ChatMessage; verdict: Promise<Verdict> }[]>();

  get isEmpty(): boolean {
    return this.#byText.size === 0;
  }

  find(message: ChatMessage): Promise<Verdict> | undefined {
    const alike = this.#byText.get(textOf(message.content));
    const attachments = attachmentsOf(message);
    return alike?.find((seen) => isSameData(attachmentsOf(seen.message), attachments))?.verdict;
  }

  add(message: ChatMessage, verdict: Promise<Verdict>): Promise<Verdict> {
    const text = textOf(message.content);
    this.#byText.set(text, [...(this.#byText.get(text) ?? []), { message, verdict }]);
    return verdict;
  }
}

function inPlaceOf(message: ChatMessage, verdict: Verdict): readonly ChatMessage[] {
  const { original, messages, own } = verdict;
  if (message === original || !own) return messages;
  const current = own === original ? message : { ...message, content: own.content };
  return messages.map((other) => (other === own ? current : other));
}

/** Shows the prompt filters each user message of an app's own loop, once in a run. */
export class HostQuestions {
  readonly #call: FunctionStage;
  readonly #cancellation: Cancellation;
  /** The run's `message`, before function filters changed it. */
  readonly #given: Arguments;
  readonly #questions = new Verdicts();
  readonly #replays = new Verdicts();

  constructor(call: FunctionStage, cancellation: Cancellation) {
    const { question } = call.site;
    this.#call = call;
    this.#cancellation = cancellation;
    this.#given = question === undefined ? {} : toChatArguments(question);
  }

  /** The messages as the filters leave them, and the verdict on the question, if there is one. */
  async filter(
    given: readonly ChatMessage[],
    settings: ModelSettings,
  ): Promise<{ messages: ChatMessage[]; question: Verdict | undefined }> {
    const { scope, fn, args } = this.#call;
    const mayChange =
      scope.chains.for(fn)['prompt-render'].length > 0 || !isSameData(args.current, this.#given);
    const last = given.findLastIndex(({ role }) => role === 'user');
    const isFiltered = ({ role }: ChatMessage, at: number): boolean =>
      role === 'user' && (mayChange || at === last);
    // Of the messages with one text, only the latest can be a question of this run.
    const latest = new Map<string, number>();
    given.forEach((message, at) => {
      if (isFiltered(message, at)) latest.set(textOf(message.content), at);
    });

    const messages: ChatMessage[] = [];
    let verdict: Verdict | undefined;
    for (let at = 0; at < given.length; at++) {
      const message = given[at] as ChatMessage;
      if (!isFiltered(message, at)) {
        const isTurnRemoved = verdict?.messages.length === 0;
        if (!isTurnRemoved || isInstruction(message)) messages.push(message);
        continue;
      }
      const asked = latest.get(textOf(message.content)) === at && this.#questions.find(message);
      verdict = await (asked || this.#judge(message, settings, at !== last));
      messages.push(...inPlaceOf(message, verdict));
    }
    return { messages, question: verdict };
  }

  #judge(message: ChatMessage, settings: ModelSettings, isReplay: boolean): Promise<Verdict> {
    const verdicts = isReplay ? this.#replays : this.#questions;
    const known = verdicts.find(message);
    if (known) return known;
    const given = toChatArguments(message.content);
    const isEarlierTurn = isReplay && this.#questions.isEmpty;
    const args = isEarlierTurn ? given : this.#withFunctionEdits(given);
    return verdicts.add(message, this.#render(message, args, settings, isReplay));
  }

  /** What function filters changed in the run's `message` changes wherever the app sends that text. */
  #withFunctionEdits(asked: Arguments): Arguments {
    const given = this.#given;
    const text = asked.message as string;
    const { message, images, files, ...others } = this.#call.args.current;
    const holdsMessage =
      text === given.message || (!!given.message && text.includes(given.message as string));
    if (!holdsMessage && !this.#questions.isEmpty) return asked;
    const edited: Arguments = { ...others, ...asked };
    if (!isSameData(images, given.images)) edited.images = images;
    if (!isSameData(files, given.files)) edited.files = files;
    if (message === given.message) return edited;
    if (!holdsMessage) {
      const problem =
        'A filter changed the "message" of this run, but the last user message does not hold that text.';
      throw this.#call.scope.run.fail(invalidOption(problem));
    }
    if (text === given.message) return { ...edited, message };
    return { ...edited, message: text.split(given.message as string).join(String(message)) };
  }

  async #render(
    original: ChatMessage,
    args: Arguments,
    settings: ModelSettings,
    isReplay: boolean,
  ): Promise<Verdict> {
    const question = original.content;
    const prompt = { template: CHAT_TEMPLATE, args, settings, question, isReplay };
    const stage = new PromptStage(this.#call, prompt, this.#cancellation);
    await stage.run();
    this.#cancellation.throwIfAborted();
    const { ending, result, renderedPrompt } = stage;
    const removed = { original, messages: [], renderedPrompt, result };
    if (ending?.status === 'blocked') return { ...removed, block: ending };
    if (result && (isReplay || !stage.hasRendered)) return removed;

    const isUnchanged =
      !stage.isEdited && isSameData(toQuestion(args.message as string, args, question), question);
    let rendered = [original];
    if (!isUnchanged) rendered = isReplay ? [stage.questionAlone()] : stage.ownMessages();
    const at = rendered.findLastIndex(({ role }) => role === 'user');
    const content = rendered[at]?.content ?? '';
    // The question keeps what else the app gave it, such as options for the provider.
    const own = isSameData(content, question) ? original : { ...original, content };
    const placed = rendered.map((message, index) => (index === at ? own : message));
    const messages = (isReplay ? placed : stage.withAdditions(placed)).filter(
      (message) => message === original || message.content.length > 0,
    );
    if (messages.length === 0 && !isReplay && !result) {
      throw new KernelError('empty-prompt', 'A prompt filter left the question blank.');
    }
    return { original, messages, own, renderedPrompt, result };
  }
}
