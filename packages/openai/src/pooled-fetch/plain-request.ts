/** A request in the terms of undici's `dispatch`. Its body can be sent again after a redirect. */
export interface PlainRequest {
  readonly url: URL;
  readonly method: string;
  /** Under lower-case names. */
  readonly headers: Record<string, string>;
  readonly body: string | Uint8Array | undefined;
  readonly signal: AbortSignal | undefined;
  readonly redirect: RequestInit['redirect'];
}

const BODY_HEADER = /^content-/;
/** Any other header may be a credential, as Azure's `api-key` is. */
const HEADER_FOR_ANY_ORIGIN = /^(accept|content-|user-agent$)/;

const isAddress = (input: unknown): input is string | URL =>
  typeof input === 'string' || input instanceof URL;

function toUrl(address: string | URL, base?: URL): URL {
  const url = new URL(address, base);
  if (url.username || url.password) throw new TypeError('A URL cannot hold credentials.');
  return url;
}

/** A busy client sends to one address again and again. */
let lastUrl: URL | undefined;

function toRequestUrl(address: string | URL): URL {
  if (lastUrl?.href !== address) lastUrl = toUrl(address);
  return lastUrl;
}

function toHeaders(given: RequestInit['headers']): Record<string, string> {
  const headers: Record<string, string> = { 'accept-encoding': 'gzip, deflate, br' };
  for (const [name, value] of given instanceof Headers ? given : new Headers(given)) {
    headers[name] = value;
  }
  return headers;
}

/** Making a `Request` is most of what `fetch` costs, so only an unusual call goes through one. */
export async function toPlainRequest(
  input: string | URL | Request,
  init: RequestInit = {},
): Promise<PlainRequest> {
  const { method = 'GET', body, signal, redirect } = init;
  const isPlainBody = body == null || typeof body === 'string' || body instanceof Uint8Array;
  if (!isAddress(input) || !isPlainBody) return throughRequest(input, init);
  const headers = toHeaders(init.headers);
  if (typeof body === 'string') headers['content-type'] ??= 'text/plain;charset=UTF-8';
  return {
    url: toRequestUrl(input),
    method: method.toUpperCase(),
    headers,
    body: body ?? undefined,
    signal: signal ?? undefined,
    redirect,
  };
}

async function throughRequest(
  input: string | URL | Request,
  init: RequestInit,
): Promise<PlainRequest> {
  const request = new Request(input, init);
  return toPlainRequest(request.url, {
    method: request.method,
    headers: request.headers,
    body: request.body && new Uint8Array(await request.arrayBuffer()),
    // The new request's own signal stops following once that request is collected.
    signal: init.signal ?? (isAddress(input) ? undefined : input.signal),
    redirect: request.redirect,
  });
}

/** The request that a redirect asks for, by the rules of `fetch`. */
export function followRedirect(
  request: PlainRequest,
  status: number,
  location: string,
): PlainRequest {
  const url = toUrl(location, request.url);
  const becomesGet =
    status === 303 ? request.method !== 'HEAD' : status < 303 && request.method === 'POST';
  const isSameOrigin = url.origin === request.url.origin;
  const kept = Object.entries(request.headers)
    .filter(([name]) => isSameOrigin || HEADER_FOR_ANY_ORIGIN.test(name))
    .filter(([name]) => !becomesGet || !BODY_HEADER.test(name));
  const next = { ...request, url, headers: Object.fromEntries(kept) };
  return becomesGet ? { ...next, method: 'GET', body: undefined } : next;
}
