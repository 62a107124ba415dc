import { expect, test } from '@jest/globals';
import { Kernel, kernelFunction, selectFunctions } from 'kernel-filters';

const payouts = selectFunctions(['bank-pay*'], 'the guard');

function guardedBank(argumentOf) {
  const guard = (context, next) =>
    payouts.matches(argumentOf(context)) ? context.block('No.') : next();
  const functions = ['payout', 'balance'].map((name) => kernelFunction({ name, execute: () => 1 }));
  return new Kernel({ filters: [guard] }).addPlugin('bank', functions);
}

test.each([
  ['the function', (context) => context.function],
  ['its full name', (context) => context.function.fullName],
])('a selector matches by %s', async (_, argumentOf) => {
  const kernel = guardedBank(argumentOf);
  expect((await kernel.invoke('bank-payout')).status).toBe('blocked');
  expect((await kernel.invoke('bank-balance')).status).toBe('completed');
});

test.each([
  ['the context', (context) => context],
  ['nothing', () => undefined],
])('a selector that is given %s fails closed', async (_, argumentOf) => {
  const calling = guardedBank(argumentOf).invoke('bank-payout');
  await expect(calling).rejects.toMatchObject({ code: 'invalid-arguments' });
});
