import { JsonNesting } from './json-nesting.js';

/** Quotes inside a JSON string are escaped, so this finds only keys. */
const OBJECT_ARGUMENTS = /"arguments"\s*:\s*(?=[{[])/;

/**
 * Parses a response or an event. Some servers send a call's arguments as an object, whose long
 * numbers `JSON.parse` would round. Such an object is first turned into a string of its own text.
 */
export function parseKeepingArguments(json: string): unknown {
  let done = '';
  let rest = json;
  for (let key = OBJECT_ARGUMENTS.exec(rest); key; key = OBJECT_ARGUMENTS.exec(rest)) {
    const start = key.index + key[0].length;
    const end = start + new JsonNesting().read(rest.slice(start));
    done += rest.slice(0, start) + JSON.stringify(rest.slice(start, end));
    rest = rest.slice(end);
  }
  return JSON.parse(done + rest);
}

/** Arguments that are neither text nor absent go on to the kernel, which refuses them. */
export function asArguments(value: unknown): string {
  if (typeof value === 'string') return value;
  return value == null ? '' : JSON.stringify(value);
}

/** A call without arguments comes with nothing, or with `null`. In a cut response they never came. */
export const orNoArguments = (text: string, isCut: boolean): string =>
  !isCut && (text === '' || text === 'null') ? '{}' : text;
