import { Kernel, kernelFunction } from 'kernel-filters';
import { shellHooksFilter } from 'kernel-filters/shell-hooks';
import { project } from './project.js';

export const tool = (name, metadata = {}) =>
  kernelFunction({ name, metadata, execute: () => 'ran' });

/** A filter with one guard that never reads its input, so that matching alone decides. */
export async function guard(entry, event = 'PreToolUse', options = {}) {
  const folder = project({
    'hooks.json': { hooks: { [event]: [{ ...entry, command: 'exit 2' }] } },
  });
  return shellHooksFilter(await folder.load(), options);
}

export function firesOn(entry, event) {
  let filter;
  return async (args, name = 'Bash') => {
    const kernel = new Kernel({ filters: [await (filter ??= guard(entry, event))] });
    return (await kernel.invoke(tool(name), args)).status === 'blocked';
  };
}
