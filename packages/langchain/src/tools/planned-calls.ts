import type { ToolCall as AgentCall } from '@langchain/core/messages/tool';
import type { ToolCall } from 'kernel-filters';
import type { AIMessage, BaseMessage } from 'langchain';

/** A key of `response_metadata`, so that a checkpoint keeps it. */
const BLOCKED = 'kernel_filters_blocked_v1';
const NOT_OFFERED = { reason: 'It was not offered.', by: 'kernel' };

type Blocks = Record<string, ToolCall['blocked']>;

/** After an interrupt, a call runs in a later run, which must know what the filters decided on its response. */
export function markBlockedCalls(
  message: AIMessage,
  calls: readonly ToolCall[] = [],
  offered?: readonly string[],
): void {
  const blocks = calls.flatMap(({ id, name, blocked }) => {
    if (blocked) return [[id, blocked]];
    return offered && !offered.includes(name) ? [[id, NOT_OFFERED]] : [];
  });
  if (blocks.length === 0) return;
  const marks = { [BLOCKED]: Object.fromEntries(blocks) };
  message.response_metadata = { ...message.response_metadata, ...marks };
  message.lc_kwargs.response_metadata = message.response_metadata;
}

/** The calls of the responses in this run, as the model wrote them. */
export class PlannedCalls {
  /** The calls that the kernel has, and has not answered yet. */
  readonly running = new Set<Promise<unknown>>();
  /** The calls that got past the app's middleware. */
  readonly reached = new Set<string>();
  readonly #planned = new Map<string, ToolCall>();

  plan(calls: readonly ToolCall[] = []): void {
    for (const call of calls) this.#planned.set(call.id, call);
  }

  /** The model's own text counts, unless a middleware or a reviewer has changed the call. */
  toKernel({ id = '', name, args }: AgentCall, response: BaseMessage | undefined): ToolCall {
    const given = { id, name, arguments: JSON.stringify(args) };
    const planned = this.#planned.get(id);
    if (planned) {
      const isSame =
        planned.arguments === given.arguments ||
        JSON.stringify(JSON.parse(planned.arguments)) === given.arguments;
      return isSame && planned.name === name ? planned : given;
    }
    const blocks = Reflect.get(response?.response_metadata ?? {}, BLOCKED) as Blocks | undefined;
    const blocked = blocks && Object.hasOwn(blocks, id) && blocks[id];
    return blocked ? { ...given, blocked } : given;
  }
}
