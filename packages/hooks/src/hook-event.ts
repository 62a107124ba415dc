import type { AnyContext } from 'kernel-filters';

/** Keys the step by which an event takes the place of the one that a hook was given. */
export const TAKE_OVER = Symbol('take over');

/** What all events have. */
export abstract class KernelHookEvent<Context extends AnyContext = AnyContext> {
  /** The filter context, with `state`, `signal` and `block`. Set when the event reaches a hook. */
  declare context: Context;

  /** Only a `PreChatCompletionEvent` has options. */
  get options(): unknown {
    return undefined;
  }

  /** Returns what is wrong with this event, if anything, as the end of a sentence about the hook. */
  abstract [TAKE_OVER](previous: this): string | undefined;
}
