import { MAX_TIMER_MS } from 'kernel-filters';
import { type Dialect, type HookEvent, hasSubject, TOOL_EVENTS } from '../events.js';
import type { HookHandler } from '../handler.js';
import { compileMatcher } from '../matching/matcher.js';
import { parseRule } from '../matching/rule.js';
import type { JsonNode } from './json-file.js';

type Command = Pick<HookHandler, 'command' | 'shell' | 'args'>;

const IS_WINDOWS = process.platform === 'win32';
const PLATFORM_KEY = IS_WINDOWS ? 'windows' : process.platform === 'darwin' ? 'osx' : 'linux';
const SCRIPT_KEYS = [...(IS_WINDOWS ? ['powershell'] : []), 'bash', PLATFORM_KEY, 'command'];
const FOREIGN_KEYS = ['powershell', 'windows', 'osx', 'linux'];

function toText(node: JsonNode): string {
  if (typeof node.value !== 'string') throw node.error('It must be a string.');
  if (node.value.includes('\0')) throw node.error('It holds a NUL character.');
  return node.value;
}

export function optionalText(parent: JsonNode, key: string): string | undefined {
  const node = parent.get(key);
  return node && toText(node);
}

function flag(parent: JsonNode, key: string): boolean {
  const node = parent.get(key);
  if (node && node.type !== 'boolean') throw node.error('It must be true or false.');
  return node?.value === true;
}

export function readEnv(parent: JsonNode): Record<string, string> {
  const env = parent.get('env');
  if (env && env.type !== 'object') throw env.error('It must be an object.');
  return Object.fromEntries(
    (env?.entries ?? []).map(([name, node]) => {
      if (!/^[^=\0]+$/.test(name)) throw node.error('This is no name for a variable.');
      const isScalar = node.type === 'number' || node.type === 'boolean';
      return [name, isScalar ? JSON.stringify(node.value) : toText(node)];
    }),
  );
}

/** Returns nothing when the handler has commands for other systems only. */
export function readCommand(node: JsonNode): Command | undefined {
  const args = node.get('args');
  if (args && args.type !== 'array') throw args.error('It must be an array of strings.');
  const key = ['exec', ...SCRIPT_KEYS].find((name) => optionalText(node, name)?.trim());
  if (!key) {
    if (FOREIGN_KEYS.some((name) => optionalText(node, name)?.trim())) return undefined;
    throw node.error('A handler needs a "command", "bash" or "exec" that is not empty.');
  }
  const command = optionalText(node, key) as string;
  if (key === 'exec' || (key === 'command' && args)) {
    return { command, shell: 'none', args: args?.items.map(toText) ?? [] };
  }
  if (key === 'powershell' || key === 'windows') return { command, shell: 'powershell', args: [] };
  const shell = (key === 'command' && optionalText(node, 'shell')) || 'bash';
  if (shell === 'bash' || shell === 'powershell') return { command, shell, args: [] };
  throw (node.get('shell') as JsonNode).error('It must be "bash" or "powershell".');
}

export function readTiming(
  node: JsonNode,
  event: HookEvent,
  dialect: Dialect,
): Pick<HookHandler, 'timeoutMs' | 'async'> {
  const isBrief = dialect === 'copilot' || event === 'UserPromptSubmit' || event === 'SessionEnd';
  const given = node.get('timeoutSec') ?? node.get('timeout');
  const isNumeric = given?.type === 'number' || given?.type === 'string';
  if (given && !(isNumeric && Number(given.value) > 0)) {
    throw given.error('It must be a number of seconds above 0.');
  }
  const seconds = Number(given?.value ?? (isBrief ? 30 : 600));
  return {
    timeoutMs: Math.min(Math.ceil(seconds * 1000), MAX_TIMER_MS),
    async: flag(node, 'async') || flag(node, 'asyncRewake'),
  };
}

export function readMatcher(node: JsonNode | undefined, event: HookEvent): string | undefined {
  if (!node || !hasSubject(event)) return undefined;
  const matcher = toText(node).trim();
  if (/^\*{0,2}$/.test(matcher)) return undefined;
  if (compileMatcher(matcher, 'claude')) return matcher;
  throw node.error(
    'It is not a list of names, a regular expression or a rule such as Bash(git *).',
  );
}

export function readCondition(handler: JsonNode, event: HookEvent): string | undefined {
  const node = handler.get('if');
  const rule = node && toText(node).trim();
  if (!node || !rule) return undefined;
  if (!TOOL_EVENTS.includes(event)) throw node.error('"if" applies to tool events only.');
  if (!parseRule(rule)) throw node.error('It must be one rule, such as Bash(git commit *).');
  return rule;
}
