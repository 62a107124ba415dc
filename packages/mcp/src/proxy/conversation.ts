import {
  ChatHistory,
  type ChatMessage,
  type ChatModel,
  type Filter,
  type FilterInput,
  FilterOrder,
  type HostRun,
  type Kernel,
  type KernelFunction,
  type KernelState,
  type ModelRequest,
  type ModelResponse,
  type Status,
  textOf,
  type ToolCall,
  type ToolCallResult,
  valueToText,
} from 'kernel-filters';
import { toContent, type ToolResult } from '../tool-result.js';
import { forgetOldCalls } from './history-bound.js';
import {
  errorResult,
  fitToSchema,
  isSameContent,
  OutgoingResult,
  replacedResult,
  toBlocks,
} from './outgoing-result.js';
import type { ServerTool } from './server-tools.js';
import { refuseUnfitFilters, unfitFilterGuard } from './unfit-filters.js';

export interface ConversationOptions {
  readonly state?: KernelState | undefined;
  readonly filters?: readonly FilterInput[] | undefined;
  readonly allowUnsupported?: readonly string[] | undefined;
}

/** One `tools/call` of the client. */
export interface ClientCall {
  readonly tool: ServerTool;
  /** All of the server's tools, since filters check the names that they were given against them. */
  readonly functions: readonly KernelFunction[];
  /** JSON text. */
  readonly arguments: string;
  readonly signal: AbortSignal;
  /** Filters for this call alone. */
  readonly filters: readonly Filter[];
  /** Whether the call has left for the server, and what came back. */
  readonly exchange: { hasLeft: boolean; result?: ToolResult };
}

/** Plays the client as the kernel's model: it says what the client said, and notes what it is sent. */
class ClientAsModel implements ChatModel {
  readonly name = 'mcp-client';
  /** The call to make in the next response. Without one, the response is empty. */
  call: ToolCall | undefined;
  received: readonly ChatMessage[] = [];

  async complete({ messages }: ModelRequest): Promise<ModelResponse> {
    this.received = messages;
    const message = { role: 'assistant', content: '' } as const;
    if (!this.call) return { message, finishReason: 'stop' };
    return { message: { ...message, toolCalls: [this.call] }, finishReason: 'tool_calls' };
  }
}

/** The tool's result as the tool filters left it. */
function resultOf({ outcome, content, value }: ToolCallResult, call: ClientCall): ToolResult {
  const { result: original } = call.exchange;
  const isError = outcome !== 'completed';
  const isAsItCame = original && isError === Boolean(original.isError);
  if (isAsItCame && isSameContent(content, toContent(original))) return original;
  if (isError) return errorResult(textOf(content));
  return fitToSchema(replacedResult(content, value, original), call.tool.definition.outputSchema);
}

function withoutResult({ exchange }: ClientCall, reason: string): ToolResult {
  const notice = exchange.hasLeft
    ? 'The tool ran, but its result was withheld.'
    : 'The tool did not run.';
  return errorResult(`${notice} ${reason}`);
}

/**
 * The calls of one connection, as one conversation. A call is the model's response, so it passes the
 * request filters on its way in. Its result is the next request, so it passes them on its way out.
 */
export class Conversation {
  readonly #kernel: Kernel;
  readonly #options: ConversationOptions;
  readonly #history = new ChatHistory();
  readonly #client = new ClientAsModel();
  readonly #guard: Filter;
  #callCount = 0;
  #isTerminated = false;

  constructor(kernel: Kernel, options: ConversationOptions) {
    this.#kernel = kernel;
    this.#options = options;
    this.#guard = unfitFilterGuard(this.#client, options.allowUnsupported ?? []);
    this.#checkFilters();
  }

