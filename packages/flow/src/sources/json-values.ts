import type { Steps } from 'kernel-filters';

/** Where a key or a value stands, as dotted paths that pass through arrays. The root is `''`. */
export interface Place {
  readonly path: string;
  /** The path of the object that holds it. A key has this as its `path` too. */
  readonly holder: string | undefined;
  readonly isKey: boolean;
}

const ROOT: Place = { path: '', holder: undefined, isKey: false };
const LITERAL = /-?\d[\d.eE+-]*|true|false|null/y;
const COLON = /\s*:/y;
/** A double holds any number of this length. */
const LONGEST_EXACT = 15;
const STEP_LENGTH = 16 * 1024;

export const looksLikeJson = (text: string): boolean => /^\s*[[{]/.test(text);

function endOfMatch(pattern: RegExp, text: string, start: number): number | undefined {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function endOfString(text: string, start: number): number | undefined {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return undefined;
}

function stringOf(token: string): string {
  if (!token.includes('\\')) return token.slice(1, -1);
  try {
    return JSON.parse(token) as string;
  } catch {
    return token;
  }
}

const numberOf = (token: string): string =>
  token.length > LONGEST_EXACT ? token : String(Number(token));

/**
 * The keys, strings and numbers that `isWanted` picks from a JSON object or array. Nothing for any
 * other text. `JSON.parse` would round long ids, and hold the event loop on a large result.
 */
export function* jsonValues(
  text: string,
  isWanted: (place: Place, value: string) => boolean = () => true,
): Steps<string[] | undefined> {
  if (!looksLikeJson(text)) return undefined;
  const values: string[] = [];
  const open: Place[] = [];
  let place = ROOT;
  let stepEnd = STEP_LENGTH;
  for (let at = 0; at < text.length; ) {
    const char = text[at] as string;
    let end: number | undefined = at + 1;
    if (char === '"') {
      end = endOfString(text, at);
      if (end === undefined) return undefined;
      const string = stringOf(text.slice(at, end));
      const afterColon = endOfMatch(COLON, text, end);
      if (afterColon === undefined) {
        if (isWanted(place, string)) values.push(string);
      } else {
        const holder = (open.at(-1) as Place).path;
        if (isWanted({ path: holder, holder, isKey: true }, string)) values.push(string);
        place = {
          path: open.at(-1) === ROOT ? string : `${holder}.${string}`,
          holder,
          isKey: false,
        };
        end = afterColon;
      }
    } else if (char === '{' || char === '[') {
      open.push(place);
    } else if (char === '}' || char === ']') {
      place = open.pop() as Place;
      if (open.length === 0) return text.slice(end).trim() === '' ? values : undefined;
    } else if (char !== ',' && char > ' ') {
      end = endOfMatch(LITERAL, text, at);
      if (end === undefined) return undefined;
      const number = char <= '9' && numberOf(text.slice(at, end));
      if (number && isWanted(place, number)) values.push(number);
    }
    at = end;
    if (at < stepEnd) continue;
    stepEnd = at + STEP_LENGTH;
    yield;
  }
  return undefined;
}

export const isValue = ({ isKey }: Place): boolean => !isKey;

/** The values of these fields. Of a field that is a dictionary: its own keys and values. */
export function* valuesOfFields(text: string, fields: readonly string[]): Steps<string[]> {
  const paths = fields.map((field) => (field === '.' ? '' : field));
  const isInField = ({ path, holder }: Place): boolean =>
    paths.includes(path) || (holder !== undefined && paths.includes(holder));
  return (yield* jsonValues(text, isInField)) ?? (paths.includes('') ? [text] : []);
}
