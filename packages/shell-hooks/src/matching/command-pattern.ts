import { compileWildcard } from 'kernel-filters';
import { type SimpleCommand, sourceOf } from './shell-commands.js';
import { ANY_WORDS, UNKNOWN } from './shell-words.js';

type CommandTest = (line: string, commands: readonly SimpleCommand[] | undefined) => boolean;

/**
 * Whether a variable or substitution could supply the words that the pattern starts with.
 * `git $verb` may be a commit; `echo $(date)` cannot be one.
 */
function couldStartWith(words: readonly string[], head: readonly string[]): boolean {
  let hasUnknown = false;
  for (const [i, wanted] of head.entries()) {
    const word = words[i];
    if (word === undefined) return false;
    const [known = '', ...after] = word.split(UNKNOWN);
    const isOpen = i === head.length - 1;
    const fits = isOpen && known.startsWith(wanted);
    if (!fits && !(after.length > 0 ? wanted.startsWith(known) : known === wanted)) return false;
    if (fits) break;
    const ending = after.at(-1) ?? '';
    // `$HOME/bin/tool` names its program, whatever the folder is.
    const namesProgram = i === 0 && ending.includes('/');
    if (word.includes(ANY_WORDS) && !namesProgram) return true;
    if ((namesProgram || !isOpen) && !wanted.endsWith(ending)) return false;
    hasUnknown ||= after.length > 0;
  }
  return hasUnknown;
}

function compileAlternative(given: string): (command: SimpleCommand) => boolean {
  const pattern = given.replace(/:\*$/, ' *').replace(/\s+/g, ' ');
  const matchesWhole = compileWildcard(pattern);
  const matchesBare = pattern.endsWith(' *') ? compileWildcard(pattern.slice(0, -2)) : undefined;
  const matches = (text: string): boolean => matchesWhole(text) || matchesBare?.(text) === true;
  const head = (pattern.split('*')[0] as string).split(' ').filter(Boolean);
  const hasQuoting = /["'\\$]/.test(pattern);
  const initial = head[0]?.charCodeAt(0);
  return (command) => {
    const { text, words, hasUnknown } = command;
    if (hasQuoting && matches(sourceOf(command))) return true;
    if (hasUnknown && couldStartWith(words, head)) return true;
    // Nearly every rule fails on the first character, and there may be hundreds of them.
    return (initial === undefined || text.charCodeAt(0) === initial) && matches(text);
  };
}

/** The specifier of a `Bash(...)` rule. A line whose commands cannot be told matches. */
export function compileCommandPattern(specifier: string): CommandTest {
  // `a*|b*` lists alternatives; `a * | b` speaks of a pipeline, which only the whole line shows.
  const alternatives = specifier.split(/(?<=[^\s|])\|(?=[^\s|])/).map(compileAlternative);
  const matchesLine = /[|;&<>]/.test(specifier) ? compileWildcard(specifier) : undefined;
  return (line, commands) => {
    if (!commands || matchesLine?.(line.trim())) return true;
    for (const matches of alternatives) {
      for (const command of commands) if (matches(command)) return true;
    }
    return false;
  };
}
