import { type Dispatcher, EnvHttpProxyAgent, getGlobalDispatcher, ProxyAgent } from 'undici';
import { followRedirect, type PlainRequest } from './plain-request.js';
import { PooledResponse } from './pooled-response.js';
import { bodyReader, discard } from './response-body.js';

const MAX_REDIRECTS = 20;
const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);
const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];

/** `dispatcher` is the one that a call names, as in `fetchOptions: { dispatcher }`. */
export type Send = (request: PlainRequest, dispatcher: unknown) => Promise<Response>;

function sendOnce(dispatcher: Dispatcher, request: PlainRequest): Promise<Dispatcher.ResponseData> {
  const { url, method, headers, body, signal } = request;
  const path = url.pathname + url.search;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    // undici notices an abort only once it has connected.
    signal?.addEventListener('abort', reject);
    const options = { origin: url.origin, path, method, headers, body, signal };
    dispatcher.request(options, (error, answer) => {
      signal?.removeEventListener('abort', reject);
      if (error) reject(error);
      else resolve(answer);
    });
  });
}

async function sendThrough(dispatcher: Dispatcher, first: PlainRequest): Promise<Response> {
  let request = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { url, method, redirect } = request;
    const answer = await sendOnce(dispatcher, request);
    const { location } = answer.headers;
    const isRedirect = REDIRECT_STATUSES.has(answer.statusCode) && typeof location === 'string';
    if (!isRedirect || redirect === 'manual') {
      const source = { url: url.href, isRedirected: redirects > 0 };
      const hasBody = method !== 'HEAD' && !STATUSES_WITHOUT_BODY.has(answer.statusCode);
      if (!hasBody) discard(answer);
      return new PooledResponse(answer, source, hasBody ? bodyReader(answer) : undefined);
    }
    discard(answer);
    if (redirect === 'error') throw new Error('unexpected redirect');
    request = followRedirect(request, answer.statusCode, location);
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
