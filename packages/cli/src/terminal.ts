import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';

/** Controls drive a terminal, and direction overrides make text read as something else. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const spell = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * Spells out control characters, except line feeds and tabs. A carriage return is dropped. Each
 * character stands alone, so a stream can be made safe chunk by chunk.
 */
export function safeText(text: string): string {
  return text.replace(UNSAFE, (char) => {
    if (char === '\r') return '';
    return char === '\n' || char === '\t' ? char : spell(char);
  });
}

/** For text inside a line of ours: it cannot start a line of its own either. */
export const safeLine = (text: string): string =>
  text.replace(UNSAFE, (char) => (char === '\n' ? '\\n' : spell(char)));

/** One line of JSON. `JSON.stringify` leaves C1 controls and direction overrides raw. */
export const safeJson = (value: unknown): string =>
  (JSON.stringify(value) ?? 'null').replace(UNSAFE, spell);

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** False for a pipe, and under `NO_COLOR` or `TERM=dumb`. */
export const hasColor = (stream: NodeJS.WriteStream): boolean =>
  stream.isTTY === true && stream.hasColors();

export function paint(
  style: Style,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return hasColor(stream) ? styleText(style, text, { validateStream: false }) : text;
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`${paint('yellow', 'warning:', process.stderr)} ${safeText(message)}\n`);
}
