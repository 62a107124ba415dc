const SPACE = /[ \t\r\n]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORD = /true|false|null/y;
/** Deeper JSON counts as plain text. */
const MAX_DEPTH = 1000;

interface Level {
  readonly closer: ']' | '}';
  index: number;
  /** As written, with its quotes. */
  key: string;
}

export const looksLikeJson = (text: string): boolean => /^\s*[[{"]/.test(text);

/** Whether an odd number of backslashes stands before an offset. */
export function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === '\\') start--;
  return (at - start) % 2 === 1;
}

/** How long the character or the escape is that starts at an offset of a JSON string. */
export function widthAt(json: string, at: number): number {
  if (json[at] !== '\\') return 1;
  return json[at + 1] === 'u' ? 6 : 2;
}

/** The value of what stands between a JSON string's quotes, unless an escape in it is broken. */
export function unescapeJson(written: string): string | undefined {
  if (!written.includes('\\')) return written;
  try {
    return JSON.parse(`"${written}"`) as string;
  } catch {
    return undefined;
  }
}

/**
 * Walks over the keys, plain values and closing brackets of one JSON value. It builds nothing and
 * does not recurse, so its user can stop between any two, and edit the text without touching the rest.
 */
export class JsonReader {
  kind: 'key' | 'string' | 'number' | 'word' | 'closer' = 'word';
  /** It has stopped at the limit of nesting. */
  isTooDeep = false;
  /** Where the current token stands, with its quotes. */
  start = 0;
  end: number;
  readonly #text: string;
  readonly #levels: Level[] = [];
  #expects: 'value' | 'key' | 'colon' | 'comma' | 'nothing' = 'value';
  #hasJustOpened = false;

  constructor(text: string, from = 0) {
    this.#text = text;
    this.end = from;
  }

  /** The keys and indexes that lead to the current value. */
  get path(): (string | number)[] {
    return this.#levels.map(({ closer, index, key }) =>
      closer === ']' ? index : (unescapeJson(key.slice(1, -1)) ?? ''),
    );
  }

  /** After the last token: whether the text was one valid value, with nothing behind it. */
  get isComplete(): boolean {
    const isClosed = this.#expects === 'comma' && this.#levels.length === 0;
    return isClosed && this.#after(SPACE, this.end) === this.#text.length;
  }

  /** False at the end of the value, and where the text stops being JSON. */
  next(): boolean {
    while (this.#expects !== 'nothing') {
      const level = this.#levels.at(-1);
      if (!level && this.#expects === 'comma') return false;
      const hasSpace = this.#text.charCodeAt(this.end) <= 32;
      this.start = hasSpace ? this.#after(SPACE, this.end) : this.end;
      this.end = this.start + 1;
      if (this.#readCloser(level)) return true;
      if (this.#readPunctuation(level)) continue;
      if (this.#readToken(level)) return true;
      this.#expects = 'nothing';
    }
    return false;
  }

  #readCloser(level: Level | undefined): boolean {
    const mayClose = this.#expects === 'comma' || this.#hasJustOpened;
    this.#hasJustOpened = false;
    if (!level || !mayClose || this.#text[this.start] !== level.closer) return false;
    this.#levels.pop();
    this.kind = 'closer';
    this.#expects = 'comma';
    return true;
  }

  #readPunctuation(level: Level | undefined): boolean {
    const character = this.#text[this.start];
    const expects = this.#expects;
    if (level && expects === 'comma' && character === ',') {
      level.index++;
      this.#expects = level.closer === ']' ? 'value' : 'key';
    } else if (expects === 'colon' && character === ':') {
      this.#expects = 'value';
    } else if (expects === 'value' && (character === '[' || character === '{')) {
      this.isTooDeep = this.#levels.length === MAX_DEPTH;
      if (this.isTooDeep) return false;
      this.#levels.push({ closer: character === '[' ? ']' : '}', index: 0, key: '' });
      this.#expects = character === '[' ? 'value' : 'key';
      this.#hasJustOpened = true;
    } else {
      return false;
    }
    return true;
  }

  #readToken(level: Level | undefined): boolean {
    const character = this.#text.charAt(this.start);
    if (level && this.#expects === 'key' && character === '"') {
      this.kind = 'key';
      this.end = this.#afterString();
      level.key = this.#text.slice(this.start, this.end);
      this.#expects = 'colon';
      return this.end > this.start;
    }
    if (this.#expects !== 'value') return false;
    if (character === '"') {
      this.kind = 'string';
      this.end = this.#afterString();
    } else {
      this.kind = character > '9' ? 'word' : 'number';
      this.end = this.#after(this.kind === 'word' ? WORD : NUMBER, this.start);
    }
    this.#expects = 'comma';
    return this.end > this.start;
  }

  #afterString(): number {
    let quote = this.#text.indexOf('"', this.start + 1);
    while (quote > 0 && isEscaped(this.#text, quote)) quote = this.#text.indexOf('"', quote + 1);
    return quote + 1;
  }

  #after(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.#text) ? pattern.lastIndex : at;
  }
}

/** Whether a text is one JSON object, array or string. */
export function isJson(text: string): boolean {
  if (!looksLikeJson(text)) return false;
  const reader = new JsonReader(text);
  let hasToken = true;
  while (hasToken) hasToken = reader.next();
  return reader.isComplete;
}
