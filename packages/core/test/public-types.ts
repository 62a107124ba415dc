// Compiled, never run: each line pins what the type checker accepts or refuses.
import {
  type ExecuteContext,
  type Filter,
  Kernel,
  kernelFunction,
  promptFunction,
} from 'kernel-filters';
import { z } from 'zod';

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(same: Same<Actual, Expected>): void;
};

interface Shop {
  plan: 'free' | 'paid';
}

declare const builtIn: Filter;

const refund = kernelFunction({
  name: 'refund',
  parameters: z.object({ id: z.string(), amount: z.number().default(0) }),
  execute: async ({ id, amount }) => (typeOf(amount).is<number>(true), { id }),
});
const plan = kernelFunction({
  name: 'plan',
  execute: (_, { state }: ExecuteContext<Shop>) => state.plan,
});
const rate = promptFunction({
  name: 'rate',
  template: '{{$text}}',
  output: z.object({ stars: z.number() }),
});

const kernel = new Kernel<Shop>({ filters: [builtIn] }).addPlugin('shop', [refund, plan, rate]);
kernel.filters.push(builtIn);
kernel.chatCompletionFilters.push(builtIn);

kernel.filters.push(async (context, next) => {
  typeOf(context.state.plan).is<'free' | 'paid'>(true);
  // @ts-expect-error Only auto-function-invocation filters can terminate.
  context.terminate = true;
  await next(context);
});
kernel.filters.push({
  async onPromptRender(context, next) {
    await next();
    typeOf(context.renderedPrompt).is<string>(true);
  },
});
kernel.autoFunctionInvocationFilters.push(async (context, next) => {
  await next(context);
  context.terminate = context.state.plan === 'free';
  typeOf(context.result.value).is<unknown>(true);
});

const refunded = await kernel.invoke(
  refund,
  { id: '7' },
  { state: { plan: 'paid' }, filters: [builtIn] },
);
if (refunded.status === 'completed') typeOf(refunded.value).is<{ id: string }>(true);
if (refunded.status === 'blocked') typeOf(refunded.reason).is<string>(true);
const rated = await kernel.invokeStream(rate, { text: 'Good' }).result;
if (rated.status === 'completed') typeOf(rated.value.stars).is<number>(true);
await kernel.invoke(plan);
await kernel.invoke('shop.refund', { id: '7' });
for (const fn of kernel.functions) await kernel.invoke(fn, {});

// @ts-expect-error The id is a string.
await kernel.invoke(refund, { id: 7 });
// @ts-expect-error The id is required.
await kernel.invoke(refund);
// @ts-expect-error The state is typed.
await kernel.chat('hi', { state: { plan: 'gold' } });
