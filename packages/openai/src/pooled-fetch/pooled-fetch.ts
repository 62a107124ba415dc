import { checkOptions, optionRule } from 'kernel-filters';
import { toPlainRequest } from './plain-request.js';
import type { Send } from './send.js';

export interface PooledFetchOptions {
  /** A proxy's URL. Default: what `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` say. */
  readonly proxy?: string;
}

const RULES = {
  // An unset variable must not send requests round the proxy.
  proxy: optionRule.defined(
    optionRule.where(
      'a URL such as http://proxy.internal:3128',
      (url) => typeof url === 'string' && URL.canParse(url) && new URL(url).host !== '',
    ),
  ),
};

/**
 * A `fetch` on undici's connections, which takes much less CPU than Node's own. It loads undici at its
 * first request.
 *
 * @example const client = new OpenAI({ fetch: pooledFetch() });
 */
export function pooledFetch(options: PooledFetchOptions = {}): typeof fetch {
  checkOptions('pooledFetch', options, RULES);
  let loading: Promise<Send> | undefined;
  return async (input, init) => {
    const request = await toPlainRequest(input, init);
    loading ??= import('./send.js').then(({ createSend }) => createSend(options.proxy));
    const send = await loading;
    try {
      return await send(request, init?.dispatcher);
    } catch (cause) {
      request.signal?.throwIfAborted();
      // As `fetch` fails, since clients tell a network's failure by it.
      throw new TypeError('fetch failed', { cause });
    }
  };
}
