import type * as sdk from 'ai';
import type { Kernel, KernelState } from 'kernel-filters';
import { resolveModel } from '../model/language-model.js';
import type { Unguarded } from '../unguarded.js';
import { Conversation } from './conversation.js';
import { answeringModel, GuardedModel, type ModelSite } from './guarded-model.js';
import { GuardedTools } from './guarded-tools.js';
import { timesChunks, withoutHeartbeats } from './heartbeat.js';
import { runsTools } from './host-response.js';
import { Readers, type StreamResult } from './readers.js';
import { guardableTools } from './refusals.js';
import { withoutBlockedCalls } from './sdk-approval.js';
import type { AISDK } from './sdk-types.js';
import { Session } from './session.js';
import { beforeFinish, hasWaitingCall, removeWords, replaceText } from './waiting-call.js';

export type SdkOptions = Parameters<typeof sdk.streamText<sdk.ToolSet>>[0];
type Step = sdk.StepResult<sdk.ToolSet>;
type Callbacks = Pick<SdkOptions, 'onStepEnd' | 'onEnd' | 'onError'>;
type Failure = { readonly error: unknown };

export interface CallSite {
  readonly ai: AISDK;
  readonly kernel: Kernel;
  readonly unguarded: Unguarded;
  readonly state: KernelState | undefined;
  readonly signal: AbortSignal | undefined;
  readonly isStreaming: boolean;
}

const SDK_DEFAULT_RETRIES = 2;
const afterOneStep = ({ steps }: { steps: readonly Step[] }): boolean => steps.length === 1;

function toArray<Item>(given: Item | readonly Item[] | undefined): Item[] {
  if (Array.isArray(given)) return [...(given as Item[])];
  return given ? [given as Item] : [];
}

/** One call of `generateText`, `streamText` or an agent: its options, changed so that it runs in the kernel. */
export class GuardedCall {
  /** The AI SDK's `experimental_transform`. `prepare` may put ours first. */
  readonly transforms: sdk.StreamTextTransform<sdk.ToolSet>[];
  readonly #site: CallSite;
  readonly #callbacks: Callbacks;
  readonly #readers: Readers | undefined;
  #parts: ModelSite | undefined;
  /** Text that the function filters gave after the loop had stopped. */
  #lateText: string | undefined;
  #isLastStep = false;
  #hasEndedAtWaitingCall = false;
  /** Why the call must reject, whatever the AI SDK makes of that error. */
  #rejection: Failure | undefined;
  /** The last error part of a stream. */
  #reported: Failure | undefined;
  #isLeft = false;

  constructor(
    site: CallSite,
    callbacks: Callbacks,
    transforms?: SdkOptions['experimental_transform'],
  ) {
    this.#site = site;
    this.#callbacks = callbacks;
    this.transforms = toArray(transforms);
    if (site.isStreaming) this.#readers = new Readers((error) => this.#onStreamEnd(error));
  }

