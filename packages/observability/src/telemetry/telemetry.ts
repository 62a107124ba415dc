import type * as Api from '@opentelemetry/api';
import {
  type ChatCompletionContext,
  KernelError,
  type Next,
  type RefusedToolCall,
} from 'kernel-filters';
import { asText, errorMessageOf, shownValue } from '../content.js';
import { knownToolName, type Operation } from '../observer.js';
import { errorTypeOf, type Failure, type Outcome, outcomeOf } from '../outcome.js';
import {
  endAttributes,
  type Identity,
  identityOf,
  startAttributes,
  toolIdentity,
} from './attributes.js';
import { createInstruments, type Instruments } from './instruments.js';
import tryToLoadApi from './load-api.cjs';
import type { TelemetryOptions } from './options.js';
import { inputContent, outputContent } from './span-content.js';

const SCOPE = 'kernel-filters';

function loadApi(): typeof Api {
  const loaded = tryToLoadApi();
  if ('api' in loaded) return loaded.api as typeof Api;
  const message = 'telemetryFilter needs the package @opentelemetry/api. Install it.';
  throw new KernelError('missing-dependency', message, loaded);
}

interface Metrics extends Instruments {
  readonly provider: Api.MeterProvider;
  readonly isOn: boolean;
}

interface Ending {
  readonly outcome: Outcome;
  readonly seconds: number;
  readonly blockedBy: string | undefined;
  readonly errorType: string | undefined;
  /** A block's reason or an error's message, if content is shown. */
  readonly why: string | undefined;
}

/** Turns calls and requests into spans and metrics. */
export class Telemetry {
  readonly #api = loadApi();
  readonly #options: TelemetryOptions;
  readonly #tracer: Api.Tracer;
  /** Spans nest by these even where the app has no context manager. */
  readonly #spanOf = new WeakMap<Operation, Api.Span>();
  readonly #ownSpans = new WeakSet<Api.Span>();
  /** Runs that began while there was no SDK, by their outermost invocation. */
  readonly #unobserved = new WeakSet<Operation>();
  #lastMetrics: Metrics | undefined;

  constructor(options: TelemetryOptions) {
    const provider = (options.tracerProvider as Api.TracerProvider | undefined) ?? this.#api.trace;
    this.#options = options;
    this.#tracer = provider.getTracer(SCOPE);
  }

