import { holdsAt } from '../span.js';
import type { Columns } from './columns.js';
import type { Label, LabelKind } from './labels.js';

const JOINED_BEFORE = /(?<=[A-Za-z\d$€£¥₹]|[A-Z\d]-|\w_|\d[a-z]{1,8}-|\d\.|[$€£¥₹] )/y;
const JOINED_AFTER =
  /(?!(?:x|ext)\.? ?\d|-(?:office|fax|mobile|home|work|cell))(?:[a-z\d%€°]|[-_][a-z\d]|\.\d| (?:€|(?:eur|usd|gbp|kr|km|mm|kg|bytes|ms)\b))/iy;

const AFTER_LABEL = /(?<=\b(?:tel|ph|phone|fax|mob|mobile|cell|card|cc|ssn)[-_]?)/iy;

/** A number in its place in the text. What is costly to learn about it is learnt on demand. */
export class Candidate {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** As typed, with its separators. */
  readonly written: string;
  readonly digits: string;
  readonly #columns: Columns;
  #label: Label | undefined | null = null;

  constructor(text: string, start: number, written: string, columns: Columns) {
    this.text = text;
    this.start = start;
    this.end = start + written.length;
    this.written = written;
    this.digits = written.replace(/\D/g, '');
    this.#columns = columns;
  }

  get isBare(): boolean {
    return this.digits.length === this.written.length;
  }

  /** Not a piece of a longer token, such as an id, a hash, a price or a decimal. */
  get standsAlone(): boolean {
    if (holdsAt(JOINED_AFTER, this.text, this.end)) return false;
    if (this.written[0] === '+' && !/\d/.test(this.text[this.start - 1] ?? '')) return true;
    if (this.written[0] === '(' || !holdsAt(JOINED_BEFORE, this.text, this.start)) return true;
    return holdsAt(AFTER_LABEL, this.text, this.start);
  }

  /** Whether the nearest label, or else the column's heading, is of this kind and this near. */
  isCalled(kind: LabelKind, within = 0): boolean {
    if (this.#label === null) this.#label = this.#columns.labelAt(this.start);
    return this.#label?.kind === kind && this.#label.distance <= within;
  }
}
