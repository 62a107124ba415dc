import { randomUUID } from 'node:crypto';
import type {
  AutoFunctionInvocationContext,
  ChatCompletionContext,
  FunctionInvocationContext,
  RefusedToolCall,
} from 'kernel-filters';
import { verdictsOn } from '../approval/verdicts.js';
import { idOf } from '../caller.js';
import { usageSince } from '../usage-since.js';
import { toContent, toShortText } from './content.js';
import type { AuditEvent } from './record.js';

export type AuditContent = 'arguments' | 'result' | 'reason';

/** The outermost context of a call: the tool call's if a model made it. */
export type CallContext = FunctionInvocationContext | AutoFunctionInvocationContext;

/** What the innermost part saw of a call. */
interface Trace {
  readonly id: string;
  /** Those of the last attempt, as the function got them. */
  arguments?: AuditEvent['arguments'];
  work?: { readonly value: unknown };
  /** Whether a cache answered the prompt's last request. */
  isCached?: boolean;
}

const callContextOf = (context: FunctionInvocationContext): CallContext =>
  context.toolCall ?? context;

/** A resumed run's total includes what was recorded when it paused. */
const ownUsage = ({ usage, resumption }: FunctionInvocationContext): AuditEvent['usage'] =>
  resumption ? usageSince(resumption.snapshot.usage, usage) : usage;

/** Describes calls, with only the content that was asked for. */
export class Events {
  readonly #included: ReadonlySet<AuditContent>;
  readonly #traces = new WeakMap<CallContext, Trace>();

  constructor(included: readonly AuditContent[]) {
    this.#included = new Set(included);
  }

  intent(context: FunctionInvocationContext): AuditEvent {
    const call = callContextOf(context);
    const trace = this.#traceOf(call);
    trace.arguments = this.#content('arguments', context.arguments);
    return { type: 'intent', ...this.#describe(call), arguments: trace.arguments };
  }

  /** Keeps the function's own value, to tell later whether a filter replaced it. */
  noteWork(context: FunctionInvocationContext): void {
    this.#traceOf(callContextOf(context)).work = { value: context.result.value };
  }

  noteResponse({ parent, response }: ChatCompletionContext): void {
    if (parent) this.#traceOf(callContextOf(parent)).isCached = response?.cached;
  }

  ended(call: CallContext): AuditEvent {
    const { status = 'completed', blockedBy, reason } = call;
    const { work } = this.#traceOf(call);
    const { value } = call.result;
    const hasValue = status !== 'blocked' && status !== 'paused';
    const isReplaced = work
      ? !Object.is(work.value, value)
      : status !== 'terminated' || value !== undefined;
    return {
      ...this.#outcome(call, status),
      replaced: (hasValue && isReplaced) || undefined,
      blockedBy: toShortText(blockedBy),
      reason: this.#reason(reason),
      result: hasValue ? this.#content('result', value) : undefined,
    };
  }

  threw(call: CallContext, outcome: 'failed' | 'aborted', error: unknown): AuditEvent {
    const { code, name, message } = (error ?? {}) as Record<string, unknown>;
    return {
      ...this.#outcome(call, outcome),
      error: toShortText(typeof code === 'string' ? code : name) ?? 'unknown',
      reason: this.#reason(message ?? error),
    };
  }

  refused({ toolCall, outcome, reason, blockedBy, parent }: RefusedToolCall): AuditEvent {
    return {
      type: 'outcome',
      ...this.#place(parent, randomUUID(), parent),
      toolCallId: toShortText(toolCall.id),
      function: toShortText(toolCall.name),
      origin: 'model',
      outcome,
      ran: false,
      blockedBy: toShortText(blockedBy),
      reason: this.#reason(reason),
      arguments: this.#content('arguments', toolCall.arguments),
    };
  }

  #outcome(call: CallContext, outcome: AuditEvent['outcome']): AuditEvent {
    const isPrompt = call.stage === 'function-invocation' && call.function.kind !== 'native';
    return {
      type: 'outcome',
      ...this.#describe(call),
      outcome,
      ran: call.hasRun,
      cached: this.#traceOf(call).isCached || undefined,
      usage: isPrompt ? ownUsage(call) : undefined,
      arguments: this.#traceOf(call).arguments ?? this.#content('arguments', call.arguments),
    };
  }

  #describe(call: CallContext): Omit<AuditEvent, 'type'> {
    const isFromModel = call.stage === 'auto-function-invocation';
    return {
      ...this.#place(call, this.#traceOf(call).id, call.parent),
      toolCallId: isFromModel ? call.toolCallId : undefined,
      function: call.function.fullName,
      origin: isFromModel ? 'model' : call.origin,
      approvals: verdictsOn(call)?.map(({ approved, by, reason }) => ({
        approved,
        by: toShortText(by),
        reason: this.#reason(reason),
      })),
    };
  }

  #place(
    { runId, state }: CallContext,
    callId: string,
    parent: FunctionInvocationContext | undefined,
  ): Omit<AuditEvent, 'type'> {
    return {
      runId: toShortText(runId),
      callId,
      parentId: parent && this.#traceOf(callContextOf(parent)).id,
      user: toShortText(idOf(state, 'user')),
      tenant: toShortText(idOf(state, 'tenant')),
    };
  }

  #traceOf(call: CallContext): Trace {
    let trace = this.#traces.get(call);
    if (!trace) this.#traces.set(call, (trace = { id: randomUUID() }));
    return trace;
  }

  #content(kind: AuditContent, value: unknown): AuditEvent['result'] {
    return this.#included.has(kind) ? toContent(value) : undefined;
  }

  /** A filter's reason and an error's message may quote arguments. */
  #reason(reason: unknown): string | undefined {
    return this.#included.has('reason') ? toShortText(reason) : undefined;
  }
}
