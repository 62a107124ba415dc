import { expect } from '@jest/globals';
import { ChatHistory, Kernel, kernelFunction } from 'kernel-filters';
import { scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';

/** A reply that calls these tools. Each is a name, or a whole call. */
export const calls = (...toolCalls) => ({
  toolCalls: toolCalls.map((call) => (typeof call === 'string' ? { name: call } : call)),
});

export const tool = (name, execute, options = {}) => kernelFunction({ name, execute, ...options });

/** A kernel with the tools `a`, `b`, `c` and `math-double`. `ran` lists those that ran. */
export function setup(script = ['answer']) {
  const model = scriptedModel(script);
  const kernel = new Kernel({ model });
  const ran = [];
  for (const name of ['a', 'b', 'c']) {
    kernel.addFunction(tool(name, () => (ran.push(name), `result ${name}`)));
  }
  const parameters = z.object({ n: z.number() });
  kernel.addPlugin('math', [
    tool('double', ({ n }) => (ran.push('double'), 2 * n), { parameters }),
  ]);
  return { kernel, model, ran, history: new ChatHistory() };
}

/** A filter of any stage that notes its entry and exit, and does not hold a stream. */
export const logging = (log, name) => async (context, next) => {
  context.allowStreaming?.();
  log.push(`${name}>`);
  await next(context);
  log.push(`<${name}`);
};

/** A filter that holds streamed text on purpose. */
export const holding = (filter) => (context, next) => (context.holdText?.(), filter(context, next));

export const everyStage = (method) => ({
  onFunctionInvocation: method,
  onPromptRender: method,
  onAutoFunctionInvocation: method,
  onChatCompletion: method,
});

export const roles = (messages) => [...messages].map(({ role }) => role);
export const contents = (messages) => [...messages].map(({ content }) => content);
export const results = (messages) => contents([...messages].filter(({ role }) => role === 'tool'));
export const coded = (code, message = '') => ({ code, message: expect.stringMatching(message) });
export const never = () => new Promise(() => {});

export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

/** Checked apart from the product's own check: one result for each call, in order, straight after it. */
export function expectValid(history) {
  const { messages } = history;
  const expected = messages.flatMap((message) =>
    message.role === 'tool' ? [] : [undefined, ...(message.toolCalls ?? []).map(({ id }) => id)],
  );
  expect(messages.map(({ toolCallId }) => toolCallId)).toEqual(expected);
  const ids = expected.filter(Boolean);
  expect(new Set(ids).size).toBe(ids.length);
}
