import { hash, randomUUID } from 'node:crypto';
import { type ChatHistory, isRecord, type JsonValue, KernelError } from 'kernel-filters';

const RECORD_VERSION = 1;
const LIST_LIMIT = 500;
/** The system message comes first, and outlasts any number of turns. */
const KEPT_OLDEST = 8;
/** Stands for private results that no longer fit. It matches none, so they count as lost. */
const OVERFLOW = '*';

/**
 * `trusted`: messages and results that may vouch for a value. `harmless`: calls whose answer holds
 * no stranger's text. `approved`: values that a person approved. `private`: private results.
 * `planted`: destinations with no trusted source that went into a tool through an `any` argument.
 */
const LISTS = ['trusted', 'harmless', 'approved', 'private', 'planted'] as const;
export type List = (typeof LISTS)[number];

interface Stored extends Partial<Record<List, readonly string[]>> {
  readonly version: typeof RECORD_VERSION;
  readonly salt: string;
  source?: string;
  isStrict?: true;
}

const isList = (list: unknown = []): boolean =>
  Array.isArray(list) && list.every((entry) => typeof entry === 'string');

function isStored(value: unknown): value is Stored {
  if (!isRecord(value) || value.version !== RECORD_VERSION) return false;
  const { salt, source = '' } = value;
  const hasLists = LISTS.every((list) => isList(value[list]));
  return hasLists && typeof salt === 'string' && typeof source === 'string';
}

/** Forgetting an entry only ever leads to more questions. */
function bounded(list: List, entries: string[]): string[] {
  if (entries.length <= LIST_LIMIT) return entries;
  if (list === 'private') return [OVERFLOW];
  return entries.toSpliced(KEPT_OLDEST, entries.length - LIST_LIMIT);
}

/** What a conversation's messages cannot tell, kept in its metadata as call ids and salted hashes. */
export class FlowRecord {
  /** What first brought untrusted text in. */
  source: string | undefined;
  readonly #metadata: ChatHistory['metadata'];
  readonly #key: string;
  readonly #lists: Partial<Record<List, Set<string>>> = {};
  readonly #unsaved = new Set<List>();
  /** The `trusted` entries, until the record is strict. Most never are, and so hash and store none. */
  #deferred: (() => string)[] | undefined;
  #stored: Stored | undefined;
  #salt: string | undefined;

  constructor({ metadata }: ChatHistory, key: string) {
    const stored: unknown = metadata[key];
    if (stored !== undefined && !isStored(stored)) {
      const message = `The history's metadata "${key}" is damaged, or newer than version ${RECORD_VERSION}.`;
      throw new KernelError('invalid-history', message);
    }
    this.#metadata = metadata;
    this.#key = key;
    this.#stored = stored;
    this.#salt = stored?.salt;
    this.source = stored?.source;
    this.#deferred = (stored?.isStrict ?? stored?.source) ? undefined : [];
  }

  /** False once someone else has replaced or removed the metadata. */
  isCurrentIn({ metadata }: ChatHistory): boolean {
    return metadata === this.#metadata && metadata[this.#key] === (this.#stored as unknown);
  }

  /** Only what `trusted` lists may vouch: any other message could be a summary of untrusted text. */
  get isStrict(): boolean {
    return this.#deferred === undefined;
  }

  makeStrict(): void {
    for (const makeEntry of this.#deferred ?? []) this.add('trusted', makeEntry());
    this.#deferred = undefined;
  }

  /** The form in which a text is kept. */
  entryFor(text: string): string {
    return hash('sha256', this.#saltOrNew() + text, 'base64url').slice(0, 16);
  }

  sizeOf(list: List): number {
    return this.#entriesOf(list).size;
  }

  has(list: List, entry: string): boolean {
    return this.#entriesOf(list).has(entry);
  }

  add(list: List, entry: string): void {
    if (this.has(list, entry)) return;
    this.#entriesOf(list).add(entry);
    this.#unsaved.add(list);
  }

  trust(makeEntry: () => string): void {
    if (this.#deferred) this.#deferred.push(makeEntry);
    else this.add('trusted', makeEntry());
  }

  remove(list: List, entry: string): void {
    if (!this.#entriesOf(list).delete(entry)) return;
    this.#unsaved.add(list);
    this.save();
  }

  /** Replaces the stored object, which copies of the history may share. */
  save(): void {
    const { source, isStrict } = this;
    const before = this.#stored;
    const isSame = source === before?.source && isStrict === Boolean(before?.isStrict);
    if (isSame && this.#unsaved.size === 0) return;
    const stored: Stored = { ...before, version: RECORD_VERSION, salt: this.#saltOrNew() };
    if (source !== undefined) stored.source = source;
    if (isStrict) stored.isStrict = true;
    for (const list of this.#unsaved) stored[list] = bounded(list, [...this.#entriesOf(list)]);
    this.#unsaved.clear();
    this.#stored = stored;
    this.#metadata[this.#key] = stored as unknown as JsonValue;
  }

  #entriesOf(list: List): Set<string> {
    return (this.#lists[list] ??= new Set(this.#stored?.[list]));
  }

  #saltOrNew(): string {
    return (this.#salt ??= randomUUID());
  }
}
