import { onAbort } from 'kernel-filters';
import { readErrorResponse } from './error-response.js';
import { type BuildRequest, reusingHeads } from './request-heads.js';

type Send = (
  url: string,
  init: RequestInit,
  timeoutMs: number,
  controller: AbortController,
) => Promise<Response>;

/** The SDK's clients have these, but do not declare them all. */
interface Internals {
  readonly fetch: unknown;
  readonly apiVersion?: string;
  readonly fetchWithTimeout: Send;
  readonly buildRequest: BuildRequest;
  withOptions(options: object): object;
}

/** An object that inherits all from the client, and so sees a later change of its key. */
function inheritFrom(client: Internals): object | undefined {
  let view: object;
  try {
    // `Object.create` would lack the client's private fields.
    view = client.withOptions({ fetch: client.fetch, apiVersion: client.apiVersion });
  } catch {
    // A client with an X.509 identity allows no change to how it sends. It speaks to OpenAI alone.
    return undefined;
  }
  for (const key of Object.keys(view)) Reflect.deleteProperty(view, key);
  return Object.setPrototypeOf(view, client) as object;
}

/**
 * The user's client is not ours to change, so requests go through a view of it, which differs in
 * three ways.
 * - It reads a failure's body within limits. The SDK has none on size, and openai 6 none on time.
 * - It follows the caller's signal only until the headers have come. openai 6 would leave a
 *   listener on it, and openai 7 derive a signal from it at a tenth of the request's cost.
 * - It reuses the URL and the headers where it can, so it must serve one path alone.
 */
export function viewOf<Client extends object>(client: Client, idleTimeoutMs: number): Client {
  const original = client as Client & Internals;
  const view = inheritFrom(original);
  if (!view) return client;
  const readFailure = (response: Response): Response | Promise<Response> =>
    response.ok ? response : readErrorResponse(response, idleTimeoutMs);
  const fetchWithTimeout: Send = (url, { signal, ...init }, timeoutMs, controller) => {
    const stop = signal && onAbort(signal, () => controller.abort());
    const response = original.fetchWithTimeout(url, init, timeoutMs, controller).then(readFailure);
    if (stop) response.then(stop, stop);
    return response;
  };
  const buildRequest = reusingHeads(client, (options, attempt) =>
    original.buildRequest.call(view, options, attempt),
  );
  return Object.defineProperties(view, {
    fetchWithTimeout: { value: fetchWithTimeout },
    buildRequest: { value: buildRequest },
  }) as Client;
}
