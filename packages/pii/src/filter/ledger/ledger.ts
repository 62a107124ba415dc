import { type ChatHistory, finishSteps, type Steps } from 'kernel-filters';
import type { PiiSpan } from '../../span.js';
import { spellingsOf } from '../find/value-index.js';
import { LargeMap } from '../large-map.js';
import { forEach } from '../pace.js';
import { numberOf, placeholderOf, typeOf } from '../placeholder.js';
import { Fingerprints, type Wanted } from './fingerprints.js';
import { emptyLedger, invalidLedger, open, type Stored } from './format.js';
import { ValueHashes } from './hashes.js';
import { type Contents, contentsOf } from './table.js';
import { TextNotes } from './text-notes.js';

const ledgers = new WeakMap<ChatHistory, Ledger>();

/** What a conversation must remember to be masked alike in any process. */
export class Ledger {
  readonly history: ChatHistory;
  /** It was opened with redacted values, which no filter in this process has seen. */
  readonly hasUnknownValues: boolean = false;
  readonly #secrets: string[] = [];
  /** What the metadata held when this ledger last wrote or read it. */
  #saved: Stored | undefined;
  #opened: Contents | undefined;
  #indexing: Steps | undefined;
  #notes: TextNotes | undefined;
  #hashes: ValueHashes | undefined;
  #fingerprints: Fingerprints | undefined;
  #wanted: Wanted | undefined;
  /** Placeholders that stand in a text, or for a redacted value. */
  readonly #taken = new LargeMap<true>();
  readonly #counts = new Map<string, number>();
  /** By type and value: placeholders that only this process knows. */
  readonly #unsaved = new LargeMap<string>();

  private constructor(history: ChatHistory) {
    this.history = history;
    if (history.metadata.pii === undefined) return;
    const stored = open(history.metadata.pii);
    this.#opened = contentsOf(stored);
    this.#indexing = this.#index(this.#opened);
    this.#save(stored);
    this.hasUnknownValues = stored.redacted.length > 0;
  }

