import { times } from '../lib/task.mjs';
import { agent } from '../lib/workloads.mjs';

/** Each maker gives `count` layers that read the function's name, and tell `note`. */
const LAYERS = {
  filters: async (count, note) =>
    times(count, () => async (context, next) => {
      note(context.function.name);
      await next(context);
    }),
  hooks: (count, note) => hookSet(count, (event) => void note(event.getFunction().getName())),
  'async hooks': (count, note) =>
    hookSet(count, async (event) => void note(event.getFunction().getName())),
};

async function hookSet(count, execute) {
  const { FunctionInvokedHook, FunctionInvokingHook, KernelHooks } = await import(
    'kernel-filters/hooks'
  );
  const classes = [FunctionInvokingHook, FunctionInvokedHook].map(
    (Base) =>
      class extends Base {
        execute = execute;
      },
  );
  return [new KernelHooks(times(count, (i) => new classes[i % 2]()))];
}

const contenders = (make) =>
  Object.fromEntries(Object.entries(LAYERS).map(([name, layers]) => [name, make(layers)]));

const targets = ['hooks', 'async hooks'].map((of) => ({ of, to: 'filters', atMost: 2 }));

export default [
  {
    name: 'invoke10',
    title: 'One native call under 10 class hooks or 10 plain filters',
    warmUps: 5,
    contenders: contenders((layers) => async () => {
      const { Kernel, kernelFunction } = await import('kernel-filters');
      let seen = 0;
      const kernel = new Kernel({ filters: await layers(10, () => seen++) });
      const fn = kernelFunction({ name: 'one', execute: () => 1 });
      return async () => {
        seen = 0;
        if ((await kernel.invoke(fn)).value !== 1 || seen !== 10) throw new Error('Wrong run');
      };
    }),
    targets,
  },
  {
    name: 'agent5',
    title: '5 rounds of 3 calls under 10 class hooks or 10 plain filters',
    contenders: contenders((layers) =>
      agent('kernel-filters', 5, {
        toolLayers: 0,
        configure: async (kernel) => kernel.filters.push(...(await layers(10, () => {}))),
      }),
    ),
    targets,
  },
];
