import type { PreparedReply } from '../script.js';

export type Wire = Readonly<Record<string, unknown>>;

/** A Chat Completions message, or an item of a Responses `input`. */
export interface WireMessage extends Wire {
  readonly role?: string;
  readonly type?: string;
  readonly content?: string | readonly Wire[] | null;
}

/** A request's parsed JSON. Chat Completions has `messages`; the other APIs have `input`. */
export interface RequestBody extends Wire {
  readonly model: string;
  readonly stream?: boolean;
  readonly messages?: readonly WireMessage[];
  readonly input?: string | readonly WireMessage[];
  readonly tools?: readonly Wire[];
}

/** How one API checks a request and writes a reply. */
export interface WireFormat {
  /** Throws what a real server would answer with. */
  check(body: RequestBody): void;
  whole(reply: PreparedReply, body: RequestBody, index: number): Wire;
  /** Server-sent events. A fault takes the place of `ending`. */
  stream(
    reply: PreparedReply,
    body: RequestBody,
    index: number,
  ): { content: string[]; ending: string[] };
  streamedError(error: Wire): string;
}

/** Real servers split arguments at any character. */
export function splitArguments(text: string): string[] {
  const middle = Math.ceil(text.length / 2);
  return [text.slice(0, middle), text.slice(middle)].filter(Boolean);
}
