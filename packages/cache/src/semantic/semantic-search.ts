import type { Content } from 'kernel-filters';
import { withDeadline } from '../deadline.js';
import type { Entries } from '../entries.js';
import { type Partition, partitionOf, type Query } from '../partition.js';
import { exactSearch, type Search } from '../search.js';
import { differOnlyInEnglish } from './language.js';
import { literalsOf } from './literals.js';
import { isNearMiss } from './near-miss.js';
import { questionOf } from './question.js';
import { type Neighbour, toUnitVector, VectorIndex } from './vector-index.js';
import { wordingOf } from './wording.js';

export type Embed = (text: string) => Promise<ArrayLike<number>>;

interface Settings {
  readonly embed: Embed;
  readonly threshold: number;
  readonly multilingual: boolean;
  readonly embedTimeoutMs: number;
}

/** How many of the nearest questions are fetched and compared. */
const MAX_CANDIDATES = 8;

/** Finds answers by the meaning of a request's last message. */
export class SemanticSearches {
  readonly #entries: Entries;
  readonly #settings: Settings;
  readonly #index: VectorIndex;
  #cursor: string | undefined;
  #sync: Promise<void> | undefined;

  constructor(entries: Entries, settings: Settings) {
    this.#entries = entries;
    this.#settings = settings;
    this.#index = new VectorIndex(entries.limits);
  }

  for(query: Query): Search {
    const entries = this.#entries;
    const { embed, embedTimeoutMs, threshold } = this.#settings;
    const question = questionOf(query);
    if (!question) return exactSearch(entries, query);
    const { text, masked, rest } = question;
    const partition = partitionOf(rest, entries.secret, literalsOf(text), masked);
    const partitionKey = partition.keyOf('');
    const key = partition.keyOf(text);
    let vector: Float32Array | undefined;

    const find = async (): Promise<Content | undefined> => {
      const same = await entries.read(partition, key);
      if (same) {
        this.#index.touch(key);
        return same.content;
      }
      const [embedding] = await Promise.all([
        withDeadline(embed(text), embedTimeoutMs, 'The embedder'),
        this.#catchUp(),
      ]);
      vector = toUnitVector(embedding);
      return this.#choose(partition, text, this.#index.near(partitionKey, vector, threshold));
    };

    const save = async (content: Content): Promise<void> => {
      const isKept = await entries.write(partition, key, content, text);
      if (!isKept || !vector) return;
      const stored = { key, partition: partitionKey, vector };
      this.#index.add(stored);
      await entries.inTime(entries.store.addVector?.(stored, entries.limits));
    };

    return { key, find, save };
  }

  async #choose(
    partition: Partition,
    text: string,
    neighbours: readonly Neighbour[],
  ): Promise<Content | undefined> {
    if (neighbours.length === 0) return undefined;
    const { threshold, multilingual } = this.#settings;
    const wording = wordingOf(text);
    const candidates = await Promise.all(
      neighbours.slice(0, MAX_CANDIDATES).map(async (neighbour) => {
        const entry = await this.#entries.read(partition, neighbour.key);
        if (!entry) this.#index.delete(neighbour.key);
        return { ...neighbour, entry };
      }),
    );
    const chosen = candidates.find(({ entry, similarity }) => {
      if (!entry?.question) return false;
      const cached = wordingOf(entry.question);
      if (!multilingual && !differOnlyInEnglish(wording, cached)) return false;
      const closeness = threshold < 1 ? (similarity - threshold) / (1 - threshold) : 1;
      return !isNearMiss(wording, cached, closeness);
    });
    if (chosen) this.#index.touch(chosen.key);
    return chosen?.entry?.content;
  }

  /** A long first read goes on in the background, while look-ups use what has arrived. */
  #catchUp(): Promise<void> | undefined {
    if (!this.#entries.store.vectorsAfter) return undefined;
    this.#sync ??= this.#readLog().finally(() => (this.#sync = undefined));
    return this.#entries.inTime(this.#sync).catch(this.#entries.report);
  }

  async #readLog(): Promise<void> {
    const entries = this.#entries;
    for (;;) {
      const page = await entries.inTime(entries.store.vectorsAfter?.(this.#cursor));
      for (const stored of page?.vectors ?? []) this.#index.add(stored);
      this.#cursor = page?.cursor ?? this.#cursor;
      if (!page?.hasMore) return;
    }
  }
}
