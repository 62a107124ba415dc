import type { UIMessageChunk } from 'ai';

const HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-cache',
  'x-vercel-ai-ui-message-stream': 'v1',
  'x-accel-buffering': 'no',
};

/** The response that `useChat` reads. A write never waits, so a stalled browser cannot keep its chat locked. */
export class EventStream {
  readonly response: Response;
  /** Missing once the stream has ended, or the browser has left. */
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #unsent = '';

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

  /** The chunks of one turn of the event loop leave together, as one write to the socket. */
  write(chunk: UIMessageChunk): void {
    if (!this.#unsent) setImmediate(() => this.#flush());
    this.#unsent += `data: ${JSON.stringify(chunk)}\n\n`;
  }

  end(): void {
    this.#unsent += 'data: [DONE]\n\n';
    this.#flush();
    this.#controller?.close();
    this.#controller = undefined;
  }

  #flush(): void {
    this.#controller?.enqueue(new TextEncoder().encode(this.#unsent));
    this.#unsent = '';
  }
}
