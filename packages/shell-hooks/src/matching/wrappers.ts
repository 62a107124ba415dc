import { ANY_TEXT, ANY_WORDS } from './shell-words.js';

/** What a command goes on to run: other words, shell text, or whatever its input says. */
export type Inner =
  { readonly words: readonly string[] } | { readonly script: string } | { readonly stdin: true };

interface Syntax {
  /** The options that take the next word as their value. */
  readonly valued: readonly string[];
  /** How many words stand between the options and the command. */
  readonly operands: number;
}

const syntax = (valued = '', operands = 0): Syntax => ({ valued: valued.split(' '), operands });
const PLAIN = syntax();
const ENV = syntax('-u -C -P -a --unset --chdir --argv0');
const FLOCK = syntax('-w -E --timeout --conflict-exit-code', 1);
const WATCH = syntax('-n --interval');
const XARGS = syntax('-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs');

/** Programs that run the rest of their words as a command. */
const WRAPPERS = new Map<string, Syntax>([
  ...'builtin noglob nohup setsid unbuffer busybox chronic'
    .split(' ')
    .map((name) => [name, PLAIN] as const),
  ['exec', syntax('-a')],
  ['sudo', syntax('-u -g -C -D -h -p -R -r -t -T -U --user --group --chdir --host --prompt')],
  ['doas', syntax('-u -C')],
  ['time', syntax('-f -o --format --output')],
  ['timeout', syntax('-k -s --kill-after --signal', 1)],
  ['nice', syntax('-n --adjustment')],
  ['ionice', syntax('-c -n --class --classdata')],
  ['stdbuf', syntax('-i -o -e --input --output --error')],
  ['caffeinate', syntax('-t -w')],
  ['strace', syntax('-e -o -p -s -u -E')],
  ['taskset', syntax('', 1)],
  ['chrt', syntax('', 1)],
  ['chroot', syntax('', 1)],
  ['npx', syntax('-p --package')],
]);

/** Package managers, and the subcommand under which they run a command. */
const RUNNERS = new Map([
  ...['uv', 'poetry', 'pipenv'].map((name) => [name, 'run'] as const),
  ...['bundle', 'npm', 'pnpm', 'yarn'].map((name) => [name, 'exec'] as const),
]);

/** Tools whose global options stand before the subcommand that rules name. */
const GLOBAL_OPTIONS = new Map<string, Syntax>([
  ['git', syntax('-C -c --git-dir --work-tree --namespace --config-env --attr-source')],
  ['docker', syntax('-c -H -l --config --context --host --log-level')],
  ['kubectl', syntax('-n -s --namespace --context --cluster --kubeconfig --server --user --as')],
  ['npm', syntax('-C -w --prefix --workspace --registry')],
  ['pnpm', syntax('-C -F --dir --filter')],
  ['terraform', PLAIN],
]);

const SHELLS = ['bash', 'sh', 'zsh', 'dash', 'ksh', 'ash'];
const SHELL_SYNTAX = syntax('-o -O --rcfile --init-file');
const STDIN = ['-', '/dev/stdin', '/dev/fd/0'];

/** In a cluster such as `-Eu`, the first letter that takes a value takes the rest, or the next word. */
function takesNextWord(option: string, { valued }: Syntax): boolean {
  if (option.startsWith('--')) return valued.includes(option);
  const letters = option.slice(1).split('');
  const at = letters.findIndex((letter) => valued.includes(`-${letter}`));
  return at >= 0 && at === letters.length - 1;
}

function splitOptions(args: readonly string[], given: Syntax): [string[], string[]] {
  let at = 0;
  for (let word = args[0]; word && /^(-|\+[a-zA-Z])/.test(word); word = args[at]) {
    at += takesNextWord(word, given) ? 2 : 1;
    if (word === '--') break;
  }
  return [args.slice(0, at), args.slice(at + given.operands)];
}

function throughShell(args: readonly string[]): Inner[] {
  const [options, [first]] = splitOptions(args, SHELL_SYNTAX);
  const has = (letter: string): boolean =>
    options.some((option) => /^-[a-zA-Z]+$/.test(option) && option.includes(letter));
  if (has('c')) return [{ script: first ?? '' }];
  if (options.includes('--version') || options.includes('--help')) return [];
  return has('s') ? [{ stdin: true }] : throughFile(first);
}

