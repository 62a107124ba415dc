import {
  fromJsonSchema,
  isRecord,
  type JsonObject,
  ModelError,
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

/** Each provider reads one of the first three keys, and LangSmith the last. */
const OUTPUT_KEYS = [
  'response_format',
  'outputConfig',
  'responseSchema',
  'ls_structured_output_format',
];

function outputOptions({ name, schema }: OutputFormat, own: CallOptions): CallOptions {
  const format = own.response_format as { json_schema?: { strict?: boolean } } | undefined;
  const strict = format?.json_schema?.strict;
  return {
    response_format: { type: 'json_schema', json_schema: { name, schema, strict } },
    outputConfig: { format: { type: 'json_schema', schema } },
    responseSchema: schema,
  };
}

/** LangChain copies a schema's description to its tool, so an edit of the one must reach the other. */
function withSchema(tool: ToolDefinition, parameters: JsonObject): ToolDefinition {
  const isCopied = tool.description === tool.parameters.description;
  const edited = typeof parameters.description === 'string' ? parameters.description : '';
  return { ...tool, description: isCopied ? edited : tool.description, parameters };
}

async function toolThatFits(
  text: string,
  tools: readonly ToolDefinition[],
): Promise<string | undefined> {
  if (tools.length === 0) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  for (const { name, parameters } of tools) {
    const { issues } = await fromJsonSchema(parameters)['~standard'].validate(value);
    if (!issues) return name;
  }
  return undefined;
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
  async answerIn(response: ModelResponse, request: ModelRequest): Promise<ToolCall | undefined> {
    const { toolCalls = [] } = response.message;
    const tools = this.#answerToolsFor(request);
    const [call, second] = toolCalls.filter((made) => tools.some(({ name }) => name === made.name));
    if (!call || second) return undefined;
    const called = tools.filter(({ name }) => name === call.name);
    return (await toolThatFits(call.arguments, called)) ? call : undefined;
  }

  /** The name of the tool whose schema this text fits. */
  answerToolFor(text: string): Promise<string | undefined> {
    return toolThatFits(text, this.#answerTools);
  }

  /** A tool that no filter has changed is the app's own object, with its options for the provider. */
  toolsFor(request: ModelRequest): object[] {
    const wanted = new Map(request.tools.map((tool) => [tool.name, tool]));
    const kept = this.#tools.filter(([, definition]) => {
      if (!definition) return true;
      const { description, parameters } = wanted.get(definition.name) ?? {};
      const isSame = description === definition.description && parameters === definition.parameters;
      return isSame && wanted.delete(definition.name);
    });
    const others = [...this.#answerToolsFor(request), ...wanted.values()];
    return [
      ...kept.map(([tool]) => tool),
      ...others.map((tool) => ({ type: 'function', function: tool })),
    ];
  }

  optionsFor({ tools, settings, toolChoice, output, maxRetries }: ModelRequest): CallOptions {
    const isOutputEdited = output !== this.answerFormat && !this.hasAnswerTools;
    const own = Object.entries(this.#options)
      .filter(([key]) => !Object.hasOwn(this.settings, key))
      .filter(([key]) => !isOutputEdited || !OUTPUT_KEYS.includes(key));
    const hasTools =
      tools.length > 0 || this.hasAnswerTools || this.#tools.some(([, definition]) => !definition);
    const choice = hasTools ? toolChoice : undefined;
    const isOwnChoice = JSON.stringify(choice) === JSON.stringify(this.toolChoice);
    return {
      ...(output && isOutputEdited && outputOptions(output, this.#options)),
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

  /** With the schemas as the filters left them in the request's `output`. */
  #answerToolsFor({ output }: ModelRequest): readonly ToolDefinition[] {
    const tools = this.#answerTools;
    if (output === this.answerFormat || tools.length === 0) return tools;
    const schemas = tools.length > 1 ? output?.schema.anyOf : output && [output.schema];
    if (!Array.isArray(schemas) || schemas.length !== tools.length) {
      const message =
        "A filter may edit the schemas of an agent's toolStrategy, but not add or remove one.";
      throw new ModelError(message, { code: 'invalid-request', retryable: false });
    }
    return tools.map((tool, at) => withSchema(tool, schemas[at] as JsonObject));
  }
}
