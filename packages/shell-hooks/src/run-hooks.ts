import { checkOptions, invalidOption, optionRule } from 'kernel-filters';
import { planForName } from './checking/named-tool.js';
import { findEvent, HOOK_EVENTS, type HookEvent, TOOL_EVENTS } from './events.js';
import type { LoadedHooks } from './handler.js';
import { FILTER_RULES, SIGNAL_RULE, type ShellHooksOptions } from './options.js';
import { judge } from './running/judgement.js';
import type { HookReport } from './running/report.js';
import { HookRunner, newConversation, type Occasion } from './running/runner.js';
import { fireSessionStart } from './running/session-start.js';
import { encodeResult } from './running/tool-result.js';
import type { Verdict } from './running/verdict.js';

/** A made-up event. Each event reads the fields that it has. */
export interface TrialEvent extends Pick<ShellHooksOptions, 'failOpen' | 'env'> {
  /** The tool's full name, a host's name for it such as `Bash`, or the subagent's. */
  readonly tool?: string;
  readonly input?: Record<string, unknown>;
  /** The tool's result, or the model's answer. */
  readonly result?: unknown;
  readonly prompt?: string;
  readonly error?: string;
  /** What a SessionStart or SessionEnd matcher sees. */
  readonly source?: string;
  readonly signal?: AbortSignal;
}

export interface TrialResult extends Verdict {
  readonly event: HookEvent;
  /** One for each hook that ran, `async` ones included. */
  readonly reports: readonly HookReport[];
}

const RULES = {
  tool: optionRule.string,
  input: optionRule.object,
  result: { expected: 'any value', test: () => true },
  prompt: optionRule.string,
  error: optionRule.string,
  source: optionRule.string,
  signal: SIGNAL_RULE,
  failOpen: FILTER_RULES.failOpen,
  env: FILTER_RULES.env,
};

async function fire(runner: HookRunner, event: HookEvent, trial: TrialEvent): Promise<Verdict> {
  const { tool, input = {}, result = '', source } = trial;
  const occasion: Occasion = {
    conversation: newConversation(),
    signal: trial.signal,
    callId: 'trial',
    prompt: trial.prompt ?? '',
    result: event === 'PostToolUse' ? await encodeResult(result) : undefined,
    answer: typeof result === 'string' ? result : '',
    error: trial.error ?? 'A made-up error.',
    errorContext: 'system',
  };
  if (event === 'SessionStart') return fireSessionStart(runner, occasion, source ?? 'startup');
  if (event === 'SessionEnd') return runner.fireEvent(event, occasion, source ?? 'complete');
  if (event === 'SubagentStop') {
    const plan = planForName(runner.index, tool ?? 'agent', event);
    return runner.fire(plan.matches[event], occasion);
  }
  if (!TOOL_EVENTS.includes(event)) return runner.fireEvent(event, occasion);
  if (!tool) throw invalidOption(`${event} needs the name of a tool.`);
  const call = planForName(runner.index, tool, event).callWith(input);
  if (event !== 'PreToolUse') {
    return runner.fire(call.select(event), { ...occasion, call, durationMs: 0 });
  }
  const { call: _, rewrite, ...verdict } = await judge(runner, call, occasion, (args) => args);
  return { ...verdict, updatedInput: rewrite };
}

/**
 * Runs the hooks that match one made-up event, without a kernel. The hooks really run; no tool does.
 *
 * @example const { decision } = await runHooks(hooks, 'PreToolUse', { tool: 'Bash', input: { command: 'git push' } });
 */
export async function runHooks(
  hooks: LoadedHooks,
  eventName: string,
  trial: TrialEvent = {},
): Promise<TrialResult> {
  checkOptions('runHooks', trial, RULES);
  const event = findEvent(String(eventName));
  if (!event) {
    throw invalidOption(`Unknown event "${eventName}". Valid: ${HOOK_EVENTS.join(', ')}.`);
  }
  const reports: HookReport[] = [];
  const onReport = (report: HookReport): void => void reports.push(report);
  const runner = new HookRunner(hooks, { failOpen: trial.failOpen, env: trial.env, onReport });
  const verdict = await fire(runner, event, trial);
  await runner.settled();
  return { event, ...verdict, reports };
}
