import type { ServerResponse } from 'node:http';
import { isRecord, KernelError } from 'kernel-filters';
import type { PreparedReply, ScriptedMessage } from '../script.js';
import type { RequestBody, Wire, WireFormat } from './wire-format.js';

export interface HttpFault {
  readonly status: number;
  readonly message?: string;
  /** The provider's code, such as `insufficient_quota`. */
  readonly code?: string | number;
  readonly retryAfterMs?: number;
}

/**
 * `reset` drops the connection, `stall` goes silent, and `cut` ends the body cleanly but early. Each
 * strikes after the reply's text and calls. With neither, `reset` and `stall` strike before the headers.
 */
export type Fault = HttpFault | 'reset' | 'stall' | 'cut';

export interface ServerMessage extends ScriptedMessage {
  readonly fault?: Fault;
}

export function sendJson(response: ServerResponse, body: Wire, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function toErrorBody({ status, message = `Scripted error ${status}.`, code }: HttpFault): Wire {
  const type =
    status === 429 ? 'rate_limit_error' : status >= 500 ? 'server_error' : 'invalid_request_error';
  return { message, type, param: null, code: code ?? type };
}

export function sendError(response: ServerResponse, fault: HttpFault): void {
  if (fault.retryAfterMs !== undefined) {
    response.setHeader('retry-after-ms', fault.retryAfterMs);
    response.setHeader('retry-after', Math.ceil(fault.retryAfterMs / 1000));
  }
  sendJson(response, { error: toErrorBody(fault) }, fault.status);
}

/** An error keeps a `ModelError`'s details. Any other is a 400, which no client retries. */
export function toHttpFault(error: unknown): HttpFault {
  if (!isRecord(error)) return { status: 400, message: String(error) };
  const { status, retryable, message, providerCode, retryAfterMs } = error;
  return {
    status: status ?? (retryable ? 500 : 400),
    message,
    code: providerCode ?? (error instanceof KernelError ? error.code : undefined),
    retryAfterMs,
  } as HttpFault;
}

function breakOff(response: ServerResponse, fault: string, sent: string): void {
  if (fault === 'cut') response.end(sent);
  else if (fault === 'stall') response.write(sent);
  // A client that meets the reset in the same read as the text may never see the text.
  else response.write(sent, () => void setTimeout(() => response.destroy(), 10));
}

export function sendReply(
  response: ServerResponse,
  format: WireFormat,
  prepared: PreparedReply<ServerMessage>,
  body: RequestBody,
  index: number,
): void {
  const { fault, error: thrown } = prepared.reply;
  const error = thrown === undefined ? undefined : toHttpFault(thrown);
  const pieceCount = prepared.pieces.length + prepared.reasoningPieces.length;
  const hasContent = pieceCount > 0 || prepared.response.message.toolCalls;
  if (typeof fault === 'object') return sendError(response, fault);
  if (error && !(body.stream && hasContent)) return sendError(response, error);
  if (!hasContent && fault === 'stall') return;
  if (!hasContent && fault === 'reset') {
    response.destroy();
    return;
  }
  if (!body.stream) {
    const whole = format.whole(prepared, body, index);
    if (!fault) return sendJson(response, whole);
    response.writeHead(200, { 'content-type': 'application/json' });
    return breakOff(response, fault, JSON.stringify(whole).slice(0, -1));
  }
  const { content, ending } = format.stream(prepared, body, index);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (fault) return breakOff(response, fault, content.join(''));
  for (const event of content) response.write(event);
  response.end(error ? format.streamedError(toErrorBody(error)) : ending.join(''));
}
