import type { CommandArgument, WordPart } from 'unbash';

/** Stands for a quoted expansion, whose text is not known until the command runs. */
export const ANY_TEXT = '\uFDD0';
/** Stands for an unquoted one, which may also split into several words, or none. */
export const ANY_WORDS = '\uFDD1';

export const UNKNOWN = /[\uFDD0\uFDD1]/g;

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

function expandBraces(parts: readonly WordPart[], isName: boolean): string[] {
  let words = [''];
  for (const part of parts) {
    const isList = part.type === 'BraceExpansion' && /^\{[\w./-]*(,[\w./-]*)+\}$/.test(part.text);
    const endings = isList ? part.text.slice(1, -1).split(',') : [joinParts([part], isName)];
    if (words.length * endings.length > MAX_BRACE_WORDS) return [ANY_WORDS];
    words = words.flatMap((start) => endings.map((ending) => start + ending));
  }
  return words.filter(Boolean);
}

/** In a command's name a glob is unknown; elsewhere rules speak of it as it was typed. */
function joinParts(parts: readonly WordPart[], isName: boolean): string {
  let text = '';
  for (const part of parts) text += isName && part.type === 'Glob' ? ANY_TEXT : partValue(part);
  return text;
}

/** Appends the words that an argument becomes, without its quoting. */
export function addWords(words: string[], word: CommandArgument, isName: boolean): void {
  if (word.type === 'Assignment') words.push(word.text);
  else if (!word.parts) words.push(word.value);
  else if (word.text.includes('{')) words.push(...expandBraces(word.parts, isName));
  else words.push(joinParts(word.parts, isName));
}
