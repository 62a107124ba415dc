import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { checkOptions, isRecord, optionRule } from 'kernel-filters';
import { checkScript, prepareReply, type Script } from '../script.js';
import { CHAT_FORMAT } from './chat-format.js';
import { type Embed, toEmbeddings } from './embeddings.js';
import { type Moderate, toModerations } from './moderations.js';
import { checkWellFormed, demand } from './request-rules.js';
import { RESPONSES_FORMAT } from './responses-format.js';
import { type ServerMessage, sendError, sendJson, sendReply, toHttpFault } from './send-reply.js';
import type { RequestBody } from './wire-format.js';

export interface TestServerOptions {
  /** The vector for a text. Default: its words, counted. */
  readonly embed?: Embed;
  /** The categories for which a text is flagged, such as `['violence']`. Default: none. */
  readonly moderate?: Moderate;
  /** `false` leaves `requests` empty, for long runs. */
  readonly record?: boolean;
}

export interface TestServer {
  /** For `new OpenAI({ baseURL, apiKey: 'test' })`. */
  readonly baseURL: string;
  /** The body of every request so far, refused ones too. */
  readonly requests: readonly RequestBody[];
  /** How many requests are neither answered in full nor cancelled. */
  readonly pending: number;
  /** Also drops open connections. */
  readonly close: () => Promise<void>;
}

/** Only the end of the path counts, so that Azure's `/deployments/name/...` is served too. */
const ROUTE = /\/(chat\/completions|responses|embeddings|moderations)(\?|$)/;
/** Room for a thousand clients that connect at once. */
const BACKLOG = 4096;
/** Longer than clients keep an idle connection, so that none is closed under a request. */
const KEEP_ALIVE_MS = 60_000;

async function readRequest(request: IncomingMessage): Promise<RequestBody> {
  const body = await json(request).catch(() => undefined);
  const isJson = request.headers['content-type']?.startsWith('application/json');
  demand(isJson && isRecord(body), 'The body must be a JSON object, sent as application/json.');
  return body as RequestBody;
}

/**
 * An OpenAI-compatible server on 127.0.0.1 that follows a script, and refuses what real servers refuse.
 *
 * @example const server = await startTestServer([{ fault: { status: 429 } }, 'Hello.']);
 */
export async function startTestServer(
  script: Script<RequestBody, ServerMessage>,
  options: TestServerOptions = {},
): Promise<TestServer> {
  checkScript(script);
  checkOptions('startTestServer', options, {
    embed: optionRule.function,
    moderate: optionRule.function,
    record: optionRule.boolean,
  });
  const { embed, moderate, record = true } = options;
  const requests: RequestBody[] = [];
  let steps = 0;
  let pending = 0;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = request.method === 'POST' ? ROUTE.exec(request.url ?? '')?.[1] : undefined;
    demand(route, 'POST to /chat/completions, /responses, /embeddings or /moderations.', 404);
    const body = await readRequest(request);
    if (record) requests.push(body);
    demand(typeof body.model === 'string' && body.model, 'model is required.');
    checkWellFormed(body);
    if (route === 'moderations') return sendJson(response, await toModerations(body, moderate));
    if (route === 'embeddings') return sendJson(response, await toEmbeddings(body, embed));
    const format = route === 'responses' ? RESPONSES_FORMAT : CHAT_FORMAT;
    format.check(body);
    const index = steps++;
    sendReply(response, format, await prepareReply(script, body, index), body, index);
  }

  // It takes longer to load than all the rest, and the scripted model does not need it.
  const { createServer } = await import('node:http');
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    pending++;
    response.once('close', () => pending--);
    answer(request, response)
      .catch((error: unknown) => sendError(response, toHttpFault(error)))
      .catch(() => response.destroy());
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: BACKLOG }), 'listening');
  return {
    baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    get pending() {
      return pending;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
