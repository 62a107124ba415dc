export { cacheFilter } from './cache-filter.js';
export type { CacheOptions } from './options.js';
export { type SemanticCacheOptions, semanticCacheFilter } from './semantic-cache-filter.js';
export type { CacheLimits, CacheStore, StoredVector, VectorPage } from './store.js';
