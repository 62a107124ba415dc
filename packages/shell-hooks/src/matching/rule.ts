import { compileCommandPattern } from './command-pattern.js';
import { compilePathPattern } from './path-pattern.js';
import { parseCommandLine, type SimpleCommand } from './shell-commands.js';
import { compileWildcard } from './wildcard.js';

/** One call's arguments. However many rules ask, its command line is parsed once. */
export class ToolInput {
  readonly values: Record<string, unknown>;
  readonly projectDir: string;
  /** The names that the tool matches by. */
  readonly names: readonly string[];
  #parsed: { readonly commands: SimpleCommand[] | undefined } | undefined;

  constructor(values: Record<string, unknown>, names: readonly string[], projectDir: string) {
    this.values = values;
    this.names = names;
    this.projectDir = projectDir;
  }

  /** `undefined` when what would run cannot be told. */
  get commands(): SimpleCommand[] | undefined {
    return (this.#parsed ??= { commands: parseCommandLine(this.values.command as string) })
      .commands;
  }
}

export type InputTest = (input: ToolInput) => boolean;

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
  return (input) => {
    const { values } = input;
    if (key && key !== 'command' && Object.hasOwn(values, key)) {
      return matchesValue(String(values[key]));
    }
    if (isAgent) return [...input.names, String(values.subagent_type)].some(matchesName);
    if (typeof values.command === 'string' && !EDITING_TOOLS.includes(tool)) {
      return matchesCommand(values.command, input.commands);
    }
    const host = key === 'domain' && hostOf(values.url);
    if (host) return matchesValue(host);
    const paths = PATH_KEYS.map((name) => values[name]).filter((path) => typeof path === 'string');
    // With nothing to judge the rule by, the hook runs.
    if (paths.length === 0 || tool === 'Bash') return true;
    return paths.some((path) => matchesPath(path, input.projectDir));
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
