import { agent } from '../lib/workloads.mjs';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Each maker gives `count` layers that read the function's name, and tell `note`. */
const LAYERS = {
  filters: async (count, note) =>
    times(count, () => async (context, next) => {
      note(context.function.name);
      await next(context);
    }),
  hooks: (count, note) => hookSets(1, count, note, false),
  'async hooks': (count, note) => hookSets(1, count, note, true),
  'a set for each hook': (count, note) => hookSets(count, 1, note, false),
};

async function hookSets(sets, size, note, isAsync) {
  const { FunctionInvokedHook, FunctionInvokingHook, KernelHooks } = await import(
    'kernel-filters/hooks'
  );
  const run = (event) => (note(event.getFunction().getName()), event);
  const execute = isAsync ? async (event) => run(event) : run;
  const classes = [FunctionInvokingHook, FunctionInvokedHook].map(
    (Base) =>
      class extends Base {
        execute = execute;
      },
  );
  return times(sets, (set) => new KernelHooks(times(size, (i) => new classes[(set + i) % 2]())));
}

const contenders = (make) =>
  Object.fromEntries(Object.entries(LAYERS).map(([name, layers]) => [name, make(layers)]));

/** The target is set for ten hooks. */
const targets = (count) =>
  Object.keys(LAYERS)
    .slice(1)
    .map((of) => ({ of, to: 'filters', atMost: count === 10 ? 2 : undefined }));

const invoke = (count) => ({
  name: `invoke${count}`,
  title: `One native call under ${count} class hooks or ${count} plain filters`,
  contenders: contenders((layers) => async () => {
    const { Kernel, kernelFunction } = await import('kernel-filters');
    let seen = 0;
    const kernel = new Kernel({ filters: await layers(count, () => seen++) });
    const fn = kernelFunction({ name: 'one', execute: () => 1 });
    return async () => {
      seen = 0;
      if ((await kernel.invoke(fn)).value !== 1 || seen !== count) throw new Error('Wrong run');
    };
  }),
  targets: targets(count),
});

export default [
  invoke(10),
  invoke(100),
  {
    name: 'agent5',
    title: '5 rounds of 3 calls under 10 class hooks or 10 plain filters',
    contenders: contenders((layers) =>
      agent('kernel-filters', 5, {
        toolLayers: 0,
        configure: async (kernel) => kernel.filters.push(...(await layers(10, () => {}))),
      }),
    ),
    targets: targets(10),
  },
];
