import { distance } from 'fastest-levenshtein';
import { KernelError } from 'kernel-filters';
import {
  dialectOf,
  findEvent,
  findNearGuard,
  HOOK_EVENTS,
  type HookEvent,
  isGuard,
  isHostOnlyEvent,
  spell,
} from '../events.js';
import { describeSource, type HookHandler, type HookWarning } from '../handler.js';
import { findSlip, holdsRule } from '../matching/matcher.js';
import type { HookFile } from './find-files.js';
import { findHostIssues } from './host-issues.js';
import type { JsonNode } from './json-file.js';
import {
  optionalText,
  readCommand,
  readCondition,
  readEnv,
  readMatcher,
  readTiming,
} from './read-handler.js';

interface EventKey {
  readonly event: HookEvent;
  readonly spelling: string;
}

const HOST_TYPES = ['http', 'prompt', 'agent', 'mcp_tool'];

/** A key that is far from "hooks", such as "disabledHooks", parks its guards on purpose. */
const isMisspeltHooksKey = (key: string, node: JsonNode): boolean =>
  /^[a-z]/i.test(key) &&
  distance(key.toLowerCase(), 'hooks') <= 2 &&
  node.entries.some(([spelling]) => findNearGuard(spelling));

/** Repeated keys all count, and so does an event outside `hooks`: a guard must not vanish. */
function eventsOf(parent: JsonNode, isInside = false): [string, JsonNode][] {
  return parent.entries.flatMap(([key, node]): [string, JsonNode][] => {
    if (key === 'hooks') {
      if (node.type === 'object' || node.type === 'null') return eventsOf(node, true);
      throw node.error('It must be an object whose keys are events.');
    }
    if (isInside || findEvent(key) || findNearGuard(key)) return [[key, node]];
    if (!isMisspeltHooksKey(key, node)) return [];
    throw node.error('The guards in it would never run. Did you mean "hooks"?');
  });
}

/** Walks one file's events, groups and handlers. */
export class FileReader {
  readonly handlers: HookHandler[] = [];
  readonly warnings: HookWarning[] = [];
  readonly #file: HookFile;
  readonly #projectDir: string;
  #env: Record<string, string> = {};

  constructor(file: HookFile, projectDir: string) {
    this.#file = file;
    this.#projectDir = projectDir;
  }

  read(): void {
    const { root } = this.#file;
    if (root.type !== 'object') throw root.error('Expected an object with a "hooks" key.');
    const disabled = root.get('disableAllHooks');
    if (disabled?.value === true) return this.#warn(disabled, 'No hook of this file runs.');
    const version = root.get('version');
    // A plugin's manifest has a version of its own, such as "1.2.0".
    if (typeof version?.value === 'number' && version.value !== 1) {
      throw version.error('This release reads version 1.');
    }
    const events = eventsOf(root);
    if (events.length === 0) return this.#warn(root, 'It defines no hooks.', 'suspicious');
    this.#env = readEnv(root);
    const spellings = new Set(events.map(([spelling]) => spelling));
    for (const [spelling, node] of events) this.#readEvent(spelling, node, spellings);
  }

