import type { Dispatcher } from 'undici';
import { type ChunkReader, TAKE_READER } from '../http/chunk-reader.js';
import { bodyReader, discard, toWebStream } from './response-body.js';

const STATUSES_WITHOUT_BODY = new Set([204, 205, 304]);

/** What the request knows of a response. */
export interface Source {
  readonly method: string;
  readonly url: string;
  readonly isRedirected: boolean;
}

function toHeaders(given: Dispatcher.ResponseData['headers']): Headers {
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(given)) {
    for (const value of [values].flat()) headers.append(name, value);
  }
  return headers;
}

/**
 * A `Response` that makes its `Headers` and its web stream only when asked, as they cost more than
 * the request does. It has every member itself, since `Response`'s constructor would make both.
 */
export class PooledResponse {
  static {
    Object.setPrototypeOf(PooledResponse.prototype, Response.prototype);
  }

  readonly status: number;
  readonly statusText: string;
  readonly ok: boolean;
  readonly type = 'basic';
  readonly #source: Source;
  readonly #rawHeaders: Dispatcher.ResponseData['headers'];
  readonly #reader: ChunkReader | undefined;
  #headers: Headers | undefined;
  #standard: Response | undefined;

  constructor(answer: Dispatcher.ResponseData, source: Source) {
    this.status = answer.statusCode;
    this.statusText = answer.statusText;
    this.ok = answer.statusCode >= 200 && answer.statusCode < 300;
    this.#source = source;
    this.#rawHeaders = answer.headers;
    if (source.method === 'HEAD' || STATUSES_WITHOUT_BODY.has(answer.statusCode)) discard(answer);
    else this.#reader = bodyReader(answer);
  }

  [TAKE_READER](): ChunkReader | undefined {
    return this.#standard ? undefined : this.#reader;
  }

  /** A plain `Response` with the same body. */
  #toStandard(): Response {
    const { status, statusText, headers } = this;
    this.#standard ??= new Response(this.#reader && toWebStream(this.#reader), {
      status,
      statusText,
      headers,
    });
    return this.#standard;
  }

  get url(): string {
    return this.#source.url;
  }

  get redirected(): boolean {
    return this.#source.isRedirected;
  }

  get headers(): Headers {
    this.#headers ??= toHeaders(this.#rawHeaders);
    return this.#headers;
  }

  get body(): Response['body'] {
    return this.#toStandard().body;
  }

  get bodyUsed(): boolean {
    return this.#standard?.bodyUsed ?? false;
  }

  clone(): Response {
    return this.#toStandard().clone();
  }

  arrayBuffer(): Promise<ArrayBuffer> {
    return this.#toStandard().arrayBuffer();
  }

  blob(): Promise<Blob> {
    return this.#toStandard().blob();
  }

  formData(): Promise<FormData> {
    return this.#toStandard().formData();
  }

  json(): Promise<unknown> {
    return this.#toStandard().json();
  }

  text(): Promise<string> {
    return this.#toStandard().text();
  }

  async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return new Uint8Array(await this.arrayBuffer());
  }
}
