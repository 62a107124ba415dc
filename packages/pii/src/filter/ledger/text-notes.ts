import type { ChatHistory, Steps } from 'kernel-filters';
import type { PiiSpan } from '../../span.js';
import { LargeMap } from '../large-map.js';
import { forEach, isDue } from '../pace.js';
import { PLACEHOLDER } from '../placeholder.js';
import { reasoningOf, reasoningText, textsOf } from '../texts.js';
import type { Stored, StoredSpan } from './format.js';
import { CHUNK, saltedHash, saltedHashInSteps } from './hashes.js';
import type { Contents } from './table.js';

/** Says whether it took any out. */
function dropKeys(table: Record<string, unknown>, live: ReadonlySet<string>): boolean {
  const dead = Object.keys(table).filter((key) => !live.has(key));
  for (const key of dead) delete table[key];
  return dead.length > 0;
}

/** A text that is masked again, as after each load, mostly brings the names that it has. */
function* union(before: readonly string[], names: readonly string[]): Steps<readonly string[]> {
  if (names.every((name, i) => name === before[i])) return before;
  const all: string[] = [];
  const seen = new LargeMap<true>();
  yield* forEach(before.concat(names), (name) => {
    if (!seen.get(name)) all.push(name);
    seen.set(name, true);
  });
  return all;
}

/** The part of a ledger that is about the history's texts. Each note goes when its text does. */
export class TextNotes {
  /** Rises when notes are dropped, so that work that relied on them is done again. */
  revision = 0;
  hasRepeats: boolean;
  readonly #history: ChatHistory;
  readonly #contents: Contents;
  readonly #stored: Stored;
  /** By text. A `secret` would hide nothing in these hashes, since the history holds the texts. */
  #keys = new Map<string, string>();

  constructor(history: ChatHistory, contents: Contents) {
    this.#history = history;
    this.#contents = contents;
    this.#stored = contents.stored;
    this.hasRepeats = Object.keys(this.#stored.repeats).length > 0;
  }

  /** Ties placeholders to a text of the history, and notes where its repeated values stand. */
  *keep(text: string, names: readonly string[], repeats: readonly PiiSpan[] = []): Steps {
    const { owners } = this.#stored;
    const key = yield* this.#keyOf(text);
    this.#keys.set(text, key);
    const before = owners[key];
    owners[key] = before ? yield* union(before, names) : names;
    if (repeats.length === 0) return;
    const spans: StoredSpan[] = [];
    yield* forEach(repeats, ({ type, start, end }) => spans.push([type, start, end]));
    this.#stored.repeats[key] = spans;
    this.hasRepeats = true;
  }

  /** Ties to the latest text those placeholders that came from outside the history. */
  *adopt(names: readonly string[]): Steps {
    const owned = yield* this.#owned();
    const orphans: string[] = [];
    yield* forEach(names, (name) => {
      if (!owned.get(name)) orphans.push(name);
      owned.set(name, true);
    });
    if (orphans.length === 0) return;
    const latest = this.#history.messages.findLast((message) => textsOf(message).length > 0);
    if (latest) yield* this.keep(textsOf(latest)[0] as string, orphans);
  }

  /** Hands a text's placeholders to its redacted form. Its own hash would confirm a guess. */
  *move(text: string, redacted: string, repeats?: readonly PiiSpan[]): Steps {
    const key = yield* this.#keyOf(text);
    yield* this.keep(redacted, this.#stored.owners[key] ?? [], repeats);
    delete this.#stored.owners[key];
    delete this.#stored.repeats[key];
    this.#keys.delete(text);
  }

  keeps(text: string): boolean {
    return (this.#keys.get(text) ?? '') in this.#stored.owners;
  }

  *repeatsIn(text: string): Steps<PiiSpan[]> {
    const noted = this.#stored.repeats[yield* this.#keyOf(text)];
    const spans: PiiSpan[] = [];
    if (noted) yield* forEach(noted, ([type, start, end]) => spans.push({ type, start, end }));
    return spans;
  }

  *noteReasoning(text: string): Steps {
    this.#stored.reasoning[yield* this.#keyOf(text)] = true;
  }

  *knowsReasoning(text: string): Steps<boolean> {
    return this.#stored.reasoning[yield* this.#keyOf(text)] === true;
  }

  /** Drops the notes on texts that have left the history, and the hashes of their values. */
  *prune(): Steps {
    const keys = new Map<string, string>();
    for (const message of this.#history.messages) {
      const texts = textsOf(message);
      for (const data of reasoningOf(message)) texts.push(reasoningText(data));
      for (const text of texts) {
        keys.set(text, yield* this.#keyOf(text));
        if (isDue(text.length)) yield;
      }
    }
    this.#keys = keys;
    const live = new Set(keys.values());
    const stored = this.#stored;
    dropKeys(stored.repeats, live);
    dropKeys(stored.reasoning, live);
    const hasLostOwners = dropKeys(stored.owners, live);
    if (live.size === 0 || (hasLostOwners && !stored.lacksOwners)) yield* this.#dropValues();
  }

  /** Call it once a request has been masked. */
  *finishUpgrade(): Steps {
    if (this.#stored.lacksOwners) yield* this.#dropValues();
  }

  *#dropValues(): Steps {
    const { placeholders, redacted } = this.#contents;
    const owned = yield* this.#owned();
    const isOwned = ({ name }: { readonly name: string }): boolean => owned.get(name) === true;
    placeholders.keepOnly(isOwned);
    // A message that was edited still holds its redactions.
    if (!redacted.entries.every(isOwned)) yield* this.#keepRedactions(owned);
    redacted.keepOnly(isOwned);
    delete this.#stored.lacksOwners;
    this.revision++;
  }

  *#keepRedactions(owned: LargeMap<true>): Steps {
    const redactions = new Set(this.#stored.redacted.map(({ name }) => name));
    for (const text of this.#history.messages.flatMap(textsOf)) {
      const names = (text.match(PLACEHOLDER) ?? []).filter((name) => redactions.has(name));
      for (const name of names) owned.set(name, true);
      if (names.length > 0) yield* this.keep(text, [...new Set(names)]);
    }
  }

  *#owned(): Steps<LargeMap<true>> {
    const owned = new LargeMap<true>();
    for (const names of Object.values(this.#stored.owners)) {
      yield* forEach(names, (name) => owned.set(name, true));
    }
    return owned;
  }

  *#keyOf(text: string): Steps<string> {
    const { salt } = this.#stored;
    const known = this.#keys.get(text);
    if (known) return known;
    return text.length > CHUNK ? yield* saltedHashInSteps(salt, text) : saltedHash(salt, text);
  }
}
