import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { MAX_RECORD_BYTES } from '../canonical.js';
import type { AuditRecord } from '../record.js';

/** A file, or a stream of a file's bytes, or a stream of records. Files may be gzipped. */
export type AuditSource = string | URL | AsyncIterable<Uint8Array | string | AuditRecord>;

export interface Lines {
  readonly lines: readonly Buffer[];
  /** It is the text after the last line feed. */
  readonly isUnterminated: boolean;
}

const CHUNK_BYTES = 2 ** 18;
/** No line of JSON starts with this byte. */
const GZIP_START = 0x1f;
/** Stands for a line that is too long to be a record, and was not read to its end. */
const TOO_LONG = Buffer.from('…');

export const isPath = (source: unknown): source is string | URL =>
  typeof source === 'string' || source instanceof URL;

function toBytes(chunk: unknown): Buffer {
  if (typeof chunk === 'string') return Buffer.from(chunk);
  if (ArrayBuffer.isView(chunk)) return Buffer.from(chunk as Uint8Array);
  return Buffer.from(`${JSON.stringify(chunk)}\n`);
}

/** No chunk is empty, so the first one tells whether the source is gzipped. */
async function* bytesOf(source: AuditSource): AsyncGenerator<Buffer> {
  // A file's chunks are not copied. Those of a stream are, since it may fill them again.
  if (isPath(source)) return yield* createReadStream(source, { highWaterMark: CHUNK_BYTES });
  for await (const chunk of source) {
    const bytes = toBytes(chunk);
    if (bytes.length > 0) yield bytes;
  }
}

async function* unzipped(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  const first = await chunks.next();
  if (first.done) return;
  async function* all(): AsyncGenerator<Buffer> {
    yield first.value as Buffer;
    yield* chunks;
  }
  try {
    if (first.value[0] !== GZIP_START) return yield* all();
    // An error reaches the reader of the last stream.
    yield* pipeline(Readable.from(all()), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } finally {
    await chunks.return(undefined);
  }
}

/** Yields many lines at a time. A line that is too long for a record is cut, and ends the source. */
export async function* linesOf(source: AuditSource): AsyncGenerator<Lines> {
  let pieces: Buffer[] = [];
  let pieceBytes = 0;
  for await (const chunk of unzipped(bytesOf(source))) {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      const rest = chunk.subarray(start, end);
      lines.push(pieces.length > 0 ? Buffer.concat([...pieces, rest]) : rest);
      pieces = [];
      pieceBytes = 0;
      start = end + 1;
    }
    if (start < chunk.length) pieces.push(chunk.subarray(start));
    pieceBytes += chunk.length - start;
    if (pieceBytes > MAX_RECORD_BYTES) {
      return yield { lines: [...lines, TOO_LONG], isUnterminated: false };
    }
    yield { lines, isUnterminated: false };
  }
  if (pieceBytes > 0) yield { lines: [Buffer.concat(pieces)], isUnterminated: true };
}
