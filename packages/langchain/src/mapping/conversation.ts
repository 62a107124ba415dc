import { isDeepStrictEqual } from 'node:util';
import { type ChatMessage, KernelError, type Role, type ToolCall } from 'kernel-filters';
import type { AIMessage, BaseMessage, ToolMessage } from 'langchain';
import type { Library } from '../library.js';
import type { Unguarded } from '../unguarded.js';
import { answerOf, callsOf, checkParts, toAIMessage } from './ai-message.js';
import { type BlockContent, fromContent, toContent } from './blocks.js';

const PROVIDER = 'langchain';

const ROLES: Readonly<Record<string, Role>> = {
  human: 'user',
  user: 'user',
  ai: 'assistant',
  assistant: 'assistant',
  system: 'system',
  developer: 'developer',
  tool: 'tool',
};

function roleOf(message: BaseMessage): Role {
  const given = message.type === 'generic' ? Reflect.get(message, 'role') : message.type;
  const role = ROLES[given];
  if (role) return role;
  throw new KernelError('invalid-history', `No filter can read a message of the role "${given}".`);
}

const isSameCall = (a: ToolCall, b: ToolCall | undefined): boolean =>
  a.id === b?.id && a.name === b.name && a.arguments === b.arguments;

function isSame(a: ChatMessage, b: ChatMessage): boolean {
  if (a === b) return true;
  if (a.role !== b.role || a.toolCallId !== b.toolCallId || a.isError !== b.isError) return false;
  if (a.content !== b.content && !isDeepStrictEqual(a.content, b.content)) return false;
  const calls = a.toolCalls ?? [];
  const others = b.toolCalls ?? [];
  return calls.length === others.length && calls.every((call, i) => isSameCall(call, others[i]));
}

/**
 * Frozen, so that the kernel keeps this object and filters can reuse their work on it. Caches key on
 * `providerData`, so it cannot hold the message's id, which is random.
 */
function numbered(message: ChatMessage, number: number): ChatMessage {
  return Object.freeze({ ...message, providerData: { provider: PROVIDER, fields: { number } } });
}

/**
 * Translates messages for the filters, and back. Each carries the number of its original, so that
 * the provider gets that very message unless a filter has changed it.
 */
export class Conversation {
  readonly #library: Library;
  readonly #unguarded: Unguarded;
  readonly #numbers = new Map<string | number, number>();
  readonly #entries: { readonly original: BaseMessage; readonly read: ChatMessage }[] = [];
  /** Responses that the app has only in part, by the id of their first call. */
  readonly #withheld = new Map<string, { readonly shown: string; readonly whole: AIMessage }>();

  constructor(library: Library, unguarded: Unguarded) {
    this.#library = library;
    this.#unguarded = unguarded;
  }

  /** Later requests have the remark and the signed reasoning that the app's stream did not get. */
  withhold(whole: AIMessage, shown: AIMessage): void {
    const id = whole.tool_calls?.[0]?.id;
    if (id) this.#withheld.set(id, { shown: JSON.stringify(this.#read(shown)), whole });
  }

  toKernel(messages: readonly BaseMessage[]): ChatMessage[] {
    return messages.map((given, index) => {
      const original = this.#whole(given);
      const key = given.id ?? index;
      const number = this.#numbers.get(key) ?? this.#numbers.size;
      const earlier = this.#entries[number];
      // Middleware may have edited the original in place, so it is read again.
      const fresh = this.#read(original);
      const isKnown = earlier !== undefined && isSame(earlier.read, fresh);
      if (isKnown && earlier.original === original) return earlier.read;
      const read = isKnown ? earlier.read : numbered(fresh, number);
      this.#numbers.set(key, number);
      this.#entries[number] = { original, read };
      return read;
    });
  }

  fromKernel(messages: readonly ChatMessage[]): BaseMessage[] {
    return messages.map((message) => {
      const { providerData } = message;
      const isOurs = providerData?.provider === PROVIDER;
      const entry = isOurs ? this.#entries[providerData.fields.number as number] : undefined;
      if (entry && isSame(entry.read, message)) return entry.original;
      return this.#write(message, entry?.read.role === message.role ? entry.original : undefined);
    });
  }

  #whole(message: BaseMessage): BaseMessage {
    const withheld = this.#withheld.get((message as AIMessage).tool_calls?.[0]?.id ?? '');
    const isAsShown = withheld && withheld.shown === JSON.stringify(this.#read(message));
    return isAsShown ? withheld.whole : message;
  }

  #read(message: BaseMessage): ChatMessage {
    const role = roleOf(message);
    if (role === 'assistant') {
      checkParts(message, this.#unguarded);
      const toolCalls = callsOf(message as AIMessage);
      const content = answerOf(message);
      return toolCalls.length > 0 ? { role, content, toolCalls } : { role, content };
    }
    const content = toContent(message.content, this.#unguarded);
    if (role !== 'tool') return { role, content };
    const { tool_call_id: toolCallId, status } = message as ToolMessage;
    const result = { role, content, toolCallId };
    return status === 'error' ? { ...result, isError: true } : result;
  }

  #write(message: ChatMessage, original: BaseMessage | undefined): BaseMessage {
    const library = this.#library;
    if (message.role === 'assistant') {
      const origin = { original: original as AIMessage | undefined, keepsReasoning: true };
      return toAIMessage(library, message, origin);
    }
    const fields = {
      id: original?.id,
      name: original?.name,
      content: fromContent(message.content, original?.content as BlockContent) as string,
      additional_kwargs: original?.additional_kwargs,
      response_metadata: original?.response_metadata,
    };
    if (message.role === 'user') return new library.HumanMessage(fields);
    if (message.role !== 'tool') return new library.SystemMessage(fields);
    const status = message.isError ? 'error' : 'success';
    return new library.ToolMessage({ ...fields, tool_call_id: message.toolCallId ?? '', status });
  }
}
