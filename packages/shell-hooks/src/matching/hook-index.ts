import { type Dialect, HOOK_EVENTS, type HookEvent } from '../events.js';
import type { HookHandler, LoadedHooks } from '../handler.js';
import { invalidOption } from '../options.js';
import { anyOf, compileMatcher, type Matcher } from './matcher.js';
import { type InputTest, parseRule, type Rule, ToolInput } from './rule.js';
import { renameKeys, type ToolAlias, type ToolDescription, toolNames } from './tool-names.js';

/** A handler whose matcher takes a tool, or a session's source or reason. */
export interface Match {
  readonly handler: HookHandler;
  /** The name that it matched by. */
  readonly name: string;
  /** What the arguments must also pass. */
  readonly tests: readonly InputTest[];
}

interface Entry {
  readonly handler: HookHandler;
  readonly matcher: Matcher | undefined;
  readonly rule: Rule | undefined;
}

const NO_SUBJECT = { claude: [''], copilot: [''] };
const OUTCOME_EVENTS = ['PostToolUse', 'PostToolUseFailure', 'ErrorOccurred'] as const;

function compile(handler: HookHandler): Entry {
  const matcher = handler.matcher ? compileMatcher(handler.matcher, handler.dialect) : undefined;
  return { handler, matcher, rule: handler.if ? parseRule(handler.if) : undefined };
}

function matchNames({ handler, matcher, rule }: Entry, names: readonly string[]): Match | [] {
  const results = names.map((name) => matcher?.(name) ?? true);
  const name = names[results.findIndex(Boolean)];
  if (name === undefined || (rule && !names.some((each) => rule.covers(each)))) return [];
  const tests = [anyOf(results), rule?.test].filter((test) => typeof test === 'function');
  return { handler, name, tests };
}

/** The handlers that one function can meet. Names are matched once, not on each call. */
export class ToolPlan {
  readonly matches: Readonly<Record<HookEvent, readonly Match[]>>;
  /** Some hook wants to hear how a call of this function ends. */
  readonly watchesOutcome: boolean;
  readonly #names: readonly string[];
  readonly #renames: [string, string][];

  constructor(index: HookIndex, tool: ToolDescription, alias: ToolAlias | undefined) {
    const names = {
      claude: toolNames(tool, alias, 'claude'),
      copilot: toolNames(tool, alias, 'copilot'),
    };
    const lists = HOOK_EVENTS.map((event) => [event, index.match(event, names)]);
    this.matches = Object.fromEntries(lists) as ToolPlan['matches'];
    this.watchesOutcome = OUTCOME_EVENTS.some((event) => this.matches[event].length > 0);
    this.#names = names.claude;
    this.#renames = Object.entries(alias?.arguments ?? {});
  }

  /** The arguments under the names that hooks expect. */
  toInput(args: Record<string, unknown>): Record<string, unknown> {
    return renameKeys(args, this.#renames);
  }

  toArguments(input: Record<string, unknown>): Record<string, unknown> {
    return renameKeys(
      input,
      this.#renames.map(([own, expected]) => [expected, own]),
    );
  }

  select(event: HookEvent, args: Record<string, unknown>): readonly Match[] {
    const matches = this.matches[event];
    if (matches.length === 0) return matches;
    let input: ToolInput | undefined;
    return matches.filter(({ tests, handler: { projectDir } }) => {
      for (const test of tests) {
        if (input?.projectDir !== projectDir) {
          input = new ToolInput(this.toInput(args), this.#names, projectDir);
        }
        if (!test(input)) return false;
      }
      return true;
    });
  }
}

const indexes = new WeakMap<readonly HookHandler[], HookIndex>();

/** Compiled once for all the sessions that share what `loadHooks` gave. */
export class HookIndex {
  readonly #entries = new Map<HookEvent, Entry[]>(HOOK_EVENTS.map((event) => [event, []]));
  readonly #plans = new WeakMap<ToolDescription, { key: string; plan: ToolPlan }>();

  static of(hooks: LoadedHooks): HookIndex {
    const handlers = (hooks as LoadedHooks | undefined)?.handlers;
    if (!handlers) throw invalidOption('Expected the hooks that `await loadHooks(paths)` gives.');
    let index = indexes.get(handlers);
    if (!index) {
      index = new HookIndex();
      for (const handler of handlers) index.#entries.get(handler.event)?.push(compile(handler));
      if (Object.isFrozen(handlers)) indexes.set(handlers, index);
    }
    return index;
  }

  has(event: HookEvent): boolean {
    return (this.#entries.get(event) as Entry[]).length > 0;
  }

  match(
    event: HookEvent,
    names: Readonly<Record<Dialect, readonly string[]>> = NO_SUBJECT,
  ): Match[] {
    const entries = this.#entries.get(event) as Entry[];
    return entries.flatMap((entry) => matchNames(entry, names[entry.handler.dialect]));
  }

  planFor(tool: ToolDescription, alias: ToolAlias | undefined): ToolPlan {
    const key = alias ? JSON.stringify(alias) : '';
    let known = this.#plans.get(tool);
    if (known?.key !== key) {
      this.#plans.set(tool, (known = { key, plan: new ToolPlan(this, tool, alias) }));
    }
    return known.plan;
  }
}
