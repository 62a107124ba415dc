import {
  ChatHistory,
  checkOptions,
  type Content,
  type Decisions,
  invalidOption,
  type Kernel,
  KernelError,
  type KernelResult,
  type KernelState,
  type KernelStream,
  optionRule,
  type RunOptions,
  type RunSnapshot,
} from 'kernel-filters';
import { createFilter } from './filter/shell-hooks-filter.js';
import type { LoadedHooks } from './handler.js';
import { ToolPlanner } from './matching/tool-planner.js';
import { FILTER_RULES, SIGNAL_RULE, type ShellHooksOptions } from './options.js';
import { type Conversation, HookRunner, newConversation } from './running/runner.js';
import { fireSessionStart } from './running/session-start.js';

export interface SessionOptions<State = KernelState> extends ShellHooksOptions {
  /** A conversation to go on with. */
  readonly history?: ChatHistory;
  /** The hooks' `session_id`. Default: a random UUID. */
  readonly id?: string;
  /** The `state` of each turn that gives none. */
  readonly state?: State;
  /** Cancels the start. */
  readonly signal?: AbortSignal;
}

export type TurnOptions<State = KernelState> = Omit<RunOptions<State>, 'history'>;

/** The methods are the kernel's, with the session's history and hooks. */
export interface HookSession<State = KernelState> {
  readonly id: string;
  readonly history: ChatHistory;
  /** What SessionStart hooks exported through `CLAUDE_ENV_FILE`. Give it to your shell tool. */
  readonly env: Readonly<Record<string, string>>;
  readonly chat: (message: Content, options?: TurnOptions<State>) => Promise<KernelResult<string>>;
  readonly chatStream: (message: Content, options?: TurnOptions<State>) => KernelStream<string>;
  readonly resume: (
    snapshot: RunSnapshot,
    decisions: Decisions,
    options?: TurnOptions<State>,
  ) => Promise<KernelResult>;
  readonly resumeStream: (
    snapshot: RunSnapshot,
    decisions: Decisions,
    options?: TurnOptions<State>,
  ) => KernelStream;
  /** Cancels a running turn, runs SessionEnd once, and waits for the `async` hooks. */
  readonly close: (reason?: string) => Promise<void>;
}

const RULES = {
  ...FILTER_RULES,
  history: optionRule.having('addUserMessage', 'a ChatHistory'),
  id: optionRule.string,
  state: optionRule.object,
  signal: SIGNAL_RULE,
};

/** Returns the hooks' context. */
async function runStart(
  runner: HookRunner,
  conversation: Conversation,
  { history, signal }: SessionOptions<unknown>,
): Promise<string | undefined> {
  signal?.throwIfAborted();
  if (!runner.index.has('SessionStart')) return undefined;
  const source = history?.messages.some(({ role }) => role === 'user') ? 'resume' : 'startup';
  const verdict = await fireSessionStart(runner, { conversation, signal }, source);
  const refusal = verdict.stopReason ?? (verdict.decision === 'deny' ? verdict.reason : undefined);
  if (refusal === undefined) return verdict.context;
  throw new KernelError('session-refused', `A SessionStart hook refused the session: ${refusal}`);
}

/**
 * Runs SessionStart, and gives a conversation whose turns meet the hooks. The kernel is not changed.
 *
 * @example const session = await startSession(kernel, hooks, { toolAliases: { 'shell.run': 'Bash' } });
 */
export async function startSession<State extends object = KernelState>(
  kernel: Kernel<State>,
  hooks: LoadedHooks,
  options: SessionOptions<State> = {},
): Promise<HookSession<State>> {
  checkOptions('startSession', options, RULES);
  const runner = new HookRunner(hooks, options);
  const planner = new ToolPlanner(runner.index, options.toolAliases);
  planner.check(kernel.functions);
  const { history = new ChatHistory(), state } = options;
  const conversation = newConversation(options.id);
  const startContext = await runStart(runner, conversation, options);
  const addStartContext = (): void => {
    if (!startContext || history.messages.some(({ content }) => content === startContext)) return;
    // Some models refuse a system message that follows an answer.
    const firstTurn = history.messages.findIndex(({ role }) => role !== 'system');
    const at = firstTurn === -1 ? history.length : firstTurn;
    history.splice(at, 0, { role: 'system', content: startContext });
  };
  addStartContext();

  const closing = new AbortController();
  // Per call, not on a clone: a filter that joins the kernel later must not be skipped.
  const filter = createFilter({
    runner,
    planner,
    isTurn: (call) => call.history === history,
    conversationOf: () => conversation,
  });

  function forTurn(given: TurnOptions<State> = {}): RunOptions {
    if (((given as RunOptions).history ?? history) !== history) {
      throw invalidOption('A session has one history. Pass it to startSession().');
    }
    return {
      ...given,
      state: given.state ?? state,
      history,
      signal: given.signal ? AbortSignal.any([given.signal, closing.signal]) : closing.signal,
      filters: [...(given.filters ?? []), filter],
    } as unknown as RunOptions;
  }

  function forChat(given: TurnOptions<State> | undefined): RunOptions {
    if (history.length === 0) addStartContext();
    return forTurn(given);
  }

  /** A session that has had no turn takes over the conversation that the snapshot holds. */
  function forResume(given: TurnOptions<State> | undefined): RunOptions {
    if (history.length === 1 && history.at(0)?.content === startContext) history.reset();
    return forTurn(given);
  }

  async function close(reason: string): Promise<void> {
    closing.abort(new KernelError('session-closed', 'The session is closed.'));
    try {
      await runner.fireEvent('SessionEnd', { conversation }, reason);
    } finally {
      await runner.settled();
    }
  }

  // A turn may take its state from the session, which the kernel's types cannot know.
  const untyped = kernel as unknown as Kernel;
  let closed: Promise<void> | undefined;
  return {
    id: conversation.id,
    history,
    env: conversation.env,
    chat: async (message, given) => untyped.chat(message, forChat(given)),
    chatStream: (message, given) => untyped.chatStream(message, forChat(given)),
    resume: async (snapshot, decisions, given) =>
      untyped.resume(snapshot, decisions, forResume(given)),
    resumeStream: (snapshot, decisions, given) =>
      untyped.resumeStream(snapshot, decisions, forResume(given)),
    close(reason) {
      closed ??= close(typeof reason === 'string' ? reason : 'complete');
      return closed;
    },
  };
}
