import type {
  AnyContext,
  AutoFunctionInvocationContext,
  FunctionInvocationContext,
  PromptRenderContext,
} from 'kernel-filters';
import { FunctionResult } from './function-result.js';
import { KernelHookEvent, TAKE_OVER } from './hook-event.js';
import type { HookFunction } from './hook-function.js';
import { KernelArguments } from './kernel-arguments.js';

/** An event about one call of a function. */
abstract class FunctionEvent<T, Context extends AnyContext> extends KernelHookEvent<Context> {
  readonly #function: HookFunction<T>;
  #arguments: KernelArguments | undefined;

  /** Without `args`, an event that a hook returns keeps the call's arguments. */
  constructor(fn: HookFunction<T>, args?: KernelArguments) {
    super();
    this.#function = fn;
    this.#arguments = args;
  }

  getFunction(): HookFunction<T> {
    return this.#function;
  }

  getArguments(): KernelArguments {
    this.#arguments ??= new KernelArguments();
    return this.#arguments;
  }

  [TAKE_OVER](previous: FunctionEvent<T, Context>): string | undefined {
    this.#arguments ??= previous.#arguments;
    if (!(this.#arguments instanceof KernelArguments)) {
      return 'gave arguments that are not a KernelArguments';
    }
    // The other function would run without its own filters.
    if (this.#function?.function !== previous.#function.function) return 'swapped the function';
    return undefined;
  }
}

/**
 * A function is about to run. Changed arguments are validated again.
 *
 * @example event.getArguments().set('tenant', event.context.state.tenant);
 */
export class FunctionInvokingEvent<T = unknown> extends FunctionEvent<
  T,
  FunctionInvocationContext
> {}

/**
 * A function has given its result.
 *
 * @example return new FunctionInvokedEvent(event.getFunction(), event.getArguments(), new FunctionResult('…'));
 */
export class FunctionInvokedEvent<T = unknown> extends FunctionEvent<T, FunctionInvocationContext> {
  result: FunctionResult<T>;

  constructor(fn: HookFunction<T>, args: KernelArguments, result: FunctionResult<T>) {
    super(fn, args);
    this.result = result;
  }

  override [TAKE_OVER](previous: FunctionEvent<T, FunctionInvocationContext>): string | undefined {
    if (!(this.result instanceof FunctionResult)) {
      return 'gave a result that is not a FunctionResult';
    }
    return super[TAKE_OVER](previous);
  }
}

/**
 * A call has thrown. A new `error` takes the place of the work's, but never of a filter's.
 *
 * @example event.error = new ToolError('The shop is down. Try again tomorrow.');
 */
export class FunctionFailedEvent<T = unknown> extends FunctionEvent<T, FunctionInvocationContext> {
  error: unknown;

  constructor(fn: HookFunction<T>, args: KernelArguments, error: unknown) {
    super(fn, args);
    this.error = error;
  }
}

/**
 * A template is about to be rendered. The arguments are its variables.
 *
 * @example event.getArguments().set('style', 'Seinfeld');
 */
export class PromptRenderingEvent extends FunctionEvent<unknown, PromptRenderContext> {}

/**
 * A template has been rendered.
 *
 * @example event.setPrompt(`${event.getPrompt()}\nBe brief.`);
 */
export class PromptRenderedEvent extends FunctionEvent<unknown, PromptRenderContext> {
  #prompt: string;

  constructor(fn: HookFunction, args: KernelArguments, prompt: string) {
    super(fn, args);
    this.#prompt = prompt;
  }

  getPrompt(): string {
    return this.#prompt;
  }

  setPrompt(prompt: string): void {
    this.#prompt = prompt;
  }

  override [TAKE_OVER](previous: FunctionEvent<unknown, PromptRenderContext>): string | undefined {
    if (typeof this.#prompt !== 'string') return 'gave a prompt that is not a string';
    return super[TAKE_OVER](previous);
  }
}

/**
 * The model has asked for a tool, with valid arguments.
 *
 * @example if (event.functionName === 'orders-refund') event.context.block('Refunds are closed.');
 */
export class PreToolCallEvent extends FunctionEvent<unknown, AutoFunctionInvocationContext> {
  /** The full name. */
  readonly functionName: string;

  constructor(functionName: string, args: KernelArguments, fn: HookFunction) {
    super(fn, args);
    this.functionName = functionName;
  }
}
