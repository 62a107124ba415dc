import type { Steps } from 'kernel-filters';
import { asFirstRow, splitRow } from '../../detect/tables.js';
import type { FoundSpan } from '../../span.js';
import { JsonReader, looksLikeJson, unescapeJson, widthAt } from '../json-reader.js';
import { fieldName, type Rules } from '../options.js';
import { isDue } from '../pace.js';

type Fields = Rules['fields'];

const KEY = /"([^"\n]{1,200})"\s{0,20}:/g;
/** JSON in a JSON string, and once more. */
const MAX_DEPTH = 3;
const MAX_QUOTED_ROW = 100_000;
/** The rule under a Markdown heading, and a cell that stands for no value. */
const IS_BLANK = /^[\s:-]*$/;

const spanOf = (type: string, start: number, end: number): FoundSpan =>
  type === 'PERSON' ? { type, start, end, isSure: true } : { type, start, end };

/** Every string and number under a named key, also where the JSON stands within other text. */
function* findUnderKeys(text: string, fields: Fields, found: FoundSpan[]): Steps {
  const keys = new RegExp(KEY);
  for (let match = keys.exec(text); match; match = keys.exec(text)) {
    const type = fields.get(fieldName(unescapeJson(match[1] as string) ?? ''));
    if (isDue()) yield;
    if (!type) continue;
    const reader = new JsonReader(text, keys.lastIndex);
    while (reader.next()) {
      const { kind, start, end } = reader;
      if (kind === 'number') found.push(spanOf(type, start, end));
      if (kind === 'string' && end - start > 2) found.push(spanOf(type, start + 1, end - 1));
      keys.lastIndex = end;
      if (isDue()) yield;
    }
    if (!reader.isTooDeep) continue;
    // Nothing tells where this key's value ends.
    found.push({ type, start: reader.start, end: text.length });
    return;
  }
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** A cell that opens with a quote may hold line breaks. */
function rowEnd(text: string, from: number, delimiter: string): number {
  const firstEnd = lineEnd(text, from);
  const line = text.slice(from, firstEnd);
  const lastCell = line.slice(splitRow(line, delimiter).at(-1)?.start);
  if (!lastCell.startsWith('"')) return firstEnd;
  let quotes = lastCell.split('"').length - 1;
  let end = firstEnd;
  while (quotes % 2 === 1 && end < text.length && end - from < MAX_QUOTED_ROW) {
    const next = lineEnd(text, end + 1);
    quotes += text.slice(end, next).split('"').length - 1;
    end = next;
  }
  return end;
}

interface Columns {
  readonly delimiter: string;
  readonly types: readonly (string | undefined)[];
}

function columnsOf(line: string, fields: Fields): Columns | undefined {
  const { delimiter = '', cells = [] } = asFirstRow(line) ?? {};
  const types = cells.map(({ start, end }) => fields.get(fieldName(line.slice(start, end))));
  return types.some(Boolean) ? { delimiter, types } : undefined;
}

function reportCells(row: string, offset: number, columns: Columns, found: FoundSpan[]): void {
  for (const [column, { start: from, end: to }] of splitRow(row, columns.delimiter).entries()) {
    const type = columns.types[column];
    const cell = row.slice(from, to);
    const written = cell.trim();
    const value = /^".*"$/s.test(written) ? written.slice(1, -1) : written;
    if (!type || IS_BLANK.test(value)) continue;
    const start = offset + from + cell.indexOf(value);
    found.push(spanOf(type, start, start + value.length));
  }
}

/** Every cell under a named heading. A table ends at a line without its delimiter. */
function* findInColumns(text: string, fields: Fields, found: FoundSpan[]): Steps {
  let columns: Columns | undefined;
  for (let from = 0; from < text.length; ) {
    const end = columns ? rowEnd(text, from, columns.delimiter) : lineEnd(text, from);
    const line = text.slice(from, end);
    const headed = columnsOf(line, fields);
    if (columns && line.includes(columns.delimiter) && !headed) {
      reportCells(line, from, columns, found);
    } else {
      columns = headed;
    }
    if (isDue(line.length)) yield;
    from = end + 1;
  }
}

/** Tables and JSON that stand, escaped, in the strings of a JSON text. */
function* findInStrings(text: string, fields: Fields, depth: number, found: FoundSpan[]): Steps {
  const reader = new JsonReader(text);
  while (reader.next()) {
    if (isDue()) yield;
    if (reader.kind !== 'string') continue;
    const written = text.slice(reader.start + 1, reader.end - 1);
    const value = /\\[n"]/.test(written) ? unescapeJson(written) : undefined;
    if (!value) continue;
    const spans = yield* findFields(value, fields, depth + 1);
    let at = reader.start + 1;
    let offset = 0;
    const locate = (target: number): number => {
      for (; offset < target; offset++) at += widthAt(text, at);
      return at;
    };
    for (const span of spans.sort((a, b) => a.start - b.start)) {
      found.push({ ...span, start: locate(span.start), end: locate(span.end) });
      if (isDue()) yield;
    }
  }
}

/** Finds the values of the JSON keys and table columns that the user named. */
export function* findFields(text: string, fields: Fields, depth = 1): Steps<FoundSpan[]> {
  const found: FoundSpan[] = [];
  yield* findUnderKeys(text, fields, found);
  if (text.includes('\n')) yield* findInColumns(text, fields, found);
  if (depth < MAX_DEPTH && looksLikeJson(text)) yield* findInStrings(text, fields, depth, found);
  return found;
}
