import { groupsAt, matchAt } from '../../patterns.js';
import { isLabel } from '../labels.js';
import { useOf } from '../names/word-lists.js';
import { lazy, phrasesOf } from '../vocabulary.js';
import { CAPITAL, LETTER, plainWord } from '../words.js';

const TOWN_WORD = `[${CAPITAL}][${LETTER}'-]{1,30}(?![${LETTER}]| ?:)`;
const TOWN = String.raw`(?:(?:St|Col|Fracc|Jd)\.? )?${TOWN_WORD}(?: (?:(?:de|del|do|da|di|am|an der|aan den?|aan|upon|sur|la) )?${TOWN_WORD}){0,2}`;
/** A comma with no space after it parts the cells of a table. */
const GAP = String.raw`(?:,? {0,8}(?:\r?\n){1,2}[ ,>]{0,8}|, {1,2}| - | )`;
const BRITISH = String.raw`[A-Z]{1,2}\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d`;
const POSTCODE = String.raw`(?:(?:CEP|CP|C\.P\.|CAP):? ?)?(?:${BRITISH}|\d{4} ?[A-Z]{2}|\d\d-\d{3}|\d{3} \d\d(?= [A-Z])|(?:[A-Z]{1,2}-)?\d{4,6}(?:-\d{3,4})?)(?![\w/:]|[-.]\d)`;
const STATES =
  'A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|P[AR]|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]';

const TOWN_FIRST = new RegExp(`((?:${GAP}${TOWN}(?:/[A-Z]{2})?){1,4})${GAP}${POSTCODE}`, 'y');
const POSTCODE_FIRST = new RegExp(
  String.raw`\.?${GAP}${POSTCODE}(?:(?:,? | - )(${TOWN})(?: \([A-Z]{2}\))?)?`,
  'y',
);
const NEXT_TOWN = new RegExp(String.raw`(?:,? ?\r?\n ?|, )(${TOWN})(, (?:${STATES})\b)?`, 'y');

const unit = lazy(() => {
  const words = phrasesOf(({ units }) => units).join('|');
  const numbered = String.raw`(?:(?:${words})\.? ?#?|#)(?:\d{1,5}[a-z]?|(?<=[ .#])[a-z]\d{0,4})(?![\w'])`;
  const floor = String.raw`\d\d?(?:\.?[ºª°]|st|nd|rd|th|e|ème|\.(?= (?:og|stock|etage)))(?: ?(?:${words}|dcha|izq(?:da)?|izda|der|derecha|izquierda|esq|dto|dir|frente|[a-h])\b|(?<=[ºª°]))`;
  return new RegExp(String.raw`\.?${GAP}(?:${numbered}|${floor}|[NS][EW]\b)`, 'iy');
});

/** Where the flat or floor that follows a street ends. */
export function endOfUnits(text: string, streetEnd: number): number {
  let end = streetEnd;
  for (let count = 0; count < 4; count++) end += matchAt(unit(), text, end).length;
  return end;
}

/** With no postcode, the address ends with the last name that is known as a place's. */
function endOfTowns(text: string, from: number): number | undefined {
  let end: number | undefined;
  for (let at = from, count = 0; count < 2; count++) {
    const [whole, name = '', state] = groupsAt(NEXT_TOWN, text, at);
    if (!whole) break;
    at += whole.length;
    const { asName, otherwise } = useOf(plainWord(name.split(' ').at(-1) ?? ''));
    if (state || (otherwise === 'place' && (asName !== 'given' || !name.includes(' ')))) end = at;
  }
  return end;
}

/** The town and postcode that follow a street. They are `isTelling` if both are there. */
export function localityAt(text: string, at: number): { end: number; isTelling: boolean } {
  const dot = text[at] === '.' && text[at + 1] !== ' ' ? 1 : 0;
  const [coded, town] = groupsAt(POSTCODE_FIRST, text, at);
  if (coded) {
    const isYear = /\b(?:19|20)\d\d\b(?!-| ?[A-Z]{2}\b)/.test(coded);
    return {
      end: at + coded.length,
      isTelling: town !== undefined && !isYear && /^\W*[,\n]/.test(coded),
    };
  }
  const [named, towns = ''] = groupsAt(TOWN_FIRST, text, at + dot);
  if (named && !towns.split(/[,\n]/).some((part) => part.trim().length > 3 && isLabel(part))) {
    const isTelling = /^ ?[,\r\n]/.test(named) && /\d{5}|\d[A-Z]/.test(named.slice(-10));
    if (isTelling || !/(?:19|20)\d\d$/.test(named))
      return { end: at + dot + named.length, isTelling };
  }
  return { end: endOfTowns(text, at + dot) ?? at, isTelling: false };
}

/** Postcodes whose layout, or the town or state beside them, tells them from other numbers. */
const LONE_LAYOUTS = [
  String.raw`[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}(?<!\d[GT]B)|[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d`,
  String.raw`\d{5}(?<=[a-z], (?:${STATES}) \d{5})(?:-\d{4})?`,
  String.raw`(?:\d\d-\d{3}|\d{4}-\d{3}|\d{5}(?:-\d{3})?|\d{4} ?[A-Z]{2})(?= (${TOWN_WORD}))`,
  String.raw`(?:APO|FPO|DPO) A[AEP] \d{5}`,
];
export const LONE_POSTCODE = new RegExp(
  String.raw`(?<![\w#/-])(?:${LONE_LAYOUTS.join('|')})\b`,
  'y',
);
/** Each of those starts so. V8 finds this several times as fast as the layouts. */
export const POSTCODE_START = /[A-Z\d](?<![\w#/-].)(?:[A-Z]?\d|PO )/g;
