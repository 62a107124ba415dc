import type {
  JSONObject,
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4FunctionTool,
  LanguageModelV4ToolChoice,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import {
  invalidOption,
  type ModelRequest,
  type ModelSettings,
  type ToolChoice,
  type ToolDefinition,
} from 'kernel-filters';
import { toPrompt } from './prompt.js';

/** The settings that the AI SDK knows for every provider. */
export const COMMON_SETTINGS = [
  'temperature',
  'topP',
  'topK',
  'maxOutputTokens',
  'presencePenalty',
  'frequencyPenalty',
  'stopSequences',
  'seed',
  'reasoning',
  'headers',
  'providerOptions',
] as const;

/** These would send the model what no filter has seen. */
const RESERVED = new Set([
  'prompt',
  'messages',
  'instructions',
  'system',
  'tools',
  'model',
  'stream',
]);

type CallSettings = Omit<LanguageModelV4CallOptions, 'prompt'>;

/** The key of `providerOptions` that a model reads, such as `amazonBedrock`. */
function providerKeyOf({ provider }: LanguageModelV4): string {
  const [name = ''] = provider.split('.');
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function checkSettings(settings: ModelSettings): void {
  for (const key in settings) {
    if (RESERVED.has(key) && settings[key] !== undefined) {
      throw invalidOption(`settings cannot hold "${key}", since it would go round the filters.`);
    }
  }
}

/** Later settings win. Each provider's options are merged key by key. */
export function toCallSettings(model: LanguageModelV4, ...layers: ModelSettings[]): CallSettings {
  const common: Record<string, unknown> = {};
  let providerOptions: SharedV4ProviderOptions | undefined;
  const addOptions = (key: string, options: JSONObject): void => {
    providerOptions = { ...providerOptions, [key]: { ...providerOptions?.[key], ...options } };
  };
  for (const settings of layers) {
    checkSettings(settings);
    for (const [key, value] of Object.entries(settings)) {
      if (value === undefined) continue;

      if (key === 'providerOptions') {
        for (const entry of Object.entries(value as SharedV4ProviderOptions)) addOptions(...entry);
      } else if (COMMON_SETTINGS.some((name) => name === key)) {
        common[key] = value;
      } else {
        addOptions(providerKeyOf(model), { [key]: value } as JSONObject);
      }
    }
  }
  return { ...common, providerOptions };
}

export function toSdkTool({
  name,
  description,
  parameters,
}: ToolDefinition): LanguageModelV4FunctionTool {
  const tool = { type: 'function' as const, name, inputSchema: parameters };
  return description ? { ...tool, description } : tool;
}

export function toSdkToolChoice(choice: ToolChoice = 'auto'): LanguageModelV4ToolChoice {
  return typeof choice === 'string' ? { type: choice } : { type: 'tool', toolName: choice.name };
}

export function fromSdkToolChoice(choice: LanguageModelV4ToolChoice): ToolChoice {
  return choice.type === 'tool' ? { name: choice.toolName } : choice.type;
}

export function toCallOptions(
  { messages, tools, toolChoice, output }: ModelRequest,
  settings: CallSettings,
  origin: string,
): LanguageModelV4CallOptions {
  const hasTools = tools.length > 0;
  return {
    ...settings,
    prompt: toPrompt(messages, origin),
    tools: hasTools ? tools.map(toSdkTool) : undefined,
    toolChoice: hasTools ? toSdkToolChoice(toolChoice) : undefined,
    responseFormat: output && { type: 'json', name: output.name, schema: output.schema },
  };
}
