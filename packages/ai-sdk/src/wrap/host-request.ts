import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4FunctionTool,
} from '@ai-sdk/provider';
import type {
  ChatMessage,
  HostRequest,
  JsonObject,
  ModelRequest,
  OutputFormat,
  ToolDefinition,
} from 'kernel-filters';
import { toPrompt } from '../mapping/prompt.js';
import {
  COMMON_SETTINGS,
  fromSdkToolChoice,
  toCallSettings,
  toSdkTool,
  toSdkToolChoice,
} from '../mapping/request.js';
import { isSameList } from './host-response.js';

type JsonFormat = Extract<LanguageModelV4CallOptions['responseFormat'], { type: 'json' }>;
type SdkTool = NonNullable<LanguageModelV4CallOptions['tools']>[number];

/** Filters that edit a definition's texts find its examples too. */
interface Definition extends ToolDefinition {
  readonly inputExamples?: LanguageModelV4FunctionTool['inputExamples'];
}

/** Headers carry keys and trace ids, which belong in no log and no cache key. */
const SHOWN_SETTINGS = COMMON_SETTINGS.filter((key) => key !== 'headers');

function toDefinition(tool: SdkTool): Definition {
  if (tool.type === 'provider') return { name: tool.name, description: '', parameters: {} };
  const { name, description = '', inputExamples } = tool;
  const definition = { name, description, parameters: tool.inputSchema as JsonObject };
  return inputExamples ? { ...definition, inputExamples } : definition;
}

/** One call of the AI SDK to its model, as a request for the filters and back. */
export class SdkRequest {
  readonly forFilters: HostRequest;
  readonly #given: LanguageModelV4CallOptions;
  readonly #exactMessages: readonly ChatMessage[] | undefined;
  readonly #tools = new Map<string, [Definition, SdkTool]>();
  readonly #output: OutputFormat | undefined;

  /** `isExact` says that `messages` are the prompt of `given`, and nothing else. */
  constructor(
    given: LanguageModelV4CallOptions,
    messages: readonly ChatMessage[],
    isExact: boolean,
  ) {
    this.#exactMessages = isExact ? messages : undefined;
    const { responseFormat: format, toolChoice } = given;
    this.#given = given;
    const settings: Record<string, unknown> = {};
    for (const key of SHOWN_SETTINGS) {
      const value: unknown = given[key];
      if (value !== undefined) settings[key] = value;
    }
    const tools = (given.tools ?? []).map((tool) => {
      const definition = Object.freeze(toDefinition(tool));
      this.#tools.set(tool.name, [definition, tool]);
      return definition;
    });
    if (format?.type === 'json') {
      const { name = 'response', schema = {} } = format;
      this.#output = Object.freeze({ name, schema: schema as JsonObject });
    }
    const isChosen = toolChoice && toolChoice.type !== 'auto' && tools.length > 0;
    const choice = isChosen ? fromSdkToolChoice(toolChoice) : undefined;
    this.forFilters = { messages, tools, toolChoice: choice, settings, output: this.#output };
  }

  /** The request as the filters left it. What they did not touch is as the AI SDK wrote it. */
  toCallOptions(
    request: ModelRequest,
    model: LanguageModelV4,
    origin: string,
  ): LanguageModelV4CallOptions {
    const given = this.#given;
    const settings = toCallSettings(model, request.settings);
    const options: LanguageModelV4CallOptions = { ...given };
    // A setting that a filter removed must go too.
    for (const key of SHOWN_SETTINGS) {
      if (settings[key] !== given[key]) Object.assign(options, { [key]: settings[key] });
    }
    const isUnchanged = this.#exactMessages && isSameList(this.#exactMessages, request.messages);
    if (!isUnchanged) options.prompt = toPrompt(request.messages, origin);
    if (settings.headers) options.headers = { ...given.headers, ...settings.headers };
    if (request.tools.length > 0) {
      options.tools = request.tools.map((definition) => this.#toSdkTool(definition));
      options.toolChoice = toSdkToolChoice(request.toolChoice);
    } else if (this.#tools.size > 0) {
      options.tools = undefined;
      options.toolChoice = undefined;
    }
    const { output } = request;
    if (output !== this.#output) options.responseFormat = output && this.#toFormat(output);
    return options;
  }

  #toFormat({ name, schema }: OutputFormat): JsonFormat {
    const format: JsonFormat = { ...this.#given.responseFormat, type: 'json' };
    if (name !== this.#output?.name) format.name = name;
    if (Object.keys(schema).length > 0) format.schema = schema;
    return format;
  }

  #toSdkTool(definition: Definition): SdkTool {
    const [shown, tool] = this.#tools.get(definition.name) ?? [];
    if (tool && (definition === shown || tool.type === 'provider')) return tool;
    const { description, inputExamples } = definition;
    return {
      ...tool,
      ...toSdkTool(definition),
      description: description || undefined,
      inputExamples,
    };
  }
}
