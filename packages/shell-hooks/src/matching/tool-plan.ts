import { isDeepStrictEqual } from 'node:util';
import type { Arguments } from 'kernel-filters';
import { HOOK_EVENTS, type HookEvent, TOOL_EVENTS } from '../events.js';
import { toHookData } from '../hook-data.js';
import type { HookIndex, Match, Names } from './hook-index.js';
import { toAbsolutePath } from './path-pattern.js';
import { parseCommandLine, type SimpleCommand } from './shell-commands.js';
import type { CallFacts } from './specifier.js';
import {
  isFileTool,
  renameKeys,
  type ToolAlias,
  type ToolDescription,
  toolNames,
} from './tool-names.js';

const CALL_EVENTS = [...TOOL_EVENTS, 'ErrorOccurred'] as const;
const FILE_KEYS = ['file_path', 'notebook_path'];

/** One call's arguments. However many rules ask, its command line is parsed once. */
export class PlannedCall implements CallFacts {
  readonly plan: ToolPlan;
  readonly arguments: Arguments;
  /** The arguments under the names that hooks expect. */
  readonly input: Arguments;
  #parsed: { readonly commands: SimpleCommand[] | undefined } | undefined;

  constructor(plan: ToolPlan, args: Arguments) {
    this.plan = plan;
    this.arguments = args;
    this.input = renameKeys(args, plan.renames);
  }

  get names(): readonly string[] {
    return this.plan.names.claude;
  }

  get commands(): SimpleCommand[] | undefined {
    this.#parsed ??= { commands: parseCommandLine(this.input.command as string) };
    return this.#parsed.commands;
  }

  select(event: HookEvent): Match[] {
    return this.plan.matches[event].filter((match) => this.#passes(match));
  }

  /** Whether any hook may want to hear of this call. */
  get isOfInterest(): boolean {
    return this.plan.callMatches.some((match) => this.#passes(match));
  }

  #passes({ test, handler }: Match): boolean {
    return test === true || test(this, handler.projectDir);
  }

  /** The JSON data that a hook reads. */
  shownTo({ name, handler }: Match): Arguments {
    const hasFiles = isFileTool(name) || this.names.some(isFileTool);
    const entries = Object.entries(this.input).map(([key, value]) => {
      const isPath = hasFiles && FILE_KEYS.includes(key) && typeof value === 'string';
      return [key, isPath ? toAbsolutePath(value, handler.projectDir) : toHookData(value)];
    });
    return Object.fromEntries(entries) as Arguments;
  }

  /**
   * The arguments that a hook's `updatedInput` asks for, or nothing if it changes none. A value that
   * the hook only handed back stays as it was: a relative path, a date or a bigint.
   */
  rewrittenBy(match: Match, updatedInput: Arguments): Arguments | undefined {
    const shown = this.shownTo(match);
    if (isDeepStrictEqual(updatedInput, shown)) return undefined;
    const entries = Object.entries(updatedInput).map(([key, value]) => {
      return [key, isDeepStrictEqual(value, shown[key]) ? this.input[key] : value];
    });
    const renamesBack = this.plan.renames.map(([own, expected]) => [expected, own] as const);
    return renameKeys(Object.fromEntries(entries) as Arguments, renamesBack);
  }
}

/** The handlers that one function can meet. Names are matched once, not on each call. */
export class ToolPlan {
  readonly fullName: string;
  readonly names: Names;
  readonly matches: Readonly<Record<HookEvent, readonly Match[]>>;
  /** Those of the events around a call, together. */
  readonly callMatches: readonly Match[];
  /** From the function's argument names to those that hooks expect. */
  readonly renames: readonly [string, string][];

  constructor(index: HookIndex, tool: ToolDescription, alias?: ToolAlias) {
    this.fullName = tool.fullName;
    this.names = {
      claude: toolNames(tool, alias, 'claude'),
      copilot: toolNames(tool, alias, 'copilot'),
    };
    const lists = HOOK_EVENTS.map((event) => [event, index.match(event, this.names)]);
    this.matches = Object.fromEntries(lists) as ToolPlan['matches'];
    this.callMatches = CALL_EVENTS.flatMap((event) => this.matches[event]);
    this.renames = Object.entries(alias?.arguments ?? {});
  }

  callWith(args: Arguments): PlannedCall {
    return new PlannedCall(this, args);
  }
}
