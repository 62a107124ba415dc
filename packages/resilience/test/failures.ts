import { Kernel, kernelFunction, ModelError } from 'kernel-filters';

export const overloaded = (details = {}) =>
  new ModelError('Overloaded', { retryable: true, status: 503, ...details });
export const fails = (error = overloaded()) => ({ error });
export const hangs = () => new Promise(() => {});
export const calls = (name) => ({ toolCalls: [{ name }] });

export function kernelWith(model, filters, tools = {}) {
  const kernel = new Kernel({ model });
  kernel.filters.push(...filters);
  for (const [name, execute] of Object.entries(tools)) {
    kernel.addFunction(kernelFunction({ name, execute }));
  }
  return kernel;
}
