import { hasMethod, isPlain, type JsonValue } from './json.js';
import { RichContent, textOf } from './message.js';

/** It also ends a cycle. */
const MAX_DEPTH = 1000;

const BINARY = new Set([
  'Uint8Array',
  'Uint8ClampedArray',
  'ArrayBuffer',
  'SharedArrayBuffer',
  'DataView',
  'Blob',
  'File',
]);
const BOXED = new Set(['String', 'Number', 'Boolean', 'BigInt']);

/** Unlike `instanceof`, it also holds for objects of another realm, as in a test runner. */
const kindOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);

const noForm = (what: string): TypeError => new TypeError(`${what} has no JSON form.`);

function convert(value: unknown, depth: number): unknown {
  switch (typeof value) {
    case 'object':
      return value === null ? null : convertObject(value, depth + 1);
    case 'number':
      return Number.isFinite(value) ? value : String(value);
    case 'bigint':
      return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    case 'function':
    case 'symbol':
      throw noForm(`A ${typeof value}`);
    default:
      return value;
  }
}

function convertObject(value: object, depth: number): unknown {
  if (depth > MAX_DEPTH) throw noForm(`A value that is circular, or nests ${MAX_DEPTH} deep,`);
  const hasOwnForm = hasMethod(value, 'toJSON');
  if (!hasOwnForm && Array.isArray(value)) return convertItems(value, depth);
  if (!hasOwnForm && isPlain(value)) return convertFields(value, depth);
  return convert(standInFor(value), depth);
}

/** These two copy only where something changes, since most values are plain data throughout. */
function convertItems(items: readonly unknown[], depth: number): readonly unknown[] {
  let copy: unknown[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const converted = convert(items[index], depth);
    if (converted === items[index]) continue;
    copy ??= [...items];
    copy[index] = converted;
  }
  return copy ?? items;
}

function convertFields(fields: Record<string, unknown>, depth: number): object {
  let copy: Record<string, unknown> | undefined;
  for (const key in fields) {
    const field = fields[key];
    const converted = convert(field, depth);
    if (converted === field) continue;
    copy ??= { ...fields };
    copy[key] = converted;
  }
  return copy ?? fields;
}

/** The data of an object that is neither a literal nor an array. */
function standInFor(value: object): unknown {
  const kind = kindOf(value);
  if (BINARY.has(kind)) return describeBinary(value);
  if (kind === 'Date' && Number.isNaN(Number(value))) throw noForm('An invalid Date');
  if (hasMethod(value, 'toJSON')) return (value as { toJSON(): unknown }).toJSON();
  if (kind === 'Map') return entriesOf(value as Map<unknown, unknown>);
  if (kind === 'RegExp') return (value as RegExp).toString();
  if (BOXED.has(kind)) return value.valueOf();
  if (value instanceof RichContent) throw noForm('A RichContent inside another value');
  // Reading an iterator would use it up, and a promise's or a stream's data is not here yet.
  if (['next', 'then', Symbol.asyncIterator].some((method) => hasMethod(value, method))) {
    throw noForm('An iterator, a promise or a stream');
  }
  const fields = Object.entries(value).filter(([, field]) => typeof field !== 'function');
  if (kind === 'Error' || kind === 'DOMException') {
    const { name, message, cause, errors } = value as AggregateError;
    const inner = Object.entries({ cause, errors }).filter(([, field]) => field !== undefined);
    return { ...Object.fromEntries([...fields, ...inner]), name, message };
  }
  const isList = hasMethod(value, Symbol.iterator) && (fields.length === 0 || kind !== 'Object');
  if (isList) return [...(value as Iterable<unknown>)];
  if (fields.length === 0)
    throw noForm(`A ${value.constructor?.name ?? kind} without public fields`);
  return Object.fromEntries(fields);
}

function describeBinary(value: object): string {
  const { byteLength, size, type } = value as { byteLength?: number; size?: number; type?: string };
  return `[binary data: ${type || value.constructor.name}, ${byteLength ?? size} bytes]`;
}

/** An object where that loses nothing, and else a list of pairs. */
function entriesOf(map: ReadonlyMap<unknown, unknown>): unknown {
  const [keyType = 'string', ...otherTypes] = new Set([...map.keys()].map((key) => typeof key));
  const hasPlainKeys = otherTypes.length === 0 && ['string', 'number', 'bigint'].includes(keyType);
  const fitsObject = hasPlainKeys && ![...map.values()].includes(undefined);
  return fitsObject ? Object.fromEntries(map as Map<string, unknown>) : [...map];
}

/**
 * A value as plain JSON data, with the contents of its maps, sets, bigints and errors at any depth.
 * Binary data becomes a note of its type and size. Throws a `TypeError` if data would be lost.
 *
 * @example log.info({ result: toJsonData(context.result.value) });
 */
export function toJsonData(value: unknown): JsonValue | undefined {
  return convert(value, 0) as JsonValue | undefined;
}

/**
 * A function's value as the text that a model or a stream gets. Throws if it has no JSON form.
 *
 * @example const text = valueToText(context.result.value);
 */
export function valueToText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === undefined || value === null) return '';
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (value instanceof RichContent) return textOf(value.parts);
  return JSON.stringify(toJsonData(value)) ?? '';
}

/**
 * Like `valueToText`, but gives nothing for a value without a JSON form.
 *
 * @example const text = textIfAny(context.result.value) ?? '';
 */
export function textIfAny(value: unknown): string | undefined {
  try {
    return valueToText(value);
  } catch {
    return undefined;
  }
}
