import type { Steps } from 'kernel-filters';
import { LargeMap } from '../large-map.js';
import { forEach } from '../pace.js';
import type { Entry, Stored } from './format.js';

/** One of the metadata's lists of values, with an index by hash. */
class Table {
  readonly entries: Entry[];
  #byHash = new LargeMap<Entry>();
  /**
   * What was dropped last, which stays in memory. An app's own loop replaces redacted messages with
   * its originals, whose values must stay hidden under the same numbers.
   */
  #dropped: LargeMap<Entry> | undefined;

  constructor(entries: Entry[]) {
    this.entries = entries;
  }

  /** Finish it before any other call, and again when the entries have been replaced. */
  index(): Steps {
    this.#byHash = new LargeMap();
    return forEach(this.entries, (entry) => this.#byHash.set(entry.hash, entry));
  }

  nameOf(hash: string): string | undefined {
    return (this.#byHash.get(hash) ?? this.#dropped?.get(hash))?.name;
  }

  /** A value that is redacted as another type gets the new name, whose message will stay longest. */
  add(entry: Entry): void {
    const known = this.#byHash.get(entry.hash);
    if (known?.name === entry.name) return;
    this.#byHash.set(entry.hash, entry);
    if (known) this.entries[this.entries.lastIndexOf(known)] = entry;
    else this.entries.push(entry);
  }

  keepOnly(isKept: (entry: Entry) => boolean): void {
    this.#dropped = new LargeMap();
    let count = 0;
    for (const entry of this.entries) {
      if (isKept(entry)) {
        this.entries[count++] = entry;
        continue;
      }
      this.#byHash.delete(entry.hash);
      this.#dropped.set(entry.hash, entry);
    }
    this.entries.length = count;
  }
}

/** A ledger's metadata, with the tables through which its lists are read and written. */
export interface Contents {
  readonly stored: Stored;
  readonly placeholders: Table;
  readonly redacted: Table;
}

export const contentsOf = (stored: Stored): Contents => ({
  stored,
  placeholders: new Table(stored.placeholders),
  redacted: new Table(stored.redacted),
});