  /** They take the place of the app's, and call those. */
  get callbacks(): Callbacks {
    const { onEnd } = this.#callbacks;
    return {
      onStepEnd: (step) => this.#onStepEnd(step),
      onEnd: onEnd && ((event) => (this.#rejection ? undefined : onEnd(event))),
      onError: ({ error }: Failure) => this.#onError(error),
    };
  }

  /** The options that take the place of the app's. */
  prepare(options: SdkOptions, timeout = options.timeout): Partial<SdkOptions> {
    const { ai, kernel, unguarded, state, signal, isStreaming } = this.#site;
    const {
      tools: given = {},
      toolCallConcurrency: concurrency = 1,
      maxRetries = SDK_DEFAULT_RETRIES,
    } = options;
    const hasFilters = kernel.filters.length > 0;
    const tools = new GuardedTools(given, guardableTools(given, unguarded), {
      asSchema: ai.asSchema,
      withRun: ({ messages }, step) => {
        const start = () => session.withRun(messages, step);
        return this.#readers?.caughtUp().then(start) ?? start();
      },
      showsProgress: (name) => !hasFilters || unguarded.allows(name),
      refine: options.experimental_refineToolInput,
      signal,
    });
    const session: Session = new Session({
      kernel,
      options: { state, signal, concurrency },
      tools,
      isStreaming,
    });
    const onRejection = (error: unknown): void => this.#reject(error);
    const needsHeartbeat = isStreaming && timesChunks(timeout);
    if (needsHeartbeat) this.transforms.unshift(withoutHeartbeats);
    const parts = {
      session,
      conversation: new Conversation(),
      tools,
      unguarded,
      signal,
      maxRetries,
      hasFilters,
      needsHeartbeat,
      onRejection,
    };
    this.#parts = parts;

    // A transform costs time on each part, so it is added only where a call can wait.
    const canWait =
      options.toolApproval ||
      Object.values(given).some((tool) => !tool.execute || tool.needsApproval);
    if (isStreaming && canWait)
      this.transforms.unshift(() => beforeFinish(() => this.#lastWords()));
    const repair = options.repairToolCall ?? options.experimental_repairToolCall;
    return {
      tools: options.tools && tools.forSdk,
      toolCallConcurrency: concurrency,
      toolApproval: withoutBlockedCalls(options.toolApproval, tools),
      prepareStep: (step) => this.#prepareStep(parts, options, step),
      stopWhen: (loop) => this.#shouldStop(parts, options, loop),
      repairToolCall:
        repair &&
        ((request) => {
          tools.forget(request.toolCall.toolCallId);
          return repair({ ...request, tools: tools.asGiven(request.tools) });
        }),
    };
  }

  async generate<Result>(start: () => Promise<Result>): Promise<Result> {
    try {
      const result = await start();
      if (this.#parts) await this.#end(this.#parts.session);
      if (this.#rejection) throw this.#rejection.error;
      return result;
    } catch (error) {
      await this.#parts?.session.abandon(error);
      // After a retry, the AI SDK wraps any error in its own.
      throw this.#rejection ? this.#rejection.error : error;
    }
  }

  watch<Result extends StreamResult>(result: Result): Result {
    return this.#readers?.watch(result) ?? result;
  }

  async #end(session: Session): Promise<void> {
    this.#lateText = await session.end();
    if (session.failure) this.#reject(session.failure.error);
  }

  async #prepareStep(
    parts: ModelSite,
    { prepareStep }: SdkOptions,
    step: Parameters<NonNullable<SdkOptions['prepareStep']>>[0],
  ): Promise<sdk.PrepareStepResult<sdk.ToolSet>> {
    const { session, tools } = parts;
    const { ai } = this.#site;
    if (step.stepNumber === 0) {
      // Calls that were approved earlier have run by now, and a filter may have ended the run at one.
      this.#isLastStep = session.isOver || tools.hasTerminated;
      if (this.#isLastStep) await this.#end(session);
    }
    if (this.#isLastStep && !session.failure) {
      return {
        model: answeringModel(resolveModel(ai, step.model), this.#lateText ?? ''),
        toolChoice: 'auto',
      };
    }
    const own = prepareStep && (await prepareStep(step));
    return { ...own, model: new GuardedModel(resolveModel(ai, own?.model ?? step.model), parts) };
  }

  async #shouldStop(
    { session, tools }: ModelSite,
    options: SdkOptions,
    loop: { steps: Step[] },
  ): Promise<boolean> {
    if (this.#isLastStep) return true;
    const step = loop.steps.at(-1) as Step;
    const hasRound = step.toolCalls.length > 0 && runsTools(step.finishReason);
    const isEndedByFilter = tools.hasTerminated || (hasRound && session.isOver);
    if (!isEndedByFilter) {
      const conditions = toArray(options.stopWhen ?? afterOneStep);
      const verdicts = await Promise.all(conditions.map(async (condition) => condition(loop)));
      if (!verdicts.some(Boolean)) return false;
    }
    await this.#end(session);
    if (this.#rejection) throw this.#rejection.error;
    this.#isLastStep = this.#lateText !== undefined;
    if (this.#isLastStep && !this.#site.isStreaming) removeWords(step);
    return !this.#isLastStep;
  }

  async #onStepEnd(step: Step): Promise<void> {
    const { session, tools } = this.#parts as ModelSite;
    for (const { invalid, providerExecuted, toolCallId, toolName } of step.toolCalls) {
      if (!invalid || providerExecuted) continue;
      await session.withRun([], (run) => tools.reportInvalid(run, toolCallId, toolName));
    }
    if (hasWaitingCall(step)) {
      this.#hasEndedAtWaitingCall = true;
      await this.#end(session);
      if (this.#lateText !== undefined) replaceText(step, this.#lateText, this.#site.isStreaming);
    }
    if (!this.#rejection) await this.#callbacks.onStepEnd?.(step);
  }

  #lastWords(): string | undefined {
    if (this.#rejection) throw this.#rejection.error;
    return this.#hasEndedAtWaitingCall ? this.#lateText : undefined;
  }

  #onError(error: unknown): ReturnType<NonNullable<Callbacks['onError']>> {
    this.#reported = { error };
    const { onError } = this.#callbacks;
    if (onError) return onError({ error });
    if (this.#site.isStreaming) console.error(error);
  }

  /** The AI SDK gives `onError` only a stream's error parts, and ignores what a callback throws. */
  #reject(error: unknown): void {
    if (this.#rejection) return;
    this.#rejection = { error };
    if (!this.#site.isStreaming || this.#isLeft) return;
    (async () => this.#callbacks.onError?.({ error }))().catch(() => {});
  }

  #onStreamEnd(error: unknown): void {
    const session = this.#parts?.session;
    if (!session || session.isOver) return;
    this.#isLeft = true;
    const reason = this.#reported?.error ?? error;
    void session.abandon(reason ?? new DOMException('The stream was closed early.', 'AbortError'));
  }
}
