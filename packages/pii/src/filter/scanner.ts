import { invalidOption, KernelError, type KernelState, raceAbort } from 'kernel-filters';
import { findBuiltIn } from '../detect/detect-pii.js';
import { type Folded, fold } from '../detect/fold.js';
import { eachMatch, mergeSpans, type PiiSpan } from '../span.js';
import { isValueList, type PiiDetector, type Rules } from './options.js';
import { ValueIndex } from './value-index.js';

/** "İ" is the one letter whose lower case is longer, which would move every offset. */
export const lowerCase = (text: string): string => text.replaceAll('İ', 'i').toLowerCase();

const STRICTNESS = ['block', 'redact', 'mask', 'ignore'];

/** A detector's error may quote the text, so each word that the two share is left out. */
function detectorFailure(error: unknown, text: string): KernelError {
  if (error instanceof KernelError && error.code === 'ner-unavailable') return error;
  const lower = text.toLowerCase();
  const said = String((error as Error | undefined)?.message ?? error)
    .replace(/[\p{L}\p{N}]+/gu, (word, at: number) =>
      at > 300 || lower.includes(word.toLowerCase()) ? '…' : word,
    )
    .slice(0, 300);
  return new KernelError(
    'pii-detector-failed',
    `A PII detector failed, so nothing was sent: ${said}`,
  );
}

function checkSpans(spans: readonly PiiSpan[], { types }: PiiDetector, { length }: string): void {
  const isSpan = ({ type, start, end }: PiiSpan): boolean =>
    types.includes(type) &&
    Number.isInteger(start) &&
    Number.isInteger(end) &&
    start >= 0 &&
    start <= end &&
    end <= length;
  if (Array.isArray(spans) && spans.every((span?: PiiSpan) => span && isSpan(span))) return;
  throw new KernelError(
    'pii-detector-failed',
    `A PII detector must return { type, start, end }[], within the text and of its types (${types.join(', ')}). Nothing was sent.`,
  );
}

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
      if (!isValueList(values))
        throw invalidOption(`"values.${type}" of piiFilter must return an array of strings.`);
      addValues(index, type, values);
    }
  }

  /** What the synchronous detectors find, at the original's offsets. */
  find(original: string, folded: Folded, stateValues?: ValueIndex): PiiSpan[] {
    const found: PiiSpan[] = findBuiltIn(original, folded);
    for (const [type, pattern] of this.rules.patterns) {
      const spanOf = ({ 0: value, index }: RegExpExecArray): PiiSpan => ({
        type,
        start: index,
        end: index + value.length,
      });
      eachMatch(pattern, original, (match) => found.push(spanOf(match)));
      if (folded.text === original) continue;
      eachMatch(pattern, folded.text, (match) => found.push(folded.unfold(spanOf(match))));
    }
    for (const index of [this.given, stateValues]) {
      if (!index?.size) continue;
      for (const span of index.find(lowerCase(folded.text))) found.push(folded.unfold(span));
    }
    return found;
  }

  /** What the user's own detectors find. */
  async ask(original: string, signal: AbortSignal): Promise<PiiSpan[]> {
    const folded = fold(original);
    const { text } = folded;
    const askOne = async (detector: PiiDetector): Promise<PiiSpan[]> => {
      let spans: readonly PiiSpan[];
      try {
        spans = await detector.detect(text, { signal });
      } catch (error) {
        throw detectorFailure(error, text);
      }
      checkSpans(spans, detector, text);
      return spans.filter(({ start, end }) => start < end).map((span) => folded.unfold(span));
    };
    signal.throwIfAborted();
    return (await raceAbort(Promise.all(this.rules.detectors.map(askOne)), signal)).flat();
  }

  /** Drops what may be sent, and joins overlaps under the strictest of their actions. */
  settle(text: string, spans: PiiSpan[]): PiiSpan[] {
    if (spans.length === 0) return spans;
    const { actions, isAllowed } = this.rules;
    const kept = spans.filter(
      ({ type, start, end }) =>
        (actions.get(type) ?? 'ignore') !== 'ignore' && !isAllowed?.(text.slice(start, end)),
    );
    return this.merge(kept);
  }

  merge(spans: PiiSpan[]): PiiSpan[] {
    return mergeSpans(spans, (type) => this.#ranks.get(type) as number);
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
