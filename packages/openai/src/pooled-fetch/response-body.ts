import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { ChunkReader } from '../http/chunk-reader.js';

/** Where a body's chunks come from. */
export interface BodySource {
  pause(): void;
  resume(): void;
  abort(reason: Error): void;
}

/** Where they go. */
export interface BodySink {
  write(chunk: Uint8Array): void;
  end(): void;
  fail(error: unknown): void;
}

/** How much may wait for its reader before the server is held back. */
const HIGH_WATER_BYTES = 64 * 1024;

/** Holds a body's chunks for their reader. A Node stream would cost a tenth of a tool loop's CPU. */
class BodyQueue implements BodySink, ChunkReader {
  readonly #source: BodySource;
  readonly #chunks: Uint8Array[] = [];
  readonly #signal: AbortSignal | undefined;
  #bytes = 0;
  #isEnded = false;
  #failure: { readonly error: unknown } | undefined;
  #wake: (() => void) | undefined;

  constructor(source: BodySource, signal: AbortSignal | undefined) {
    this.#source = source;
    this.#signal = signal;
  }

  write(chunk: Uint8Array): void {
    if (this.#failure || chunk.length === 0) return;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes >= HIGH_WATER_BYTES) this.#source.pause();
    this.#wake?.();
  }

  end(): void {
    this.#isEnded = true;
    this.#wake?.();
  }

  fail(error: unknown): void {
    if (this.#isEnded) return;
    this.#failure ??= { error };
    this.#wake?.();
  }

  async read(): Promise<{ value?: Uint8Array }> {
    for (;;) {
      this.#signal?.throwIfAborted();
      if (this.#failure) throw this.#failure.error;
      if (this.#chunks.length > 0) return { value: this.#takeAll() };
      if (this.#isEnded) return {};
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  async cancel(): Promise<void> {
    if (this.#isEnded) return;
    const reason = new Error('The body was cancelled.');
    this.fail(reason);
    this.#source.abort(reason);
  }

  #takeAll(): Uint8Array {
    const chunks = this.#chunks.splice(0);
    const wasPaused = this.#bytes >= HIGH_WATER_BYTES;
    this.#bytes = 0;
    if (wasPaused && !this.#isEnded) this.#source.resume();
    return chunks.length === 1 ? (chunks[0] as Uint8Array) : Buffer.concat(chunks);
  }
}

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** The two ends of a response's body. */
export interface Body {
  readonly sink: BodySink;
  readonly reader: ChunkReader;
}

function decompressing(
  source: BodySource,
  decoder: Transform,
  signal: AbortSignal | undefined,
): Body {
  const decoded: BodySource = {
    pause: () => decoder.pause(),
    resume: () => decoder.resume(),
    abort: (reason) => decoder.destroy(reason),
  };
  const queue = new BodyQueue(decoded, signal);
  decoder.on('data', (chunk: Uint8Array) => queue.write(chunk));
  decoder.on('end', () => {
    queue.end();
    if (!decoder.writableEnded) source.abort(new Error('The body goes on after its end.'));
  });
  decoder.on('drain', () => source.resume());
  decoder.on('error', (error) => {
    queue.fail(error);
    source.abort(error);
  });
  const sink: BodySink = {
    write(chunk) {
      if (!decoder.write(chunk)) source.pause();
    },
    end: () => decoder.end(),
    fail(error) {
      queue.fail(error);
      decoder.destroy();
    },
  };
  return { sink, reader: queue };
}

/** `encoding` is the header `content-encoding`. */
export function openBody(
  source: BodySource,
  encoding: unknown,
  signal: AbortSignal | undefined,
): Body {
  const createDecoder = typeof encoding === 'string' && DECODERS.get(encoding.toLowerCase());
  if (createDecoder) return decompressing(source, createDecoder(), signal);
  const queue = new BodyQueue(source, signal);
  return { sink: queue, reader: queue };
}

export function toWebStream(reader: ChunkReader): ReadableStream<Uint8Array> {
  async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const { value } = await reader.read();
    if (value) controller.enqueue(value);
    else controller.close();
  }
  return new ReadableStream({ pull, cancel: () => reader.cancel() }, { highWaterMark: 0 });
}