  #readUnknownEvent(spelling: string, node: JsonNode): void {
    const unknown = `Unknown event "${spelling}".`;
    const guard = findNearGuard(spelling);
    if (guard) throw node.error(`${unknown} Did you mean "${spell(guard, dialectOf(spelling))}"?`);
    if (isHostOnlyEvent(spelling)) this.#warn(node, `The event "${spelling}" never fires here.`);
    else this.#warn(node, `${unknown} Valid: ${HOOK_EVENTS.join(', ')}.`);
  }

  #readEvent(spelling: string, node: JsonNode, spellings: ReadonlySet<string>): void {
    const event = findEvent(spelling);
    if (!event) return this.#readUnknownEvent(spelling, node);
    const usual = spell(event, dialectOf(spelling));
    // Files that serve several tools repeat their handlers under each tool's name for the event.
    if (spelling !== usual && spellings.has(usual) && dialectOf(spelling) === 'copilot') {
      return this.#warn(node, `"${spelling}" is no event, and the file has "${usual}" too.`);
    }
    if (spelling !== usual) {
      const problem = `"${spelling}" runs as ${event} here. Claude Code and Copilot CLI need "${usual}".`;
      this.#warn(node, problem, 'not-portable');
    }
    const key = { event, spelling };
    this.#each(node, event, (entry) => {
      const lists = entry.entries.filter(([name]) => name === 'hooks');
      if (lists.length === 0) return this.#readHandler(entry, key);
      for (const [, list] of lists) {
        this.#each(list, event, (handler) => this.#readHandler(handler, key, entry));
      }
    });
  }

  #each(list: JsonNode, event: HookEvent, read: (item: JsonNode) => void): void {
    this.#tolerate(event, list, () => {
      if (list.type !== 'array') throw list.error('It must be an array.');
    });
    for (const item of list.items) {
      this.#tolerate(event, item, () => {
        if (item.type !== 'object') throw item.error('It must be an object.');
        this.#checkKeys(item);
        read(item);
      });
    }
  }

  /** A malformed guard fails the load. Anything else that is malformed is left out alone. */
  #tolerate(event: HookEvent, node: JsonNode, read: () => void): void {
    try {
      read();
    } catch (error) {
      if (isGuard(event) || !(error instanceof KernelError)) throw error;
      this.warnings.push({ ...node.source, kind: 'skipped', message: error.message });
    }
  }

  #readHandler(node: JsonNode, { event, spelling }: EventKey, group?: JsonNode): void {
    const type = optionalText(node, 'type') ?? 'command';
    if (type !== 'command') {
      const isTypo = !HOST_TYPES.includes(type) && (node.get('command') ?? node.get('bash'));
      if (isTypo) throw node.error(`Unknown type "${type}". A command needs "type": "command".`);
      return this.#warn(node, `A handler of type "${type}" does not run here.`);
    }
    const command = readCommand(node);
    if (!command) return this.#warn(node, 'It has no command for this operating system.');
    const dialect = dialectOf(spelling);
    const matcherNode = node.get('matcher') ?? group?.get('matcher');
    const handler = {
      ...node.source,
      event,
      spelling,
      dialect,
      matcher: readMatcher(matcherNode, event),
      if: readCondition(node, event),
      ...command,
      cwd: optionalText(node, 'cwd'),
      env: { ...this.#env, ...readEnv(node) },
      ...readTiming(node, event, dialect),
      projectDir: this.#projectDir,
      pluginRoot: this.#file.pluginRoot,
    };
    this.handlers.push({ ...handler, hostIssues: findHostIssues(handler, node, group) });
    if (matcherNode && handler.matcher) this.#checkMatcher(matcherNode, handler.matcher);
  }

  /** Hosts have keys of their own, so only a near miss of `matcher` counts as a slip. */
  #checkKeys(entry: JsonNode): void {
    for (const [key, node] of entry.entries) {
      if (key === 'matcher' || !/^match(er|e?s|ers)?$/i.test(key)) continue;
      this.#warn(node, `"${key}" is ignored. Did you mean "matcher"?`, 'suspicious');
    }
  }

  #checkMatcher(node: JsonNode, matcher: string): void {
    if (this.warnings.at(-1)?.path === node.source.path) return;
    if (holdsRule(matcher)) {
      const problem =
        `"${matcher}" works here, and never fires in Claude Code or Copilot CLI. ` +
        'There, use the tool name as "matcher" and the rule as the handler\'s "if".';
      this.#warn(node, problem, 'not-portable');
    }
    const slip = findSlip(matcher);
    if (slip) this.#warn(node, slip, 'suspicious');
  }

  #warn({ source }: JsonNode, problem: string, kind: HookWarning['kind'] = 'skipped'): void {
    this.warnings.push({ ...source, kind, message: `${describeSource(source)}: ${problem}` });
  }
}
