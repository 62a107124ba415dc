import { StringDecoder } from 'node:string_decoder';
import { createParser, type EventSourceParser } from 'eventsource-parser';
import { isRecord } from 'kernel-filters';
import { connectionLost, cutShort, Failure, invalidResponse, reportedFailure } from './errors.js';
import type { IdleWatch } from './idle-watch.js';

const MAX_BODY_MIB = 256;
const CLOSE_GRACE_MS = 250;

export type Wire = Record<string, unknown>;

/** Builds a result from a JSON body, or from the events of a stream. */
export interface Assembler<Result> {
  /** Back-pressure: nothing more is read until it settles. */
  pause?: Promise<void> | void;
  whole(body: Wire): Result;
  /** May take an event without its being parsed. Returns whether it did. */
  skim?(data: string): boolean;
  /** Returns true after the last event. */
  event(data: Wire): boolean;
  /** `isClosed`: the stream had an end marker. */
  end(isClosed: boolean): Result;
}

/** Feeds the events of a stream to an assembler. */
class EventReader {
  isClosed = false;
  #isLastEvent = false;
  readonly #parser: EventSourceParser;

  constructor(assembler: Assembler<unknown>) {
    this.#parser = createParser({
      onEvent: ({ event, data }) => {
        if (this.isClosed || (event === undefined && assembler.skim?.(data))) return;
        let parsed: unknown;
        try {
          parsed = JSON.parse(data);
        } catch {
          return this.#other(event, data.trim());
        }
        if (event === 'error') throw reportedFailure(parsed);
        if (!isRecord(parsed)) return;
        if (isError(parsed)) throw reportedFailure(parsed);
        this.isClosed = assembler.event(parsed);
      },
    });
  }

  feed(text: string): void {
    this.#parser.feed(text);
  }

  /** The last event may lack its blank line, or be half of one. */
  flush(): void {
    this.#isLastEvent = true;
    this.#parser.feed('\n\n');
  }

  #other(event: string | undefined, data: string): void {
    if (event === 'error') throw reportedFailure(data);
    if (data.startsWith('[DONE]')) this.isClosed = true;
    else if (data && event !== 'ping' && !this.#isLastEvent) {
      throw invalidResponse('The stream holds an event that is not JSON.');
    }
  }
}

function isError(body: Wire): boolean {
  return Boolean(body.error) || body.object === 'error' || body.type === 'error';
}

function parseWhole(text: string): Wire {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw cutShort();
  }
  if (!isRecord(body) || isError(body)) throw reportedFailure(body);
  return body;
}

/** Cancelling a body just before its end would cost the keep-alive connection. */
function release(reader: ReadableStreamDefaultReader<Uint8Array>): void {
  const cancel = (): void => {
    clearTimeout(timer);
    reader.cancel().catch(() => {});
  };
  const timer = setTimeout(cancel, CLOSE_GRACE_MS).unref();
  reader.read().then(cancel, cancel);
}

/**
 * The first character tells JSON from a stream: some servers answer in the form that was not asked
 * for, or under the wrong content type.
 */
export async function readBody<Result>(
  response: Response,
  assembler: Assembler<Result>,
  idle: IdleWatch,
): Promise<Result> {
  const reader = response.body?.getReader() as ReadableStreamDefaultReader<Uint8Array> | undefined;
  if (!reader) throw cutShort();
  const decoder = new StringDecoder();
  let json = '';
  let events: EventReader | undefined;
  let size = 0;
  const watched = idle.start(reader);
  try {
    while (!events?.isClosed) {
      let bytes: Uint8Array | undefined;
      try {
        bytes = (await reader.read()).value;
      } catch (error) {
        throw connectionLost(error);
      }
      if (watched.isStalled) {
        const message = `The server sent nothing for ${idle.limitMs} ms (idleTimeoutMs).`;
        throw new Failure(message, { code: 'model-timeout', retryable: true });
      }
      if (!bytes) break;
      size += bytes.length;
      if (size > MAX_BODY_MIB * 2 ** 20) {
        throw invalidResponse(`The response is larger than ${MAX_BODY_MIB} MiB.`);
      }
      const text = decoder.write(bytes);
      if (events) events.feed(text);
      else if (json) json += text;
      else {
        const start = text.trimStart();
        if (start[0] === '<') throw invalidResponse('The server sent a web page. Check baseURL.');
        if (start[0] === '{' || start[0] === '[') json = start;
        else if (start) (events = new EventReader(assembler)).feed(start);
      }
      if (assembler.pause) {
        // A slow consumer is not a stalled server.
        watched.quietTicks = Number.NEGATIVE_INFINITY;
        await assembler.pause;
        assembler.pause = undefined;
      }
      watched.quietTicks = 0;
    }
  } catch (error) {
    reader.cancel().catch(() => {});
    throw error;
  } finally {
    idle.stop(watched);
  }
  if (!events) return assembler.whole(parseWhole(json));
  if (events.isClosed) release(reader);
  else events.flush();
  return assembler.end(events.isClosed);
}
