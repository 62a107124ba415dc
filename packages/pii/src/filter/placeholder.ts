import { TYPE_NAME } from './options.js';

/** Some servers write the brackets of JSON text as escapes. Group 1 is the name, 2 its type. */
const SOURCE = String.raw`(?:<|\\u003[cC])((${TYPE_NAME})_\d{1,9})(?:>|\\u003[eE])`;

export const PLACEHOLDER = new RegExp(SOURCE, 'g');
export const IS_PLACEHOLDER = new RegExp(`^${SOURCE}$`);

/** For folded text: the spellings that a model would repeat as a placeholder. Group 1 is the type. */
export const LOOK_ALIKE = new RegExp(
  String.raw`(?:<|&lt;|%3[cC]) ?(${TYPE_NAME})\\?_\d{1,9} ?(?:>|&gt;|%3[eE])`,
  'g',
);

/** Far cheaper than the pattern, for the many texts that hold none. */
export const mayHoldPlaceholder = (text: string): boolean =>
  text.includes('<') || text.includes('\\');

/** The end of a text, if more text could make it a placeholder. */
export const UNFINISHED =
  /(?:<|\\u003[cC])(?:[A-Z][A-Z0-9_]{0,49}(?:\\(?:u(?:0(?:03?)?)?)?)?)?$|\\(?:u(?:0(?:03?)?)?)?$/;
export const MAX_PLACEHOLDER_LENGTH = 62;
