import { fileURLToPath } from 'node:url';
import { checkOptions, type Filter, type Next, onAbort, optionRule } from 'kernel-filters';
import { callerOf } from '../caller.js';
import { A_NAME, oneOf, rule } from '../option-rules.js';
import { type AuditContent, type CallContext, Events } from './events.js';
import { LogFile } from './log-file.js';
import { A_KEY, type AuditKey } from './record.js';

export interface AuditOptions {
  /** The JSON Lines file. It and its folder are made if they are missing. */
  readonly path: string | URL;
  /** With a key, only its holders can write a chain that verifies. */
  readonly key?: AuditKey;
  /** Content to record. Default: none. */
  readonly include?: readonly AuditContent[];
  /** Default `audit`. */
  readonly name?: string;
}

export interface AuditFilter extends Filter {
  /** Resolves when every record so far is on disk. Only an aborted run does not wait for that. */
  flush(): Promise<void>;
}

const { test: isContent } = oneOf('arguments', 'result', 'reason');

/**
 * Keeps a hash-chained record of who called what, and how it ended. A function runs only once its
 * intent is on disk.
 *
 * @example kernel.filters.push(auditFilter({ path: 'audit.jsonl' }));
 */
export function auditFilter(options: AuditOptions): AuditFilter {
  checkOptions('auditFilter', options, {
    path: optionRule.required(
      rule('a path or a file URL', (v) => v instanceof URL || A_NAME.test(v)),
    ),
    key: A_KEY,
    include: rule(
      "an array of 'arguments', 'result' and 'reason'",
      (v) => Array.isArray(v) && v.every(isContent),
    ),
    name: A_NAME,
  });
  const { path, key, include = [], name = 'audit' } = options;
  const log = new LogFile(typeof path === 'string' ? path : fileURLToPath(path), key);
  const events = new Events(include);

  async function recordOutcome(context: CallContext, next: Next): Promise<void> {
    // A caller who cannot be named is refused before the work, not after it.
    callerOf(context.state);
    let aborted: Promise<void> | undefined;
    // Recorded at once, since an inner filter that ignores its signal may never return.
    const stop = onAbort(context.signal, (reason) => {
      aborted = log.append(
        events.threw(context, context.isFilterError(reason) ? 'failed' : 'aborted', reason),
      );
      aborted.catch(() => {});
    });
    try {
      await next(context).finally(stop);
    } catch (error) {
      await (aborted ?? log.append(events.threw(context, 'failed', error)));
      throw error;
    }
    await (aborted ?? log.append(events.ended(context)));
  }

  return {
    name,
    // Outside every filter, whatever its order: any of them may block, replace or throw.
    order: -Infinity,
    onFunctionInvocation(context, next) {
      context.allowStreaming();
      return context.toolCall ? next(context) : recordOutcome(context, next);
    },
    onAutoFunctionInvocation: recordOutcome,
    async onChatCompletion(context, next) {
      context.allowStreaming();
      await next(context);
      events.noteResponse(context);
    },
    onToolCallRefused: (call) => log.append(events.refused(call)),
    parts: [
      {
        // Inside every filter but the approval's last check, which nothing may await after.
        order: Number.MAX_VALUE,
        async onFunctionInvocation(context, next) {
          context.allowStreaming();
          await log.append(events.intent(context));
          await next(context);
          events.noteWork(context);
        },
      },
    ],
    flush: () => log.flush(),
  };
}
