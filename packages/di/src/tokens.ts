import type {
  AutoFunctionInvocationContext,
  ChatCompletionContext,
  ChatModel,
  Filter,
  FilterFunction,
  FilterInput,
  FunctionInvocationContext,
  KernelFunction,
  PromptRenderContext,
} from 'kernel-filters';
import type { InjectionToken } from 'tsyringe';

/** What `PLUGIN` resolves to: the arguments of `kernel.addPlugin`. */
export interface Plugin {
  readonly name: string;
  /** An array, or an object whose values are the functions. */
  readonly functions: readonly KernelFunction[] | Readonly<Record<string, KernelFunction>>;
  /** They wrap this plugin's functions only. */
  readonly filters?: readonly FilterInput[];
}

type ListToken<Item> = InjectionToken<Item | readonly Item[]>;
/** A token cannot know the type of `state`, so it admits a filter that was written for any. */
type FilterOfAnyState = {
  readonly [Method in Extract<keyof Filter, `on${string}`>]?: CallableFunction;
};
type StageToken<Context> = ListToken<Filter | FilterOfAnyState | FilterFunction<Context>>;

const PREFIX = 'kernel-filters.';

export const isOurToken = (token: unknown): boolean =>
  typeof token === 'symbol' && !!token.description?.startsWith(PREFIX);

export const tokenName = (token: InjectionToken<unknown>): string =>
  (token as symbol).description?.slice(PREFIX.length) ?? '';

/**
 * The kernel's model. The last registration in the nearest container wins.
 *
 * @example container.register(CHAT_MODEL, { useValue: new OpenAIChat({ client, model }) });
 */
export const CHAT_MODEL: InjectionToken<ChatModel> = Symbol.for(`${PREFIX}CHAT_MODEL`);

/**
 * A plugin, or a single function that belongs to none.
 *
 * @example container.register(PLUGIN, { useValue: { name: 'orders', functions: [refund] } });
 */
export const PLUGIN: ListToken<Plugin | KernelFunction> = Symbol.for(`${PREFIX}PLUGIN`);

/**
 * Anything that `kernel.filters` takes.
 *
 * @example container.register(FILTER, { useValue: piiFilter() });
 */
export const FILTER: StageToken<FunctionInvocationContext> = Symbol.for(`${PREFIX}FILTER`);

/**
 * Anything that `kernel.functionInvocationFilters` takes.
 *
 * @example container.registerSingleton(FUNCTION_INVOCATION_FILTER, LoggingFilter);
 */
export const FUNCTION_INVOCATION_FILTER: StageToken<FunctionInvocationContext> = Symbol.for(
  `${PREFIX}FUNCTION_INVOCATION_FILTER`,
);

/**
 * Anything that `kernel.promptRenderFilters` takes.
 *
 * @example container.registerSingleton(PROMPT_RENDER_FILTER, SafePromptFilter);
 */
export const PROMPT_RENDER_FILTER: StageToken<PromptRenderContext> = Symbol.for(
  `${PREFIX}PROMPT_RENDER_FILTER`,
);

/**
 * Anything that `kernel.autoFunctionInvocationFilters` takes.
 *
 * @example container.registerSingleton(AUTO_FUNCTION_INVOCATION_FILTER, EarlyTerminationFilter);
 */
export const AUTO_FUNCTION_INVOCATION_FILTER: StageToken<AutoFunctionInvocationContext> =
  Symbol.for(`${PREFIX}AUTO_FUNCTION_INVOCATION_FILTER`);

/**
 * Anything that `kernel.chatCompletionFilters` takes.
 *
 * @example container.registerSingleton(CHAT_COMPLETION_FILTER, TokenCounter);
 */
export const CHAT_COMPLETION_FILTER: StageToken<ChatCompletionContext> = Symbol.for(
  `${PREFIX}CHAT_COMPLETION_FILTER`,
);
