export interface Word {
  readonly start: number;
  readonly end: number;
  /** With a space before it, which makes its tokens the same alone and in a window. */
  readonly text: string;
  readonly tokens: number;
}

/** Half of BERT's 512 positions. A model's cost grows with the square of the window. */
const WINDOW_TOKENS = 256;
/** A name that one window cuts is whole, with some context, in the next. */
const OVERLAP_TOKENS = 32;
/** Longer ones are encoded data, not names. */
const MAX_WORD_LENGTH = 40;

const WORD = /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}]|[\p{L}\p{M}\p{N}]+|\S/gu;

const tokensIn = (words: readonly Word[]): number =>
  words.reduce((sum, word) => sum + word.tokens, 0);

/** Cuts a text into overlapping runs of words. The pipeline would drop what is past its limit. */
export function* windowsOf(text: string, countTokens: (word: string) => number): Generator<Word[]> {
  let words: Word[] = [];
  let size = 0;
  for (const { 0: written, index: start } of text.matchAll(WORD)) {
    if (written.length > MAX_WORD_LENGTH) continue;
    const spaced = ` ${written}`;
    const tokens = countTokens(spaced);
    if (size + tokens > WINDOW_TOKENS) {
      yield words;
      words = words.slice(-OVERLAP_TOKENS);
      while ((size = tokensIn(words)) > OVERLAP_TOKENS) words.shift();
    }
    words.push({ start, end: start + written.length, text: spaced, tokens });
    size += tokens;
  }
  if (words.length > 0) yield words;
}
