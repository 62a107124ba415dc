/** One request: a kernel with a guard of its own, and one call through it. */
const request = (functionCount, filterCount, how) => async () => {
  const { Kernel, kernelFunction } = await import('kernel-filters');
  const { createKernel, FILTER, PLUGIN } = await import('kernel-filters/di');
  const { container } = await import('tsyringe');
  const plugins = Array.from({ length: functionCount / 10 }, (_, plugin) => ({
    name: `p${plugin}`,
    functions: Array.from({ length: 10 }, (_, i) =>
      kernelFunction({ name: `f${i}`, execute: () => i }),
    ),
  }));
  const pass = () => ({
    async onFunctionInvocation(context, next) {
      await next(context);
    },
  });
  const filters = Array.from({ length: filterCount }, pass);
  for (const useValue of plugins) container.register(PLUGIN, { useValue });
  for (const useValue of filters) container.register(FILTER, { useValue });
  const kernelFor = {
    container: (guard) =>
      createKernel(container.createChildContainer().register(FILTER, { useValue: guard })),
    byHand(guard) {
      const kernel = new Kernel({ filters: [...filters, guard] });
      for (const { name, functions } of plugins) kernel.addPlugin(name, functions);
      return kernel;
    },
  }[how];
  return async () => {
    const kernel = kernelFor(pass());
    const { value } = await kernel.invoke('p0-f7');
    if (value !== 7 || kernel.filters.length !== filterCount + 1) throw new Error('Wrong kernel');
  };
};

export default [
  [100, 20],
  [1000, 200],
].map(([functions, filters]) => ({
  name: `request${functions}`,
  title: `A kernel per request and one call: ${functions} functions, ${filters} filters`,
  warmUps: 10,
  contenders: {
    createKernel: request(functions, filters, 'container'),
    'new Kernel': request(functions, filters, 'byHand'),
  },
  targets: [{ of: 'createKernel', to: 'new Kernel' }],
}));
