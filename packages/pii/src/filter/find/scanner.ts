import { hash } from 'node:crypto';
import { invalidOption, type KernelState, type Steps } from 'kernel-filters';
import { LRUCache } from 'lru-cache';
import { findBuiltIn } from '../../detect/detect-pii.js';
import { fold } from '../../detect/fold.js';
import { eachMatch } from '../../patterns.js';
import { type FoundSpan, isWithin, mergeSpans, overlapOf, type PiiSpan } from '../../span.js';
import { isValueList, type Rules } from '../options.js';
import { forEach, isDue } from '../pace.js';
import { LOOK_ALIKE, placeholderOf } from '../placeholder.js';
import { findFields } from './fields.js';
import { askDetectors } from './own-detectors.js';
import { isShort, Slice, slicesOf } from './slices.js';
import { ValueIndex } from './value-index.js';

/** "İ" is the one letter whose lower case is longer, which would move every offset. */
export const lowerCase = (text: string): string => text.replaceAll('İ', 'i').toLowerCase();

const STRICTNESS = ['block', 'redact', 'mask', 'ignore'];
const NO_SPANS: readonly FoundSpan[] = [];
/** A long text's spans are sorted for this many characters at a time. */
const SORTED_AT_ONCE = 16_384;

/**
 * What the built-in detectors found, by a text's digest, so that a history that is loaded for each
 * turn is not scanned for each. It holds no text, and at most about 15 MB.
 */
const scanned = new LRUCache<string, readonly FoundSpan[]>({
  maxSize: 200_000,
  sizeCalculation: (spans) => spans.length + 3,
});

function recall({ text, folded }: Slice): readonly FoundSpan[] {
  const key = hash('sha256', text, 'binary');
  const known = scanned.get(key);
  if (known) return known;
  const spans = findBuiltIn(text, folded);
  scanned.set(key, spans.length > 0 ? spans : NO_SPANS);
  return spans;
}

export interface PlaceholderSpan extends PiiSpan {
  /** The placeholder that it looks like. */
  readonly name: string;
}

/** What one text shows by itself. */
export interface Scan {
  readonly slices: readonly Slice[];
  /** In order, and without overlaps. */
  readonly spans: FoundSpan[];
  readonly placeholders: readonly PlaceholderSpan[];
}

export interface ScanOptions {
  readonly stateValues?: ValueIndex;
  /** The user's detectors are asked only with a signal to give them. */
  readonly signal?: AbortSignal | undefined;
  /** The text will not come again, so it takes no room in the cache. */
  readonly isPassing?: boolean;
}

/** A detector may take a piece of a placeholder, such as "PERSON", for a value. */
function isInPlaceholder(span: PiiSpan, placeholders: readonly PiiSpan[]): boolean {
  const placeholder = overlapOf(span, placeholders);
  return placeholder !== undefined && isWithin(span, placeholder);
}

const spanOf = (type: string, { 0: value, index }: RegExpExecArray): PiiSpan => ({
  type,
  start: index,
  end: index + value.length,
});

/** Runs one filter's detectors. It knows nothing of conversations. */
export class Scanner {
  readonly rules: Rules;
  /** The values that the user gave, in lower case. */
  readonly given = new ValueIndex();
  readonly #ranks: ReadonlyMap<string, number>;

