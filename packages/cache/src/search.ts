import type { Content } from 'kernel-filters';
import type { Entries } from './entries.js';
import { partitionOf, type Query } from './partition.js';

/** One request's dealings with a cache. Either method may reject. */
export interface Search {
  /** The same for identical requests. */
  readonly key: string;
  find(): Promise<Content | undefined>;
  save(content: Content): Promise<unknown>;
}

export function exactSearch(entries: Entries, query: Query): Search {
  const partition = partitionOf(query, entries.secret, entries.limits.kind);
  const key = partition.keyOf('');
  return {
    key,
    find: async () => (await entries.read(partition, key))?.content,
    save: (content) => entries.write(partition, key, content),
  };
}
