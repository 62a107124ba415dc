import { type Dispatcher, EnvHttpProxyAgent, getGlobalDispatcher, ProxyAgent } from 'undici';
import { exchange } from './exchange.js';
import { followRedirect, type PlainRequest } from './plain-request.js';
import { PooledResponse } from './pooled-response.js';

const MAX_REDIRECTS = 20;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];

/** `dispatcher` is the one that a call names, as in `fetchOptions: { dispatcher }`. */
export type Send = (request: PlainRequest, dispatcher: unknown) => Promise<Response>;

async function sendThrough(dispatcher: Dispatcher, first: PlainRequest): Promise<Response> {
  let request = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { url, method, redirect } = request;
    const answer = await exchange(dispatcher, request);
    const { location } = answer.headers;
    const isRedirect = REDIRECT_STATUSES.has(answer.status) && typeof location === 'string';
    if (!isRedirect || redirect === 'manual') {
      const source = { url: url.href, isRedirected: redirects > 0 };
      const hasBody = method !== 'HEAD' && !STATUSES_WITHOUT_BODY.has(answer.status);
      if (!hasBody) await answer.reader.cancel();
      return new PooledResponse(answer, source, hasBody ? answer.reader : undefined);
    }
    await answer.reader.cancel();
    if (redirect === 'error') throw new Error('unexpected redirect');
    request = followRedirect(request, answer.status, location);
  }
  throw new Error('redirect count exceeded');
}

function proxyAgent(proxy: string | undefined): Dispatcher | undefined {
  if (proxy) return new ProxyAgent(proxy);
  return PROXY_VARIABLES.some((name) => process.env[name]) ? new EnvHttpProxyAgent() : undefined;
}

/** Without a proxy it uses the process's own dispatcher, so that what the app has set up there holds. */
export function createSend(proxy: string | undefined): Send {
  const agent = proxyAgent(proxy);
  return (request, dispatcher) =>
    sendThrough((dispatcher as Dispatcher | undefined) ?? agent ?? getGlobalDispatcher(), request);
}
