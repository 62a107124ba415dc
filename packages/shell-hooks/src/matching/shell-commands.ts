import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { ANY_WORDS, expandWord, hasUnknown, partValue } from './shell-words.js';
import { lookThrough } from './wrappers.js';

/** One reading of one command that a line may run. */
export interface SimpleCommand {
  /** Without quoting, leading assignments and redirections. */
  readonly words: readonly string[];
  readonly text: string;
  /** The words as they were typed. */
  readonly source: string;
  readonly hasUnknown: boolean;
}

/** Wrappers and scripts inside one another. */
const MAX_DEPTH = 24;
const MAX_LINE_LENGTH = 1_000_000;

/** The text of a here-document or here-string. Any other input is unknown. */
function inputOf({ redirects }: Command): string {
  const input = redirects.findLast(({ operator }) => operator.startsWith('<'));
  if (input?.type === 'HereString' && input.target)
    return expandWord(input.target, false).join(' ');
  if (input?.type !== 'HereDoc') return ANY_WORDS;
  return input.body.parts?.map((part) => partValue(part)).join('') ?? input.body.text;
}

class Collector {
  readonly commands: SimpleCommand[] = [];
  isInDoubt = false;
  /** Characters left to read, since nested scripts are read again at each level. */
  #budget = 4 * MAX_LINE_LENGTH;

  readScript(script: string, depth: number): void {
    const visit = (node: SyntaxNode): void => {
      if (node.type === 'Script' && node.errors?.length) this.isInDoubt = true;
      if (this.isInDoubt) return;
      if (node.type === 'Command' && node.name) {
        const typed = [node.name, ...node.args];
        const words = typed.flatMap((word, i) => expandWord(word, i === 0));
        this.#add(words, node, depth, typed.map(({ text }) => text).join(' '));
      }
      forEachChild(node, visit);
    };
    // A value that is pasted into shell text splits there, however it was quoted before.
    if (this.#spend(script, depth)) visit(parse(script.replace(/[\uFDD0\uFDD1]/g, '${_}')));
  }

  #add(words: readonly string[], node: Command, depth: number, source?: string): void {
    const text = words.join(' ');
    if (words.length === 0 || !this.#spend(text, depth)) return;
    this.commands.push({ words, text, source: source ?? text, hasUnknown: hasUnknown(text) });
    for (const inner of lookThrough(words)) {
      if ('words' in inner) this.#add(inner.words, node, depth + 1);
      else this.readScript('script' in inner ? inner.script : inputOf(node), depth + 1);
    }
  }

  #spend(text: string, depth: number): boolean {
    this.#budget -= text.length;
    this.isInDoubt ||= depth > MAX_DEPTH || this.#budget < 0;
    return !this.isInDoubt;
  }
}

/** Every command that a line may run, or `undefined` if it does not parse or is past a limit. */
export function parseCommandLine(line: string): SimpleCommand[] | undefined {
  if (line.length > MAX_LINE_LENGTH) return undefined;
  const collector = new Collector();
  try {
    collector.readScript(line, 0);
  } catch {
    return undefined;
  }
  return collector.isInDoubt ? undefined : collector.commands;
}
