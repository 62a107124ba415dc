import { type FoundSpan, type PiiType, rangeFrom } from '../span.js';
import { type Label, type LabelKind, labelOfKey, labelsBefore, TEXT_KINDS } from './labels.js';
import { SourceCode } from './source-code.js';
import { type Cell, findCells } from './tables.js';

/** A column of keys or tokens. */
const KEY_HEADING =
  /(?:secret|(?<!(?:page|next)[_ -]?)token|(?:api|access|private|secret)[_ -]?key)$/i;

export type Heading = LabelKind | 'KEY';

/** A label of a number counts with a word after it too, as in "Phone at work". */
function meaningOf(heading: string): Heading | undefined {
  if (KEY_HEADING.test(heading)) return 'KEY';
  const kind = labelOfKey(heading, 0, heading.length);
  if (kind) return kind;
  const [label] = labelsBefore(heading, 0, heading.length, 1);
  return label && !TEXT_KINDS.includes(label.kind) && label.kind !== 'PASSWORD'
    ? label.kind
    : undefined;
}

/** One text on its way through the detectors. What they share is worked out once, on demand. */
export class Scan {
  readonly text: string;
  /** Unsorted, and possibly overlapping. */
  readonly found: FoundSpan<PiiType>[] = [];
  readonly code: SourceCode;
  #cells: Cell<Heading>[] | undefined;

  constructor(text: string) {
    this.text = text;
    this.code = new SourceCode(text);
  }

  add(type: PiiType, start: number, end: number): void {
    if (start < end) this.found.push({ type, start, end });
  }

  /** The cells of tables, under the headings that are labels. */
  get cells(): readonly Cell<Heading>[] {
    return (this.#cells ??= findCells(this.text, meaningOf));
  }

  /** The heading of a value's column, or else the labels `within` so many words, nearest first. */
  labelsAt(at: number, within: number): Label[] {
    const { text } = this;
    const cell = rangeFrom(this.cells, at);
    if (!cell || cell.start > at || cell.meaning === 'KEY')
      return labelsBefore(text, 0, at, within);
    const heading = { kind: cell.meaning, written: '', distance: 0, gap: '', isDirect: true };
    const own = labelsBefore(text, cell.start, at, within);
    return TEXT_KINDS.includes(heading.kind) && cell.start < at ? own : [...own, heading];
  }
}
