import type { CallbackHandlerMethods } from '@langchain/core/callbacks/base';
import type { CallbackManager, Callbacks } from '@langchain/core/callbacks/manager';

/** In a model run's metadata: its request goes through the filters. */
export const GUARDED = 'kernel_filters';

const MODEL_WATCH = 'kernel-filters-model-watch';

export function joinCallbacks(first?: Callbacks, second?: Callbacks): Callbacks | undefined {
  if (!first || !second) return first ?? second;
  const added = Array.isArray(second) ? second : second.handlers;
  return Array.isArray(first) ? [...first, ...added] : first.copy(added as never[], true);
}

/** Whether any handler of the app would hear of a run. */
export function hasListener(callbacks: Callbacks | undefined): boolean {
  const handlers = Array.isArray(callbacks) ? callbacks : (callbacks?.handlers ?? []);
  return handlers.some((handler) => Reflect.get(handler, 'name') !== MODEL_WATCH);
}

/** A handler that hears of each model which starts without the filters. If `onModel` throws, no request is sent. */
export function modelWatch(onModel: (graphNode: string) => void): CallbackHandlerMethods {
  const onStart = (...args: unknown[]): void => {
    const metadata = args[6] as Record<string, unknown> | undefined;
    if (!metadata?.[GUARDED]) onModel(String(metadata?.langgraph_node));
  };
  const handler = {
    name: MODEL_WATCH,
    awaitHandlers: true,
    raiseError: true,
    copy: () => handler,
    handleChatModelStart: onStart,
    handleLLMStart: onStart,
  };
  return handler;
}

/**
 * The callbacks for what a tool calls. Unless the tool `showsProgress`, the app's handlers get its
 * custom events alone: a model or a retriever inside it would show the result before any filter.
 */
export function callbacksInsideTool(
  child: CallbackManager,
  showsProgress: boolean,
): CallbackManager {
  const handlers = child.handlers.flatMap((handler) => {
    if (handler.name === MODEL_WATCH) return [];
    if (showsProgress || handler.name === 'langchain_tracer') return handler;
    if (!handler.handleCustomEvent) return [];
    const { name, awaitHandlers, raiseError, ignoreCustomEvent } = handler;
    const handleCustomEvent = handler.handleCustomEvent.bind(handler);
    return {
      name,
      awaitHandlers,
      raiseError,
      ignoreCustomEvent,
      handleCustomEvent,
    } as typeof handler;
  });
  child.setHandlers(handlers);
  return child;
}
