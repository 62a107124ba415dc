import type { AnyContext } from 'kernel-filters';
import { asText, type ContentOptions, shownValue } from '../content.js';

/** A piece of content, not yet masked or cut. */
export type Detail =
  | { readonly label: string; readonly value: unknown }
  | { readonly label: string; readonly before: unknown; readonly after: unknown };

const MAX_LENGTH = 2000;
const LEAD_IN = 200;

function clip(text: string, from = 0): string {
  const end = from + MAX_LENGTH;
  return `${from > 0 ? '…' : ''}${text.slice(from, end)}${text.length > end ? '…' : ''}`;
}

/** Where to cut both sides of a change, so that the first difference shows. */
function startOfChange(before: string, after: string): number {
  if (Math.max(before.length, after.length) <= MAX_LENGTH) return 0;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  return Math.max(0, same - LEAD_IN);
}

/**
 * Fills in the content of one trace's nodes. Each value is masked whole and then cut, since a secret
 * that was cut in two would not be found.
 */
export class DetailWriter {
  readonly #options: ContentOptions;
  /** A value stands in many nodes, and is masked once. */
  readonly #texts = new Map<unknown, Promise<string>>();
  readonly #filling: Promise<void>[] = [];

  constructor(options: ContentOptions) {
    this.#options = options;
  }

  /** Writes the details into `content`, which is complete once `finish` has resolved. */
  fill(content: Record<string, string>, details: readonly Detail[], context: AnyContext): void {
    if (this.#options.content) this.#filling.push(this.#fill(content, [...details], context));
  }

  async finish(): Promise<void> {
    await Promise.all(this.#filling);
  }

  async #fill(
    content: Record<string, string>,
    details: readonly Detail[],
    context: AnyContext,
  ): Promise<void> {
    for (const detail of details) {
      if ('value' in detail) {
        content[detail.label] = clip(await this.#textOf(detail.value, context));
        continue;
      }
      const before = await this.#textOf(detail.before, context);
      const after = await this.#textOf(detail.after, context);
      const from = startOfChange(before, after);
      content[`${detail.label} before`] = clip(before, from);
      content[`${detail.label} after`] = clip(after, from);
    }
  }

  #textOf(value: unknown, context: AnyContext): Promise<string> {
    let text = this.#texts.get(value);
    text ??= shownValue(value, context, this.#options).then((shown) => asText(shown) ?? '');
    this.#texts.set(value, text);
    return text;
  }
}
