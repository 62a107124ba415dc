type Send = (this: unknown, ...args: unknown[]) => Promise<Response>;

const watched = new WeakSet<object>();
/** By the response's headers, which the SDK's error holds. */
const bodies = new WeakMap<object, string>();

function watch(response: Response): void {
  if (response?.ok !== false) return;
  const read = response.text;
  Reflect.set(response, 'text', async () => {
    const text = await read.call(response);
    bodies.set(response.headers, text);
    return text;
  });
}

const ignore = (): void => {};

/**
 * openai 6 keeps only the `error` key of a failure's body, which Mistral's and Gemini's lack, and
 * has no hook for responses. So its public `fetchWithTimeout` is wrapped, to note the text that the
 * SDK reads. A copy of the client with another `fetch` would miss a later change of key.
 */
export function keepErrorBodies(client: object): void {
  const send = (client as { fetchWithTimeout?: Send }).fetchWithTimeout;
  if (typeof send !== 'function' || watched.has(client)) return;
  watched.add(client);
  const value: Send = function (...args) {
    const pending = send.apply(this, args);
    pending.then(watch, ignore);
    return pending;
  };
  Reflect.defineProperty(client, 'fetchWithTimeout', { value, writable: true, configurable: true });
}

/** The parsed body of the failure that had these headers, if it was JSON. */
export function errorBodyOf(headers: Headers | undefined): unknown {
  try {
    return JSON.parse((headers && bodies.get(headers)) ?? '');
  } catch {
    return undefined;
  }
}