  observe(context: Operation, next: Next): Promise<void> {
    if (this.#unobserved.has(context.root)) return next();
    const toolCall = context.stage === 'function-invocation' ? context.toolCall : undefined;
    const toolSpan = toolCall && this.#spanOf.get(toolCall);
    if (toolSpan && context.function.kind === 'native') {
      this.#spanOf.set(context, toolSpan);
      return next();
    }
    const identity = identityOf(context);
    const parent = this.#contextUnder(toolCall ?? context.parent);
    const span = this.#start(identity, parent);
    const hasTracer = this.#api.isSpanContextValid(span.spanContext()) || span.isRecording();
    if (!hasTracer && !this.#metrics.isOn) {
      if (!context.parent) this.#unobserved.add(context);
      return next();
    }
    this.#spanOf.set(context, span);
    const inSpan = this.#api.trace.setSpan(parent, span);
    return this.#record(context, next, span, identity, inSpan);
  }

  async observeRefusal(call: RefusedToolCall): Promise<void> {
    const { toolCall, outcome, blockedBy, reason, parent } = call;
    const identity = toolIdentity(knownToolName(call));
    const span = this.#start(identity, this.#contextUnder(parent));
    span.setAttributes({
      'kernel_filters.run.id': parent.runId,
      'gen_ai.tool.call.id': toolCall.id,
      'gen_ai.tool.call.arguments': await this.#show(toolCall.arguments, parent),
    });
    const errorType = outcome === 'invalid' ? 'invalid-tool-call' : undefined;
    const why = await this.#show(reason, parent);
    this.#end(span, identity, { outcome, seconds: 0, blockedBy, errorType, why });
  }

  async #show(value: unknown, context: Operation): Promise<string | undefined> {
    if (!this.#options.content) return undefined;
    return asText(await shownValue(value, context, this.#options));
  }

  /** The global meter provider has no proxy, and the SDK may start after the filter is made. */
  get #metrics(): Metrics {
    const own = this.#options.meterProvider as Api.MeterProvider | undefined;
    const provider = own ?? this.#api.metrics.getMeterProvider();
    if (this.#lastMetrics?.provider !== provider) {
      const meter = provider.getMeter(SCOPE);
      const isOn = meter !== this.#api.createNoopMeter();
      this.#lastMetrics = { ...createInstruments(meter), provider, isOn };
    }
    return this.#lastMetrics;
  }

  async #record(
    context: Operation,
    next: Next,
    span: Api.Span,
    identity: Identity,
    inSpan: Api.Context,
  ): Promise<void> {
    const { operation } = identity;
    if (span.isRecording()) span.setAttributes(startAttributes(context, operation));
    const hasContent = this.#options.content && span.isRecording();
    const showsData = hasContent && operation !== 'invoke_agent';
    const input = showsData ? inputContent(context, this.#options) : undefined;
    const start = performance.now();
    const isRequest = context.stage === 'chat-completion';
    const work =
      isRequest && context.isStreaming
        ? () => this.#timeFirstChunk(context, next, span, identity)
        : next;
    let failure: Failure | undefined;
    try {
      await this.#api.context.with(inSpan, work);
    } catch (error) {
      failure = { error };
      throw error;
    } finally {
      const seconds = (performance.now() - start) / 1000;
      const outcome = outcomeOf(context, failure);
      const errorType = outcome === 'failed' ? typeOrCodeOf(failure?.error) : undefined;
      if (span.isRecording()) span.setAttributes(endAttributes(context, operation));
      if (isRequest) this.#countTokens(context, identity);
      if (input) {
        span.setAttributes(await input);
        span.setAttributes(await outputContent(context, this.#options));
      }
      const cause = failure ? errorMessageOf(failure.error) : context.reason;
      const why = hasContent ? await this.#show(cause, context) : undefined;
      this.#end(span, identity, { outcome, seconds, blockedBy: context.blockedBy, errorType, why });
    }
  }

  /** A span that the app opened inside ours, in a tool or a filter, is the nearer parent. */
  #contextUnder(outer: Operation | undefined): Api.Context {
    const { trace, context } = this.#api;
    const active = context.active();
    let known: Api.Span | undefined;
    for (let at = outer; at && !known; at = at.parent) known = this.#spanOf.get(at);
    if (!known) return active;
    const current = trace.getSpan(active);
    const isNearer =
      current &&
      !this.#ownSpans.has(current) &&
      current.spanContext().traceId === known.spanContext().traceId;
    return isNearer ? active : trace.setSpan(active, known);
  }

  #start({ operation, subject, attributes }: Identity, parent: Api.Context): Api.Span {
    const { CLIENT, INTERNAL } = this.#api.SpanKind;
    const name = subject ? `${operation} ${subject}` : operation;
    const kind = operation === 'chat' ? CLIENT : INTERNAL;
    const span = this.#tracer.startSpan(name, { kind, attributes }, parent);
    this.#ownSpans.add(span);
    return span;
  }

  #end(span: Api.Span, { operation, attributes }: Identity, ending: Ending): void {
    const { outcome, seconds, blockedBy, errorType, why } = ending;
    const { duration, errors, blocks } = this.#metrics;
    const labels: Api.Attributes = { ...attributes, 'kernel_filters.outcome': outcome };
    if (errorType) {
      labels['error.type'] = errorType;
      errors.add(1, labels);
      span.setStatus({ code: this.#api.SpanStatusCode.ERROR, message: why });
    } else if (blockedBy) {
      labels['kernel_filters.blocked_by'] = blockedBy;
      blocks.add(1, labels);
      if (why) span.setAttribute('kernel_filters.reason', why);
    }
    duration[operation].record(seconds, labels);
    span.setAttributes(labels).end();
  }

  #countTokens({ response }: ChatCompletionContext, { attributes }: Identity): void {
    if (!response?.usage) return;
    const { tokens } = this.#metrics;
    tokens.record(response.usage.inputTokens, { ...attributes, 'gen_ai.token.type': 'input' });
    tokens.record(response.usage.outputTokens, { ...attributes, 'gen_ai.token.type': 'output' });
  }

  /** Only the model's own callback shows when text arrives: a filter may hold it afterwards. */
  async #timeFirstChunk(
    context: ChatCompletionContext,
    next: Next,
    span: Api.Span,
    { attributes }: Identity,
  ): Promise<void> {
    const { model } = context;
    const start = performance.now();
    let seconds: number | undefined;
    context.model = {
      name: model.name,
      provider: model.provider,
      endpoint: model.endpoint,
      settings: model.settings,
      complete: (request, options) =>
        model.complete(request, {
          ...options,
          onText: (text) => {
            seconds ??= (performance.now() - start) / 1000;
            return options.onText?.(text);
          },
        }),
    };
    try {
      await next();
    } finally {
      context.model = model;
      if (seconds !== undefined) {
        span.setAttribute('gen_ai.response.time_to_first_chunk', seconds);
        this.#metrics.firstChunk.record(seconds, attributes);
      }
    }
  }
}

const typeOrCodeOf = (error: unknown): string =>
  error instanceof KernelError ? error.code : errorTypeOf(error);
