import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { fileURLToPath } from 'node:url';
import {
  type ChatCompletionContext,
  checkOptions,
  type Filter,
  FilterOrder,
  type FunctionInvocationContext,
  invalidOption,
  type KernelState,
  type Next,
  onAbort,
  optionRule,
  type PromptRenderContext,
} from 'kernel-filters';
import { type CallContext, callContextOf } from '../call-context.js';
import { keyRule } from '../option-rules.js';
import { type AuditKey, Signer } from './chain.js';
import { type AuditContent, Content } from './content.js';
import { Drafter } from './drafter.js';
import { AuditLog } from './log/audit-log.js';
import { LogFile } from './log/log-file.js';
import { type AuditSink, Outbox } from './log/outbox.js';
import { People, type PeopleOptions } from './people.js';
import { Recorder } from './recorder.js';

export interface AuditOptions<State = KernelState> extends PeopleOptions<State> {
  /** The JSON Lines file. It and its folder are made if they are missing. */
  readonly path?: string | URL;
  /** Stores batches of records, beside the file or in its place. */
  readonly sink?: AuditSink;
  /** At least 16 bytes. With a key, only its holders can write a chain that verifies. */
  readonly key?: AuditKey;
  /** Content to record. Default: none. */
  readonly include?: readonly AuditContent[];
  /** Records that content without masking it. */
  readonly raw?: boolean;
  /** Names this process in each record. Default: the host name and the process id. */
  readonly writer?: string;
  /** Default `audit`. */
  readonly name?: string;
}

export interface AuditFilter extends Filter {
  /** Resolves when every record so far is stored. Only an aborted run does not wait for that. */
  flush(): Promise<void>;
}

const { defined, name: aName } = optionRule;

/** A path, sink or key that is given as `undefined` is most likely an unset environment variable. */
const RULES = {
  path: defined(
    optionRule.where('a path or a file URL', (value) => value instanceof URL || aName.test(value)),
  ),
  sink: defined(optionRule.function),
  key: defined(keyRule(16)),
  include: optionRule.arrayOf(optionRule.oneOf('arguments', 'result', 'reason')),
  raw: optionRule.boolean,
  fields: optionRule.function,
  pseudonym: optionRule.function,
  writer: aName,
  name: aName,
};

function openLog({ path, sink, key, writer }: AuditOptions): AuditLog {
  if (!path && !sink) throw invalidOption('auditFilter needs a "path", a "sink" or both.');
  const signer = new Signer(key, writer ?? `${hostname()}:${process.pid}`, sink && randomUUID());
  const file = path instanceof URL ? fileURLToPath(path) : path;
  return new AuditLog(
    signer,
    file ? new LogFile(file, signer) : undefined,
    sink && new Outbox(sink),
  );
}

/**
 * Keeps a hash-chained record of who called what, which model got the data, and how it ended.
 * A function runs, and a request is sent, only once its record is stored.
 *
 * @example kernel.filters.push(auditFilter({ path: 'audit.jsonl' }));
 */
export function auditFilter<State = KernelState>(options: AuditOptions<State>): AuditFilter;
export function auditFilter(options: AuditOptions): AuditFilter {
  checkOptions('auditFilter', options, RULES);
  const { include = [], raw = false, name = 'audit' } = options;
  const recorder = new Recorder(openLog(options));
  const drafter = new Drafter(new Content(include, raw), new People(options));

  async function recordOutcome(context: CallContext, next: Next): Promise<void> {
    const call = drafter.stateOf(context);
    call.phase = 'open';
    let aborted: Promise<void> | undefined;
    // Recorded at once, since an inner filter that ignores its signal may never return.
    const stopListening = onAbort(context.signal, (reason) => {
      const outcome = context.isFilterError(reason) ? 'failed' : 'aborted';
      const draft = drafter.threw(call, context, outcome, reason);
      aborted = Promise.resolve(recorder.conclude(draft, call));
      aborted.catch(() => {});
    });
    try {
      await next();
    } catch (error) {
      stopListening();
      await (aborted ?? recorder.conclude(drafter.threw(call, context, 'failed', error), call));
      throw error;
    }
    stopListening();
    return aborted ?? recorder.conclude(drafter.ended(call, context), call);
  }

  async function recordIntent(context: FunctionInvocationContext, next: Next): Promise<void> {
    const call = drafter.stateOf(callContextOf(context));
    context.allowStreaming();
    await recorder.announce(drafter.intent(call, context), call);
    await next();
    call.work = { value: context.result.value };
  }

  async function recordRequest(context: ChatCompletionContext, next: Next): Promise<void> {
    const prompt = drafter.promptOf(context);
    context.allowStreaming();
    await recorder.announce(drafter.request(prompt, context), prompt);
    prompt.requests++;
    await next();
  }

  async function keepNotes(
    context: ChatCompletionContext | PromptRenderContext,
    next: Next,
  ): Promise<void> {
    try {
      await next();
    } finally {
      drafter.keepNotes(context);
    }
  }

  return {
    name,
    order: FilterOrder.audit,
    ignoresQuestion: true,
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      return context.toolCall ? next() : recordOutcome(context, next);
    },
    onAutoFunctionInvocation: recordOutcome,
    onPromptRender: keepNotes,
    onChatCompletion(context, next) {
      context.allowStreaming();
      return keepNotes(context, next);
    },
    onToolCallRefused(refusal) {
      const call = drafter.stateOfRefused(refusal);
      return recorder.conclude(drafter.refused(call, refusal), call);
    },
    parts: [
      {
        order: FilterOrder.sent,
        onFunctionInvocation: recordIntent,
        onChatCompletion: recordRequest,
      },
    ],
    flush: () => recorder.flush(),
  };
}
