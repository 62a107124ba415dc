import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { RunnableConfig } from '@langchain/core/runnables';
import { KernelError, type ModelSettings } from 'kernel-filters';
import type { BaseMessage } from 'langchain';

export type CallOptions = RunnableConfig & Record<string, unknown>;

/** A chat model, and the options that `withConfig` and `bindTools` have put around it. */
export interface BoundModel {
  readonly chat: BaseChatModel;
  readonly options: CallOptions;
}

interface Layer {
  readonly bound?: Layer;
  readonly config?: CallOptions;
  readonly kwargs?: CallOptions;
  /** Of a model that was given by its name. */
  _getModelInstance?(config: RunnableConfig): Promise<Layer>;
}

export async function unwrap(model: object, config: RunnableConfig): Promise<BoundModel> {
  const layer = model as Layer;
  if (layer._getModelInstance) return unwrap(await layer._getModelInstance(config), config);
  if (layer.bound) {
    const { chat, options } = await unwrap(layer.bound, config);
    return { chat, options: { ...options, ...layer.config, ...layer.kwargs } };
  }
  if ('_generate' in model) return { chat: model as BaseChatModel, options: {} };
  throw new KernelError(
    'unguarded',
    `The model is a ${model.constructor.name}, whose steps no filter can guard. Pass the chat model itself.`,
  );
}

/** LangChain's `BaseChatModel`, from the copy of the library that this model was built on. */
function baseOf(chat: BaseChatModel): BaseChatModel {
  let base = chat;
  while (!Object.hasOwn(base, '_generateCached')) base = Object.getPrototypeOf(base);
  return base;
}

/** LangChain's own way from `invoke` to `_generate`. A provider's might go around that. */
export function pipelineOf(chat: BaseChatModel): Record<string, unknown> {
  const base = baseOf(chat);
  const names = ['invoke', 'generatePrompt', 'generate', '_generateUncached'];
  return Object.fromEntries(names.map((name) => [name, Reflect.get(base, name)]));
}

interface InputReader {
  _convertInputToPromptValue(input: unknown): { toChatMessages(): BaseMessage[] };
}

/** Reads the input as `invoke` does. A middleware may give messages as plain objects. */
export function toMessages(chat: BaseChatModel, input: unknown): BaseMessage[] {
  const Model = chat.constructor as unknown as InputReader;
  return Model._convertInputToPromptValue(input).toChatMessages();
}

/**
 * The model with some members replaced, and the app's own object untouched. LangChain's methods see
 * the replacements. The provider's run on the real model, since they may use private fields.
 */
export function viewOf(chat: BaseChatModel, replaced: Record<string, unknown>): BaseChatModel {
  const base = baseOf(chat);
  return new Proxy(chat, {
    get(_, key) {
      if (Object.hasOwn(replaced, key)) return replaced[key as string];
      const value: unknown = Reflect.get(chat, key);
      if (typeof value !== 'function' || key === 'constructor' || key === 'invoke') return value;
      return value === Reflect.get(base, key) ? value : value.bind(chat);
    },
  });
}

/** LangChain's models take these three settings only when they are made. */
export function withSampling(chat: BaseChatModel, settings: ModelSettings): BaseChatModel {
  const { temperature, topP, maxOutputTokens } = settings;
  const fields = { temperature, topP, maxOutputTokens, maxTokens: maxOutputTokens };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  if (given.length === 0) return chat;
  const Model = chat.constructor as new (fields: object) => BaseChatModel;
  const model = new Model({ ...chat.lc_kwargs, ...Object.fromEntries(given) });
  const defaultOptions = defaultOptionsOf(chat);
  return defaultOptions ? Object.assign(model, { defaultOptions }) : model;
}

/** OpenAI's models keep what `withConfig` gave them in themselves. */
export const defaultOptionsOf = (chat: BaseChatModel): CallOptions | undefined =>
  Reflect.get(chat, 'defaultOptions');
