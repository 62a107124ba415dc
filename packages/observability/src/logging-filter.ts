import {
  checkOptions,
  type Filter,
  invalidOption,
  type KernelState,
  type Next,
  optionRule,
  type RefusedToolCall,
} from 'kernel-filters';
import { errorMessageOf } from './content.js';
import { knownToolName, type Operation, observerFilter } from './observer.js';
import {
  errorCodeOf,
  errorTypeOf,
  type Failure,
  type Outcome,
  outcomeOf,
  usageOf,
} from './outcome.js';

type Level = 'trace' | 'debug' | 'info' | 'warn' | 'error';

/** A pino logger, or anything with its call shape. */
export interface Logger extends Record<Level, (fields: object, message: string) => void> {
  isLevelEnabled?(level: string): boolean;
}

export interface LoggingOptions<State = KernelState> {
  /** For calls that went well. Default `info`. Blocked calls are `warn`, and failed ones `error`. */
  readonly level?: 'trace' | 'debug' | 'info';
  /** Adds arguments, results, messages, reasons and error messages. */
  readonly content?: boolean;
  /** Your own fields for each line. */
  readonly fields?: (state: State) => object;
}

const LOUDER: Partial<Record<Outcome, Level>> = {
  blocked: 'warn',
  invalid: 'warn',
  failed: 'error',
};

function factsOf(context: Operation, outcome: Outcome, ms: number, failure?: Failure): object {
  const usage = usageOf(context);
  const isRequest = context.stage === 'chat-completion';
  return {
    runId: context.runId,
    function: context.function.fullName,
    model: isRequest ? context.model.name : undefined,
    toolCallId: context.stage === 'auto-function-invocation' ? context.toolCallId : undefined,
    outcome,
    durationMs: Math.round(ms * 100) / 100,
    inputTokens: usage?.inputTokens,
    outputTokens: usage?.outputTokens,
    finishReason: isRequest ? context.response?.finishReason : undefined,
    blockedBy: context.blockedBy,
    errorType: failure && errorTypeOf(failure.error),
    errorCode: failure && errorCodeOf(failure.error),
  };
}

function contentOf(context: Operation, failure?: Failure): object {
  const why = { reason: context.reason, errorMessage: failure && errorMessageOf(failure.error) };
  return context.stage === 'chat-completion'
    ? { messages: context.request.messages, response: context.response?.message, ...why }
    : { arguments: context.arguments, result: context.result.value, ...why };
}

/**
 * Logs one line for each function call and each model request, when it ends.
 *
 * @example kernel.filters.push(loggingFilter(pino(), { fields: ({ tenant }) => ({ tenant }) }));
 */
export function loggingFilter<State = KernelState>(
  logger: Logger,
  options: LoggingOptions<State> = {},
): Filter {
  checkOptions('loggingFilter', options, {
    level: {
      expected: "'trace', 'debug' or 'info'",
      test: (v) => v === 'trace' || v === 'debug' || v === 'info',
    },
    content: optionRule.boolean,
    fields: optionRule.function,
  });
  const { level: usual = 'info', content = false, fields } = options;
  if (
    [usual, 'warn' as const, 'error' as const].some(
      (level) => typeof logger?.[level] !== 'function',
    )
  ) {
    throw invalidOption('loggingFilter takes a logger first, such as pino().');
  }
  const isOn = (level: Level): boolean => logger.isLevelEnabled?.(level) !== false;
  const withOwn = (state: KernelState, line: object): object =>
    fields ? { ...fields(state as State), ...line } : line;

  function log(context: Operation, start: number, failure?: Failure): void {
    const outcome = outcomeOf(context, failure);
    const level = LOUDER[outcome] ?? usual;
    if (!isOn(level)) return;
    const line = factsOf(context, outcome, performance.now() - start, failure);
    if (content) Object.assign(line, contentOf(context, failure));
    const message = context.stage === 'chat-completion' ? 'model request' : 'function call';
    logger[level](withOwn(context.state, line), message);
  }

  function observe(context: Operation, next: Next): Promise<void> {
    // A tool call is logged in the stage around this one, where any filter's block shows.
    const isToolCall = context.stage === 'function-invocation' && context.origin === 'model';
    if (isToolCall || !isOn('error')) return next();
    const start = performance.now();
    return next().then(
      () => log(context, start),
      (error: unknown) => {
        log(context, start, { error });
        throw error;
      },
    );
  }

  function logRefusal(call: RefusedToolCall): void {
    const { toolCall, outcome, blockedBy, reason, parent } = call;
    const level = LOUDER[outcome] ?? usual;
    if (!isOn(level)) return;
    const line = {
      runId: parent.runId,
      function: content ? toolCall.name : knownToolName(call),
      toolCallId: toolCall.id,
      outcome,
      durationMs: 0,
      blockedBy,
      ...(content && { arguments: toolCall.arguments, reason }),
    };
    logger[level](withOwn(parent.state, line), 'function call');
  }

  return observerFilter('logging', observe, logRefusal);
}
