import type { Filter } from 'kernel-filters';
import { cachingFilter } from './caching-filter.js';
import { Entries } from './entries.js';
import { type CacheOptions, checkCacheOptions } from './options.js';
import { scopeReader } from './scope.js';
import { exactSearch } from './search.js';

/**
 * Answers a request that the same user has made before, without the model.
 *
 * @example kernel.filters.push(cacheFilter({ ttlMs: 600_000 }));
 */
export function cacheFilter(options: CacheOptions = {}): Filter {
  checkCacheOptions('cacheFilter', options);
  const { secret } = options;
  const entries = new Entries('exact', options);
  return cachingFilter({
    name: 'cache',
    // Just outside the semantic cache, whose look-up costs more.
    order: Number.MAX_VALUE,
    scopeOf: scopeReader(options, true),
    search: (query) => exactSearch(entries, query, secret),
    report: entries.report,
  });
}
