import { isRecord, parseExactJson } from 'kernel-filters';
import { configure } from 'safe-stable-stringify';
import { isRounded } from '../long-integers.js';

const MAY_HOLD_LONG_NUMBER = /[:,[]\s*-?(\d{16}|[\d.]+e)/i;

const stringifyWithBigints = configure({ deterministic: false });

/** `exact` is `rounded` with each long number as the string of its digits. */
function withBigints(rounded: unknown, exact: unknown): unknown {
  if (typeof rounded === 'number') {
    const isLong = typeof exact === 'string' ? /^-?\d+$/.test(exact) : isRounded(rounded);
    return isLong ? BigInt(exact as string | number) : rounded;
  }
  if (Array.isArray(rounded)) {
    return rounded.map((item, index) => withBigints(item, (exact as unknown[])[index]));
  }
  if (!isRecord(rounded) || !isRecord(exact)) return rounded;
  const entries = Object.entries(rounded).map(([key, item]) => [
    key,
    withBigints(item, exact[key]),
  ]);
  return Object.fromEntries(entries);
}

/** As `JSON.parse`, but a long integer is a bigint: clients and servers in other languages have them. */
function parseWire(json: string): unknown {
  const rounded: unknown = JSON.parse(json);
  if (!MAY_HOLD_LONG_NUMBER.test(json)) return rounded;
  const exact = parseExactJson(json);
  return exact.problem === undefined ? withBigints(rounded, exact.value) : rounded;
}

/** `undefined` for text that is no JSON. */
export function parseOrSkip(json: string): unknown {
  try {
    return parseWire(json);
  } catch {
    return undefined;
  }
}

export function stringifyWire(data: object): string {
  try {
    return JSON.stringify(data);
  } catch {
    return stringifyWithBigints(data) as string;
  }
}
