import type { Readable, Writable } from 'node:stream';
import type { McpTransport } from './transport.js';
import { parseOrSkip, stringifyWire } from './wire-json.js';

const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const NEWLINE = 0x0a;

class StreamTransport implements McpTransport {
  onmessage?: (message: never) => void;
  onclose?: () => void;
  onerror?: (error: Error) => void;
  readonly #input: Readable;
  readonly #output: Writable;
  /** The start of a line whose end has not arrived. */
  #pieces: Buffer[] = [];
  #pendingBytes = 0;
  #isClosed = false;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    const close = (): void => void this.close();
    this.#output.on('error', close);
    this.#input.on('error', close).on('end', close).on('close', close).on('data', this.#read);
    if (this.#input.destroyed) close();
  }

  send(message: object): Promise<void> {
    return new Promise((resolve, reject) => {
      const line = `${stringifyWire(message)}\n`;
      this.#output.write(line, (error) => (error ? reject(error) : resolve()));
    });
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#input.off('data', this.#read);
    this.#pieces = [];
    this.#output.end();
    this.onclose?.();
  }

  readonly #read = (chunk: Buffer): void => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const line = Buffer.concat([...this.#pieces, chunk.subarray(start, end)]).toString();
      this.#pieces = [];
      this.#pendingBytes = 0;
      start = end + 1;
      this.#receive(line.trim());
    }
    this.#pieces.push(chunk.subarray(start));
    this.#pendingBytes += chunk.length - start;
    if (this.#pendingBytes <= MAX_MESSAGE_BYTES) return;
    this.onerror?.(new Error('A message is larger than 128 MiB, so the connection is closed.'));
    void this.close();
  };

  #receive(line: string): void {
    if (!line) return;
    const message = parseOrSkip(line);
    if (message !== undefined) return this.onmessage?.(message as never);
    // The line is not quoted, since no filter has seen it.
    this.onerror?.(new Error(`A line of ${line.length} characters is not JSON, and is skipped.`));
  }
}

/**
 * MCP's stdio framing, one message a line, on two byte streams. Unlike the SDKs' transports it keeps
 * every digit of a long integer. Closing it ends `output`.
 *
 * @example const server = streamTransport(child.stdout, child.stdin);
 */
export function streamTransport(input: Readable, output: Writable): McpTransport {
  return new StreamTransport(input, output);
}
