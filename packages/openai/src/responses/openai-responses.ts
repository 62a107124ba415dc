import {
  type ChatMessage,
  type ChatModel,
  type CompleteOptions,
  type ModelRequest,
  type ModelResponse,
  type ModelSettings,
  optionRule,
  type ToolDefinition,
} from 'kernel-filters';
import { baseBody, type OpenAIModelOptions, originOf, providerOf } from '../connector.js';
import { Endpoint } from '../http/endpoint.js';
import type { Wire } from '../http/read-body.js';
import { type BodyWriter, bodyWriter } from '../request/body-writer.js';
import { applySettings, dropUnusable } from '../request/settings.js';
import { toSchemaFormat } from '../request/strict-schema.js';
import { ResponsesAssembler } from './responses-assembler.js';
import { toItems } from './responses-input.js';

const MAX_TOKENS_KEY = 'max_output_tokens';
const ENCRYPTED_REASONING = 'reasoning.encrypted_content';
/** These refuse a request for encrypted reasoning. */
const WITHOUT_REASONING = /^(ft:)?(gpt-[34]|chatgpt-)|-chat(-|$)/;

// Left out, `strict` is true here, and the model then fills in every optional parameter.
const toTool = ({ name, description, parameters }: ToolDefinition): Wire => ({
  type: 'function',
  name,
  description: description || undefined,
  parameters,
  strict: false,
});

/**
 * A model behind the Responses API. It keeps no state on the server, so filters see all that the
 * model sees.
 *
 * @example const model = new OpenAIResponses({ client: new OpenAI(), model: 'gpt-5-mini' });
 */
export class OpenAIResponses implements ChatModel {
  readonly name: string;
  readonly provider: string;
  readonly endpoint: string;
  readonly settings: Readonly<ModelSettings>;
  readonly #endpoint: Endpoint;
  readonly #origin: string;
  readonly #base: Wire;
  readonly #write: BodyWriter;

  constructor(options: OpenAIModelOptions) {
    this.#endpoint = new Endpoint('OpenAIResponses', '/responses', options, {
      settings: optionRule.object,
    });
    this.name = options.model;
    this.settings = Object.freeze({ ...options.settings });
    this.provider = providerOf(this.#endpoint);
    this.endpoint = this.#endpoint.address;
    this.#origin = originOf('openai-responses', this.#endpoint, options.model);
    const include = WITHOUT_REASONING.test(options.model) ? undefined : [ENCRYPTED_REASONING];
    this.#base = { include, ...baseBody(options, MAX_TOKENS_KEY) };
    this.#write = bodyWriter(this.#endpoint.isAzure, {
      key: 'input',
      toEntries: (messages, index) => toItems(messages[index] as ChatMessage, this.#origin),
      toTool,
    });
  }

  async complete(request: ModelRequest, options: CompleteOptions): Promise<ModelResponse> {
    const { onText } = options;
    const body = this.#toBody(request, onText !== undefined);
    const whole = this.#write(body, request);
    const assembler = new ResponsesAssembler(this.#origin, onText, body[MAX_TOKENS_KEY]);
    return this.#endpoint.post(whole, assembler, options, request.maxRetries);
  }

  /** All but the input and the tools. */
  #toBody(request: ModelRequest, isStreaming: boolean): Wire {
    const { settings, toolChoice, output } = request;
    const body = applySettings({ ...this.#base }, settings, MAX_TOKENS_KEY);
    body.store = body.store === true;
    if (isStreaming) body.stream = true;
    if (toolChoice) {
      body.tool_choice =
        typeof toolChoice === 'string' ? toolChoice : { type: 'function', name: toolChoice.name };
    }
    if (output) {
      const format = { type: 'json_schema', ...toSchemaFormat(output) };
      body.text = { ...(body.text as Wire | undefined), format };
    }
    // Chat Completions' name for it, so that one set of settings serves a fallback across both APIs.
    if (body.reasoning_effort) {
      body.reasoning = { ...(body.reasoning as Wire | undefined), effort: body.reasoning_effort };
      body.reasoning_effort = undefined;
    }
    dropUnusable(body, request);
    return body;
  }
}
