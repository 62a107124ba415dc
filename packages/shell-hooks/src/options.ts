import { optionRule } from 'kernel-filters';
import type { ToolAliases } from './matching/tool-names.js';
import type { HookReport } from './running/report.js';

/** A hook wants a person to confirm a tool call. */
export interface AskRequest {
  /** The function's full name. */
  readonly tool: string;
  /** The arguments that will run, after any rewrite. */
  readonly arguments: Readonly<Record<string, unknown>>;
  readonly reason: string;
  readonly state: Readonly<Record<string, unknown>>;
  readonly signal: AbortSignal;
}

export interface ShellHooksOptions {
  /** Only `true` lets the call run. Without this callback, `ask` denies. */
  readonly ask?: (request: AskRequest) => boolean | Promise<boolean>;
  /** From a function's full name to the name that hooks know it by: `{ 'shell.run': 'Bash' }`. */
  readonly toolAliases?: ToolAliases;
  /** A guard that fails lets the work go on, as in Claude Code. Default `false`. */
  readonly failOpen?: boolean;
  /** Extra variables for every hook. */
  readonly env?: Readonly<Record<string, string>>;
  /** Called for each hook that ran. Without it, a hook's failure is a process warning. */
  readonly onReport?: (report: HookReport) => void;
}

const STRINGS = optionRule.recordOf(optionRule.string);
const ALIAS = optionRule.shape({ name: optionRule.required(optionRule.name), arguments: STRINGS });

export const FILTER_RULES = {
  ask: optionRule.function,
  toolAliases: optionRule.recordOf(optionRule.anyOf(optionRule.name, ALIAS)),
  failOpen: optionRule.boolean,
  env: STRINGS,
  onReport: optionRule.function,
};

export const SIGNAL_RULE = optionRule.having('throwIfAborted', 'an AbortSignal');
