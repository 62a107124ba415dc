import { eachMatch } from '../patterns.js';
import type { Range } from '../span.js';

/** A cell's text, without its padding and quotes, and what its column's heading means. */
export interface Cell<Meaning> extends Range {
  readonly meaning: Meaning;
}

const MARKS = ['\t', '|', ';', ','];
/** Two spaces stand for the wider gaps of a table that is lined up with spaces. */
const DELIMITERS = [...MARKS, '  '];
export const MAX_ROW = 4000;
const MAX_HEADING = 48;
const NO_HEADINGS = /\d{3}|[.?!,]\s*$|[=:{] ?["'\w]/;
/** Six words with no comma between them. */
const SENTENCE = /(?:^|,) ?(?:[^\s,]{1,24} ){6}/;

/** A row's cells, at `offset` in their text. A delimiter between quotes is text. */
export function splitRow(
  row: string,
  delimiter: string,
  offset = 0,
  hasSingleQuotes = false,
): Range[] {
  const cells: Range[] = [];
  let start = 0;
  for (let i = 0; i < row.length; i++) {
    const character = row[i] as string;
    if (character === '"' || (character === "'" && hasSingleQuotes)) {
      i = row.indexOf(character, i + 1);
      if (i < 0) break;
    } else if (character === delimiter[0] && row.startsWith(delimiter, i)) {
      const isPadding = delimiter === '  ' && row.slice(start, i).trim() === '';
      if (isPadding) continue;
      cells.push({ start: offset + start, end: offset + i });
      start = i + 1;
    }
  }
  cells.push({ start: offset + start, end: offset + row.length });
  return cells;
}

/** SQL and Python put single quotes around their cells. Elsewhere those are apostrophes. */
const cellsOf = (row: string, delimiter: string, offset: number): Range[] =>
  splitRow(row, delimiter, offset, /',[' ]/.test(row));

export interface FirstRow {
  readonly line: string;
  readonly delimiter: string;
  readonly cells: readonly Range[];
}

/** Reads a line as the headings of a CSV, TSV or Markdown table. */
export function asFirstRow(line: string): FirstRow | undefined {
  const delimiter = line.length > MAX_ROW ? undefined : MARKS.find((mark) => line.includes(mark));
  return delimiter ? { line, delimiter, cells: splitRow(line, delimiter) } : undefined;
}

/** Follows one table at a time. A row that does not fit ends it, and may start the next. */
class TableReader<Meaning> {
  readonly cells: Cell<Meaning>[] = [];
  readonly #text: string;
  readonly #meaningOf: (heading: string) => Meaning | undefined;
  #headings: readonly Range[] = [];
  #meanings: (Meaning | undefined)[] | undefined;

  constructor(text: string, meaningOf: (heading: string) => Meaning | undefined) {
    this.#text = text;
    this.#meaningOf = meaningOf;
  }

  /** Whether the table has a column that means something. */
  get isKnown(): boolean {
    return this.#meanings?.some((meaning) => meaning !== undefined) ?? false;
  }

  begin(headings: readonly Range[]): void {
    const isHeading = (range: Range): boolean => this.#textOf(range).length <= MAX_HEADING;
    this.#headings = headings.length > 1 && headings.every(isHeading) ? headings : [];
    this.#meanings = undefined;
  }

  /** Returns whether the row belongs to the table. */
  add(row: readonly Range[]): boolean {
    if (row.length !== this.#headings.length) return false;
    this.#meanings ??= this.#headings.map((range) => this.#meaningOf(this.#textOf(range)));
    for (const [column, meaning] of this.#meanings.entries()) {
      if (meaning === undefined) continue;
      const { start, end } = this.#trim(row[column] as Range);
      if (start < end) this.cells.push({ start, end, meaning });
    }
    return true;
  }

  #trim({ start, end }: Range): Range {
    while (start < end && ' \r\n"\'*`'.includes(this.#text[start] as string)) start++;
    while (start < end && ' \r\n"\'*`'.includes(this.#text[end - 1] as string)) end--;
    return { start, end };
  }

  #textOf(range: Range): string {
    const { start, end } = this.#trim(range);
    return this.#text.slice(start, end);
  }
}

/** CSV, TSV, Markdown, and what database shells print. */
function readLines<Meaning>(text: string, table: TableReader<Meaning>): void {
  let delimiter: string | undefined;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const line = end - start > MAX_ROW ? '' : text.slice(start, end).trimEnd();
    if (delimiter && /^[-+=|: ]+$/.test(line)) continue;
    const row = delimiter === '\t' ? text.slice(start, Math.min(end, start + MAX_ROW)) : line;
    const fits = delimiter !== undefined && table.add(cellsOf(row, delimiter, start));
    // A sentence above a table may have as many commas as the table has.
    if (fits && (table.isKnown || delimiter !== ',')) continue;
    const content = line.trimStart();
    delimiter = DELIMITERS.find((candidate) => content.includes(candidate));
    if (delimiter && (NO_HEADINGS.test(line) || (delimiter === ',' && SENTENCE.test(line))))
      delimiter = undefined;
    if (delimiter) table.begin(cellsOf(line, delimiter, start));
  }
}

const HTML_TAG = /<(\/?)t([dhr])\b[^<>]{0,200}>/gi;

function readHtml<Meaning>(text: string, table: TableReader<Meaning>): void {
  let row: Range[] = [];
  let start = 0;
  eachMatch(HTML_TAG, text, ({ 0: tag, 1: slash, 2: name = '', index }) => {
    if (name.toLowerCase() !== 'r') {
      if (slash) row.push({ start, end: index });
      start = index + tag.length;
    } else if (slash) {
      if (!table.add(row)) table.begin(row);
      row = [];
    }
  });
}

const LIST = /\[[^[\]{}]{3,2000}\]|\((?:'[^'\n]{0,200}'|[^()'\n]){3,2000}\)/g;
const NEXT_LIST = /\]\s{0,16},\s{0,16}(?:"\w{1,16}": ?\[\s{0,16})?\[|\)\s{1,16}values\s{0,16}\(/i;
const MAX_LIST_GAP = 40;

/** A JSON array of rows, and an SQL `INSERT`. */
function readLists<Meaning>(text: string, table: TableReader<Meaning>): void {
  let lastEnd = 0;
  eachMatch(LIST, text, ({ 0: list, index }) => {
    const row = cellsOf(list.slice(1, -1), ',', index + 1);
    const isNext = index - lastEnd <= MAX_LIST_GAP;
    if (!isNext || !table.add(row) || !table.isKnown) table.begin(/\d{3}/.test(list) ? [] : row);
    lastEnd = index + list.length;
  });
}

/** The cells under the headings that mean something, in the order of the text. */
export function findCells<Meaning>(
  text: string,
  meaningOf: (heading: string) => Meaning | undefined,
): Cell<Meaning>[] {
  const readers = [];
  if (text.includes('\n')) readers.push(readLines);
  if (/<\/tr>/i.test(text)) readers.push(readHtml);
  if (NEXT_LIST.test(text)) readers.push(readLists);
  const cells = readers.flatMap((read) => {
    const table = new TableReader(text, meaningOf);
    read(text, table);
    return table.cells;
  });
  return readers.length > 1 ? cells.sort((a, b) => a.start - b.start) : cells;
}
