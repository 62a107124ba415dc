import type { Usage } from 'kernel-filters';

/**
 * What is known about a result besides its value.
 *
 * @example const tokens = event.result.metadata.getUsage()?.outputTokens ?? 0;
 */
export class FunctionResultMetadata {
  readonly #usage: Usage | undefined;
  readonly #createdAt = Date.now();

  constructor(usage?: Usage) {
    this.#usage = usage;
  }

  /** `undefined` for a native function. */
  getUsage(): Usage | undefined {
    return this.#usage;
  }

  /** In milliseconds since 1970. */
  getCreatedAt(): number {
    return this.#createdAt;
  }
}

/**
 * A function's value, as hooks read and replace it.
 *
 * @example event.result = new FunctionResult(event.result.result.trim(), event.result.metadata);
 */
export class FunctionResult<T = unknown> {
  readonly result: T;
  readonly metadata: FunctionResultMetadata;

  constructor(result: T, metadata = new FunctionResultMetadata()) {
    this.result = result;
    this.metadata = metadata;
  }
}
