import { type ChunkReader, TAKE_READER } from '../http/chunk-reader.js';
import type { Head } from './exchange.js';
import { toWebStream } from './response-body.js';

/** What the request knows of a response. */
export interface Source {
  readonly url: string;
  readonly isRedirected: boolean;
}

function toHeaders(given: Head['headers']): Headers {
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
  readonly #head: Head;
  readonly #reader: ChunkReader | undefined;
  #headers: Headers | undefined;
  #standard: Response | undefined;

  constructor(head: Head, source: Source, reader: ChunkReader | undefined) {
    this.status = head.status;
    this.statusText = head.statusText;
    this.ok = head.status >= 200 && head.status < 300;
    this.#source = source;
    this.#head = head;
    this.#reader = reader;
  }

  [TAKE_READER](): ChunkReader | undefined {
    return this.#standard ? undefined : this.#reader;
  }

  /** A plain `Response` with the same body. It has no status, as it would refuse some that servers send. */
  #toStandard(): Response {
    const { headers } = this;
    this.#standard ??= new Response(this.#reader && toWebStream(this.#reader), { headers });
    return this.#standard;
  }

  get url(): string {
    return this.#source.url;
  }

  get redirected(): boolean {
    return this.#source.isRedirected;
  }

  get headers(): Headers {
    this.#headers ??= toHeaders(this.#head.headers);
    return this.#headers;
  }

  get body(): Response['body'] {
    return this.#toStandard().body;
  }

  get bodyUsed(): boolean {
    return this.#standard?.bodyUsed ?? false;
  }

  clone(): Response {
    const copy = new PooledResponse(this.#head, this.#source, undefined);
    copy.#standard = this.#toStandard().clone();
    return copy;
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
