import type { ChatMessage } from '../chat/message.js';
import { KernelError } from '../errors.js';
import { escapeTags, findTags, type Padding, type Tag, toMessages } from './markup.js';
import type { Segment } from './template.js';

/** Whether deleting, decoding or normalising characters could turn this text into a tag. */
function couldSpellTag(text: string): boolean {
  const plain = text.normalize('NFKC').toLowerCase().replaceAll('&lt;', '<');
  let at = -1;
  return ['<', ...'message'.split('')].every((letter) => (at = plain.indexOf(letter, at + 1)) >= 0);
}

const sameRoles = (a: readonly Tag[], b: readonly Tag[]): boolean =>
  a.length === b.length && a.every(({ role }, i) => role === b[i]?.role);

function isSubsequence(some: readonly Tag[], all: readonly Tag[]): boolean {
  let matched = 0;
  for (const { role } of all) if (matched < some.length && role === some[matched]?.role) matched++;
  return matched === some.length;
}

/** A rendered prompt that remembers which tags its author wrote and which text came from values. */
export class Rendering {
  text = '';
  readonly #tags: Tag[] = [];
  readonly #paddings: (Padding | undefined)[] = [];
  /** The values of each stretch between tags. */
  readonly #values: string[][] = [];

  /** `values` holds the text of each variable and call, in order. */
  constructor(segments: readonly Segment[], values: readonly string[]) {
    let next = 0;
    let stretch = '';
    let own: string[] = [];
    let [firstValue, valuesEnd] = [Infinity, 0];
    const endStretch = (): void => {
      this.text += escapeTags(stretch);
      this.#paddings.push(own.length > 0 ? [firstValue, stretch.length - valuesEnd] : undefined);
      this.#values.push(own);
      [stretch, own, firstValue] = ['', [], Infinity];
    };
    for (const segment of segments) {
      if (segment.type === 'tag') {
        endStretch();
        const start = this.text.length;
        this.text += segment.text;
        this.#tags.push({ start, end: this.text.length, role: segment.role });
      } else if (segment.type === 'text' || segment.type === 'literal') {
        stretch += segment.text;
      } else {
        const value = values[next++] as string;
        if (!value) continue;
        own.push(value);
        firstValue = Math.min(firstValue, stretch.length);
        stretch += value;
        valuesEnd = stretch.length;
      }
    }
    endStretch();
  }

  /** The messages of the prompt as the filters left it. */
  messages(edited: string): ChatMessage[] {
    const tags = edited === this.text ? this.#tags : this.#trustedTags(edited);
    return toMessages(edited, tags, sameRoles(tags, this.#tags) ? this.#paddings : []);
  }

  /** Filters may add tags, but an edit may also have assembled one from a value's characters. */
  #trustedTags(edited: string): readonly Tag[] {
    const found = findTags(edited);
    const authored = this.#tags;
    if (isSubsequence(found, authored) || this.#isOnlyWrapped(edited)) return found;
    const suspects = this.#values.map((values) => couldSpellTag(values.join('')));
    const before = suspects.indexOf(true);
    if (before < 0) return found;
    const after = authored.length - before;
    const outer = [...found.slice(0, before), ...found.slice(found.length - after)];
    const isOneStretch = before === suspects.lastIndexOf(true) && found.length > authored.length;
    if (isOneStretch && sameRoles(outer, authored)) return outer;
    throw new KernelError(
      'unsafe-prompt',
      'A prompt filter changed the message tags of a prompt whose values could spell one. ' +
        'Add messages in a chat-completion filter instead.',
    );
  }

  /** Whether the filters only put text of their own before and after the prompt. */
  #isOnlyWrapped(edited: string): boolean {
    const at = edited.indexOf(this.text);
    if (at < 0) return false;
    const added = `${edited.slice(0, at)}\n${edited.slice(at + this.text.length)}`;
    return !this.#values.flat().some((v) => couldSpellTag(v) && added.includes(v.trim()));
  }
}
