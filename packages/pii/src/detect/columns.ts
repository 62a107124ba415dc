import { type Label, labelBefore, labelOfHeading } from './labels.js';

const DELIMITERS = ['\t', '|', ';', ','];
const MAX_ROW = 4000;
const MAX_HEADING = 40;

interface Table {
  readonly delimiter: string;
  readonly headings: readonly string[];
  readonly labels: Map<number, Label | undefined>;
}

function tableFrom(line: string): Table | undefined {
  if (line.length > MAX_ROW) return undefined;
  const delimiter = DELIMITERS.find((candidate) => line.includes(candidate));
  if (!delimiter || /\d{3}|[.?!,]\s*$/.test(line)) return undefined;
  const headings = line.split(delimiter);
  const isHeading = (cell: string): boolean => cell.trim().length <= MAX_HEADING;
  return headings.every(isHeading) ? { delimiter, headings, labels: new Map() } : undefined;
}

/** Where each cell of a row ends. */
function cellEnds(row: string, delimiter: string): number[] {
  const ends: number[] = [];
  let isQuoted = false;
  for (let i = 0; i < row.length; i++) {
    if (row[i] === '"') isQuoted = !isQuoted;
    else if (row[i] === delimiter && !isQuoted) ends.push(i);
  }
  ends.push(row.length);
  return ends;
}

function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** A cell of one word, without its padding and quotes. */
const LONE_WORD = /^([ "]*)([^\s"]+)[\s"]*$/;

/**
 * If the line around `at` heads a table, visits the one-word cells under the headings that match.
 * Returns how far it read.
 */
export function eachCellUnder(
  text: string,
  at: number,
  wanted: RegExp,
  visit: (heading: string, start: number, end: number) => void,
): number {
  let end = lineEnd(text, at);
  const table = tableFrom(text.slice(text.lastIndexOf('\n', at) + 1, end));
  const columns = [...(table?.headings.entries() ?? [])].filter(([, name]) => wanted.test(name));
  while (table && columns.length > 0 && end < text.length) {
    const start = end + 1;
    const row = text.slice(start, lineEnd(text, start));
    const ends = cellEnds(row, table.delimiter);
    if (ends.length !== table.headings.length) break;
    for (const [column, heading] of columns) {
      const from = (ends[column - 1] ?? -1) + 1;
      const [, padding = '', word] = LONE_WORD.exec(row.slice(from, ends[column])) ?? [];
      const wordStart = start + from + padding.length;
      if (word) visit(heading, wordStart, wordStart + word.length);
    }
    end = start + row.length;
  }
  return end;
}

/** Reads CSV, TSV and Markdown tables, once and forwards, for the heading above a value. */
export class Columns {
  readonly #text: string;
  #lineStart = 0;
  #lineEnd = -1;
  #table: Table | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  /** The column's heading, or else the nearest label. Offsets must not go back to an earlier line. */
  labelAt(at: number): Label | undefined {
    while (this.#lineEnd < at) this.#nextLine();
    if (!this.#table) return labelBefore(this.#text, 0, at);
    const { delimiter, headings, labels } = this.#table;
    const column = cellEnds(this.#text.slice(this.#lineStart, at), delimiter).length - 1;
    if (!labels.has(column)) labels.set(column, labelOfHeading(headings[column] ?? ''));
    return labels.get(column) ?? labelBefore(this.#text, this.#lineStart, at);
  }

  #nextLine(): void {
    const text = this.#text;
    this.#lineStart = this.#lineEnd + 1;
    this.#lineEnd = lineEnd(text, this.#lineStart);
    const line = text.slice(this.#lineStart, this.#lineEnd);
    const table = this.#table;
    const isRow =
      table &&
      line.length <= MAX_ROW &&
      cellEnds(line, table.delimiter).length === table.headings.length;
    if (!isRow) this.#table = tableFrom(line);
  }
}
