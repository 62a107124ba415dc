import type { UIMessageChunk } from 'ai';

type Delta = Extract<UIMessageChunk, { delta: string }>;

const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  'x-vercel-ai-ui-message-stream': 'v1',
  'x-accel-buffering': 'no',
};

const toEvent = (data: string): string => `data: ${data}\n\n`;

/** The response that `useChat` reads. A write never waits, so a stalled browser cannot keep its chat locked. */
export class EventStream {
  readonly response: Response;
  /** Missing once the stream has ended, or the browser has left. */
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #unsent = '';
  /** The latest text, which the next piece may still join. */
  #delta: Delta | undefined;

  constructor(onCancel: () => void) {
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        this.#controller = controller;
      },
      cancel: () => {
        this.#controller = undefined;
        onCancel();
      },
    });
    this.response = new Response(body, { headers: HEADERS });
  }

  /** The chunks of one turn of the event loop leave together, with their texts joined. */
  write(chunk: UIMessageChunk): void {
    if (!this.#unsent && !this.#delta) setImmediate(() => this.#flush());
    if ('delta' in chunk && chunk.id === this.#delta?.id) {
      this.#delta.delta += chunk.delta;
      return;
    }
    this.#endDelta();
    if ('delta' in chunk) this.#delta = { ...chunk };
    else this.#unsent += toEvent(JSON.stringify(chunk));
  }

  end(): void {
    this.#endDelta();
    this.#unsent += toEvent('[DONE]');
    this.#flush();
    this.#controller?.close();
    this.#controller = undefined;
  }

  #endDelta(): void {
    if (this.#delta) this.#unsent += toEvent(JSON.stringify(this.#delta));
    this.#delta = undefined;
  }

  #flush(): void {
    this.#endDelta();
    this.#controller?.enqueue(new TextEncoder().encode(this.#unsent));
    this.#unsent = '';
  }
}
