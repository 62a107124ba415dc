import { holdsAt } from '../patterns.js';
import type { Label, LabelKind } from './labels.js';
import type { Scan } from './scan.js';

const JOINED_BEFORE = /(?<=[A-Za-z\d$€£¥₹]|[A-Z\d]-|\w_|\d[a-z]{1,8}-|\d\.|[$€£¥₹] )/y;
const JOINED_AFTER =
  /(?!(?:x|ext)\.? ?\d|-(?:office|fax|mobile|home|work|cell))(?:[a-z\d%€°]|[-_][a-z\d]|\.\d| (?:€|(?:eur|usd|gbp|kr|km|mm|kg|bytes|ms)\b))/iy;

const AFTER_LABEL = /(?<=\b(?:tel|ph|phone|fax|mob|mobile|cell|card|cc|ssn)[-_]?)/iy;

const MAX_DISTANCE = 8;
const OWN_KINDS: readonly LabelKind[] = ['PHONE', 'CREDIT_CARD', 'US_SSN'];
const IDS: readonly LabelKind[] = [
  'ID',
  'VERSION',
  'POSTCODE',
  'ACCOUNT_ID',
  'MEDICAL_ID',
  'NATIONAL_ID',
  'PASSPORT',
  'DRIVER_LICENSE',
];
/** "The phone number on my account is" names a phone number. */
const QUALIFIES = /^[a-z ]* (?:on|for|of|with|to|in) [a-z ]*(?:is|was|:)\W*$/i;

/** A label of something else counts only straight before the number, and a verb yields to a noun. */
function choose(labels: readonly Label[]): Label | undefined {
  let nearer: Label | undefined;
  for (const label of labels) {
    const { kind, distance, gap, isDirect } = label;
    if (OWN_KINDS.includes(kind)) {
      if (!nearer) return label;
      const outranks = nearer.kind === 'CALL' ? distance <= 1 : QUALIFIES.test(gap);
      return outranks ? label : nearer;
    }
    if (kind === 'CALL' || (isDirect && (kind === 'AMOUNT' || IDS.includes(kind))))
      nearer ??= label;
  }
  return nearer;
}

/** A number in its place in the text. What is costly to learn about it is learnt on demand. */
export class Candidate {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** As typed, with its separators. */
  readonly written: string;
  readonly digits: string;
  readonly #scan: Scan;
  #label: Label | undefined | null = null;

  constructor(scan: Scan, start: number, written: string) {
    this.text = scan.text;
    this.start = start;
    this.end = start + written.length;
    this.written = written;
    this.digits = written.replace(/\D+/g, '');
    this.#scan = scan;
  }

  get isBare(): boolean {
    return this.digits.length === this.written.length;
  }

  get isInCode(): boolean {
    return this.#scan.code.at(this.start) === 'code';
  }

  /** Not a piece of a longer token, such as an id, a hash, a price or a decimal. */
  get standsAlone(): boolean {
    if (holdsAt(JOINED_AFTER, this.text, this.end)) return false;
    if (this.written[0] === '+' && !/\d/.test(this.text[this.start - 1] ?? '')) return true;
    if (this.written[0] === '(' || !holdsAt(JOINED_BEFORE, this.text, this.start)) return true;
    return holdsAt(AFTER_LABEL, this.text, this.start);
  }

  /** Whether the label that counts is of this kind and this near. */
  isCalled(kind: LabelKind, within = 0): boolean {
    const label = this.#labelThatCounts();
    return label?.kind === kind && label.distance <= within;
  }

  /** Whether the words straight before it call it an order, an account, a passport or the like. */
  get isCalledAnId(): boolean {
    const label = this.#labelThatCounts();
    return label !== undefined && IDS.includes(label.kind);
  }

  #labelThatCounts(): Label | undefined {
    if (this.#label === null) this.#label = choose(this.#scan.labelsAt(this.start, MAX_DISTANCE));
    return this.#label;
  }
}