  /** All filters share a history's ledger, so that no two hand out the same placeholder. */
  static of(history: ChatHistory): Ledger {
    const known = ledgers.get(history);
    if (known && known.#saved === history.metadata.pii) return known;
    const ledger = new Ledger(history);
    ledgers.set(history, ledger);
    return ledger;
  }

  /** Drops what only removed messages needed. Metadata that cannot be read fails the next run. */
  static forgetRemoved(this: void, history: ChatHistory): void {
    if (history.metadata.pii === undefined) return;
    let ledger: Ledger;
    try {
      ledger = Ledger.of(history);
    } catch {
      return;
    }
    finishSteps(ledger.notes.prune());
  }

  /** How many values it has saved. */
  get size(): number {
    return this.#saved?.placeholders.length ?? 0;
  }

  /** Absent while nothing has been saved. */
  get savedNotes(): TextNotes | undefined {
    return this.#saved && this.notes;
  }

  /** For writing: from now on the history has `metadata.pii`. */
  get notes(): TextNotes {
    const contents = this.#contents;
    this.#save(contents.stored);
    return (this.#notes ??= new TextNotes(this.history, contents));
  }

  /** Indexes the saved values in steps. Without this, the first look-up does so without a break. */
  *load(): Steps {
    while (this.#indexing?.next().done === false) yield;
  }

  addSecrets(secrets: readonly string[]): void {
    for (const secret of secrets) if (!this.#secrets.includes(secret)) this.#secrets.push(secret);
    if (this.#opened) this.#useSecret(this.#opened);
  }

  placeholderFor(type: string, value: string, isSaved: boolean): string {
    const id = `${type}:${value}`;
    const hash = this.#valueHashes.of(id);
    const { placeholders, stored } = this.#contents;
    const count = stored.counts[type] ?? 0;
    const name = placeholders.nameOf(hash) ?? this.#unsaved.get(id) ?? this.#next(type, count);
    if (!isSaved) {
      this.#unsaved.set(id, name);
      return name;
    }
    this.#save(stored);
    placeholders.add({ hash, name });
    stored.counts[type] = Math.max(count, numberOf(name));
    return name;
  }

  /** `value` is folded, as the texts are in which `findRedacted` looks for it. */
  redactionFor(type: string, value: string, isSaved: boolean): string {
    const id = `${type}:${value}`;
    const valueHash = this.#valueHashes.of(value);
    const { redacted, stored } = this.#contents;
    const saved = redacted.nameOf(valueHash);
    const known = saved && typeOf(saved) === type ? saved : this.#unsaved.get(id);
    const name = known ?? this.#next(type);
    this.#unsaved.set(id, name);
    this.reserve(name);
    if (!isSaved) return name;
    this.#save(stored);
    for (const spelling of spellingsOf(value)) {
      const hash = spelling === value ? valueHash : this.#valueHashes.of(spelling);
      redacted.add({ hash, name, length: spelling.length, fingerprint: this.#prints.of(spelling) });
    }
    return name;
  }

  /** Finds the values that were redacted in another process. */
  findRedacted(text: string): PiiSpan[] {
    const found: PiiSpan[] = [];
    const { redacted } = this.#contents;
    this.#prints.eachCandidate(text, this.#wanted as Wanted, (start, end) => {
      const name = redacted.nameOf(this.#valueHashes.of(text.slice(start, end)));
      if (name) found.push({ type: typeOf(name), start, end });
    });
    return found;
  }

  /** Keeps a placeholder that stands in a text from being given to a value. */
  reserve(placeholder: string): void {
    this.#taken.set(placeholder, true);
  }

  isInUse(placeholder: string): boolean {
    const count = this.#contents.stored.counts[typeOf(placeholder)] ?? 0;
    const number = numberOf(placeholder);
    return this.#taken.get(placeholder) ?? (number > 0 && number <= count);
  }

  /** Made when it is first needed, since most conversations hold no value. */
  get #contents(): Contents {
    if (!this.#opened) {
      this.#opened = contentsOf(emptyLedger());
      this.#useSecret(this.#opened);
    }
    if (this.#indexing) finishSteps(this.#indexing);
    this.#indexing = undefined;
    return this.#opened;
  }

  *#index({ placeholders, redacted }: Contents): Steps {
    const wanted: Wanted = new Map();
    this.#wanted = wanted;
    yield* placeholders.index();
    yield* redacted.index();
    yield* forEach(redacted.entries, ({ name, length = 0, fingerprint }) => {
      this.reserve(name);
      wanted.set(length, (wanted.get(length) ?? new Set()).add(fingerprint));
    });
  }

  #save(stored: Stored): void {
    if (this.#saved) return;
    this.#saved = stored;
    this.history.metadata.pii = stored as never;
  }

  get #valueHashes(): ValueHashes {
    const { salt, keyId } = this.#contents.stored;
    this.#hashes ??= [undefined, ...this.#secrets]
      .map((secret) => new ValueHashes(salt, secret))
      .find((hashes) => hashes.keyId === keyId);
    if (this.#hashes) return this.#hashes;
    throw invalidLedger('was written with a "secret" that piiFilter was not given');
  }

  get #prints(): Fingerprints {
    return (this.#fingerprints ??= new Fingerprints(this.#valueHashes.of(' ')));
  }

  /** Keys the hashes of a ledger that has no secret yet. Fingerprints cannot be keyed afterwards. */
  #useSecret(contents: Contents): void {
    const { stored } = contents;
    if (this.#secrets.length === 0 || stored.keyId) return;
    const hashes = new ValueHashes(stored.salt, this.#secrets[0]);
    stored.keyId = hashes.keyId;
    for (const entries of [stored.placeholders, stored.redacted]) {
      for (const [i, { fingerprint: _, ...entry }] of entries.entries()) {
        entries[i] = { ...entry, hash: hashes.withSecret(entry.hash) };
      }
    }
    this.#hashes = hashes;
    this.#fingerprints = undefined;
    this.#indexing = this.#index(contents);
  }

  #next(type: string, savedCount = 0): string {
    let count = Math.max(this.#counts.get(type) ?? 0, savedCount);
    let name = placeholderOf(type, ++count);
    while (this.#taken.get(name)) name = placeholderOf(type, ++count);
    this.#counts.set(type, count);
    return name;
  }
}
