import { invalidOption } from 'kernel-filters';
import { type Dialect, HOOK_EVENTS, type HookEvent } from '../events.js';
import type { HookHandler, LoadedHooks } from '../handler.js';
import { anyOf, compileMatcher } from './matcher.js';
import { compileRule, type Matcher, parseRule } from './rule.js';
import type { InputTest } from './specifier.js';

/** A handler whose matcher takes a tool, or a session's source or reason. */
export interface Match {
  readonly handler: HookHandler;
  /** The name that it matched by. */
  readonly name: string;
  /** What the arguments must also pass. */
  readonly test: true | InputTest;
}

export interface Entry {
  readonly handler: HookHandler;
  readonly matcher: Matcher;
  /** The handler's `if`. */
  readonly rule: Matcher;
}

/** What a subject is called, under each spelling of an event. */
export type Names = Readonly<Record<Dialect, readonly string[]>>;

const NO_SUBJECT: Names = { claude: [''], copilot: [''] };

const ANYTHING: Matcher = () => true;

function compile(handler: HookHandler): Entry {
  const matcher = handler.matcher && compileMatcher(handler.matcher, handler.dialect);
  const rule = handler.if && parseRule(handler.if);
  return { handler, matcher: matcher || ANYTHING, rule: rule ? compileRule(rule) : ANYTHING };
}

function allOf(first: true | InputTest, second: true | InputTest): true | InputTest {
  if (first === true) return second;
  if (second === true) return first;
  return (call, projectDir) => first(call, projectDir) && second(call, projectDir);
}

export function matchNames(
  { handler, matcher, rule }: Entry,
  names: readonly string[],
): Match | undefined {
  const results = names.map(matcher);
  const byMatcher = anyOf(results);
  const byRule = byMatcher && anyOf(names.map(rule));
  if (!byMatcher || !byRule) return undefined;
  const name = names[results.findIndex(Boolean)] as string;
  return { handler, name, test: allOf(byMatcher, byRule) };
}

const indexes = new WeakMap<readonly HookHandler[], HookIndex>();

/** Compiled once for all the sessions that share what `loadHooks` gave. */
export class HookIndex {
  readonly hasAsync: boolean;
  readonly #entries = new Map<HookEvent, Entry[]>(HOOK_EVENTS.map((event) => [event, []]));

  private constructor(handlers: readonly HookHandler[]) {
    this.hasAsync = handlers.some((handler) => handler.async);
    for (const handler of handlers) this.#entries.get(handler.event)?.push(compile(handler));
  }

  static of(hooks: LoadedHooks | undefined): HookIndex {
    const handlers = hooks?.handlers;
    if (!handlers) throw invalidOption('Expected the hooks that `await loadHooks(paths)` gives.');
    const index = indexes.get(handlers) ?? new HookIndex(handlers);
    if (Object.isFrozen(handlers)) indexes.set(handlers, index);
    return index;
  }

  entriesOf(event: HookEvent): readonly Entry[] {
    return this.#entries.get(event) ?? [];
  }

  has(event: HookEvent): boolean {
    return this.entriesOf(event).length > 0;
  }

  match(event: HookEvent, names: Names = NO_SUBJECT): Match[] {
    return this.entriesOf(event).flatMap(
      (entry) => matchNames(entry, names[entry.handler.dialect]) ?? [],
    );
  }
}
