import { raceAbort } from 'kernel-filters';
import type { HookEvent } from '../events.js';
import { describeSource, type LoadedHooks } from '../handler.js';
import { HookIndex, type Match } from '../matching/hook-index.js';
import type { ShellHooksOptions } from '../options.js';
import { toLaunch } from './launch.js';
import { type Facts, toPayload } from './payload.js';
import { runProcess } from './process.js';
import { readOutput } from './read-output.js';
import type { HookReport } from './report.js';
import { combine, type Verdict } from './verdict.js';

/** What lasts from one turn to the next. */
export interface Conversation {
  readonly id: string;
  /** Context from `async` hooks, for the next turn. */
  readonly notes: string[];
  /** What SessionStart hooks exported. */
  env: Readonly<Record<string, string>>;
}

export const newConversation = (id: string = crypto.randomUUID()): Conversation => ({
  id,
  notes: [],
  env: {},
});

export interface Occasion extends Facts {
  readonly conversation: Conversation;
  readonly signal?: AbortSignal;
  /** The hooks' `CLAUDE_ENV_FILE`. */
  readonly envFile?: string;
}

const MAX_PARALLEL = 16;
const MAX_IN_BACKGROUND = 64;
const MAX_PENDING_NOTES = 100;

function warn(message: string): void {
  const options = { type: 'KernelFiltersWarning', code: 'KERNEL_FILTERS_HOOK_FAILED' };
  process.emitWarning(message.replace(/\p{Cc}+/gu, ' '), options);
}

function warnOfFault({ handler, fault }: HookReport): void {
  if (!fault) return;
  warn(`The hook at ${describeSource(handler)} ${fault}. Pass onReport to see its output.`);
}

/** Starts the hooks that match, and keeps track of those in the background. */
export class HookRunner {
  readonly index: HookIndex;
  readonly options: ShellHooksOptions;
  readonly #background = new Set<Promise<void>>();

  constructor(hooks: LoadedHooks, options: ShellHooksOptions) {
    this.index = HookIndex.of(hooks);
    this.options = options;
  }

  /** For an event that has no tool. `subject` is a session's source, or the reason why it ends. */
  fireEvent(event: HookEvent, occasion: Occasion, subject = ''): Promise<Verdict> {
    // A session that ends normally has the reason `other` in Claude Code, `complete` in Copilot CLI.
    const names = {
      claude: subject === 'complete' ? ['other', subject] : [subject],
      copilot: subject === 'startup' ? ['new', subject] : [subject],
    };
    return this.fire(this.index.match(event, names), occasion);
  }

  async fire(matches: readonly Match[], occasion: Occasion): Promise<Verdict> {
    await this.startBackground(matches, occasion);
    const awaited = matches.filter(({ handler }) => !handler.async);
    return this.combine(await this.run(awaited, occasion));
  }

  combine(reports: readonly HookReport[]): Verdict {
    return reports.length === 0 ? {} : combine(reports, this.options.failOpen ?? false);
  }

  /** As on their hosts, PascalCase hooks run side by side and camelCase ones in turn. */
  async run(matches: readonly Match[], occasion: Occasion): Promise<HookReport[]> {
    const reports = new Map<Match, HookReport>();
    const inTurn = matches.filter(({ handler }) => handler.dialect === 'copilot');
    const sideBySide = matches.filter(({ handler }) => handler.dialect === 'claude');
    const work = async (queue: Iterable<Match>): Promise<void> => {
      for (const match of queue) reports.set(match, await this.#runOne(match, occasion));
    };
    const shared = sideBySide.values();
    await Promise.all([work(inTurn), ...sideBySide.slice(0, MAX_PARALLEL).map(() => work(shared))]);
    return matches.map((match) => this.#report(reports.get(match) as HookReport));
  }

  /** They outlive the run and its signal, and decide nothing. Waits only for room to start them. */
  async startBackground(matches: readonly Match[], occasion: Occasion): Promise<void> {
    for (const match of matches) {
      if (!match.handler.async) continue;
      while (this.#background.size >= MAX_IN_BACKGROUND) {
        const oneEnded = Promise.race(this.#background);
        await (occasion.signal ? raceAbort(oneEnded, occasion.signal) : oneEnded);
      }
      this.#track(this.#runInBackground(match, { ...occasion, signal: undefined }));
    }
  }

  /** Cleans up now, or else in the background once the hooks that run there have ended. */
  async afterBackground(cleanUp: () => Promise<void>): Promise<void> {
    if (this.#background.size === 0) return cleanUp();
    this.#track(Promise.all(this.#background).then(cleanUp));
  }

  async settled(): Promise<void> {
    while (this.#background.size > 0) await Promise.all(this.#background);
  }

  #track(work: Promise<void>): void {
    const done = work
      .catch((error: unknown) => warn(`An async hook could not be finished: ${String(error)}`))
      .finally(() => this.#background.delete(done));
    this.#background.add(done);
  }

  async #runInBackground(match: Match, occasion: Occasion): Promise<void> {
    const report = this.#report(await this.#runOne(match, occasion));
    const said = [report.context, report.message, report.decision === 'deny' && report.reason];
    const { notes } = occasion.conversation;
    notes.push(...said.filter((text) => typeof text === 'string'));
    notes.splice(0, notes.length - MAX_PENDING_NOTES);
  }

  async #runOne(match: Match, occasion: Occasion): Promise<HookReport> {
    const { handler, name } = match;
    const { conversation, signal, call, envFile } = occasion;
    const launch = toLaunch(handler, {
      ...this.options.env,
      ...conversation.env,
      CLAUDE_ENV_FILE: envFile,
      CLAUDE_CODE_SESSION_ID: conversation.id,
      CLAUDE_TOOL_NAME: call && name,
    });
    const payload = toPayload(match, conversation.id, occasion);
    const start = performance.now();
    const ended = await runProcess(launch, payload, handler.timeoutMs, signal);
    const { exitCode, stdout, stderr } = ended;
    const durationMs = Math.round(performance.now() - start);
    return { handler, ...readOutput(handler.event, ended), exitCode, stdout, stderr, durationMs };
  }

  #report(report: HookReport): HookReport {
    (this.options.onReport ?? warnOfFault)(report);
    return report;
  }
}
