/** The source of a pattern that matches what any of these does. */
export const anyOf = (patterns: readonly RegExp[]): string =>
  patterns.map(({ source }) => source).join('|');

const NO_GROUPS: readonly string[] = [];

/** Visits each match of a global pattern. Unlike `matchAll`, it does not copy the pattern. */
export function eachMatch(
  pattern: RegExp,
  text: string,
  visit: (match: RegExpExecArray) => void,
): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[0] === '') pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
    else visit(match);
  }
}

/** The match and the groups of a sticky pattern at an offset. Empty if it does not match there. */
export function groupsAt(
  pattern: RegExp,
  text: string,
  at: number,
): readonly (string | undefined)[] {
  pattern.lastIndex = at;
  return pattern.exec(text) ?? NO_GROUPS;
}

/** What a sticky pattern matches at an offset, or `''`. */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  return holdsAt(pattern, text, at) ? text.slice(at, pattern.lastIndex) : '';
}

/** What the first group of a sticky look-behind matches at an offset, or `''`. */
export function matchBefore(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[1] ?? '';
}

/** Whether a sticky pattern, usually a look-around, holds at an offset. */
export function holdsAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}
