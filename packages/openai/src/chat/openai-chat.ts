import {
  type ChatModel,
  type CompleteOptions,
  type ModelRequest,
  type ModelResponse,
  type ModelSettings,
  type OptionRule,
  optionRule,
  type ToolDefinition,
} from 'kernel-filters';
import { baseBody, type OpenAIModelOptions, originOf, providerOf } from '../connector.js';
import { Endpoint } from '../http/endpoint.js';
import type { Wire } from '../http/read-body.js';
import { type BodyWriter, bodyWriter } from '../request/body-writer.js';
import { CHAT_CALL_ID } from '../request/call-id.js';
import { applySettings, dropUnusable } from '../request/settings.js';
import { toSchemaFormat } from '../request/strict-schema.js';
import { ChatAssembler } from './chat-assembler.js';
import { toChatMessages } from './chat-messages.js';

export interface OpenAIChatOptions extends OpenAIModelOptions {
  /**
   * The wire's name for `maxOutputTokens`. Default: `max_completion_tokens` for OpenAI, Azure and
   * OpenAI's models elsewhere, and `max_tokens` for the rest.
   */
  readonly maxTokensKey?: 'max_tokens' | 'max_completion_tokens';
}

const OPENAI_HOST = /(^|\.)openai\.(azure\.)?com$/;
const OPENAI_MODEL = /^(gpt-\d|o\d)/;

const MISTRAL_CALL_ID = /^[a-zA-Z0-9]{9}$/;
const WITH_USAGE = { include_usage: true };

const RULES: Record<string, OptionRule> = {
  settings: optionRule.object,
  maxTokensKey: {
    expected: 'max_tokens or max_completion_tokens',
    test: (key) => key === 'max_tokens' || key === 'max_completion_tokens',
  },
};

const toTool = ({ name, description, parameters }: ToolDefinition): Wire => ({
  type: 'function',
  function: { name, description: description || undefined, parameters },
});

/** OpenAI's reasoning models refuse the old key, and Ollama ignores the new one. */
function chooseMaxTokensKey({ url, isAzure }: Endpoint, options: OpenAIChatOptions): string {
  const isOpenAI = isAzure || OPENAI_HOST.test(url.hostname) || OPENAI_MODEL.test(options.model);
  return options.maxTokensKey ?? (isOpenAI ? 'max_completion_tokens' : 'max_tokens');
}

/**
 * A model behind the Chat Completions API, of OpenAI, Azure or any compatible server.
 *
 * @example const model = new OpenAIChat({ client: new OpenAI(), model: 'gpt-4.1-mini' });
 */
export class OpenAIChat implements ChatModel {
  readonly name: string;
  readonly provider: string;
  readonly endpoint: string;
  readonly settings: Readonly<ModelSettings>;
  readonly #endpoint: Endpoint;
  readonly #origin: string;
  readonly #maxTokensKey: string;
  readonly #base: Wire;
  readonly #write: BodyWriter;

  constructor(options: OpenAIChatOptions) {
    const endpoint = new Endpoint('OpenAIChat', '/chat/completions', options, RULES);
    this.name = options.model;
    this.settings = Object.freeze({ ...options.settings });
    this.provider = providerOf(endpoint);
    this.endpoint = endpoint.address;
    this.#endpoint = endpoint;
    this.#origin = originOf('openai-chat', endpoint, options.model);
    this.#maxTokensKey = chooseMaxTokensKey(endpoint, options);
    this.#base = baseBody(options, this.#maxTokensKey);
    const acceptedId = this.provider === 'mistral_ai' ? MISTRAL_CALL_ID : CHAT_CALL_ID;
    this.#write = bodyWriter(endpoint.isAzure, {
      key: 'messages',
      toEntries: (messages, index) => toChatMessages(messages, index, this.#origin, acceptedId),
      toTool,
    });
  }

  async complete(request: ModelRequest, options: CompleteOptions): Promise<ModelResponse> {
    const { onText } = options;
    const whole = this.#encode(request, onText !== undefined);
    const assembler = new ChatAssembler(this.#origin, onText);
    return this.#endpoint.post(whole, assembler, options, request.maxRetries);
  }

  #encode(request: ModelRequest, isStreaming: boolean): string | Wire {
    const { settings, toolChoice, output } = request;
    const body = applySettings({ ...this.#base }, settings, this.#maxTokensKey);
    if (isStreaming) {
      body.stream = true;
      // Mistral sends usage unasked, and is strict about keys that it does not know.
      if (body.stream_options === undefined && this.provider !== 'mistral_ai') {
        body.stream_options = WITH_USAGE;
      }
    }
    if (toolChoice) {
      body.tool_choice =
        typeof toolChoice === 'string'
          ? toolChoice
          : { type: 'function', function: { name: toolChoice.name } };
    }
    if (output) body.response_format = { type: 'json_schema', json_schema: toSchemaFormat(output) };
    dropUnusable(body, request);
    return this.#write(body, request);
  }
}