/** A script file is not looked into. A stream in its place may hold anything. */
function throughFile(file: string | undefined): Inner[] {
  if (file === undefined || STDIN.includes(file)) return [{ stdin: true }];
  return file === ANY_WORDS ? [{ script: file }] : [];
}

function throughFind(args: readonly string[]): Inner[] {
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (word === ';' || word === '+') open = undefined;
    else if (open) open.push(word.replaceAll('{}', `./${ANY_TEXT}`));
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      open = [];
      commands.push(open);
    }
  }
  return commands.map((words) => ({ words }));
}

/** The value of an option such as `su -c`, and the words after it. */
function scriptOption(args: readonly string[], option: RegExp): Inner[] {
  const at = args.findIndex((word) => option.test(word));
  if (at < 0) return [];
  return [{ script: [args[at]?.replace(option, ''), ...args.slice(at + 1)].join(' ') }];
}

/** The command that follows a wrapper's options and assignments. */
function commandAfter(args: readonly string[], given: Syntax): string[] {
  const [, rest] = splitOptions(args, given);
  const start = rest.findIndex((word) => !/^\w+=/.test(word));
  return start < 0 ? [] : rest.slice(start);
}

/** `command -v` only looks a name up. */
function throughCommand(args: readonly string[]): Inner[] {
  const [options, words] = splitOptions(args, PLAIN);
  return options.some((option) => /^-p?[vV]/.test(option)) ? [] : [{ words }];
}

function throughEnv(args: readonly string[]): Inner[] {
  const splitString = /^(-[iv]*S|--split-string=?)/;
  const [options] = splitOptions(args, ENV);
  if (options.some((option) => splitString.test(option))) return scriptOption(args, splitString);
  return [{ words: commandAfter(args, ENV) }];
}

function throughFlock(args: readonly string[]): Inner[] {
  const words = commandAfter(args, FLOCK);
  const isScript = words[0] === '-c' || words[0] === '--command';
  return isScript ? throughShell(words.with(0, '-c')) : [{ words }];
}

/** Its input becomes further words, or with `-I` takes the place of a marker. */
function throughXargs(args: readonly string[]): Inner[] {
  const [options, words] = splitOptions(args, XARGS);
  if (words.length === 0) return [];
  const [, marker] = /(?:^| )-I ?(\S+)/.exec(options.join(' ')) ?? [];
  if (marker) return [{ words: words.map((word) => word.replaceAll(marker, ANY_TEXT)) }];
  return [{ words }, { words: [...words, ANY_WORDS] }];
}

function throughTool(args: readonly string[], name: string): Inner[] {
  if (args[0] && args[0] === RUNNERS.get(name)) {
    return [{ words: commandAfter(args.slice(1), PLAIN) }];
  }
  const globals = GLOBAL_OPTIONS.get(name);
  if (!globals) return [];
  const [options, rest] = splitOptions(args, globals);
  return options.length > 0 ? [{ words: [name, ...rest] }] : [];
}

function throughTrap(args: readonly string[]): Inner[] {
  const [, [script = '']] = splitOptions(args, PLAIN);
  return [{ script }];
}

type Reader = (args: readonly string[], name: string) => Inner[];

const each = (names: Iterable<string>, read: Reader): [string, Reader][] =>
  [...names].map((name) => [name, read]);

const READERS = new Map<string, Reader>([
  ...each(SHELLS, throughShell),
  ...each([...RUNNERS.keys(), ...GLOBAL_OPTIONS.keys()], throughTool),
  ...each(['source', '.'], ([file]) => throughFile(file)),
  ...each(['su', 'script'], (args) => scriptOption(args, /^(-[a-z]*c$|--command=?)/)),
  ['command', throughCommand],
  ['env', throughEnv],
  ['eval', (args) => [{ script: (args[0] === '--' ? args.slice(1) : args).join(' ') }]],
  ['find', throughFind],
  ['flock', throughFlock],
  ['trap', throughTrap],
  ['watch', (args) => [{ script: commandAfter(args, WATCH).join(' ') }]],
  ['xargs', throughXargs],
]);

/** Other readings of a command, and the commands that it starts. */
export function lookThrough(words: readonly string[]): Inner[] {
  const path = words[0] as string;
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (name && name !== path) return [{ words: words.with(0, name) }];
  const wrapper = WRAPPERS.get(name);
  if (wrapper) return [{ words: commandAfter(words.slice(1), wrapper) }];
  return READERS.get(name)?.(words.slice(1), name) ?? [];
}
