import type { Steps } from 'kernel-filters';
import { type Folded, fold } from '../../detect/fold.js';
import { asFirstRow, type FirstRow, MAX_ROW, splitRow } from '../../detect/tables.js';
import type { PiiSpan } from '../../span.js';

const SIZE = 16_000;
/** A cut waits this long for the end of a word, so that no token is split. */
const MAX_WORD = 32_000;
/** More than any label, and than any value with spaces in it other than a private key. */
const OVERLAP = 600;
const MAX_PRIVATE_KEY = 17_000;
const OPENING = 400;

/** A stretch of a text, with enough around it to be scanned alone. */
export class Slice {
  readonly text: string;
  readonly folded: Folded;
  readonly #shift: number;
  readonly #from: number;
  readonly #to: number;

  /** It answers for values that start from `from` and before `to`, which are the whole's offsets. */
  constructor(text: string, shift = 0, from = 0, to = Infinity) {
    this.text = text;
    this.folded = fold(text);
    this.#shift = shift;
    this.#from = from;
    this.#to = to;
  }

  /** Adds spans of `text` to those of the whole. */
  report<Span extends PiiSpan>(spans: readonly Span[], into: Span[]): void {
    for (const span of spans) {
      const start = span.start + this.#shift;
      if (start < this.#from || start >= this.#to) continue;
      into.push(this.#shift === 0 ? span : { ...span, start, end: span.end + this.#shift });
    }
  }

  /** The same for spans of the folded text. */
  reportFolded<Span extends PiiSpan>(spans: readonly Span[], into: Span[]): void {
    if (spans.length > 0) this.report(spans.map(this.folded.unfold), into);
  }
}

function cutAfter(text: string, from: number): number {
  const least = from + SIZE;
  if (text.length - least < SIZE) return text.length;
  const gap = text.slice(least, least + MAX_WORD).search(/[\s",]/);
  return least + Math.max(gap, 0);
}

/** The heading of the table that is still going on after these lines. */
function headingAfter(lines: readonly string[], before?: FirstRow): FirstRow | undefined {
  let heading = before;
  for (const line of lines) {
    const isRow = heading && splitRow(line, heading.delimiter).length === heading.cells.length;
    if (line.length > MAX_ROW) heading = undefined;
    // A table in a JSON string begins after its key.
    else if (!isRow) heading = asFirstRow(line.replace(/^.*": ?"/, ''));
  }
  return heading;
}

export const isShort = (text: string): boolean => text.length < 2 * SIZE;

/** Cuts a long text into slices. In front of each stand the text's opening and its table's heading. */
export function* slicesOf(text: string): Steps<Slice[]> {
  const slices: Slice[] = [];
  let heading: FirstRow | undefined;
  let linesRead = 0;
  // How a text opens tells the detectors whether it is code, unless it has fences for that.
  const opening = text.includes('```') ? '' : `${text.slice(0, OPENING)}\n\n`;
  for (let from = 0; from < text.length; ) {
    const to = cutAfter(text, from);
    let start = Math.max(0, from - OVERLAP);
    const passed = text.slice(linesRead, start);
    const lineBreak = passed.includes('\n') ? '\n' : '\\n';
    const lines = passed.split(lineBreak);
    const unfinished = lines.pop() as string;
    heading = unfinished.length > MAX_ROW ? undefined : headingAfter(lines, heading);
    if (unfinished.length <= MAX_ROW) start -= unfinished.length;
    linesRead = start;
    const lead = (start > 0 ? opening : '') + (heading ? heading.line + lineBreak : '');
    const reach = text.slice(from, to + OVERLAP).includes('-----BEGIN') ? MAX_PRIVATE_KEY : OVERLAP;
    slices.push(new Slice(lead + text.slice(start, to + reach), start - lead.length, from, to));
    yield;
    from = to;
  }
  return slices;
}
