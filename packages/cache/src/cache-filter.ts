import { checkOptions, type Filter, FilterOrder, type KernelState } from 'kernel-filters';
import { cachingFilter } from './caching-filter.js';
import { Entries } from './entries.js';
import { CACHE_RULES, type CacheOptions } from './options.js';
import { scopeReader } from './scope.js';
import { exactSearch } from './search.js';

/**
 * Answers a request that the same user has made before, without the model.
 *
 * @example kernel.filters.push(cacheFilter({ ttlMs: 600_000 }));
 */
export function cacheFilter<State = KernelState>(options?: CacheOptions<State>): Filter<State>;
export function cacheFilter(options: CacheOptions = {}): Filter {
  checkOptions('cacheFilter', options, CACHE_RULES);
  const entries = new Entries('exact', options);
  return cachingFilter({
    name: 'cache',
    order: FilterOrder.cache,
    scopeOf: scopeReader('cacheFilter', options, 'user-if-any'),
    search: (query) => exactSearch(entries, query),
    report: entries.report,
  });
}
