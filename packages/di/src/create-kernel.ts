import { type ChatModel, Kernel, KernelError, type KernelState } from 'kernel-filters';
import type { DependencyContainer } from 'tsyringe';
import { addFilters } from './add-filters.js';
import { addPlugins } from './add-plugins.js';
import { describe, resolve } from './registration.js';
import { CHAT_MODEL } from './tokens.js';
import { ContainerChain } from './tsyringe-internals.js';

function resolveModel(chain: ContainerChain): ChatModel | undefined {
  const entry = chain.registrations([CHAT_MODEL]).flat().at(-1);
  if (!entry) return undefined;
  const model = resolve(entry) as ChatModel | undefined;
  if (typeof model?.complete === 'function') return model;
  throw new KernelError(
    'invalid-registration',
    `${describe(entry)} is not a model. A model is { name, complete }, such as new OpenAIChat({ client, model }).`,
  );
}

/**
 * Makes a kernel from the model, plugins and filters of a container and all of its parents.
 *
 * @example const kernel = createKernel(container.createChildContainer().register(FILTER, TenantFilter));
 */
export function createKernel<State extends object = KernelState>(
  container: DependencyContainer,
): Kernel<State> {
  const chain = new ContainerChain(container);
  const kernel = new Kernel({ model: resolveModel(chain) });
  addPlugins(kernel, chain);
  addFilters(kernel, chain);
  return kernel as unknown as Kernel<State>;
}
