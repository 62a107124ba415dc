import {
  type ChatMessage,
  type ChatModel,
  type CompleteOptions,
  ModelError,
  type ModelRequest,
  type ModelResponse,
  type ModelSettings,
  type ToolDefinition,
} from 'kernel-filters';
import type { Assembler } from './http/body-parser.js';
import type { Endpoint } from './http/endpoint.js';
import { type Listeners, Output } from './output.js';
import { askForOutput } from './request/output-format.js';
import { nameLimit, withSettings } from './request/settings.js';
import { withInstruction, withSystemFirst } from './request/system-messages.js';
import type { OpenAIModelOptions, Server } from './server.js';
import type { Wire } from './wire.js';

const MAX_TOOLS = 128;

/** What differs between Chat Completions and Responses. */
export interface Api {
  /** The wire's name for `maxOutputTokens`. */
  readonly maxTokensKey: string;
  /** The format of the answer that the user's settings ask for, if any. */
  ownFormat(body: Wire): unknown;
  /** A choice of one tool, as `tool_choice`. */
  chooseTool(name: string): Wire;
  /** `body` holds all but the messages and the tools, and may be changed. */
  write(
    body: Wire,
    messages: readonly ChatMessage[],
    tools: readonly ToolDefinition[],
    listeners: Listeners,
  ): string;
  assembler(output: Output, body: Wire): Assembler<ModelResponse>;
}

/** Not every server has this limit, so it is named only once a server has refused. */
function explainToolLimit(error: unknown, toolCount: number): unknown {
  if (!(error instanceof ModelError) || error.status !== 400) return error;
  const { message, status, providerCode } = error;
  const cause =
    `The request offers ${toolCount} tools, and OpenAI takes at most ${MAX_TOOLS}. ` +
    'Offer fewer with the tools option.';
  return new ModelError(`${cause} The server said: ${message}`, {
    status,
    providerCode,
    retryable: false,
  });
}

/** The way from a request to its response, which both APIs share. */
export class Connector implements ChatModel {
  readonly name: string;
  readonly provider: string;
  readonly endpoint: string;
  readonly settings: Readonly<ModelSettings>;
  readonly #endpoint: Endpoint;
  readonly #server: Server;
  readonly #api: Api;
  readonly #base: Wire;

  protected constructor(options: OpenAIModelOptions, endpoint: Endpoint, server: Server, api: Api) {
    this.name = options.model;
    this.provider = server.provider;
    this.endpoint = endpoint.address;
    this.settings = Object.freeze({ ...options.settings });
    this.#endpoint = endpoint;
    this.#server = server;
    this.#api = api;
    this.#base = withSettings({ model: options.model }, options.settings);
  }

  async complete(request: ModelRequest, options: CompleteOptions): Promise<ModelResponse> {
    const api = this.#api;
    const body = withSettings(this.#base, request.settings);
    nameLimit(body, api.maxTokensKey);
    if (options.onText || options.onReasoning) body.stream = true;
    let messages: readonly ChatMessage[] = request.messages;
    if (request.output) {
      const { format, instruction } = askForOutput(
        request.output,
        api.ownFormat(body),
        this.#server,
      );
      body.response_format = format;
      if (instruction) messages = withInstruction(messages, instruction);
    }
    if (!this.#server.takesSystemAnywhere) messages = withSystemFirst(messages);
    const choice = request.toolChoice;
    if (choice)
      body.tool_choice = typeof choice === 'string' ? choice : api.chooseTool(choice.name);

    const json = api.write(body, messages, request.tools, options);
    const assembler = api.assembler(new Output(options), body);
    const toolCount = request.tools.length;
    const response = this.#endpoint.post(json, assembler, options, request.maxRetries);
    if (toolCount <= MAX_TOOLS) return response;
    return response.catch((error: unknown) => {
      throw explainToolLimit(error, toolCount);
    });
  }
}
