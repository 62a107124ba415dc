import {
  isRecord,
  type Kernel,
  KernelError,
  type KernelFunction,
  type PluginOptions,
} from 'kernel-filters';
import { nameInErrors, refusePromise, resolve } from './registration.js';
import { PLUGIN, type RegisteredPlugin } from './tokens.js';
import type { ContainerChain } from './tsyringe-internals.js';

function addPlugin(kernel: Kernel, given: unknown): void {
  if (isRecord(given) && 'fullName' in given) {
    kernel.addFunction(given as unknown as KernelFunction);
    return;
  }
  const { name, functions, filters } = (given ?? {}) as Partial<RegisteredPlugin>;
  if (typeof name !== 'string' || typeof functions !== 'object' || !functions) {
    throw new KernelError(
      'invalid-registration',
      typeof given === 'function'
        ? 'Register a class as { useClass }, and a function that makes a plugin as { useFactory }.'
        : 'A plugin is { name, functions, filters? }, or one function made by kernelFunction().',
    );
  }
  refusePromise(functions, () => '"functions"');
  // A class has other members too, so only the slip that would switch a guard off is refused.
  if (filters === undefined && 'filter' in (given as object)) {
    throw new KernelError(
      'invalid-registration',
      'Name the plugin\'s "filter" "filters", as an array.',
    );
  }
  const list = Symbol.iterator in functions ? [...functions] : Object.values(functions);
  kernel.addPlugin(name, list, { filters } as PluginOptions);
}

export function addPlugins(kernel: Kernel, chain: ContainerChain): void {
  for (const entry of chain.registrations([PLUGIN]).flat()) {
    const plugins = [resolve(entry)].flat();
    nameInErrors(entry, () => plugins.forEach((plugin) => addPlugin(kernel, plugin)));
  }
}
