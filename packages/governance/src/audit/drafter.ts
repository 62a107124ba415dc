import {
  type Annotation,
  type AnyContext,
  type ChatCompletionContext,
  type ChatModel,
  type FunctionInvocationContext,
  type JsonObject,
  type PromptRenderContext,
  type RefusedToolCall,
  subtractUsage,
} from 'kernel-filters';
import { type CallContext, callContextOf } from '../call-context.js';
import { CallState } from './call-state.js';
import { type Content, toShortText } from './content.js';
import type { Draft } from './event.js';
import { Notes } from './notes.js';
import type { People } from './people.js';
import type { AuditOutcome, AuditRecord } from './record.js';

/** The last attempt at a request. */
interface Attempt {
  readonly model: ChatModel;
  /** Where the annotations for this model begin, and how many there were when it was sent. */
  readonly from: number;
  readonly to: number;
}

const isSameModel = (a: ChatModel, b: ChatModel): boolean =>
  a.name === b.name && a.endpoint === b.endpoint;

/** A resumed run's total includes what was recorded when it paused. */
const ownUsage = ({ usage, resumption }: FunctionInvocationContext): AuditRecord['usage'] =>
  resumption ? subtractUsage(usage, resumption.snapshot.usage) : usage;

/** An abort can end a resumed run before the filter that asked has seen the answers. */
function decisionsOf(call: CallContext): Annotation[] {
  if (call.stage !== 'function-invocation' || call.parent || !call.resumption) return [];
  const isNoted = (id: string): boolean =>
    call.annotations.some(({ type, data }) => type === 'approval' && data.id === id);
  const unnoted = [...call.resumption.decisions].filter(([id]) => !isNoted(id));
  return unnoted.map(([id, { approved, by, reason }]) => {
    return { type: 'approval', by: 'resume', data: { id, approved, by, reason } as JsonObject };
  });
}

/** Drafts the records of calls and requests. */
export class Drafter {
  readonly #content: Content;
  readonly #people: People;
  readonly #notes: Notes;
  readonly #calls = new WeakMap<CallContext, CallState>();
  readonly #attempts = new WeakMap<AnyContext, Attempt>();

  constructor(content: Content, people: People) {
    this.#content = content;
    this.#people = people;
    this.#notes = new Notes(content, people);
  }

  stateOf(context: CallContext): CallState {
    const known = this.#calls.get(context);
    if (known) return known;
    const { runId, parent } = context;
    const isFromModel = context.stage === 'auto-function-invocation';
    const identity = {
      runId,
      toolCallId: isFromModel ? context.toolCallId : undefined,
      function: context.function.fullName,
      origin: isFromModel ? 'model' : context.origin,
    } as const;
    const call = new CallState(identity, parent && this.stateOf(callContextOf(parent)));
    this.#calls.set(context, call);
    return call;
  }

  stateOfRefused(refusal: RefusedToolCall): CallState {
    const { toolCall, parent } = refusal;
    const identity = {
      runId: parent.runId,
      toolCallId: toolCall.id,
      // A name that the model made up can quote the user.
      function: parent.kernel.findFunction(toolCall.name)?.fullName,
      origin: 'model',
    } as const;
    return new CallState(identity, this.promptOf(refusal));
  }

  /** The state of the prompt to which a render, a request or a tool call belongs. */
  promptOf({ parent }: ChatCompletionContext | PromptRenderContext | RefusedToolCall): CallState {
    return this.stateOf(callContextOf(parent as FunctionInvocationContext));
  }

  intent(call: CallState, context: FunctionInvocationContext): Draft {
    call.arguments = this.#content.argumentsOf(context);
    const draft = this.#draft('intent', call, context, context.annotations);
    draft.arguments = call.arguments;
    return draft;
  }

  request(prompt: CallState, context: ChatCompletionContext): Draft {
    const { model, annotations } = context;
    const last = this.#attempts.get(context);
    // After a fallback, what was noted about the first model does not hold for this one.
    const from = last && isSameModel(last.model, model) ? last.from : (last?.to ?? 0);
    this.#attempts.set(context, { model, from, to: annotations.length });
    const draft = this.#draft('request', prompt, context, annotations.slice(from));
    draft.model = toShortText(model.name);
    draft.provider = toShortText(model.provider);
    draft.endpoint = toShortText(model.endpoint);
    return draft;
  }

  /** Keeps for the prompt's outcome what was noted on a blocked request, a response or a render. */
  keepNotes(context: ChatCompletionContext | PromptRenderContext): void {
    const prompt = this.promptOf(context);
    for (const annotation of context.annotations.slice(this.#attempts.get(context)?.to)) {
      const { type, data } = annotation;
      if (type === 'rule' && typeof data.tool === 'string') {
        prompt.toolRules ??= new Map();
        prompt.toolRules.set(data.tool, annotation);
      } else if (type !== 'masked') {
        prompt.unrecorded.push(annotation);
      }
    }
    if (context.stage === 'chat-completion') prompt.isCached = context.response?.cached;
  }

  ended(call: CallState, context: CallContext): Draft {
    const { status = 'completed' } = context;
    const draft = this.#outcome(call, context, status);
    draft.blockedBy = toShortText(context.blockedBy);
    draft.reason = this.#content.reason(context.reason, context);
    if (status === 'blocked' || status === 'paused') return draft;
    const { value } = context.result;
    const isReplaced = call.work
      ? !Object.is(call.work.value, value)
      : status !== 'terminated' || value !== undefined;
    draft.replaced = isReplaced || undefined;
    draft.result = this.#content.of('result', value, context);
    return draft;
  }

  threw(call: CallState, context: CallContext, outcome: AuditOutcome, error: unknown): Draft {
    const { code, name, message } = (error ?? {}) as Record<string, unknown>;
    const draft = this.#outcome(call, context, outcome);
    draft.error = toShortText(typeof code === 'string' ? code : name) ?? 'unknown';
    draft.reason = this.#content.reason(message ?? error, context);
    return draft;
  }

  refused(call: CallState, refusal: RefusedToolCall): Draft {
    const { toolCall, outcome, reason, blockedBy, parent } = refusal;
    const name = outcome === 'blocked' && call.functionName;
    const rule = name ? call.around?.toolRules?.get(name) : undefined;
    const draft = this.#draft('outcome', call, parent, rule ? [rule] : []);
    draft.outcome = outcome;
    draft.ran = false;
    draft.blockedBy = toShortText(blockedBy);
    draft.reason = this.#content.reason(reason, parent);
    draft.arguments = this.#content.argumentsOfRefused(toolCall, parent);
    return draft;
  }

  #outcome(call: CallState, context: CallContext, outcome: AuditOutcome): Draft {
    const annotations = [...context.annotations, ...call.unrecorded];
    if (outcome === 'aborted') annotations.push(...decisionsOf(context));
    const draft = this.#draft('outcome', call, context, annotations);
    draft.outcome = outcome;
    draft.ran = context.hasRun;
    draft.arguments = call.arguments ?? this.#content.argumentsOf(context);
    if (context.function.kind === 'native') return draft;
    draft.cached = call.isCached || undefined;
    draft.requests = call.requests;
    if (context.stage === 'function-invocation') draft.usage = ownUsage(context);
    return draft;
  }

  #draft(
    type: AuditRecord['type'],
    call: CallState,
    context: AnyContext,
    annotations: readonly Annotation[],
  ): Draft {
    const draft = call.newDraft(type);
    this.#people.identify(draft, context);
    this.#notes.addTo(draft, annotations, context);
    return draft;
  }
}
