import { accessSync, constants, existsSync } from 'node:fs';
import { basename, extname, isAbsolute, resolve } from 'node:path';
import type { HookHandler } from '../handler.js';
import { toAbsolutePath } from '../matching/path-pattern.js';
import { parseCommandLine } from '../matching/shell-commands.js';
import { hasUnknown } from '../matching/shell-words.js';
import { expand, pathVariables, type Variables } from '../running/variables.js';

/** Programs that take a script's path, as their first argument that is no option. */
const INTERPRETER =
  /^(\.|source|(ba|z|da)?sh|node|tsx|bun|deno|uv|python[\d.]*|ruby|perl|php|pwsh)$/;
/** With these options, the argument is code or a module's name. */
const RUNS_NO_FILE = /^(-[a-z]*[cemp]|--eval|--print|-Command)$/;
const SCRIPT_EXTENSION = /^\.(sh|bash|zsh|[cm]?[jt]s|py|rb|pl|php|ps1)$/;

/** Stands for the value of a known variable, which the shell's parser must not split. */
const placeholder = (name: string): string => `/\uE000${name}\uE000`;

interface Script {
  readonly path: string;
  /** The system starts the file itself, so it must be executable. */
  readonly isProgram: boolean;
}

function scriptOf([program = '', ...args]: readonly string[]): Script | undefined {
  if (!INTERPRETER.test(basename(program))) {
    return program.includes('/') ? { path: program, isProgram: true } : undefined;
  }
  const at = args.findIndex((arg) => !arg.startsWith('-') && arg !== 'run');
  const path = args[at];
  const runsNoFile = args.slice(0, at).some((arg) => RUNS_NO_FILE.test(arg));
  if (path === undefined || runsNoFile) return undefined;
  const isPath = /^[.~]*\//.test(path) || SCRIPT_EXTENSION.test(extname(path));
  return isPath ? { path, isProgram: false } : undefined;
}

/** The words of each command that the handler's shell text may run. */
function commandsOf(script: string, variables: Variables): (readonly string[])[] {
  const placeholders = Object.entries(variables).map(([name, value]) => [
    name,
    value && placeholder(name),
  ]);
  const marked = expand(script, Object.fromEntries(placeholders) as Variables);
  const restore = (word: string): string =>
    word.replace(/\/\uE000(\w+)\uE000/g, (_, name: string) => variables[name] ?? '');
  return (parseCommandLine(marked) ?? []).map(({ words }) => words.map(restore));
}

/** A command that names a script twice tests for it first, as in `[ -f x ] && x`, or makes it. */
function namesUsedTwice(command: string): Set<string> {
  const words = command.split(/[\s"'/;&|()<>]/).sort();
  return new Set(words.filter((word, i) => word === words[i - 1]));
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Why the handler cannot start a script that it names. A path that only a run can tell is passed over. */
export function findMissingScripts(handler: HookHandler): string[] {
  const { shell, command, args, projectDir } = handler;
  if (shell === 'powershell') return [];
  const variables = { HOME: process.env.HOME, ...pathVariables(handler) };
  const commands =
    shell === 'none'
      ? [[command, ...args].map((word) => expand(word, variables))]
      : commandsOf(command, variables);
  const cwd = resolve(projectDir, expand(handler.cwd ?? '', variables));
  const isCwdKnown = !cwd.includes('$') && !commands.some(([name]) => name === 'cd');
  const mayBeAbsent = namesUsedTwice(command);
  const problems = commands.flatMap((words) => {
    const { path = '', isProgram } = scriptOf(words) ?? {};
    const isKnown = path && !hasUnknown(path) && (isCwdKnown || isAbsolute(path));
    if (!isKnown || mayBeAbsent.has(basename(path))) return [];
    const file = toAbsolutePath(path, cwd);
    if (!existsSync(file)) return `The script ${file} does not exist.`;
    return isProgram && !isExecutable(file) ? `The script ${file} is not executable.` : [];
  });
  return [...new Set(problems)];
}
