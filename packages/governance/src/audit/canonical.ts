import { stringify } from 'safe-stable-stringify';
import type { AuditEvent } from './event.js';

/** Bounds the memory that reading a log takes. */
export const MAX_RECORD_BYTES = 8 * 2 ** 20;

type Fields = Record<string, unknown>;

/** A record without its hash, as data and as the text that is hashed. */
export interface Body {
  readonly fields: Fields;
  readonly json: string;
}

/** RFC 8785: the keys are sorted, so that a record has one hash whatever a store did to their order. */
export const canonicalJson = (record: object): string => stringify(record);

function sortedCopy(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(sortedCopy);
  const entries: [string, unknown][] = [];
  for (const name of Object.keys(value).sort()) {
    const field = (value as Fields)[name];
    if (field !== undefined) entries.push([name, sortedCopy(field)]);
  }
  return Object.fromEntries(entries);
}

/** An object lists such keys first, however it was filled. */
const NUMBER_AS_KEY = /"\d+":/;
/** An escaped backslash is matched too, so that the text after it is not taken for an escape. */
const UNSTORABLE = /\\\\|\\u(0000|d[89a-f][\da-f]{2})/g;

/** PostgreSQL and others refuse a NUL or half a surrogate pair, so each is written as visible text. */
function storable(json: string): Body {
  const visible = json.replace(UNSTORABLE, (found, code) => (code ? `\\${found}` : found));
  const fields = JSON.parse(visible) as Fields;
  return { fields, json: canonicalJson(fields) };
}

/** A line that no reader takes would end the log for good, so its largest fields are left out. */
function bounded(body: Body): Body {
  const limit = MAX_RECORD_BYTES - 1024;
  if (3 * body.json.length < limit || Buffer.byteLength(body.json) < limit) return body;
  const sizes = Object.entries(body.fields).map(([name, value]) => {
    return { name, length: JSON.stringify(value).length };
  });
  const largest = sizes.reduce((a, b) => (b.length > a.length ? b : a));
  const fields = { ...body.fields, [largest.name]: { $omitted: 'It is too large.' } };
  return bounded({ fields, json: canonicalJson(fields) });
}

/**
 * The fields share no object with the event. They are copied in order, since `JSON.stringify` is
 * much faster than a sorting one.
 */
export function bodyOf(event: AuditEvent): Body {
  const fields: Fields = {};
  let isNested = false;
  for (const name in event) {
    const field = event[name as keyof AuditEvent];
    if (field === undefined) continue;
    const isObject = typeof field === 'object';
    fields[name] = isObject ? sortedCopy(field) : field;
    isNested ||= isObject;
  }
  const json = JSON.stringify(fields);
  const needsCare = json.includes('\\u') || (isNested && NUMBER_AS_KEY.test(json));
  return bounded(needsCare ? storable(json) : { fields, json });
}
