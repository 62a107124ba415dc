import {
  checkOptions,
  type Filter,
  FilterOrder,
  type KernelState,
  optionRule,
} from 'kernel-filters';
import { cachingFilter } from './caching-filter.js';
import { Entries } from './entries.js';
import { CACHE_RULES, type CacheOptions, TIME_LIMIT_RULE } from './options.js';
import { scopeReader } from './scope.js';
import { type Embed, SemanticSearches } from './semantic/semantic-search.js';

export interface SemanticCacheOptions<State = KernelState> extends CacheOptions<State> {
  /** Gets the last user message, after masking. */
  readonly embed: Embed;
  /** The least cosine similarity of a hit. Default 0.93, measured on all-MiniLM-L6-v2. */
  readonly threshold?: number;
  /**
   * The embedder reads every language that users write. Without this, a question that is not in
   * English hits only with the same words.
   */
  readonly multilingual?: boolean;
  /** A slower embedding is a miss. Default 2000. */
  readonly embedTimeoutMs?: number;
}

/**
 * Answers a question that the same user has asked before in other words, without the model.
 *
 * @example kernel.filters.push(semanticCacheFilter({ embed: openAIEmbedder({ client, model }) }));
 */
export function semanticCacheFilter<State = KernelState>(
  options: SemanticCacheOptions<State>,
): Filter<State>;
export function semanticCacheFilter(options: SemanticCacheOptions): Filter {
  checkOptions('semanticCacheFilter', options, {
    ...CACHE_RULES,
    embed: optionRule.required(optionRule.function),
    threshold: optionRule.where(
      'a number above 0, up to 1',
      (value) => typeof value === 'number' && value > 0 && value <= 1,
    ),
    multilingual: optionRule.boolean,
    embedTimeoutMs: TIME_LIMIT_RULE,
  });
  const { embed, threshold = 0.93, multilingual = false, embedTimeoutMs = 2000 } = options;
  const entries = new Entries('semantic', options);
  const searches = new SemanticSearches(entries, {
    embed,
    threshold,
    multilingual,
    embedTimeoutMs,
  });
  return cachingFilter({
    name: 'semantic-cache',
    order: FilterOrder.semanticCache,
    scopeOf: scopeReader('semanticCacheFilter', options, 'user'),
    search: (query) => searches.for(query),
    report: entries.report,
  });
}
