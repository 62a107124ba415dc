import { invalidOption, KernelError, onAbort, raceAbort } from 'kernel-filters';

/** Gives the reason why a text may not pass, or `undefined` if it may. */
export type ModerationCheck = (
  text: string,
  options: { readonly signal: AbortSignal },
) => string | undefined | PromiseLike<string | undefined>;

/** The user may read it, so it does not quote the error. */
const CHECK_FAILED = 'The text could not be checked.';

/** Runs the user's check in bounded time. Whatever goes wrong is a reason to block. */
export class Checker {
  readonly #check: ModerationCheck;
  readonly #timeoutMs: number;
  readonly #onError: ((error: unknown) => void) | undefined;
  #hasWarned = false;

  constructor(check: ModerationCheck, timeoutMs: number, onError?: (error: unknown) => void) {
    this.#check = check;
    this.#timeoutMs = timeoutMs;
    this.#onError = onError;
  }

  /** Rejects only when the run is aborted. */
  async judge(maskedText: string, signal: AbortSignal): Promise<string | undefined> {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(this.#timeoutError()), this.#timeoutMs);
    const stopFollowing = onAbort(signal, (reason) => controller.abort(reason));
    try {
      controller.signal.throwIfAborted();
      const check = this.#check;
      const answer = Promise.resolve(check(maskedText, { signal: controller.signal }));
      return toReason(await raceAbort(answer, controller.signal));
    } catch (error) {
      signal.throwIfAborted();
      if (this.#onError) this.#onError(error);
      else if (!this.#hasWarned) this.#warn(error);
      return CHECK_FAILED;
    } finally {
      clearTimeout(timer);
      stopFollowing();
    }
  }

  /** Otherwise a broken check would block every run, and nobody would learn why. */
  #warn(error: unknown): void {
    this.#hasWarned = true;
    process.emitWarning(
      `A moderation check failed, which blocks the run. Give moderationFilter onError to see each failure. ${String(error)}`,
      { type: 'KernelFiltersWarning', code: 'KERNEL_FILTERS_MODERATION_FAILED' },
    );
  }

  #timeoutError(): KernelError {
    return new KernelError('timeout', `The moderation check took more than ${this.#timeoutMs} ms.`);
  }
}

export const isFailure = (reason: string | undefined): boolean => reason === CHECK_FAILED;

/** `true`, `false` or an object could mean either verdict. */
function toReason(answer: unknown): string | undefined {
  if (answer === undefined || answer === null) return undefined;
  if (typeof answer === 'string' && answer !== '') return answer;
  throw invalidOption(
    'The "check" of moderationFilter must return a reason as a non-empty string, or undefined.',
  );
}
