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
  const delimiter = DELIMITERS.find((candidate) => line.includes(candidate));
  if (!delimiter || /\d{3}|[.?!,]\s*$/.test(line)) return undefined;
  const headings = line.split(delimiter);
  const isHeading = (cell: string): boolean => cell.trim().length <= MAX_HEADING;
  return headings.every(isHeading) ? { delimiter, headings, labels: new Map() } : undefined;
}

function countCells(row: string, delimiter: string): number {
  let cells = 1;
  let isQuoted = false;
  for (let i = 0; i < row.length; i++) {
    if (row[i] === '"') isQuoted = !isQuoted;
    else if (row[i] === delimiter && !isQuoted) cells++;
  }
  return cells;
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
    const column = countCells(this.#text.slice(this.#lineStart, at), delimiter) - 1;
    if (!labels.has(column)) labels.set(column, labelOfHeading(headings[column] ?? ''));
    return labels.get(column) ?? labelBefore(this.#text, this.#lineStart, at);
  }

  #nextLine(): void {
    const text = this.#text;
    this.#lineStart = this.#lineEnd + 1;
    const end = text.indexOf('\n', this.#lineStart);
    this.#lineEnd = end < 0 ? text.length : end;
    const line = text.slice(this.#lineStart, this.#lineEnd);
    const table = this.#table;
    const isRow =
      table &&
      line.length <= MAX_ROW &&
      countCells(line, table.delimiter) === table.headings.length;
    if (!isRow) this.#table = line.length > MAX_ROW ? undefined : tableFrom(line);
  }
}
