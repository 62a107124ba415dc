import { isRecord, type Kernel, KernelError, raceAbort } from 'kernel-filters';
import { toCallError } from '../call-errors.js';
import type { ToolCallParams, ToolPage } from '../client.js';
import { listTools } from '../list-tools.js';
import { isRounded, mapLeaves } from '../long-integers.js';
import { type ToolResult, toValue } from '../tool-result.js';
import { askClientFilter } from './ask-client.js';
import { type ClientCall, Conversation, type ConversationOptions } from './conversation.js';
import { errorResult } from './outgoing-result.js';
import type { IncomingRequest, Peer } from './peer.js';
import { type ServerTools, toServerTools } from './server-tools.js';
import { type Params, RpcCode, RpcError } from './transport.js';
import { stringifyWire } from './wire-json.js';

export interface ToolCallOptions extends ConversationOptions {
  readonly plugin?: string | undefined;
  readonly onError: (error: unknown) => void;
}

const LIST_TIMEOUT_MS = 60_000;

interface OpenCall {
  readonly request: IncomingRequest;
  readonly exchange: ClientCall['exchange'];
  readonly longIntegers: ReadonlySet<unknown>;
}

interface ReadArguments {
  readonly json: string;
  readonly longIntegers: ReadonlySet<string>;
}

/** Returns the problem, if the arguments cannot reach the server as the client wrote them. */
function readArguments(args: Params): ReadArguments | string {
  const longIntegers = new Set<string>();
  let hasRounded = false;
  try {
    mapLeaves(args, (leaf) => {
      if (typeof leaf === 'bigint') longIntegers.add(String(leaf));
      hasRounded ||= isRounded(leaf);
    });
    if (hasRounded) return 'An integer has lost its last digits on the way here.';
    return { json: stringifyWire(args), longIntegers };
  } catch {
    return 'Its arguments nest too deeply.';
  }
}

/** No SDK has checked it, and `isError` reaches the client without passing a filter. */
function readResult(result: Params): ToolResult {
  const { content, isError } = result;
  const hasBlocks = content == null || (Array.isArray(content) && content.every(isRecord));
  if (hasBlocks && typeof (isError ?? false) === 'boolean') return result;
  throw new Error('A result needs a list of blocks as "content", and true or false as "isError".');
}

/** Our own errors name their cause and quote no data. Any other's text stays in the log. */
function toFilterFailure(error: unknown, { hasLeft }: ClientCall['exchange']): RpcError {
  const outcome = hasLeft
    ? 'The tool may have run, and its result is withheld.'
    : 'The tool did not run.';
  const isOurs = error instanceof KernelError;
  const cause = isOurs ? error.message : "A filter failed. The proxy's log has its error.";
  const data = isOurs ? { code: error.code } : undefined;
  return new RpcError(RpcCode.internalError, `${outcome} ${cause}`, data);
}

/** Serves the client's `tools/call` requests, in the order in which they came. */
export class ToolCalls {
  /** Set once the client has said that it can ask its user. */
  canAskClient = false;
  readonly #client: Peer;
  readonly #server: Peer;
  readonly #options: ToolCallOptions;
  readonly #conversation: Conversation;
  #tools: Promise<ServerTools> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #open: OpenCall | undefined;

  constructor(kernel: Kernel, client: Peer, server: Peer, options: ToolCallOptions) {
    this.#client = client;
    this.#server = server;
    this.#options = options;
    this.#conversation = new Conversation(kernel, options);
  }

  /** The next call lists the server's tools again. */
  forgetTools(): void {
    this.#tools = undefined;
  }

  serve(request: IncomingRequest): Promise<Params> {
    const served = this.#queue.then(() => this.#serve(request));
    this.#queue = served.catch(() => {});
    return served as Promise<Params>;
  }

  /** Passes on the numbers alone, since no filter has seen the report's message. */
  passProgress({ progressToken, progress, total }: Params): void {
    const { id, params } = this.#open?.request ?? {};
    const isForOpenCall = isRecord(params?._meta) && params._meta.progressToken === progressToken;
    if (!isForOpenCall || typeof progress !== 'number') return;
    const numbers = { progress, ...(typeof total === 'number' && { total }) };
    this.#client.notify('notifications/progress', { progressToken, ...numbers }, id);
  }

  async #serve(request: IncomingRequest): Promise<ToolResult> {
    const { id, params, signal } = request;
    signal.throwIfAborted();
    const { name, arguments: given } = params;
    const args = given ?? {};
    if (typeof name !== 'string' || !isRecord(args)) {
      throw new RpcError(
        RpcCode.invalidParams,
        'A call has a "name", and an object as "arguments".',
      );
    }
    const read = readArguments(args);
    if (typeof read === 'string') return errorResult(`The tool did not run. ${read}`);
    const { json, longIntegers } = read;
    const exchange = { hasLeft: false };
    try {
      const { byName, functions } = await raceAbort(this.#toolsWith(name), signal);
      const tool = byName.get(name);
      if (!tool)
        return errorResult(`The tool did not run. There is no tool ${JSON.stringify(name)}.`);
      const elicit = (question: Params, until: AbortSignal): Promise<Params> =>
        this.#client.request('elicitation/create', question, {
          signal: until,
          relatedRequestId: id,
        });
      const filters = this.canAskClient ? [askClientFilter(elicit)] : [];
      this.#open = { request, exchange, longIntegers };
      const call = { tool, functions, arguments: json, signal, filters, exchange };
      return await this.#conversation.serve(call);
    } catch (error) {
      signal.throwIfAborted();
      this.#options.onError(error);
      throw toFilterFailure(error, exchange);
    } finally {
      this.#open = undefined;
    }
  }

  /** Not every server says when its list changes, so an unknown name is looked up afresh. */
  async #toolsWith(name: string): Promise<ServerTools> {
    const known = await this.#tools?.catch(() => undefined);
    if (known?.byName.has(name)) return known;
    this.#tools = this.#listTools();
    return this.#tools;
  }

  async #listTools(): Promise<ServerTools> {
    const { plugin } = this.#options;
    const definitions = await listTools(plugin ?? 'the server', async (params) => {
      const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);
      return (await this.#server.request('tools/list', params, { signal })) as unknown as ToolPage;
    });
    return toServerTools(definitions, {
      plugin,
      call: (params, signal) => this.#callServer(params, signal),
      longIntegers: () => this.#open?.longIntegers ?? new Set(),
    });
  }

  async #callServer(params: ToolCallParams, signal: AbortSignal): Promise<unknown> {
    const { request, exchange } = this.#open as OpenCall;
    const { _meta } = request.params;
    let result: ToolResult;
    exchange.hasLeft = true;
    try {
      const withMeta = { ...params, ...(_meta !== undefined && { _meta }) };
      result = readResult(await this.#server.request('tools/call', withMeta, { signal }));
    } catch (error) {
      signal.throwIfAborted();
      this.#options.onError(error);
      throw toCallError(error);
    }
    // A filter may call one of the server's tools itself. The client's result is never that one's.
    if (params.name === request.params.name) exchange.result = result;
    return toValue(result);
  }
}
