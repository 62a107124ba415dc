/** The types that `detectPii` finds. Where two overlap, the earlier one names the result. */
export const PII_TYPES = [
  'SECRET',
  'IBAN',
  'CREDIT_CARD',
  'US_SSN',
  'EMAIL',
  'IP_ADDRESS',
  'PHONE',
  'NATIONAL_ID',
  'PASSPORT',
  'DRIVER_LICENSE',
  'MEDICAL_ID',
  'ACCOUNT_ID',
  'DATE_OF_BIRTH',
  'ADDRESS',
  'PERSON',
] as const;

export type PiiType = (typeof PII_TYPES)[number];

/** Offsets are UTF-16, as for `text.slice(start, end)`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface PiiSpan<Type extends string = string> extends Range {
  readonly type: Type;
}

/** A span on its way from a detector to the filter. */
export interface FoundSpan<Type extends string = string> extends PiiSpan<Type> {
  /** On a name that more than a word list gives away. Its parts are worth hiding elsewhere. */
  readonly isSure?: true;
}

/**
 * Sorts spans and joins those that overlap, so that no part of either shows. Lowest rank names it.
 * They are added to `merged`, whose spans must start before them.
 */
export function mergeSpans<Type extends string>(
  spans: FoundSpan<Type>[],
  rank: (type: Type) => number,
  merged: FoundSpan<Type>[] = [],
): FoundSpan<Type>[] {
  const sorted =
    spans.length < 2 ? spans : spans.toSorted((a, b) => a.start - b.start || b.end - a.end);
  for (const span of sorted) {
    const last = merged.at(-1);
    if (!last || span.start >= last.end) {
      merged.push(span);
      continue;
    }
    const isSurer = span.type === last.type && span.isSure;
    const namer = isSurer || rank(span.type) < rank(last.type) ? span : last;
    merged[merged.length - 1] = { ...namer, start: last.start, end: Math.max(last.end, span.end) };
  }
  return merged;
}

/** The first of some ranges that ends after an offset. They are in order, and do not overlap. */
export function rangeFrom<Found extends Range>(
  ranges: readonly Found[],
  offset: number,
): Found | undefined {
  let low = 0;
  for (let high = ranges.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((ranges[middle] as Found).end <= offset) low = middle + 1;
    else high = middle;
  }
  return ranges[low];
}

export const isWithin = (inner: Range, outer: Range): boolean =>
  inner.start >= outer.start && inner.end <= outer.end;

/** The first of `others` that overlaps a range. They are in order, and do not overlap each other. */
export function overlapOf<Found extends Range>(
  { start, end }: Range,
  others: readonly Found[],
): Found | undefined {
  const other = rangeFrom(others, start);
  return other && other.start < end ? other : undefined;
}
