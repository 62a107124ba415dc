import { createHash } from 'node:crypto';
import {
  type CallerOptions,
  callerReader,
  callerRules,
  checkOptions,
  invalidOption,
  type Kernel,
  type KernelState,
  optionRule,
  type RunOptions,
} from 'kernel-filters';
import { ChatLocks } from './chat-locks.js';
import { Refusal, readChatRequest } from './chat-request.js';
import { playTurn, prepareTurn } from './chat-turn.js';
import { EventStream } from './event-stream.js';
import { SavedChat } from './saved-chat.js';
import { UIWriter } from './ui-writer.js';

/** Keeps each chat as JSON text. A `Map` and a Redis client both fit. */
export interface ChatStore {
  get(key: string): string | null | undefined | Promise<string | null | undefined>;
  set(key: string, value: string): unknown;
}

export interface ChatHandlerOptions<State = KernelState> extends CallerOptions<State> {
  readonly store: ChatStore;
  /** Told of a failed turn. Text that it returns is shown in the browser. Default: `console.error`. */
  readonly onError?: (error: unknown) => string | void;
  /** The largest request. `useChat` sends every earlier attachment again. Default: 64 MiB. */
  readonly maxBytes?: number;
}

export interface ChatCallOptions<State = KernelState> extends Omit<RunOptions<State>, 'history'> {
  /** Answers this request in place of the handler's own, such as one from a child container. */
  readonly kernel?: Kernel<State>;
}

export type ChatHandler<State = KernelState> = (
  request: Request,
  options?: ChatCallOptions<State>,
) => Promise<Response>;

const DEFAULT_MAX_BYTES = 64 * 1024 * 1024;
const NEUTRAL_ERROR = 'Something went wrong.';

/**
 * Makes the route that the AI SDK's `useChat` talks to. The history and a paused run stay in the
 * store, under the caller's name, so a browser can send only a question or an answer to an approval.
 *
 * @example
 * const chat = chatHandler(kernel, { store: new Map() });
 * app.post('/api/chat', (c) => chat(c.req.raw, { state: { user: c.get('user') } }));
 */
export function chatHandler<State = KernelState>(
  kernel: Kernel<State>,
  options: ChatHandlerOptions<State>,
): ChatHandler<State>;
export function chatHandler(defaultKernel: Kernel, options: ChatHandlerOptions): ChatHandler {
  if (typeof defaultKernel?.chatStream !== 'function')
    throw invalidOption('chatHandler needs a kernel.');
  checkOptions('chatHandler', options ?? {}, {
    store: optionRule.required(optionRule.having(['get', 'set'], 'a store, such as new Map()')),
    onError: optionRule.function,
    maxBytes: optionRule.count(1),
    ...callerRules,
  });
  const {
    store,
    maxBytes = DEFAULT_MAX_BYTES,
    onError = (error) => console.error(error),
  } = options;
  const readCaller = callerReader('chatHandler', options, 'user');
  const locks = new ChatLocks();

  /** Gives the text for the browser. */
  function report(error: unknown): string {
    try {
      const shown = onError(error);
      return typeof shown === 'string' ? shown : NEUTRAL_ERROR;
    } catch (failure) {
      console.error(failure);
      return NEUTRAL_ERROR;
    }
  }

  async function answer(request: Request, { kernel = defaultKernel, ...given }: ChatCallOptions) {
    if ('history' in given) throw invalidOption('chatHandler keeps the history in its store.');
    const { tenant, user, scope } = readCaller(given.state ?? {});
    const { chatId, input } = await readChatRequest(request, maxBytes);
    const name = JSON.stringify([tenant, user, scope, chatId]);
    const key = `kernel-filters:chat:${createHash('sha256').update(name).digest('hex')}`;
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, request.signal, given.signal ?? stop.signal]);
    const release = await locks.acquire(key);
    try {
      const chat = new SavedChat(await store.get(key));
      const save = async () => store.set(key, JSON.stringify(chat));
      const turn = prepareTurn(kernel, chat, input, { keepOnAbort: true, ...given, signal });
      // An approval is used up before its call runs, even if the process then dies.
      if (input.kind === 'answers') await save();
      const events = new EventStream(() => stop.abort());
      const writer = new UIWriter((chunk) => events.write(chunk), turn.answered);
      const fail = (error: unknown): void => {
        // `request` is named here because its signal stops working once it has been collected.
        const isStop = error === request.signal.reason || error === signal.reason;
        writer.fail(isStop ? NEUTRAL_ERROR : report(error));
      };
      void playTurn(turn, chat, writer, save)
        .catch(fail)
        .finally(() => {
          release();
          events.end();
        });
      return events.response;
    } catch (error) {
      release();
      throw error;
    }
  }

  return (request, callOptions = {}) =>
    answer(request, callOptions).catch((error: unknown) => {
      if (error instanceof Refusal) return new Response(error.message, { status: error.status });
      throw error;
    });
}