  constructor(rules: Rules) {
    this.rules = rules;
    const types = [...rules.actions];
    this.#ranks = new Map(
      types.map(([type, action], i) => [type, STRICTNESS.indexOf(action) * types.length + i]),
    );
    for (const [type, values] of rules.values) {
      if (typeof values !== 'function') addValues(this.given, type, values);
    }
  }

  /** Adds the values that depend on the caller's state. */
  addStateValues(index: ValueIndex, state: KernelState): void {
    for (const [type, source] of this.rules.values) {
      if (typeof source !== 'function') continue;
      const values = source(state);
      if (!isValueList(values)) {
        throw invalidOption(`"values.${type}" of piiFilter must return an array of strings.`);
      }
      addValues(index, type, values);
    }
  }

  *scan(text: string, { stateValues, signal, isPassing }: ScanOptions): Steps<Scan> {
    const { detectors, fields, patterns } = this.rules;
    const slices = isShort(text) ? [new Slice(text)] : yield* slicesOf(text);
    let found: FoundSpan[] = [];
    const placeholders: PlaceholderSpan[] = [];
    for (const slice of slices) {
      slice.report(isPassing ? findBuiltIn(slice.text, slice.folded) : recall(slice), found);
      this.#findGiven(slice, stateValues, found);
      this.#findPlaceholders(slice, placeholders);
      if (isDue(slice.text.length)) yield;
    }
    if (patterns.length > 0) yield* this.#findPatterns(text, found);
    if (fields.size > 0) found = found.concat(yield* findFields(text, fields));
    if (signal && detectors.length > 0) {
      found = found.concat((yield askDetectors(detectors, text, signal)) as PiiSpan[]);
    }
    const spans = found.length > 0 ? yield* this.settle(text, found, placeholders) : found;
    return { slices, spans, placeholders };
  }

  /** Drops what may be sent, and merges the rest. */
  *settle(
    text: string,
    spans: readonly FoundSpan[],
    placeholders: readonly PiiSpan[] = NO_SPANS,
  ): Steps<FoundSpan[]> {
    const { actions, isAllowed } = this.rules;
    const kept: FoundSpan[] = [];
    yield* forEach(spans, (span) => {
      const isIgnored = (actions.get(span.type) ?? 'ignore') === 'ignore';
      if (isIgnored || isInPlaceholder(span, placeholders)) return;
      if (!isAllowed?.(text.slice(span.start, span.end))) kept.push(span);
    });
    return yield* this.merge(kept);
  }

  /** Sorts spans, and joins overlaps under the strictest of their actions. */
  *merge(spans: FoundSpan[]): Steps<FoundSpan[]> {
    if (spans.length < 2) return spans;
    const groups: (FoundSpan[] | undefined)[] = [];
    yield* forEach(spans, (span) => {
      const group = (groups[Math.floor(span.start / SORTED_AT_ONCE)] ??= []);
      group.push(span);
    });
    const merged: FoundSpan[] = [];
    for (const group of groups) {
      if (group) mergeSpans(group, (type) => this.#ranks.get(type) as number, merged);
      if (groups.length > 1) yield;
    }
    return merged;
  }

  /** Nothing tells how far a user's pattern reaches, so it reads the whole text. */
  *#findPatterns(text: string, found: FoundSpan[]): Steps {
    for (const [type, pattern] of this.rules.patterns) {
      for (const match of text.matchAll(pattern)) {
        if (match[0]) found.push(spanOf(type, match));
        if (isDue()) yield;
      }
      if (isDue(text.length)) yield;
    }
  }

  #findGiven(slice: Slice, stateValues: ValueIndex | undefined, found: FoundSpan[]): void {
    const { text } = slice.folded;
    if (this.given.size > 0) slice.reportFolded(this.given.find(lowerCase(text)), found);
    if (stateValues?.size) slice.reportFolded(stateValues.find(lowerCase(text)), found);
    if (text === slice.text) return;
    const spans: PiiSpan[] = [];
    for (const [type, pattern] of this.rules.patterns) {
      eachMatch(pattern, text, (match) => spans.push(spanOf(type, match)));
    }
    slice.reportFolded(spans, found);
  }

  #findPlaceholders(slice: Slice, found: PlaceholderSpan[]): void {
    const { text } = slice.folded;
    if (!text.includes('_')) return;
    const spans: PlaceholderSpan[] = [];
    eachMatch(LOOK_ALIKE, text, (match) => {
      const [, type = '', number = ''] = match;
      if (!this.rules.actions.has(type)) return;
      spans.push({ ...spanOf(type, match), name: placeholderOf(type, number) });
    });
    slice.reportFolded(spans, found);
  }
}

function addValues(
  index: ValueIndex,
  type: string,
  values: readonly (string | null | undefined)[],
): void {
  for (const value of values) {
    const plain = lowerCase(fold(value?.trim() ?? '').text);
    for (const form of ['NFC', 'NFD']) index.add(plain.normalize(form), type);
  }
}
