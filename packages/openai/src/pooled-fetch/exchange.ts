import { type Dispatcher, util } from 'undici';
import type { ChunkReader } from '../http/chunk-reader.js';
import type { PlainRequest } from './plain-request.js';
import { type BodySink, type BodySource, openBody } from './response-body.js';

export interface Head {
  readonly status: number;
  readonly statusText: string;
  /** Under lower-case names. */
  readonly headers: Record<string, string | string[] | undefined>;
}

export interface Answer extends Head {
  readonly reader: ChunkReader;
}

/** Follows one request for undici. Once the response has ended, the connection is another request's. */
class Exchange implements Dispatcher.DispatchHandler, BodySource {
  readonly #resolve: (answer: Answer) => void;
  readonly #reject: (error: unknown) => void;
  readonly #signal: AbortSignal | undefined;
  readonly #onAbort = (): void => this.abort(this.#signal?.reason);
  #connection: BodySource | undefined;
  #body: BodySink | undefined;
  #isOver = false;

  constructor(
    resolve: (answer: Answer) => void,
    reject: (error: unknown) => void,
    signal: AbortSignal | undefined,
  ) {
    this.#resolve = resolve;
    this.#reject = reject;
    this.#signal = signal;
    signal?.addEventListener('abort', this.#onAbort);
  }

  pause(): void {
    this.#connection?.pause();
  }

  resume(): void {
    this.#connection?.resume();
  }

  abort(reason: Error): void {
    const connection = this.#connection;
    this.onResponseError(connection, reason);
    connection?.abort(reason);
  }

  onRequestStart(connection: BodySource): void {
    // undici can drop a request only once it has connected.
    if (this.#isOver) connection.abort(new Error('The request was aborted.'));
    else this.#connection = connection;
  }

  onResponseStart(_: unknown, status: number, headers: Head['headers'], statusText = ''): void {
    if (status < 200) return;
    const { sink, reader } = openBody(this, headers['content-encoding'], this.#signal);
    this.#body = sink;
    this.#resolve({ status, statusText, headers, reader });
  }

  onResponseData(_: unknown, chunk: Uint8Array): void {
    this.#body?.write(chunk);
  }

  onResponseEnd(): void {
    this.#close()?.end();
  }

  onResponseError(_: unknown, error: Error): void {
    this.#reject(error);
    this.#close()?.fail(error);
  }

  /** Gives the body, if it is still open. */
  #close(): BodySink | undefined {
    const body = this.#body;
    this.#signal?.removeEventListener('abort', this.#onAbort);
    this.#isOver = true;
    this.#connection = undefined;
    this.#body = undefined;
    return body;
  }
}

/** undici 6, whose dispatcher is the global one on Node 20 and 22, knows these methods alone. */
class ExchangeForAnyVersion extends Exchange {
  #isPaused = false;
  #resume: (() => void) | undefined;

  onConnect(abort: (reason: Error) => void): void {
    this.onRequestStart({
      abort,
      pause: () => {
        this.#isPaused = true;
      },
      resume: () => {
        this.#isPaused = false;
        this.#resume?.();
      },
    });
  }

  onHeaders(status: number, headers: Buffer[], resume: () => void, statusText: string): boolean {
    this.#resume = resume;
    this.onResponseStart(undefined, status, util.parseHeaders(headers), statusText);
    return true;
  }

  onData(chunk: Buffer): boolean {
    this.onResponseData(undefined, chunk);
    return !this.#isPaused;
  }

  onComplete(): void {
    this.onResponseEnd();
  }

  onError(error: Error): void {
    this.onResponseError(undefined, error);
  }
}

/** Sends one request, and resolves when the response's headers have come. */
export function exchange(dispatcher: Dispatcher, request: PlainRequest): Promise<Answer> {
  const { url, method, headers, body, signal } = request;
  const options = { origin: url.origin, path: url.pathname + url.search, method, headers, body };
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const handler = new ExchangeForAnyVersion(resolve, reject, signal);
    try {
      dispatcher.dispatch(options, handler);
    } catch (error) {
      handler.abort(error as Error);
    }
  });
}
