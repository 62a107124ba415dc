/*
 * The SDK works out a request's URL and headers anew each time, which takes a seventh of a tool
 * loop's CPU. Where nothing but an assignment to the client can change them, they are used again.
 */

interface RequestOptions {
  readonly body?: unknown;
  readonly signal?: AbortSignal | undefined;
  readonly timeout?: number | undefined;
}

interface BuiltRequest {
  readonly url: string;
  readonly timeout: number;
  readonly req: { readonly method: string; readonly headers: Headers };
}

/** The SDK's `buildRequest`. */
export type BuildRequest = (
  options: RequestOptions,
  attempt: { readonly retryCount: number },
) => BuiltRequest | Promise<BuiltRequest>;

/** A request without its body and its signal. */
interface Head {
  readonly url: string;
  readonly timeout: number;
  readonly method: string;
  readonly headers: Headers;
  /** The client's `membersOf` when it was built. */
  readonly members: readonly unknown[];
  readonly isReusable: boolean;
}

/** These take no part in building a request. */
const TRANSPORT_KEYS = new Set(['fetch', 'logger']);

/** The SDK's methods that have a say in a request's URL or headers. */
const BUILDERS = [
  'post',
  'methodRequest',
  'request',
  'makeRequest',
  'prepareOptions',
  'buildRequest',
  'buildURL',
  'defaultQuery',
  'buildHeaders',
  'authHeaders',
  'bearerAuth',
];

const isPrimitive = (value: unknown): boolean => Object(value) !== value;

/** A function or an object among the options, such as a token provider, may give each request its own. */
function hasFixedOptions(client: { _options?: object; fetchOptions?: unknown }): boolean {
  const options = client._options as Record<string, unknown> | undefined;
  if (!options || client.fetchOptions) return false;
  for (const key in options)
    if (!isPrimitive(options[key]) && !TRANSPORT_KEYS.has(key)) return false;
  return true;
}

const sourceOf = (code: unknown): string => Function.prototype.toString.call(code);

/** A class's source holds the source of its own methods, and not that of one which replaced them. */
function isOriginal(client: object, name: string): boolean {
  const method: unknown = Reflect.get(client, name);
  return typeof method !== 'function' || sourceOf(client.constructor).includes(sourceOf(method));
}

/** No patch of the client or of its class has replaced a method. */
function isUnmodified(client: object): boolean {
  const hasOwnMethod = Object.getOwnPropertyNames(client).some(
    (key) => typeof Reflect.get(client, key) === 'function' && !TRANSPORT_KEYS.has(key),
  );
  return !hasOwnMethod && BUILDERS.every((name) => isOriginal(client, name));
}

function membersOf(client: object): unknown[] {
  const members: unknown[] = Object.values(client);
  for (const name of BUILDERS) members.push((client as Record<string, unknown>)[name]);
  return members;
}

const areSame = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((member, at) => member === b[at]);

const asText = (headers: Headers): string => JSON.stringify([...headers]);

/** A head that two requests in a row had holds no id of a single request. */
const repeats = ({ url, req }: BuiltRequest, last: Head | undefined): boolean =>
  last?.url === url && asText(last.headers) === asText(req.headers);

/** Wraps `build`, for the requests of one client to one path. */
export function reusingHeads(client: object, build: BuildRequest): BuildRequest {
  const isSubclass = Object.getPrototypeOf(Object.getPrototypeOf(client)) !== Object.prototype;
  if (isSubclass) return build;
  /** By the request's own time limit, which is one of the headers. */
  const heads = new Map<number | undefined, Head>();

  return (options, attempt) => {
    if (attempt.retryCount > 0 || !hasFixedOptions(client)) return build(options, attempt);
    const members = membersOf(client);
    const last = heads.get(options.timeout);
    const head = last && areSame(last.members, members) ? last : undefined;
    if (head?.isReusable) {
      const { url, timeout, method } = head;
      // A user's `fetch` may edit the headers that it is given.
      const headers = new Headers(head.headers);
      return { url, timeout, req: { method, headers, body: options.body, signal: options.signal } };
    }
    const building = build(options, attempt);
    // Early versions of openai 5 build at once, and would not await a promise.
    if (!('then' in building)) return building;
    return building.then((built) => {
      // The SDK reads some members late, and may have met another tenant's.
      if (!areSame(members, membersOf(client))) return built;
      const { url, timeout, req } = built;
      heads.set(options.timeout, {
        url,
        timeout,
        method: req.method,
        headers: new Headers(req.headers),
        members,
        isReusable: repeats(built, head) && isUnmodified(client),
      });
      return built;
    });
  };
}