  /** One at a time. Rejects on a filter's error or an abort. */
  async serve(call: ClientCall): Promise<ToolResult> {
    if (this.#isTerminated) {
      return withoutResult(
        call,
        'A filter has ended this conversation. Connect again for a new one.',
      );
    }
    this.#checkFilters();
    try {
      return await this.#serve(call);
    } finally {
      this.#client.received = [];
      forgetOldCalls(this.#history);
    }
  }

  #checkFilters(): void {
    const { filters = [], allowUnsupported = [] } = this.#options;
    refuseUnfitFilters([...this.#kernel.filters, ...filters], allowUnsupported);
  }

  async #serve(call: ClientCall): Promise<ToolResult> {
    // Notes that filters added have gone to the client, and must not be taken for a user's question.
    const messages = this.#history.slice().filter(({ role }) => role !== 'user');
    const id = `call_${++this.#callCount}`;
    let outgoing: OutgoingResult | undefined;
    let delivered: ToolResult | undefined;
    const deliver = async (run: HostRun): Promise<string> => {
      if (outgoing) delivered = await this.#sendOut(run, call, messages, outgoing);
      return '';
    };
    const callAndDeliver = async (run: HostRun): Promise<string> => {
      const { message, toolCall } = await this.#takeIn(run, call, id, messages);
      if (!toolCall) return textOf(message.content);
      const answer = await run.callTool(toolCall);
      outgoing = new OutgoingResult(resultOf(answer, call), call.tool.definition.outputSchema);
      messages.push(message, { role: 'tool', toolCallId: toolCall.id, content: outgoing.content });
      this.#isTerminated = answer.terminate;
      return answer.terminate ? '' : deliver(run);
    };
    let isWithheld = true;
    try {
      let ending = await this.#run(call, callAndDeliver);
      // A terminated run makes no further request, and its last result must be filtered all the same.
      if (ending.status === 'terminated') ending = await this.#run(call, deliver);
      if (ending.status === 'blocked' || !delivered) {
        return withoutResult(call, ending.words || 'A filter stopped it.');
      }
      isWithheld = false;
      return delivered;
    } finally {
      if (isWithheld) this.#forgetResult(id);
    }
  }

  /** The client never read it, and the filter that refused it would refuse every later request too. */
  #forgetResult(toolCallId: string): void {
    const at = this.#history.messages.findLastIndex((message) => message.toolCallId === toolCallId);
    if (at >= 0) this.#history.splice(at, 1, { role: 'tool', toolCallId, content: 'Withheld.' });
  }

  /** `words` are the reason for a block, or the answer that a filter gave in place of the tool's. */
  async #run(
    call: ClientCall,
    body: (run: HostRun) => Promise<string>,
  ): Promise<{ status: Status; words: string }> {
    const { state, filters = [] } = this.#options;
    let words = '';
    // In other loops they go to the app. Here a model reads them, so they are masked.
    const maskWords: Filter = {
      name: 'mcp-proxy',
      order: FilterOrder.observer,
      ignoresQuestion: true,
      async onFunctionInvocation(context, next) {
        context.allowStreaming();
        await next();
        if (context.parent || context.status === 'terminated') return;
        const text = context.reason ?? valueToText(context.result.value);
        if (text) words = await context.mask(text);
      },
    };
    const { status } = await this.#kernel.run(body, {
      state,
      history: this.#history,
      // Only the client knows where a turn ends, so a budget per run lasts for the connection.
      endsTurn: false,
      functions: call.functions,
      filters: [this.#guard, maskWords, ...call.filters, ...filters],
      signal: call.signal,
      detached: true,
    });
    return { status, words };
  }

  async #takeIn(
    run: HostRun,
    call: ClientCall,
    id: string,
    messages: readonly ChatMessage[],
  ): Promise<{ message: ChatMessage; toolCall: ToolCall | undefined }> {
    this.#client.call = { id, name: call.tool.function.fullName, arguments: call.arguments };
    const tools = call.functions.map((fn) => fn.fullName);
    const { message } = await run.request({ messages, tools }, { model: this.#client });
    const [toolCall] = message.toolCalls ?? [];
    return { message: { ...message, toolCalls: toolCall && [toolCall] }, toolCall };
  }

  async #sendOut(
    run: HostRun,
    call: ClientCall,
    messages: readonly ChatMessage[],
    outgoing: OutgoingResult,
  ): Promise<ToolResult | undefined> {
    this.#client.call = undefined;
    this.#client.received = [];
    await run.request({ messages, tools: [call.tool.function.fullName] }, { model: this.#client });
    const { received } = this.#client;
    const id = messages.at(-1)?.toolCallId;
    const at = received.findLastIndex(({ toolCallId }) => toolCallId === id);
    if (at < 0) return undefined;
    const result = outgoing.finish((received[at] as ChatMessage).content);
    const notes = received.slice(at + 1).flatMap(({ content }) => toBlocks(content));
    return notes.length === 0
      ? result
      : { ...result, content: [...(result.content ?? []), ...notes] };
  }
}
