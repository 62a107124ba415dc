import type {
  LanguageModelV4ToolResultOutput,
  LanguageModelV4ToolResultPart,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import { type ChatMessage, type Content, type ContentPart, textOf } from 'kernel-filters';
import { parseForProvider } from './json.js';
import { fromSdkPart, toSdkPart } from './parts.js';
import { ANY_MODEL, fieldsOf, type WithOptions, withFields } from './provider-data.js';

type SdkOutput = LanguageModelV4ToolResultOutput;
type OutputPart = Extract<SdkOutput, { type: 'content' }>['value'][number];

export interface ResultFields extends WithOptions {
  /** How the text was given, if not as text. */
  readonly form: 'json' | 'denial';
  readonly outputOptions: SharedV4ProviderOptions;
  /** Those of the AI SDK's tool message, which holds all the results of a round. */
  readonly messageOptions: SharedV4ProviderOptions;
}

/** A result that no filter replaced goes back without being parsed again. */
const givenOutput = new WeakMap<ChatMessage, SdkOutput>();

/** A `custom` part is nothing but its options, so an empty text carries them. */
function fromOutputPart(part: OutputPart): ContentPart {
  if (part.type !== 'custom') return fromSdkPart(part);
  const fields = { isCustom: true, providerOptions: part.providerOptions };
  return withFields({ type: 'text' as const, text: '' }, ANY_MODEL, fields);
}

function toOutputPart(part: ContentPart): OutputPart {
  const { isCustom, providerOptions } = fieldsOf<WithOptions & { isCustom: true }>(part);
  return isCustom ? { type: 'custom', providerOptions } : toSdkPart(part);
}

export function outputToContent(output: SdkOutput): Content {
  switch (output.type) {
    case 'text':
    case 'error-text':
      return output.value;
    case 'json':
    case 'error-json':
      return JSON.stringify(output.value ?? null);
    case 'execution-denied':
      return output.reason ?? '';
    case 'content':
      return Object.freeze(output.value.map(fromOutputPart));
  }
}

const FORMS: Partial<Record<SdkOutput['type'], ResultFields['form']>> = {
  json: 'json',
  'error-json': 'json',
  'execution-denied': 'denial',
};

export function fromToolResult(
  { toolCallId, output, providerOptions }: LanguageModelV4ToolResultPart,
  messageOptions: SharedV4ProviderOptions | undefined,
): ChatMessage {
  const result: ChatMessage = { role: 'tool', toolCallId, content: outputToContent(output) };
  const flagged = output.type.startsWith('error') ? { ...result, isError: true } : result;
  const outputOptions = 'providerOptions' in output ? output.providerOptions : undefined;
  const fields = { form: FORMS[output.type], providerOptions, outputOptions, messageOptions };
  const message = Object.freeze(withFields(flagged, ANY_MODEL, fields));
  if (output.type !== 'content') givenOutput.set(message, output);
  return message;
}

export function toOutput(message: ChatMessage): SdkOutput {
  const given = givenOutput.get(message);
  if (given) return given;
  const { content, isError } = message;
  if (typeof content !== 'string' && !isError) {
    return { type: 'content', value: content.map(toOutputPart) };
  }
  const text = textOf(content);
  const { form, outputOptions } = fieldsOf<ResultFields>(message);
  const options = outputOptions && { providerOptions: outputOptions };
  if (form === 'denial') return { type: 'execution-denied', reason: text || undefined, ...options };
  // A filter's edit may have left text that is JSON no more.
  const value = form === 'json' ? parseForProvider(text) : undefined;
  if (value !== undefined) {
    return { type: isError ? 'error-json' : 'json', value, ...options };
  }
  return { type: isError ? 'error-text' : 'text', value: text, ...options };
}
