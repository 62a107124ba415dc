import { anyOf, eachMatch } from '../patterns.js';
import { type Range, rangeFrom } from '../span.js';

/** `beside-code` is a line that reads as prose, with source code not far away. */
export type Surroundings = 'prose' | 'beside-code' | 'code';

/** Each is rare in prose, forms, JSON and settings. */
const CODE_LINE = new RegExp(
  anyOf([
    /^[ \t+-]{0,40}(?:import [\w{*"'(.]|from [\w.]{1,80} import |export (?:default|const|function|class|type|interface|async|declare|[{*])|(?:const|let|var|val) (?:mut )?[\w${[][^\n]{0,80}?[=:]|(?:async )?(?:def|fn|func|function\*?) [\w(]{1,80}[(< ]|class \w{1,80} ?(?:[:({<]|extends)|(?:pub|public|private|protected|static|package|typedef) [a-z]|use \w{1,40}[:\\]|return\b[^\n]{0,80}[;)\]}]$|(?:if|for|while|switch) ?\(|(?:el)?if [^\n]{1,120}[:{]$|# ?(?:include|define|ifn?def|endif)\b|\/\/[ /!]|\/\*|\*\/|\* @[a-z]|>>> |"""|self\.|this\.)/,
    /\w\([^\n]{0,160}\)[;,:]$|[\w\]][)\]];$|\) ?(?:=> )?\{$|^\t{1,8}[})]/,
    / = [\w.]{1,80}\(|\bfunction\(| := | [=!]== |\)=>|\);\w/,
    /\b0x[\da-fA-F]{1,16}(?:,|$)|^ {2,40}\{ ?"[^"\n]{0,80}", |^type \w{1,80} (?:struct|=)/,
    /^(?:interface \w{1,80} [{e]|declare [a-z]|__\w{1,20}__ = | {2,16}'\w{1,60}': \()|^ {2,16}(?:readonly )?\w{1,60}\??: [^\n:]{1,80};$/,
  ]),
  'gm',
);
/** Every line of code has one of these, or stands near one that has. */
const HINT = /[({=;]|\/[/*]|import /;
const COMMENT_OR_INDENTED = /^(?:\s|#|\/?\*[ *]|\/\/|--|[+-]\s{2})/;
const MAY_BE_HEADING = /^#+ (?!-\*-|Copyright|SPDX|coding)/;
const FILE_HEADER = /^\s{0,8}(?:#|\/[/*]|r?"""|'''|<\?php|['"]use )/;
const JSON_START = /^\s*[[{]/;
const JSON_MEMBER = /\w": ?"[^"]{12}/;
const BLOCK = 1024;
const BLOCKS_AROUND = 3;
const LINE_REACH = 200;
const MIN_LINES = 3;

const TEST =
  /^[ \t]{0,16}(?:(?:describe|test|it)(?:\.\w{1,12})?\(["'`[]|func Test|(?:async )?def test_|#\[(?:cfg\(test\)|(?:\w{1,12}::)?test)\]|@Test\b)/m;
/** The start of a JSDoc comment, of a Rust doc line, and of a Python docstring. */
const DOC_START =
  /^[ \t]{0,40}(?:(\/\*\*)(?=\s)|(\/\/[/!] )|r?"""(?<=(?:^(?<!\n)|:\r?\n[ \t]{1,40})r?"""))/gm;

function findDocs(text: string): Range[] {
  const docs: Range[] = [];
  eachMatch(DOC_START, text, ({ 1: block, 2: line, index }) => {
    const closer = block ? '*/' : line ? '\n' : '"""';
    const end = text.indexOf(closer, DOC_START.lastIndex);
    if (end >= 0) docs.push({ start: index, end });
    DOC_START.lastIndex = end < 0 ? text.length : end + closer.length;
  });
  return docs;
}

/** Tells source code from prose, reading only around the offsets that it is asked about. */
export class SourceCode {
  readonly #text: string;
  readonly #counts: number[] = [];
  #firstTest: number | undefined;
  #docs: Range[] | undefined;
  #isFenced: boolean | undefined;
  #startsAsCode: boolean | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  at(offset: number): Surroundings {
    if (this.#isSourceFile) return 'code';
    const block = Math.floor(offset / BLOCK);
    const lines = this.#linesAround(block);
    if (lines === 0) return 'prose';
    const line = this.#lineAround(offset);
    if (countCode(line) > 0) return 'code';
    if (lines < MIN_LINES) return 'prose';
    if (JSON_MEMBER.test(line)) return 'beside-code';
    if (COMMENT_OR_INDENTED.test(line) || line.length > LINE_REACH * 1.9) return 'code';
    return this.#hasFences() ? 'prose' : 'beside-code';
  }

  /** Whether the offset is in a test or in a doc comment, where values are made up. */
  isSampleAt(offset: number): boolean {
    if (this.at(offset) !== 'code') return false;
    if (this.isDocAt(offset)) return true;
    this.#firstTest ??= this.#text.search(TEST);
    return this.#firstTest >= 0 && (this.#firstTest < offset || this.#isSourceFile);
  }

  isDocAt(offset: number): boolean {
    this.#docs ??= findDocs(this.#text);
    return (rangeFrom(this.#docs, offset)?.start ?? Infinity) <= offset;
  }

  get #isSourceFile(): boolean {
    return (this.#startsAsCode ??= this.#readOpening());
  }

  #readOpening(): boolean {
    const text = this.#text;
    if (JSON_START.test(text)) return false;
    const hasHeader = FILE_HEADER.test(text);
    if (!hasHeader && countCode(this.#lineAround(0)) === 0) return false;
    let needed = hasHeader ? 1 : MIN_LINES;
    if (MAY_BE_HEADING.test(text)) needed = 2 * MIN_LINES;
    return this.#linesAround(BLOCKS_AROUND) >= needed && !this.#hasFences();
  }

  #hasFences(): boolean {
    return (this.#isFenced ??= /^```/m.test(this.#text));
  }

  #linesAround(block: number): number {
    let lines = 0;
    const last = Math.min(block + BLOCKS_AROUND, this.#text.length / BLOCK);
    for (let i = Math.max(0, block - BLOCKS_AROUND); i <= last; i++) {
      lines += this.#counts[i] ??= countCode(this.#text.slice(i * BLOCK, (i + 1) * BLOCK));
    }
    return lines;
  }

  #lineAround(offset: number): string {
    const before = this.#text.slice(Math.max(0, offset - LINE_REACH), offset);
    const length = this.#text.slice(offset, offset + LINE_REACH).indexOf('\n');
    const start = offset - before.length + before.lastIndexOf('\n') + 1;
    return this.#text.slice(start, offset + (length < 0 ? LINE_REACH : length));
  }
}

function countCode(text: string): number {
  let count = 0;
  if (HINT.test(text)) eachMatch(CODE_LINE, text, () => count++);
  return count;
}
