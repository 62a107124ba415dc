import {
  fromJsonSchema,
  isRecord,
  type JsonObject,
  type ModelRequest,
  type ModelResponse,
  type ModelSettings,
  type OutputFormat,
  type ToolCall,
  type ToolChoice,
  type ToolDefinition,
} from 'kernel-filters';
import type { CallOptions } from './bound-model.js';

interface Bound {
  /** The agent's tools. One that the provider runs has no definition. */
  readonly offered?: ReadonlyMap<object, ToolDefinition | undefined>;
  /** The tools through which the model gives a structured answer. */
  readonly answerTools?: readonly object[];
  readonly settings?: ModelSettings | undefined;
  readonly options?: CallOptions;
}

interface FunctionTool {
  readonly function: ToolDefinition;
}

function toToolChoice(choice: unknown): ToolChoice | undefined {
  if (choice === 'any' || choice === 'required') return 'required';
  if (choice === 'auto' || choice === 'none' || choice === undefined) return choice;
  const { name } = isRecord(choice)
    ? ((choice.function ?? choice) as JsonObject)
    : { name: choice };
  return typeof name === 'string' ? { name } : undefined;
}

function fromToolChoice(choice: ToolChoice | undefined): string | undefined {
  return choice === 'required' ? 'any' : typeof choice === 'object' ? choice.name : choice;
}

/** Each provider reads one of these keys. */
function outputOptions({ name, schema }: OutputFormat): CallOptions {
  return {
    response_format: { type: 'json_schema', json_schema: { name, schema } },
    outputConfig: { format: { type: 'json_schema', schema } },
    responseSchema: schema,
  };
}

/** The tools and options that the agent binds to its model, as filters read them, and back. */
export class Binding {
  readonly definitions: ToolDefinition[];
  readonly toolChoice: ToolChoice | undefined;
  readonly settings: ModelSettings;
  /** Filters get a structured answer as JSON text, by whichever means the model gives it. */
  readonly answerFormat: OutputFormat | undefined;
  readonly #options: CallOptions;
  readonly #tools: [tool: object, definition: ToolDefinition | undefined][];
  readonly #answerTools: ToolDefinition[];

  constructor({ offered = new Map(), answerTools = [], settings = {}, options = {} }: Bound = {}) {
    this.#options = options;
    this.#tools = [...offered];
    for (const tool of answerTools) this.#tools.push([tool, undefined]);
    this.#answerTools = answerTools.map((tool) => (tool as FunctionTool).function);
    this.definitions = [...offered.values()].filter((definition) => definition !== undefined);
    this.settings = settings;
    const choice = toToolChoice(options.tool_choice);
    const names = this.definitions.map(({ name }) => name);
    // A choice may force a structured answer or a provider's tool, and the kernel knows of neither.
    const isKnown = typeof choice === 'object' ? names.includes(choice.name) : names.length > 0;
    this.toolChoice = isKnown ? choice : undefined;
    const schemas = this.#answerTools.map(({ parameters }) => parameters);
    const schema = schemas.length > 1 ? { anyOf: schemas } : (schemas[0] ?? options.responseSchema);
    this.answerFormat = schema ? { name: 'extract', schema: schema as JsonObject } : undefined;
  }

  get hasAnswerTools(): boolean {
    return this.#answerTools.length > 0;
  }

  /** The answer that these calls give, if LangChain will accept it as one. */
  async answerIn({ message: { toolCalls = [] } }: ModelResponse): Promise<ToolCall | undefined> {
    const names = this.#answerTools.map(({ name }) => name);
    const [call, second] = toolCalls.filter(({ name }) => names.includes(name));
    if (!call || second) return undefined;
    return (await this.answerToolFor(call.arguments, call.name)) ? call : undefined;
  }

  /** The name of the tool whose schema this text fits. */
  async answerToolFor(text: string, only?: string): Promise<string | undefined> {
    if (!this.hasAnswerTools) return undefined;
    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return undefined;
    }
    for (const { name, parameters } of this.#answerTools) {
      if (only !== undefined && name !== only) continue;
      const { issues } = await fromJsonSchema(parameters)['~standard'].validate(value);
      if (!issues) return name;
    }
    return undefined;
  }

  /** A tool that no filter has changed is the app's own object, with its options for the provider. */
  toolsFor({ tools }: ModelRequest): object[] {
    const wanted = new Map(tools.map((tool) => [tool.name, tool]));
    const kept = this.#tools.filter(([, definition]) => {
      if (!definition) return true;
      const { description, parameters } = wanted.get(definition.name) ?? {};
      const isSame = description === definition.description && parameters === definition.parameters;
      return isSame && wanted.delete(definition.name);
    });
    const changed = [...wanted.values()].map((tool) => ({ type: 'function', function: tool }));
    return [...kept.map(([tool]) => tool), ...changed];
  }

  optionsFor({ tools, settings, toolChoice, output, maxRetries }: ModelRequest): CallOptions {
    const own = Object.entries(this.#options).filter(([key]) => !Object.hasOwn(this.settings, key));
    const hasTools = tools.length > 0 || this.#tools.some(([, definition]) => !definition);
    const choice = hasTools ? toolChoice : undefined;
    const isOwnChoice = JSON.stringify(choice) === JSON.stringify(this.toolChoice);
    return {
      ...(output && !this.answerFormat && outputOptions(output)),
      ...Object.fromEntries(own),
      ...settings,
      tool_choice: isOwnChoice ? this.#options.tool_choice : fromToolChoice(choice),
      ...(maxRetries !== undefined && { maxRetries }),
    };
  }

  /** The settings that filters have added or changed. */
  changedSettings({ settings }: ModelRequest): ModelSettings {
    const changed = Object.entries(settings).filter(([key, value]) => value !== this.settings[key]);
    return Object.fromEntries(changed);
  }
}
