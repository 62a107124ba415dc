import { KernelError } from './errors.js';

export type JsonValue = string | number | boolean | null | readonly JsonValue[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: JsonValue | undefined;
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !Array.isArray(value);
}

export function hasMethod(value: unknown, name: PropertyKey): boolean {
  return typeof (value as Record<PropertyKey, unknown> | null | undefined)?.[name] === 'function';
}

/** True for object literals of any realm; a test runner's sandbox has its own `Object`. */
export function isPlain(value: unknown): value is Record<string, unknown> {
  if (!isRecord(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null;
}

const MAX_NESTING = 256;

/** Copies literals, arrays and dates. Other instances are shared, and so is what closes a cycle. */
export function copyData<T>(value: T): T {
  return isObject(value) ? (copyObject(value, []) as T) : value;
}

function copyObject(value: object, ancestors: object[]): object {
  const isArray = Array.isArray(value);
  if (!isArray && !isPlain(value)) return value instanceof Date ? new Date(value) : value;
  if (ancestors.length === MAX_NESTING || ancestors.includes(value)) return value;
  ancestors.push(value);
  const copy = isArray ? copyItems(value, ancestors) : copyFields(value, ancestors);
  ancestors.pop();
  return copy;
}

function copyItems(items: readonly unknown[], ancestors: object[]): unknown[] {
  return items.map((item) => (isObject(item) ? copyObject(item, ancestors) : item));
}

function copyFields(fields: object, ancestors: object[]): object {
  const copy: Record<string, unknown> = { ...fields };
  for (const key in copy) {
    const field = copy[key];
    if (isObject(field)) copy[key] = copyObject(field, ancestors);
  }
  return copy;
}

/** Compares a value with an earlier `copyData` of it. */
export function isSameData(a: unknown, b: unknown): boolean {
  if (!isObject(a) || !isObject(b) || a === b) return Object.is(a, b);
  if (Array.isArray(a)) return Array.isArray(b) && haveSameItems(a, b);
  if (isPlain(a)) return isPlain(b) && haveSameFields(a, b);
  return a instanceof Date && b instanceof Date && Object.is(a.getTime(), b.getTime());
}

function haveSameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (!isSameData(a[at], b[at])) return false;
  return true;
}

function haveSameFields(a: Record<string, unknown>, b: Record<string, unknown>): boolean {
  let count = 0;
  for (const key in a) {
    if (!isSameData(a[key], b[key]) || !Object.hasOwn(b, key)) return false;
    count++;
  }
  return count === Object.keys(b).length;
}

export function deepFreeze<T>(value: T, depth = 0): T {
  if (!isObject(value) || Object.isFrozen(value)) return value;
  if (depth > MAX_NESTING) {
    throw new KernelError('too-deep', `A message or schema nests over ${MAX_NESTING} levels deep.`);
  }
  for (const item of Object.values(value)) deepFreeze(item, depth + 1);
  Object.freeze(value);
  return value;
}

/** Everything in a value's literals and arrays that is not one itself. */
export function leavesOf(value: unknown, seen = new Set<unknown>()): unknown[] {
  if (!isPlain(value) && !Array.isArray(value)) return [value];
  if (seen.has(value)) return [];
  seen.add(value);
  return Object.values(value).flatMap((item) => leavesOf(item, seen));
}

export const stringsIn = (value: unknown): string[] =>
  leavesOf(value).filter((leaf) => typeof leaf === 'string');
