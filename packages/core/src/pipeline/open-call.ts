import { AsyncLocalStorage } from 'node:async_hooks';
import type { BaseStage } from './base-stage.js';
import type { Cancellation } from './cancellation.js';

/** A user's code that the kernel has called: a filter, a tool, or an app's own loop. */
export interface OpenCall {
  readonly stage: BaseStage;
  readonly isOpen: boolean;
  /** Hears of a filter's error in a call that this code made, since the code may not swallow it. */
  onFault?(error: unknown): void;
  /** Throws if such an error has ended this code's right to make calls. */
  throwIfFaulted?(): void;
  /** What cuts this code off. */
  readonly cancellation: Cancellation;
  /** A signal that a filter assigned, which its own calls follow too. */
  readonly signal?: AbortSignal | undefined;
}

/**
 * Leads to a call until that has ended. A socket or a timer keeps the handle of the code that made
 * it for as long as it lives, and must not thereby keep that code's whole run.
 */
export interface CallHandle {
  call: OpenCall | undefined;
}

const storage = new AsyncLocalStorage<CallHandle>();

/** Calls a user's function so that all that it starts can be traced back to the handle's call. */
export const runAs: <Args extends unknown[], Returned>(
  handle: CallHandle,
  code: (...args: Args) => Returned,
  ...args: Args
) => Returned = storage.run.bind(storage);

/** The call whose code is running, unless that call has ended. */
export function currentCall(): OpenCall | undefined {
  const call = storage.getStore()?.call;
  return call?.isOpen ? call : undefined;
}
