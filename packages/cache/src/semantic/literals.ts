/** Text in quotes or backticks, or else a run without spaces. An apostrophe opens no quote. */
const PIECE = /```[^]*?```|`[^`]+`|"[^"]+"|“[^”]+”|«[^»]+»|['‘][^'’]+['’](?!\p{L})|\S+/gu;
const QUOTED = /^[`"“«'‘]/u;
const SENTENCE_MARKS = new Set('.,;:!?…。、！？，');

const LITERAL = new RegExp(
  [
    /[\p{N}\p{S}_@#%&*/\\[\]{}]/u, // 42, $5, a+b, snake_case, paths, placeholders, emoji
    /[一二三四五六七八九十百千万萬两零]/u, // numerals that Unicode counts as letters
    /^[-.!]/u, // --force, .env, a minus sign
    /\p{L}[.:(]+\p{L}|\(\)/u, // example.com, call()
    /\p{Ll}\p{Lu}/u, // camelCase
    /^\(?[b-hj-zB-HJ-Z]\)?$/u, // x, plan B
    /^(?=[IVX]{2})X{0,3}(?:IX|IV|V?I{0,3})$/u, // VIII
  ]
    .map(({ source }) => source)
    .join('|'),
  'u',
);

const NUMBER_WORDS = new Set(
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
  thousand million billion trillion half quarter dozen twice double triple second third fourth fifth
  sixth seventh eighth ninth tenth eleventh twelfth zwei drei vier fünf sechs sieben acht neun zehn
  deux trois quatre cinq sept huit neuf dix dos tres cuatro cinco seis siete ocho nueve diez`.split(
    /\s+/,
  ),
);

const numberWordsIn = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}+/gu) ?? []).filter((word) => NUMBER_WORDS.has(word));

function withoutEndMarks(piece: string): string {
  let end = piece.length;
  while (SENTENCE_MARKS.has(piece.charAt(end - 1))) end--;
  return piece.slice(0, end).replace(/['’]s$/, '');
}

/**
 * A question's numbers, identifiers and quotations, in order. Embeddings barely tell them apart.
 * They are in an entry's key, so a change here is a change of the stored format.
 */
export function literalsOf(text: string): string[] {
  const literals: string[] = [];
  for (const piece of text.match(PIECE) ?? []) {
    const bare = withoutEndMarks(piece);
    if (QUOTED.test(bare) || LITERAL.test(bare)) literals.push(bare);
    else literals.push(...numberWordsIn(bare));
  }
  return literals;
}
