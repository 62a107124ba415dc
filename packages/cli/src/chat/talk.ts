import type {
  Decision,
  Decisions,
  Filter,
  KernelResult,
  KernelStream,
  PausedResult,
  PendingCall,
  RunOptions,
} from 'kernel-filters';
import type { HookSession } from 'kernel-filters/shell-hooks';
import { ExitCode, reportError } from '../exit.js';
import { paint, safeJson } from '../terminal.js';
import { hasTerminal, Keyboard } from './keyboard.js';
import type { Screen } from './screen.js';
import type { Traces } from './traces.js';

/** A kernel, or a hook session around one. */
export type Partner = Pick<HookSession, 'chatStream' | 'resumeStream'>;

interface Question {
  readonly tool: string;
  readonly arguments: unknown;
  readonly reason?: string;
}

const EXIT_CODES: Partial<Record<KernelResult['status'], number>> = {
  blocked: ExitCode.blocked,
  paused: ExitCode.paused,
};

const NO_MORE_REQUESTS: Filter = {
  name: 'cancelled',
  onChatCompletion: (context) => context.block('The user cancelled the turn.'),
};

/** Every call that still waits has had this person's answer, as under a rule that wants two people. */
function needsSomeoneElse(result: KernelResult, answered: readonly PendingCall[]): boolean {
  if (result.status !== 'paused') return false;
  const keyOf = ({ id, pausedBy, arguments: args }: PendingCall): string =>
    JSON.stringify([id, pausedBy, args]);
  const keys = new Set(answered.map(keyOf));
  return result.pending.every((call) => keys.has(keyOf(call)));
}

/** Runs one turn at a time, with its approvals, until it ends or is cancelled. */
export class Talk {
  readonly keyboard = hasTerminal() ? new Keyboard(() => this.cancel()) : undefined;
  readonly #screen: Screen;
  readonly #traces: Traces;
  readonly #options: RunOptions;
  readonly #approver: string;
  #turn = new AbortController();

  constructor(screen: Screen, traces: Traces, options: RunOptions, approver: string) {
    this.#approver = approver;
    this.#screen = screen;
    this.#traces = traces;
    this.#options = { ...options, filters: [...(options.filters ?? []), ...traces.filters] };
  }

  cancel(): void {
    this.#turn.abort();
  }

  /** Resolves to the turn's exit code. */
  async send(partner: Partner, message: string): Promise<number> {
    this.#turn = new AbortController();
    const { signal } = this.#turn;
    const options = { ...this.#options, signal };
    this.#screen.beginTurn();
    let code: number;
    try {
      let result: KernelResult = await this.#read(partner.chatStream(message, options));
      while (result.status === 'paused' && this.keyboard) {
        const { pending, snapshot }: PausedResult = result;
        const decisions = await this.#decide(partner, result);
        result = await this.#read(partner.resumeStream(snapshot, decisions, options));
        if (needsSomeoneElse(result, pending)) break;
      }
      this.#screen.endTurn(result);
      code = EXIT_CODES[result.status] ?? ExitCode.ok;
    } catch (error) {
      this.#screen.endLine();
      if (signal.aborted) this.#screen.note('Cancelled.', 'yellow');
      else reportError(error);
      code = signal.aborted ? ExitCode.interrupted : ExitCode.failed;
    }
    await this.#traces.flush(this.#screen).catch((error: unknown) => {
      reportError(error);
      code ||= ExitCode.failed;
    });
    return code;
  }

  /** Only "y" or "yes" approves. Ctrl-C and Ctrl-D cancel the turn. */
  async confirm(question: Question, signal: AbortSignal = this.#turn.signal): Promise<boolean> {
    const { tool, arguments: args, reason } = question;
    if (!this.keyboard) {
      this.#screen.note(`A hook asks about ${tool}, and there is no terminal to ask at.`, 'yellow');
      return false;
    }
    const answer = await this.keyboard.question(() => {
      if (reason) this.#screen.note(reason, 'yellow');
      this.#screen.note(`${tool} ${safeJson(args)}`, 'bold');
      return paint('yellow', 'Allow this call? [y/N] ', process.stderr);
    }, signal);
    if (typeof answer === 'string') return /^y(es)?$/i.test(answer.trim());
    if (!signal.aborted) this.cancel();
    return false;
  }

  async #read<Value>(stream: KernelStream<Value>): Promise<KernelResult<Value>> {
    for await (const event of stream) this.#screen.show(event);
    return stream.result;
  }

  async #decide(partner: Partner, { pending, snapshot }: PausedResult): Promise<Decisions> {
    const { signal } = this.#turn;
    const answers: [string, Decision][] = [];
    for (const { id, name, arguments: args, reason } of pending) {
      const approved = await this.confirm({ tool: name, arguments: args, reason });
      answers.push([id, { approved, by: this.#approver }]);
    }
    if (!signal.aborted) return Object.fromEntries(answers);
    // The history must say that these calls did not run, rather than that they wait.
    const denials = Object.fromEntries(pending.map(({ id }) => [id, false]));
    const filters = [...(this.#options.filters ?? []), NO_MORE_REQUESTS];
    await partner.resumeStream(snapshot, denials, { ...this.#options, filters }).result;
    throw signal.reason;
  }
}
