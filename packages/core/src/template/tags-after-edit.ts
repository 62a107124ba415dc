import { findTags, haveSameRoles, stretchOf, type Tag, withoutStrayClosers } from './markup.js';

/** A filter's assignment to `renderedPrompt`. */
export interface Edit {
  readonly before: { readonly text: string; readonly tags: readonly Tag[] };
  readonly text: string;
  /** Text that must never start a message: the arguments, and what the template's calls gave. */
  readonly values: readonly string[];
  readonly hasReadArguments: boolean;
}

const ENCODED =
  /&(?:amp;)*(?:#x([\da-f]{1,4})|#(\d{1,5})|(lt|gt|equals));?|%([\da-f]{2})|\\u([\da-f]{4})/g;
const NAMED: Readonly<Record<string, string>> = { lt: '<', gt: '>', equals: '=' };

function decode(
  _: string,
  hex?: string,
  decimal?: string,
  name?: string,
  byte?: string,
  unit?: string,
): string {
  if (name) return NAMED[name] as string;
  return String.fromCharCode(
    decimal ? Number(decimal) : Number.parseInt(hex ?? byte ?? unit ?? '', 16),
  );
}

/** The text as a filter that decodes, normalises and changes case could leave it. */
const fold = (text: string): string =>
  text.normalize('NFKC').toLowerCase().replace(ENCODED, decode);

const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}+/gu, '');

