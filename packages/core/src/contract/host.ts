import { optionRule } from '../data/check-options.js';
import { CONTENT_SHAPE, isContent } from '../data/history-check.js';
import { isRecord } from '../data/json.js';
import type { ChatMessage, Content, ToolCall } from '../data/message.js';
import type {
  ChatModel,
  CompleteOptions,
  ModelResponse,
  ModelSettings,
  OutputFormat,
  ToolChoice,
  ToolDefinition,
} from '../data/model.js';
import type { ToolOutcome } from './events.js';
import type { KernelFunction } from './function.js';
import { CALL_RULES, type KernelState, PROMPT_RULES, type RunOptions } from './options.js';

/** Each gets text that the filters have released. A returned promise holds the model back. */
export type TextListeners = Pick<CompleteOptions, 'onText' | 'onReasoning'>;

/** The options of `kernel.run`. Its listeners serve each request that has none of its own. */
export interface HostOptions<State = KernelState>
  extends Omit<RunOptions<State>, 'toolPayloads' | 'reasoning' | 'keepOnAbort'>,
    TextListeners {
  /** The app's own tools, for this run alone. */
  readonly functions?: readonly KernelFunction[];
  /** The turn's question, which function filters read as they do in `chat`. */
  readonly message?: Content;
  /** The messages so far. Masking reads them, to hide their values in what filters record of `message`. */
  readonly conversation?: readonly ChatMessage[];
  /** False if the turn goes on in later runs on the same `history`. */
  readonly endsTurn?: boolean;
}

export interface HostRequest {
  /** The whole conversation. Its last user message is the question. */
  readonly messages: readonly ChatMessage[];
  /** Definitions or full names. The default is the run's `tools`, or else every function. */
  readonly tools?: 'all' | readonly (ToolDefinition | string)[];
  readonly toolChoice?: ToolChoice;
  readonly settings?: ModelSettings;
  readonly output?: OutputFormat;
}

export interface HostRequestOptions extends TextListeners {
  readonly model?: ChatModel;
}

export interface ToolCallResult {
  readonly outcome: ToolOutcome;
  /** What to tell the model. */
  readonly content: Content;
  /** The tool's value as the filters left it, if the outcome is `completed`. */
  readonly value: unknown;
  /** The run is over: no further tool will start, and `request` will reject. */
  readonly terminate: boolean;
}

/** The stages of one run, lent to an app's own loop. */
export interface HostRun<State = KernelState> {
  /**
   * One request, through the prompt and chat-completion filters. It rejects with the code `blocked`
   * or `terminated` once the run has ended in that way.
   */
  readonly request: (request: HostRequest, options?: HostRequestOptions) => Promise<ModelResponse>;
  /** One tool call, through both tool stages. Calls beyond the run's `concurrency` wait their turn. */
  readonly callTool: (call: ToolCall) => Promise<ToolCallResult>;
  readonly signal: AbortSignal;
  readonly state: State;
  readonly runId: string;
}

const LISTENER_RULES = { onText: optionRule.function, onReasoning: optionRule.function };
const { history, filters, state, signal, system, detached } = CALL_RULES;

export const HOST_RULES = {
  ...PROMPT_RULES,
  ...LISTENER_RULES,
  history,
  filters,
  state,
  signal,
  system,
  detached,
  functions: optionRule.array,
  conversation: optionRule.array,
  endsTurn: optionRule.boolean,
  message: optionRule.where(CONTENT_SHAPE, isContent),
};

const isTool = (tool: unknown): boolean =>
  typeof tool === 'string' ||
  (isRecord(tool) && typeof tool.name === 'string' && isRecord(tool.parameters));

export const HOST_REQUEST_RULES = {
  messages: optionRule.required(optionRule.array),
  tools: optionRule.anyOf(
    optionRule.oneOf('all'),
    optionRule.arrayOf(
      optionRule.where('a full name, or { name, description, parameters }', isTool),
    ),
  ),
  toolChoice: PROMPT_RULES.toolChoice,
  settings: optionRule.object,
  output: optionRule.shape({
    name: optionRule.required(optionRule.string),
    schema: optionRule.required(optionRule.object),
  }),
};

export const HOST_REQUEST_OPTION_RULES = { model: PROMPT_RULES.model, ...LISTENER_RULES };
