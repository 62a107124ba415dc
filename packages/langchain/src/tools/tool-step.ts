import type { ToolCall as AgentCall } from '@langchain/core/messages/tool';
import {
  ChatHistory,
  type ExecuteContext,
  type Arguments,
  type ToolCall,
  type ToolCallResult,
  ToolError,
  textOf,
} from 'kernel-filters';
import type { AIMessage, BaseMessage, StructuredTool, ToolMessage } from 'langchain';
import { isGraphSignal, outsideGraph } from '../library.js';
import type { GraphRun } from '../graph-run.js';
import type { Session } from '../session.js';
import { isPlainTool, lendWork } from './agent-tools.js';
import { type ToolSite, toolWork } from './run-tool.js';
import { type ToolOutput, toToolMessage } from './tool-output.js';

/**
 * A tool's failure, as the app's middleware gets it. Its message is what the model may read, since
 * middleware passes that on. The tool's own error is its `cause`.
 */
export class ToolFailure extends Error {
  override readonly name = 'ToolFailure';
}

export interface ToolRequest {
  readonly toolCall: AgentCall;
  readonly tool: StructuredTool | undefined;
  readonly messages: readonly BaseMessage[];
}

type Result = [content: unknown, artifact: unknown];

/** One tool call of the agent, through the kernel's two tool stages. */
export class ToolStep {
  readonly #session: Session;
  readonly #tool: StructuredTool | undefined;
  readonly #call: ToolCall;
  readonly #messages: readonly BaseMessage[];
  /** Where the response that made the call stands. */
  readonly #responseAt: number;
  #output: ToolOutput | undefined;
  #thrown: unknown;

  constructor(session: Session, { toolCall, tool, messages }: ToolRequest) {
    this.#session = session;
    this.#tool = tool;
    this.#messages = messages;
    this.#responseAt = messages.findLastIndex(({ type }) => type === 'ai');
    const named = { ...toolCall, name: tool?.name ?? toolCall.name };
    this.#call = session.calls.toKernel(named, messages[this.#responseAt]);
  }

  /** What LangChain runs in the tool's place, so that streams and callbacks get only the filtered result. */
  get standIn(): StructuredTool {
    const { library } = this.#session;
    const tool = this.#tool;
    const own = tool && isPlainTool(library, tool) ? tool : undefined;
    return new library.DynamicStructuredTool({
      name: this.#call.name,
      description: tool?.description ?? '',
      // The kernel validates, after filters have restored what they masked.
      schema: {},
      responseFormat: 'content_and_artifact',
      callbacks: own?.callbacks,
      defaultConfig: own?.defaultConfig,
      tags: tool?.tags,
      metadata: tool?.metadata,
      func: (_, manager, config = {}) => this.#run({ manager, config }),
    }) as StructuredTool;
  }

  async #run(site: ToolSite): Promise<Result> {
    const session = this.#session;
    const open = this.#open();
    const answer = await this.#callTool(open, site);
    if (answer.terminate) session.isTerminated = true;
    if (isGraphSignal(this.#thrown)) throw this.#thrown;
    const { outcome, content, value } = answer;
    if (outcome === 'failed') throw new ToolFailure(textOf(content), { cause: this.#thrown });
    if (outcome !== 'completed') return [this.#message(content, 'error'), undefined];

    if (this.#isAnswer && !this.#output?.isCommand) {
      await Promise.allSettled(session.calls.running);
      await open.end(textOf(content));
      if (open.text !== textOf(content)) return [this.#message(open.text, 'success'), undefined];
    }
    const edited = (): ToolMessage => this.#message(content, 'success');
    return this.#output?.after(value, edited) ?? [edited(), undefined];
  }

  /** After an interrupt, a call comes before any request, and its filters need the conversation. */
  #open(): GraphRun {
    return this.#session.open(() => {
      const earlier = this.#messages.slice(0, Math.max(0, this.#responseAt));
      const messages = this.#session.conversation.toKernel(earlier);
      return { messages, history: new ChatHistory(messages) };
    });
  }

  async #callTool(open: GraphRun, site: ToolSite): Promise<ToolCallResult> {
    const { calls } = this.#session;
    const { id } = this.#call;
    const runTool = this.#tool && toolWork(this.#session, this.#tool, id, site);
    const run = await open.attempt();
    if (!run) {
      const content = 'The tool did not run. The run has ended.';
      return { outcome: 'skipped', content, value: undefined, terminate: true };
    }
    const work = async (args: Arguments, { signal }: ExecuteContext): Promise<unknown> => {
      try {
        this.#thrown = undefined;
        this.#output = await runTool?.(args, signal);
        return this.#output?.value;
      } catch (error) {
        this.#thrown = error;
        throw isGraphSignal(error) ? new ToolError('The tool interrupted the agent.') : error;
      }
    };
    const running = lendWork(id, work, () => outsideGraph(() => run.callTool(this.#call)));
    calls.running.add(running);
    try {
      return await running;
    } catch (error) {
      await open.fail(error);
      this.#session.throwIfFailed();
      throw error;
    } finally {
      calls.running.delete(running);
    }
  }

  /** The agent ends at a `returnDirect` tool's result if that is the last of its round. */
  get #isAnswer(): boolean {
    const response = this.#messages[this.#responseAt] as AIMessage | undefined;
    return this.#tool?.returnDirect === true && response?.tool_calls?.at(-1)?.id === this.#call.id;
  }

  #message(content: ToolCallResult['content'], status: 'success' | 'error'): ToolMessage {
    return toToolMessage(this.#session.library, this.#call, content, status);
  }
}
