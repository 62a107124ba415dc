export interface Word {
  /** In lower case, without accents. */
  readonly plain: string;
  readonly start: number;
  readonly end: number;
}

/** For a pattern's character class: the Latin, Greek, Cyrillic, Hebrew, Arabic and Devanagari letters. */
export const LETTER = String.raw`A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u0963\u1e00-\u1eff`;
/** Also has the lower case of the rarer Latin letters, as the two cases alternate there. */
export const CAPITAL = String.raw`A-ZÀ-ÖØ-ÞĀ-ɏΆ-ΫЀ-Я\u1e00-\u1eff`;

/** Holds where a capital cannot be the start of a sentence. */
export const MID_SENTENCE = /(?<=[\p{Ll},] )/uy;

function isLetter(code: number): boolean {
  if (code < 0xc0) return isAsciiSmall(code) || isAsciiCapital(code);
  if (code <= 0x24f) return code !== 0xd7 && code !== 0xf7;
  return (code >= 0x300 && code <= 0x963) || (code >= 0x1e00 && code <= 0x1eff);
}

const isAsciiSmall = (code: number): boolean => code >= 97 && code <= 122;
const isAsciiCapital = (code: number): boolean => code >= 65 && code <= 90;

export function isCapitalised(word: string): boolean {
  const first = word.charAt(0);
  return first !== first.toLowerCase();
}

/** Letters that Unicode does not split into a base and an accent. */
const RESPELT: Readonly<Record<string, string>> = {
  ß: 'ss',
  ł: 'l',
  ø: 'o',
  æ: 'ae',
  œ: 'oe',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
};

function isAscii(word: string): boolean {
  for (let i = 0; i < word.length; i++) if (word.charCodeAt(i) > 0x7f) return false;
  return true;
}

/** The spelling under which a word is looked up. */
export function plainWord(word: string): string {
  const lower = word.toLowerCase();
  if (isAscii(lower)) return lower;
  return lower
    .normalize('NFD')
    .replace(/[\u0300-\u036fßłøæœđðþı]/g, (letter) => RESPELT[letter] ?? '');
}

const MAX_WORD = 40;

/** The last word between two offsets. `phoneNumber` and `IDCard` are two words each. */
export function wordBefore(text: string, from: number, at: number): Word | undefined {
  let end = at;
  while (end > from && !isLetter(text.charCodeAt(end - 1))) end--;
  if (end <= from) return undefined;
  let first = text.charCodeAt(end - 1);
  const inCapitals = isAsciiCapital(first);
  let isPlain = isAsciiSmall(first);
  let start = end - 1;
  for (; start > 0 && end - start < MAX_WORD; start--) {
    const code = text.charCodeAt(start - 1);
    const isHump = inCapitals ? isAsciiSmall(code) : isAsciiCapital(first);
    if (isHump || !isLetter(code)) break;
    isPlain &&= isAsciiSmall(code);
    first = code;
  }
  const written = text.slice(start, end);
  return { plain: isPlain ? written : plainWord(written), start, end };
}

/** The first word between two offsets. */
export function wordAfter(text: string, at: number, to: number): Word | undefined {
  let start = at;
  while (start < to && !isLetter(text.charCodeAt(start))) start++;
  if (start >= to) return undefined;
  let end = start + 1;
  while (end - start < MAX_WORD && isLetter(text.charCodeAt(end))) end++;
  return { plain: plainWord(text.slice(start, end)), start, end };
}
