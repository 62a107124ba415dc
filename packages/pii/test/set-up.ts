import { ChatHistory, Kernel, kernelFunction, textOf } from 'kernel-filters';
import { piiFilter } from 'kernel-filters/pii';
import { scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';

export const ANN = 'ann@example.com';
export const BOB = 'bob@example.org';
export const SSN = '536-90-4399';

/** A script step that repeats the last message as the model saw it. */
export const echo = ({ messages }) => textOf(messages.at(-1).content);
export const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
export const reload = (history) => ChatHistory.fromJSON(JSON.parse(JSON.stringify(history)));

/** A kernel with the filter and two tools: `send` takes an address, and `read` returns `data`. */
export function setUp(script, options = {}, data: unknown = 'nothing') {
  const model = scriptedModel(script);
  const kernel = new Kernel({ model, filters: [piiFilter(options)] });
  const sent = [];
  const parameters = z.object({ to: z.email(), body: z.string().optional() });
  kernel.addFunction(
    kernelFunction({ name: 'send', parameters, execute: (args) => (sent.push(args), 'sent') }),
  );
  kernel.addFunction(kernelFunction({ name: 'read', execute: () => data }));
  return {
    kernel,
    model,
    sent,
    history: new ChatHistory(),
    wire: () => JSON.stringify(model.requests),
    /** The contents of the last request. */
    seen: () => model.requests.at(-1).messages.map(({ content }) => content),
  };
}
