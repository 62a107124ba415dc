import type { CommandArgument, WordPart } from 'unbash';

/** Stands for a quoted expansion, whose text is not known until the command runs. */
export const ANY_TEXT = '\uFDD0';
/** Stands for an unquoted one, which may also split into several words, or none. */
export const ANY_WORDS = '\uFDD1';

export const hasUnknown = (text: string): boolean =>
  text.includes(ANY_TEXT) || text.includes(ANY_WORDS);

const MAX_BRACE_WORDS = 64;
const LOOKUP = /^(?:\$\(|`)\s*(?:which|command -v|type -[pP]) +([\w.-]+)\s*[)`]$/;

export function partValue(part: WordPart, unknown = ANY_WORDS): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((child) => partValue(child, ANY_TEXT)).join('');
    case 'BraceExpansion':
      return /^\{\w+\.\.\w+\}$/.test(part.text) ? part.text : unknown;
    case 'CommandExpansion':
      return LOOKUP.exec(part.text)?.[1] ?? unknown;
    case 'ArithmeticExpansion':
      return '0';
    default:
      // "$@" and "${list[@]}" split in spite of their quotes.
      return part.text.includes('@') ? ANY_WORDS : unknown;
  }
}

/** The words that an argument becomes, without its quoting. In a command's name a glob is unknown. */
export function expandWord(word: CommandArgument, isName: boolean): string[] {
  if (word.type === 'Assignment') return [word.text];
  if (!word.parts) return [word.value];
  let words = [''];
  for (const part of word.parts) {
    const isList = part.type === 'BraceExpansion' && /^\{[\w./-]*(,[\w./-]*)+\}$/.test(part.text);
    const value = isName && part.type === 'Glob' ? ANY_TEXT : partValue(part);
    const endings = isList ? part.text.slice(1, -1).split(',') : [value];
    if (words.length * endings.length > MAX_BRACE_WORDS) return [ANY_WORDS];
    words = words.flatMap((start) => endings.map((ending) => start + ending));
  }
  return words.length > 1 ? words.filter(Boolean) : words;
}
