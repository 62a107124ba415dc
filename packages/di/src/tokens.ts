import type {
  AutoFunctionInvocationContext,
  ChatCompletionContext,
  ChatModel,
  Filter,
  FilterFunction,
  FilterInput,
  FunctionInvocationContext,
  KernelFunction,
  Plugin,
  PromptRenderContext,
} from 'kernel-filters';
import type { InjectionToken } from 'tsyringe';

/** A `Plugin` whose functions may also be the values of an object, and whose filters have any state. */
export interface RegisteredPlugin extends Omit<Plugin, 'functions' | 'filters'> {
  readonly functions: Iterable<KernelFunction> | Readonly<Record<string, KernelFunction>>;
  readonly filters?: readonly (FilterInput | FilterOfAnyState)[];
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
export const PLUGIN: ListToken<RegisteredPlugin | KernelFunction> = Symbol.for(`${PREFIX}PLUGIN`);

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
