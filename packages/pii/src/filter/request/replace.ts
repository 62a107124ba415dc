import type { Steps } from 'kernel-filters';
import type { PiiSpan, Range } from '../../span.js';
import { isEscaped, JsonReader, looksLikeJson, unescapeJson, widthAt } from '../json-reader.js';
import { isDue } from '../pace.js';

/** A stretch of text that can be replaced without breaking the JSON around it. */
export interface Cut extends PiiSpan {
  /** It is a number in JSON, so its replacement needs quotes. */
  readonly isNumber?: true;
  /** Its value, if it has escapes of JSON. */
  readonly unescaped?: string;
}

/** The first offset from `at` on that is not inside an escape of a JSON string. */
function afterEscape(json: string, at: number): number {
  for (let slash = at - 1; slash > at - 6 && slash > 0; slash--) {
    if (json[slash] !== '\\' || isEscaped(json, slash)) continue;
    return Math.max(at, slash + widthAt(json, slash));
  }
  return at;
}

/** Adds the part of a span that is in a string. False if an escape in that part is broken. */
function cutInString(json: string, string: Range, span: PiiSpan, cuts: Cut[]): boolean {
  const start = afterEscape(json, Math.max(span.start, string.start + 1));
  const end = afterEscape(json, Math.min(span.end, string.end - 1));
  if (start >= end) return true;
  const written = json.slice(start, end);
  const unescaped = unescapeJson(written);
  if (unescaped === undefined) return false;
  const isAsFound = start === span.start && end === span.end && unescaped === written;
  cuts.push(isAsFound ? span : { type: span.type, start, end, unescaped });
  return true;
}

/** Only strings and numbers are cut. Gives nothing if the text is not JSON after all. */
function* cutsInJson(json: string, spans: readonly PiiSpan[]): Steps<Cut[] | undefined> {
  const cuts: Cut[] = [];
  const reader = new JsonReader(json);
  let next = 0;
  while (reader.next()) {
    const { kind, start, end } = reader;
    for (let span = spans[next]; span && span.start < end; span = spans[++next]) {
      if (kind === 'number' && span.end > start && cuts.at(-1)?.end !== end) {
        cuts.push({ type: span.type, start, end, isNumber: true });
      } else if (json[start] === '"' && !cutInString(json, reader, span, cuts)) {
        return undefined;
      }
      if (span.end > end) break;
      if (isDue()) yield;
    }
    if (isDue()) yield;
  }
  return reader.isComplete ? cuts : undefined;
}

/** `spans` are in order and do not overlap. */
export function* cutsIn(text: string, spans: readonly PiiSpan[]): Steps<readonly Cut[]> {
  return (looksLikeJson(text) ? yield* cutsInJson(text, spans) : undefined) ?? spans;
}

/** A string that was added up from a million pieces takes long to flatten, so they are joined early. */
const MAX_PIECES = 512;

/** A text, built from another by replacing cuts from left to right. */
export class Rewrite {
  /** How far the rest of the text has moved. */
  shift = 0;
  readonly #text: string;
  #joined = '';
  #pieces: string[] = [];
  #copied = 0;

  constructor(text: string) {
    this.#text = text;
  }

  put({ start, end, isNumber }: Omit<Cut, 'type'>, replacement: string): void {
    const written = isNumber ? `"${replacement}"` : replacement;
    this.#pieces.push(this.#text.slice(this.#copied, start), written);
    this.shift += written.length - (end - start);
    this.#copied = end;
    if (this.#pieces.length < MAX_PIECES) return;
    this.#joined += this.#pieces.join('');
    this.#pieces = [];
  }

  finish(): string {
    if (this.#copied === 0) return this.#text;
    return this.#joined + this.#pieces.join('') + this.#text.slice(this.#copied);
  }
}
