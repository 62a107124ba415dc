import { compileWildcard } from 'kernel-filters';
import { compileCommandPattern } from './command-pattern.js';
import { compilePathPattern } from './path-pattern.js';
import type { SimpleCommand } from './shell-commands.js';

/** What a rule can see of a call. */
export interface CallFacts {
  readonly input: Record<string, unknown>;
  /** The names that the tool matches by. */
  readonly names: readonly string[];
  /** Those of `input.command`, or `undefined` when they cannot be told. */
  readonly commands: readonly SimpleCommand[] | undefined;
}

export type InputTest = (call: CallFacts, projectDir: string) => boolean;

/** `Tool` or `Tool(specifier)`, as in Claude Code's permissions. */
export interface Rule {
  readonly tool: string;
  covers(name: string): boolean;
  readonly test: true | InputTest;
}

const EDITING_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];
const PATH_KEYS = ['file_path', 'path', 'notebook_path', 'filePath'];

export function splitOutsideParentheses(text: string): string[] {
  const pieces = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number(character === '(') - Number(character === ')');
    if (depth === 0 && (character === '|' || character === ',')) pieces.push('');
    else pieces[pieces.length - 1] += character;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

function hostOf(url: unknown): string | undefined {
  if (typeof url !== 'string' || !URL.canParse(url)) return undefined;
  return new URL(url).hostname.replace(/\.$/, '') || undefined;
}

/** The arguments tell which kind of specifier it is, so rules serve a user's own tools too. */
function compileSpecifier(tool: string, specifier: string): InputTest {
  const [, key, wanted = ''] = /^(\w+):(.+)$/s.exec(specifier) ?? [];
  const matchesValue = compileWildcard(key === 'domain' ? wanted.toLowerCase() : wanted);
  const matchesName = compileWildcard(specifier);
  const matchesCommand = compileCommandPattern(specifier);
  const matchesPath = compilePathPattern(specifier);
  const isAgent = tool === 'Agent' || tool === 'Task';
  const editsFiles = EDITING_TOOLS.includes(tool);
  return (call, projectDir) => {
    const { input: values } = call;
    if (key && key !== 'command' && Object.hasOwn(values, key)) {
      return matchesValue(String(values[key]));
    }
    if (isAgent) return [...call.names, String(values.subagent_type)].some(matchesName);
    if (typeof values.command === 'string' && !editsFiles) {
      if (matchesCommand(values.command, call.commands)) return true;
      // An editor's `command` is a verb such as `view`, and its rules speak of the path beside it.
      if (tool === 'Bash' || !PATH_KEYS.some((name) => name in values)) return false;
    }
    const host = key === 'domain' && hostOf(values.url);
    if (host) return matchesValue(host);
    const paths = PATH_KEYS.map((name) => values[name]).filter((path) => typeof path === 'string');
    // With nothing to judge the rule by, the hook runs.
    if (paths.length === 0 || tool === 'Bash') return true;
    return paths.some((path) => matchesPath(path, projectDir));
  };
}

export function parseRule(text: string): Rule | undefined {
  const [, tool, given] = /^([\w.*-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  if (!tool || splitOutsideParentheses(text).length > 1) return undefined;
  const specifier = given?.trim();
  const matchesTool = compileWildcard(tool);
  const isServer = /^mcp__(?!.*__)/.test(tool);
  return {
    tool,
    covers: (name) =>
      matchesTool(name) ||
      (isServer && name.startsWith(`${tool}__`)) ||
      (tool === 'Edit' && Boolean(specifier) && EDITING_TOOLS.includes(name)),
    test: !specifier || specifier === '*' ? true : compileSpecifier(tool, specifier),
  };
}
