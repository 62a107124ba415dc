import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { KernelError, type ToolCall } from 'kernel-filters';
import { isClientCall } from './host-response.js';

/** The calls of one streamed response that the app is shown while the model writes them. */
export class LiveCalls {
  readonly #mayShow: (id: string, name: string) => boolean;
  /** The ids of those whose input is still coming. */
  readonly #open = new Set<string>();
  readonly #shown = new Set<string>();

  constructor(mayShow: (id: string, name: string) => boolean) {
    this.#mayShow = mayShow;
  }

  has(id: string): boolean {
    return this.#shown.has(id);
  }

  /** Whether this part belongs to such a call. `isHolding` says that an earlier call must wait. */
  admit(part: LanguageModelV4StreamPart, isHolding: boolean): boolean {
    const isFree = (id: string, name: string): boolean =>
      !isHolding && !this.#shown.has(id) && this.#mayShow(id, name);
    if (part.type === 'tool-input-delta' || part.type === 'tool-input-end')
      return this.#open.has(part.id);
    if (part.type === 'tool-input-start') {
      if (!part.providerExecuted && isFree(part.id, part.toolName)) this.#open.add(part.id);
      return this.#open.has(part.id);
    }
    if (!isClientCall(part)) return false;
    const isLive = this.#open.delete(part.toolCallId) || isFree(part.toolCallId, part.toolName);
    if (isLive) this.#shown.add(part.toolCallId);
    return isLive;
  }

  /** The kernel has no filter, but the run that made this call may have its own. */
  checkKept(filtered: readonly ToolCall[]): void {
    for (const shown of this.#shown) {
      if (filtered.some(({ id, blocked }) => id === shown && !blocked)) continue;
      const problem = 'A tool call has reached the caller, so a filter cannot take it back.';
      throw new KernelError('already-streamed', `${problem} Add that filter to the kernel.`);
    }
  }
}
