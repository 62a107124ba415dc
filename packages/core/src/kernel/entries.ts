import { HostLoop } from '../agent/host-loop.js';
import { ResumedRun } from '../agent/resume.js';
import { HOST_RULES, type HostOptions, type HostRun } from '../contract/host.js';
import { CALL_RULES, type CallOptions, NO_OPTIONS } from '../contract/options.js';
import type { Decisions, RunSnapshot } from '../contract/snapshot.js';
import { checkOptions, invalidOption } from '../data/check-options.js';
import { KernelError } from '../data/errors.js';
import { invalidHistory } from '../data/history.js';
import { findMessageProblem } from '../data/history-check.js';
import { isRecord } from '../data/json.js';
import type { ChatMessage, Content } from '../data/message.js';
import type { Callable } from '../pipeline/callable.js';
import type { Registry } from '../pipeline/registry.js';
import { toChatArguments } from '../stages/question.js';
import { CHAT, inlinePrompt } from './prompt-function.js';

/** One call of a kernel's method. */
export interface Entry {
  readonly fn: Callable;
  readonly args: unknown;
  readonly options: CallOptions;
  readonly question?: Content | undefined;
  readonly resumed?: ResumedRun;
  /** For `kernel.run`. */
  readonly host?: HostLoop;
}

export function checkEntry({ fn, args, options }: Entry): void {
  if (options !== NO_OPTIONS) checkOptions('This call', options, CALL_RULES);
  if (!isRecord(args)) {
    throw new KernelError(
      'invalid-arguments',
      `The arguments of "${fn.fullName}" must be an object.`,
    );
  }
  if (fn.kind === 'native' && (options.system !== undefined || options.output)) {
    throw invalidOption(
      `"${fn.fullName}" is a native function, so "system" and "output" would do nothing.`,
    );
  }
}

export function entryOf(
  fn: Callable,
  [args = {}, options = NO_OPTIONS]: readonly unknown[],
): Entry {
  return { fn, args, options: options as CallOptions };
}

export function chatEntry(question: Content, options: CallOptions = NO_OPTIONS): Entry {
  return { fn: CHAT, args: toChatArguments(question), question, options };
}

/** A copy, since the app's loop goes on adding to its own list. */
function toConversation(messages: readonly ChatMessage[]): readonly ChatMessage[] {
  for (const [index, message] of messages.entries()) {
    const problem = findMessageProblem(message);
    if (problem) throw invalidHistory(`messages[${index}] ${problem}`);
  }
  return Object.freeze([...messages]);
}

export function hostEntry(body: (run: HostRun) => unknown, given: HostOptions = NO_OPTIONS): Entry {
  if (typeof body !== 'function')
    throw new KernelError('invalid-arguments', 'run() takes a function.');
  checkOptions('run', given, HOST_RULES);
  const {
    message,
    conversation,
    functions: _functions,
    endsTurn,
    onText: _onText,
    onReasoning: _onReasoning,
    ...options
  } = given;
  if (endsTurn === false && !options.history) {
    throw invalidOption('A turn that goes on in later runs needs a "history".');
  }
  const host = new HostLoop(body, {
    ...given,
    conversation: conversation && toConversation(conversation),
  });
  const args = message === undefined ? {} : toChatArguments(message);
  return { fn: { ...CHAT, work: host }, args, question: message, options, host };
}

export function resumeEntry(
  registry: Registry,
  snapshot: RunSnapshot,
  decisions: Decisions,
  options: CallOptions = NO_OPTIONS,
): Entry {
  checkOptions('resume', options, CALL_RULES);
  const resumed = new ResumedRun(snapshot, decisions);
  const { entry, arguments: args } = resumed.snapshot;
  let fn = CHAT;
  if (entry.kind === 'template') fn = inlinePrompt(entry.template);
  if (entry.kind === 'function') fn = registry.get(entry.name, ' to resume');
  return { fn, args, resumed, options: resumed.options(options) };
}
