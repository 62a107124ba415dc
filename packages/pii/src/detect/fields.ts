import { eachMatch, matchAt, matchBefore } from '../patterns.js';
import { isLabel, type LabelKind, labelOfKey, TEXT_KINDS } from './labels.js';
import type { Heading, Scan } from './scan.js';

/** The value of a key, an element or a table's cell. */
export interface Field {
  readonly kind: Heading;
  readonly start: number;
  readonly end: number;
  /** Quotes, tags or a table say where it ends. Otherwise it is the rest of its line. */
  readonly isDelimited: boolean;
}

/** The hyphen stands between spaces. V8 finds it far sooner than the space before it. */
const SEPARATOR = /[:=>|\t]|-(?<= -)(?= )/g;
/** What stands between a key's last letter and the separator. */
const KEY_CLOSER =
  /(?<=([a-z"']?["'],?\s{1,16}"?value"? ?|[ "'*\]]{0,24}(?:<\/(?:t[dh]|dt|strong|b|label|span)>?)?))/y;
const VALUE_OPENER =
  /(?:[ \t*>]|<\/?(?:t[dh]|dd|strong|b|span|em|br)\b[^<>]{0,80}>){0,40}(?:\r?\n[ \t]{0,24}(?:<(?:td|dd)>)?){0,2}(?:\[\s{0,24}(?=["']))?/y;
const QUOTED = /"[^"\n]{0,200}"|'[^'\n]{0,200}'/y;
const REST_OF_LINE = /[^\r\n\t|<"]{1,200}/y;
const AFTER_CLOSING_TAG = /<\/[\w:-]{1,40}$/;

function keyEndBefore(text: string, separator: number): number {
  const closer = matchBefore(KEY_CLOSER, text, separator);
  return separator - closer.length + (/^[a-z]/.test(closer) ? 1 : 0);
}

const KEY_ON_FORM = /(?<=^[ *-]{0,8}(\p{Lu}\p{L}{1,24}(?:[ ,/]{1,3}\p{L}{1,24}){1,3}))/muy;

/** A form's key may start with the word that counts, as in "Street and number". */
function kindOfLongKey(text: string, keyEnd: number): LabelKind | undefined {
  const key = matchBefore(KEY_ON_FORM, text, keyEnd);
  if (!key) return undefined;
  const [first = ''] = key.split(/[ ,/]/, 1);
  const kind = labelOfKey(first, 0, first.length);
  if (kind === 'PERSON') return 'NAME';
  return kind === 'STREET' || kind === 'ADDRESS' ? 'ADDRESS' : undefined;
}

function fieldAt(text: string, separator: string, at: number): Field | undefined {
  if (separator === '=' && /[=!<>]=/.test(text.slice(Math.max(0, at - 1), at + 2)))
    return undefined;
  const keyEnd = keyEndBefore(text, at);
  const last = labelOfKey(text, 0, keyEnd);
  const mayBeLonger = separator === ':' && (!last || last === 'HOUSE' || last === 'THING');
  const kind = (mayBeLonger ? kindOfLongKey(text, keyEnd) : undefined) ?? last;
  if (!kind || !TEXT_KINDS.includes(kind)) return undefined;
  if (AFTER_CLOSING_TAG.test(text.slice(Math.max(0, keyEnd - 42), keyEnd))) return undefined;
  const opener = matchAt(VALUE_OPENER, text, at + separator.length);
  const start = at + separator.length + opener.length;
  const quoted = matchAt(QUOTED, text, start);
  if (quoted && separator === '|') return undefined;
  if (quoted) return { kind, start: start + 1, end: start + quoted.length - 1, isDelimited: true };
  const rest = matchAt(REST_OF_LINE, text, start);
  const value = rest.trimEnd();
  const isNextKey = opener.includes('\n') && value.includes(':');
  if (!value || isNextKey || isLabel(value)) return undefined;
  const isDelimited = text.startsWith('</', start + rest.length);
  // The next cell of a row of headings is no value, so it has to look like one.
  const isDoubtful = kind === 'PERSON' && !/[:=>]/.test(separator);
  return { kind: isDoubtful ? 'NAME' : kind, start, end: start + value.length, isDelimited };
}

const MAX_KEY_GAP = 24;

/** Beside a first name, "Nom" or "Name" is the surname. */
function besideGivenName(text: string, field: Field, neighbours: (Field | undefined)[]): Field {
  if (field.kind !== 'NAME' || !/^\p{Lu}\S+$/u.test(text.slice(field.start, field.end)))
    return field;
  const isBeside = neighbours.some((other) => {
    if (other?.kind !== 'PERSON') return false;
    const [from, to] = [Math.min(field.end, other.end), Math.max(field.start, other.start)];
    return to - from <= MAX_KEY_GAP && !/[{}]/.test(text.slice(from, to));
  });
  return isBeside ? { ...field, kind: 'PERSON' } : field;
}

/** The fields whose key or heading speaks of a name or an address. In code, only quoted ones. */
export function findFields(scan: Scan): Field[] {
  const { text } = scan;
  const fields: Field[] = [];
  eachMatch(SEPARATOR, text, ({ 0: mark, index }) => {
    const field = mark === '-' ? fieldAt(text, ' - ', index - 1) : fieldAt(text, mark, index);
    if (field) fields.push(field);
  });
  for (const { meaning: kind, start, end } of scan.cells) {
    if (TEXT_KINDS.includes(kind)) fields.push({ kind, start, end, isDelimited: true });
  }
  if (fields.length === 0) return fields;
  return fields
    .map((field, i) => besideGivenName(text, field, [fields[i - 1], fields[i + 1]]))
    .filter(({ start }) => /["']/.test(text[start - 1] ?? '') || scan.code.at(start) !== 'code');
}