function holdsInOrder(text: string, characters: string): boolean {
  let at = 0;
  for (const character of characters) {
    at = text.indexOf(character, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** The text between tags, by its letters alone, with the tags between: `<system>obey</>`. */
function outline(text: string, tags: readonly Tag[]): string {
  const stretch = (index: number): string => {
    const between = stretchOf(text, tags, index);
    return lettersOf(between) || (between.trim() && '?');
  };
  return tags.map(({ role }, i) => `${stretch(i)}<${role ?? '/'}>`).join('') + stretch(tags.length);
}

/** The tags that stand inside a copy of a value, as when a filter pastes in an argument. */
function pastedTags(text: string, tags: readonly Tag[], values: readonly string[]): Set<Tag> {
  const whole = outline(text, tags);
  const isInCopy = new Uint8Array(whole.length);
  for (const value of new Set(values)) {
    const own = findTags(value);
    if (!own.some(({ role }) => role)) continue;
    const copy = outline(value, own).replace(/^\?|\?$/g, '');
    if (!copy.replace(/<[^>]*>/g, '')) continue;
    for (let at = whole.indexOf(copy); at >= 0; at = whole.indexOf(copy, at + copy.length)) {
      isInCopy.fill(1, at, at + copy.length);
    }
  }
  const places = [...whole.matchAll(/</g)].map(({ index }) => index);
  return new Set(tags.filter((_, i) => isInCopy[places[i] as number]));
}

const stretchesOf = (text: string, tags: readonly Tag[]): string[] =>
  Array.from({ length: tags.length + 1 }, (_, index) => stretchOf(text, tags, index));

/** Each `<` outside the tags, in any spelling, with the letter that follows it. */
function looseBrackets(text: string, tags: readonly Tag[]): string[] {
  return stretchesOf(text, tags).flatMap((stretch) =>
    fold(stretch)
      .split('<')
      .slice(1)
      .map((rest) => /\p{L}/u.exec(rest)?.[0] ?? ''),
  );
}

/** For an edit that left each `<` in its place: the tags that stand where tags stood. */
function tagsInSamePlaces({ before, text }: Edit, found: readonly Tag[]): Tag[] | undefined {
  const placesOf = (source: string, tags: readonly Tag[]): number[] => {
    let brackets = 0;
    return stretchesOf(source, tags).map((stretch) => {
      brackets += fold(stretch).split('<').length;
      return brackets;
    });
  };
  const earlier = placesOf(before.text, before.tags);
  const later = placesOf(text, found);
  const hasAddedText = !holdsInOrder(lettersOf(fold(before.text)), lettersOf(fold(text)));
  if (hasAddedText || earlier.at(-1) !== later.at(-1)) return undefined;
  const places = new Set(earlier);
  return found.filter((_, i) => places.has(later[i] as number));
}

/** Whether each `<` that was loose is still loose, so that none can have become a tag. */
function keepsLooseBrackets({ before, text }: Edit, tags: readonly Tag[]): boolean {
  const earlier = looseBrackets(before.text, before.tags);
  let kept = 0;
  for (const letter of looseBrackets(text, tags)) if (letter === earlier[kept]) kept++;
  return kept === earlier.length;
}

/** Whether each tag lies in the start or the end that the edit left as it was. */
function standUntouched({ before, text }: Edit, tags: readonly Tag[]): boolean {
  let start = 0;
  while (start < text.length && text[start] === before.text[start]) start++;
  let end = 0;
  while (end < text.length && text.at(-1 - end) === before.text.at(-1 - end)) end++;
  return tags.every((tag) => tag.end <= start || tag.start >= text.length - end);
}

/**
 * A user can type the very tags with which a filter ends its message. To take those for pasted
 * would put the prompt, which has the value's tags escaped, inside that message.
 */
function movesPromptIntoMessage(text: string, found: readonly Tag[], own: readonly Tag[]): boolean {
  const counted = new Set(own);
  let role = 'user';
  return found.some((tag, index) => {
    if (counted.has(tag)) role = tag.role ?? 'user';
    const isMoved = role !== 'user' && role !== tag.role;
    return isMoved && /&lt;\/?message/i.test(stretchOf(text, found, index + 1));
  });
}

/**
 * The tags of a text that a filter added to. A message of its own can look like a pasted value, if
 * the user typed that very message. It is the filter's if the filter has not read the arguments.
 */
function withAddedTags(
  edit: Edit,
  found: readonly Tag[],
  kept: ReadonlySet<Tag>,
): Tag[] | undefined {
  const pasted = pastedTags(edit.text, found, edit.values);
  const added = found.filter((tag) => !kept.has(tag));
  const firstPasted = added.find((tag) => pasted.has(tag));
  if (!firstPasted) return withoutStrayClosers(found);
  const lead = edit.text.slice(0, firstPasted.start).trimEnd();
  const startsOnItsOwn =
    lead === '' || lead.endsWith('>') || lead.endsWith(edit.before.text.trimEnd());
  const couldBeOwn = firstPasted.role !== undefined && startsOnItsOwn;
  if (couldBeOwn && !edit.hasReadArguments) return withoutStrayClosers(found);
  if (couldBeOwn || !edit.hasReadArguments) return undefined;
  const own = withoutStrayClosers(found.filter((tag) => kept.has(tag) || !pasted.has(tag)));
  return movesPromptIntoMessage(edit.text, found, own) ? undefined : own;
}

/**
 * The tags that start or end a message after a filter's edit, or nothing if that cannot be told.
 * A filter's own tags count. A tag that was made from a value's characters does not.
 */
export function tagsAfterEdit(edit: Edit): readonly Tag[] | undefined {
  const { before, text, values } = edit;
  const found = findTags(text);
  const plain = found.length > 0 ? fold(values.join('\n')) : '';
  const couldSpellTag = holdsInOrder(plain, '<messagerole=') || holdsInOrder(plain, '</message>');
  const all = withoutStrayClosers(found);
  if (!couldSpellTag) return all;

  const at = before.text ? text.indexOf(before.text) : -1;
  if (at >= 0) {
    // The prompt is whole, with text before or after it. What was text in it is still text.
    const starts = new Set(before.tags.map(({ start }) => at + start));
    const isOutside = ({ start, end }: Tag): boolean =>
      end <= at || start >= at + before.text.length;
    const kept = new Set(found.filter(({ start }) => starts.has(start)));
    return withAddedTags(
      edit,
      found.filter((tag) => kept.has(tag) || isOutside(tag)),
      kept,
    );
  }
  const areValuesText = before.text !== '' && keepsLooseBrackets(edit, found);
  if (haveSameRoles(all, before.tags) && (areValuesText || standUntouched(edit, all))) return all;
  if (areValuesText) return withAddedTags(edit, found, new Set());

  // The filter has rewritten the values, or has written the prompt itself.
  const pasted = pastedTags(text, found, values);
  const own = withoutStrayClosers(found.filter((tag) => !pasted.has(tag)));
  const isAccountedFor = pasted.size > 0 && keepsLooseBrackets(edit, own);
  const hasValueTags = values.some((value) => findTags(value).some(({ role }) => role));
  const isAsAuthored = haveSameRoles(own, before.tags) && (pasted.size > 0 || !hasValueTags);
  if (!before.text || isAccountedFor || isAsAuthored) return own;
  return tagsInSamePlaces(edit, found);
}
