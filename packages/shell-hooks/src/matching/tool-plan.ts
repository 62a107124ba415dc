import type { Arguments } from 'kernel-filters';
import { HOOK_EVENTS, type HookEvent } from '../events.js';
import type { HookIndex, Match } from './hook-index.js';
import type { CallFacts } from './rule.js';
import { parseCommandLine, type SimpleCommand } from './shell-commands.js';
import { renameKeys, type ToolAlias, type ToolDescription, toolNames } from './tool-names.js';

const CALL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'ErrorOccurred'] as const;

/** One call's arguments. However many rules ask, its command line is parsed once. */
export class PlannedCall implements CallFacts {
  readonly plan: ToolPlan;
  readonly arguments: Arguments;
  /** The arguments under the names that hooks expect. */
  readonly input: Arguments;
  #parsed: { readonly commands: SimpleCommand[] | undefined } | undefined;

  constructor(plan: ToolPlan, args: Arguments, input: Arguments) {
    this.plan = plan;
    this.arguments = args;
    this.input = input;
  }

  get names(): readonly string[] {
    return this.plan.names;
  }

  get commands(): SimpleCommand[] | undefined {
    return (this.#parsed ??= { commands: parseCommandLine(this.input.command as string) }).commands;
  }

  select(event: HookEvent): Match[] {
    return this.plan.matches[event].filter(
      ({ test, handler }) => !test || test(this, handler.projectDir),
    );
  }

  /** Whether any hook may want to hear of this call. */
  get isOfInterest(): boolean {
    return this.plan.callMatches.some(
      ({ test, handler }) => !test || test(this, handler.projectDir),
    );
  }
}

/** The handlers that one function can meet. Names are matched once, not on each call. */
export class ToolPlan {
  readonly matches: Readonly<Record<HookEvent, readonly Match[]>>;
  /** Those of the events around a call, together. */
  readonly callMatches: readonly Match[];
  readonly names: readonly string[];
  readonly #renames: [string, string][];

  constructor(index: HookIndex, tool: ToolDescription, alias: ToolAlias | undefined) {
    const names = {
      claude: toolNames(tool, alias, 'claude'),
      copilot: toolNames(tool, alias, 'copilot'),
    };
    const lists = HOOK_EVENTS.map((event) => [event, index.match(event, names)]);
    this.matches = Object.fromEntries(lists) as ToolPlan['matches'];
    this.callMatches = CALL_EVENTS.flatMap((event) => this.matches[event]);
    this.names = names.claude;
    this.#renames = Object.entries(alias?.arguments ?? {});
  }

  callWith(args: Arguments): PlannedCall {
    return new PlannedCall(this, args, renameKeys(args, this.#renames));
  }

  /** A hook's rewrite, under the function's own names. */
  toArguments(input: Arguments): Arguments {
    return renameKeys(
      input,
      this.#renames.map(([own, expected]) => [expected, own]),
    );
  }
}
