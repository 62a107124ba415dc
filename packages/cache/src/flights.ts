import { type ChatModel, type Content, type ModelResponse, raceAbort } from 'kernel-filters';
import { withDeadline } from './deadline.js';

/** `failed`: another request may try in its place. `unshared`: it called a tool, or was cut short. */
export type Landing = { readonly content: Content } | 'failed' | 'unshared';

/** Past this, a request counts as stuck, and those behind it stop waiting. */
const MAX_WAIT_MS = 60_000;

/** Each run gets its own, since its filters may edit parts in place. */
export const copyContent = (content: Content): Content =>
  typeof content === 'string' ? content : structuredClone(content);

/** The content of a whole, final answer. Provider data belongs to one response, and is left out. */
export function reusableContent(response: ModelResponse | undefined): Content | undefined {
  if (response?.finishReason !== 'stop' || response.message?.toolCalls?.length) return undefined;
  return response.message?.content?.length ? copyContent(response.message.content) : undefined;
}

/** A request under way, for which identical ones wait. */
export class Flight {
  /** The leader's context, which must never wait for itself. */
  readonly leader: object;
  readonly #landed: Promise<Landing>;
  readonly #forget: () => void;
  #resolve: ((landing: Landing) => void) | undefined;
  #wait: Promise<Landing> | undefined;
  #stopPacing: (() => void) | undefined;

  constructor(leader: object, forget: () => void) {
    this.leader = leader;
    this.#forget = forget;
    this.#landed = new Promise((resolve) => (this.#resolve = resolve));
  }

  /** Only the first landing counts. */
  land(landing: Landing): void {
    if (!this.#resolve) return;
    this.#forget();
    this.#resolve(landing);
    this.#resolve = undefined;
  }

  follow(signal: AbortSignal): Promise<Landing> {
    this.#wait ??= withDeadline(this.#landed, MAX_WAIT_MS, 'The first request').catch(() => {
      this.land('failed');
      return 'failed';
    });
    this.#stopPacing?.();
    return raceAbort(this.#wait, signal);
  }

  /**
   * A stream goes at its reader's pace, and `next` returns when the reader has caught up. This
   * stand-in for the model keeps one slow reader from stalling the requests that wait.
   */
  unpaced(model: ChatModel): ChatModel {
    const { name, provider, endpoint, settings } = model;
    const followed = new Promise<void>((resolve) => (this.#stopPacing = resolve));
    return {
      name,
      provider,
      endpoint,
      settings,
      complete: async (request, options) => {
        const onText = (text: string): Promise<void> | void => {
          const wanted = options.onText?.(text);
          if (wanted && !this.#wait) return Promise.race([wanted, followed]);
        };
        const response = await model.complete(request, { ...options, onText });
        const content = reusableContent(response);
        this.land(content ? { content } : 'unshared');
        return response;
      },
    };
  }
}
