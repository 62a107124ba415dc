// Semantic Kernel's three kinds of filter, in TypeScript: logging, a safe prompt and early termination.
import assert from 'node:assert/strict';
import {
  type AutoFunctionInvocationContext,
  type Filter,
  type FunctionInvocationContext,
  Kernel,
  kernelFunction,
  type Next,
  type PromptRenderContext,
} from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';
import { type Logger, pino } from 'pino';

class LoggingFilter implements Filter {
  constructor(private readonly logger: Logger) {}

  async onFunctionInvocation(context: FunctionInvocationContext, next: Next): Promise<void> {
    context.allowStreaming();
    this.logger.info('Invoking: %s', context.function.fullName);
    await next(context);
    this.logger.info('Executed: %s', context.function.fullName);
  }
}

class SafePromptFilter implements Filter {
  async onPromptRender(context: PromptRenderContext, next: Next): Promise<void> {
    await next(context);
    context.renderedPrompt = 'Safe and sanitized prompt.';
  }
}

class EarlyTerminationFilter implements Filter {
  async onAutoFunctionInvocation(
    context: AutoFunctionInvocationContext,
    next: Next,
  ): Promise<void> {
    await next(context);
    if (context.result.value === 'desired result') context.terminate = true;
  }
}

const log: string[] = [];
const logger = pino({}, { write: (line) => log.push((JSON.parse(line) as { msg: string }).msg) });
const model = scriptedModel([{ toolCalls: [{ name: 'search-find' }, { name: 'search-more' }] }]);

const kernel = new Kernel({ model }).addPlugin('search', [
  kernelFunction({ name: 'find', execute: () => 'desired result' }),
  kernelFunction({ name: 'more', execute: () => 'never reached' }),
]);
kernel.functionInvocationFilters.push(new LoggingFilter(logger));
kernel.promptRenderFilters.push(new SafePromptFilter());
kernel.autoFunctionInvocationFilters.push(new EarlyTerminationFilter());

const result = await kernel.chat('An unsafe prompt');

assert.deepEqual([result.status, result.value], ['terminated', 'desired result']);
assert.deepEqual(
  model.requests.map(({ messages }) => messages),
  [[{ role: 'user', content: 'Safe and sanitized prompt.' }]],
);
assert.deepEqual(log, [
  'Invoking: chat',
  'Invoking: search-find',
  'Executed: search-find',
  'Executed: chat',
]);
console.log([...log, `${result.status}: ${String(result.value)}`].join('\n'));
