import type { ChatModel, ModelSettings } from 'kernel-filters';

/** Settings may name the limit as the wire does, and servers refuse two names in one request. */
const KEYS = ['max_completion_tokens', 'max_output_tokens', 'max_tokens', 'maxOutputTokens'];

/** The least that OpenAI's Responses API accepts. */
const LEAST_TOKENS = 16;

/** The limit on a request's answer, and the setting that holds it. */
export function outputLimitOf(
  settings: ModelSettings,
  model: ChatModel,
): { readonly key: string; readonly tokens: number } | undefined {
  for (const source of [settings, model.settings]) {
    if (!source) continue;
    for (const key of KEYS) {
      const tokens = source[key];
      if (typeof tokens === 'number' && tokens > 0) return { key, tokens };
    }
  }
  return undefined;
}

/**
 * The model, with its answers cut at `tokens`. The limit is not put in the request that filters see,
 * since a cache's key would then change with what is left of the budget.
 */
export function withOutputLimit(model: ChatModel, tokens: number): ChatModel {
  const limit = Math.max(LEAST_TOKENS, Math.floor(tokens));
  return {
    name: model.name,
    provider: model.provider,
    endpoint: model.endpoint,
    settings: model.settings,
    complete(request, options) {
      const own = outputLimitOf(request.settings, model);
      if (own && own.tokens <= limit) return model.complete(request, options);
      const settings = { ...request.settings, [own?.key ?? 'maxOutputTokens']: limit };
      return model.complete({ ...request, settings }, options);
    },
  };
}
