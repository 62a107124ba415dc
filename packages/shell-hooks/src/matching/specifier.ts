import { compileWildcard } from 'kernel-filters';
import { compileCommandPattern } from './command-pattern.js';
import { compilePathPattern } from './path-pattern.js';
import type { SimpleCommand } from './shell-commands.js';
import { isEditingTool } from './tool-names.js';

/** What a rule can see of a call. */
export interface CallFacts {
  readonly input: Record<string, unknown>;
  /** The names that the tool matches by. */
  readonly names: readonly string[];
  /** Those of `input.command`, or `undefined` when they cannot be told. */
  readonly commands: readonly SimpleCommand[] | undefined;
}

export type InputTest = (call: CallFacts, projectDir: string) => boolean;

/** One way to understand a specifier. It gives `undefined` for a call that lacks what it judges. */
type Reading = (call: CallFacts, projectDir: string) => boolean | undefined;

const PATH_KEYS = ['file_path', 'path', 'notebook_path', 'filePath'];

function asArgument(name: string, pattern: string): Reading {
  const matches = compileWildcard(pattern);
  return ({ input }) => {
    if (!Object.hasOwn(input, name)) return undefined;
    const value = input[name];
    // The whole value counts too, or `rm: []` beside a command would switch `Bash(rm:*)` off.
    return [value].flat().map(String).some(matches) || matches(String(value));
  };
}

function asDomain(pattern: string): Reading {
  const matches = compileWildcard(pattern.toLowerCase());
  return ({ input: { url } }) => {
    if (url === undefined) return undefined;
    const host = typeof url === 'string' && URL.canParse(url) && new URL(url).hostname;
    return !host || matches(host.replace(/\.$/, ''));
  };
}

function asAgent(pattern: string): Reading {
  const matches = compileWildcard(pattern);
  return ({ names, input }) => [...names, String(input.subagent_type)].some(matches);
}

function asCommand(pattern: string): Reading {
  const matches = compileCommandPattern(pattern);
  return (call) => {
    const { command } = call.input;
    return typeof command === 'string' ? matches(command, call.commands) : undefined;
  };
}

function asPath(pattern: string): Reading {
  const matches = compilePathPattern(pattern);
  return ({ input }, projectDir) => {
    const paths = PATH_KEYS.flatMap((name) => input[name] ?? []);
    if (paths.length === 0) return undefined;
    return paths.some((path) => typeof path !== 'string' || matches(path, projectDir));
  };
}

function either(first: Reading, second: Reading): Reading {
  return (call, projectDir) => {
    const isMatch = first(call, projectDir);
    return isMatch || (second(call, projectDir) ?? isMatch);
  };
}

/** An editor's `command` is a verb such as `view`, and its rules speak of the path beside it. */
function usualReading(tool: string, specifier: string): Reading {
  if (tool === 'Agent' || tool === 'Task') return asAgent(specifier);
  if (tool === 'Bash') return asCommand(specifier);
  if (isEditingTool(tool)) return asPath(specifier);
  return either(asCommand(specifier), asPath(specifier));
}

/** For a specifier of the form `name:value`. */
function namedReading(specifier: string): Reading | undefined {
  const [, name, value = ''] = /^(\w+):(.+)$/s.exec(specifier) ?? [];
  // `command:*` speaks of the shell's builtin, as `ls:*` does of `ls`.
  if (!name || specifier === 'command:*') return undefined;
  if (name === 'command') return asCommand(value);
  const argument = asArgument(name, value);
  return name === 'domain' ? either(argument, asDomain(value)) : argument;
}

/**
 * What stands in a rule's parentheses. The arguments tell which kind it is, so rules serve a user's
 * own tools too. With nothing to judge the rule by, the hook runs.
 */
export function compileSpecifier(tool: string, specifier: string): InputTest {
  const named = namedReading(specifier);
  const usual = usualReading(tool, specifier);
  return (call, projectDir) => named?.(call, projectDir) ?? usual(call, projectDir) ?? true;
}
