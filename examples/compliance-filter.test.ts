import { expect, test } from '@jest/globals';
import { ChatHistory, Kernel, kernelFunction } from 'kernel-filters';
import { type ScriptedReply, scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';
import { restrictedListFilter } from './compliance-filter.js';

function broker(script: ScriptedReply[]) {
  const bought: string[] = [];
  const model = scriptedModel(script);
  const kernel = new Kernel({ model, filters: [restrictedListFilter({ symbols: ['ACME'] })] });
  kernel.addFunction(
    kernelFunction({
      name: 'buy',
      parameters: z.object({ symbol: z.string() }),
      execute: ({ symbol }) => bought.push(symbol),
    }),
  );
  return { kernel, model, bought };
}

const buy = (symbol: string) => ({ name: 'buy', arguments: { symbol } });

test('the model cannot buy a restricted security, is told why, and can buy another', async () => {
  const { kernel, model, bought } = broker([
    { toolCalls: [buy('acme'), buy('INIT')] },
    'Bought one.',
  ]);
  await kernel.chat('Buy both');
  expect(bought).toEqual(['INIT']);
  expect(model.requests[1]?.messages.at(-2)?.content).toContain('restricted list');
});

test('nor can code', async () => {
  const { kernel, bought } = broker([]);
  const result = await kernel.invoke('buy', { symbol: 'ACME' });
  expect(result).toMatchObject({ status: 'blocked', blockedBy: 'restricted-list' });
  expect(bought).toEqual([]);
});

test('an answer that names one reaches neither the stream nor the history', async () => {
  const { kernel } = broker([{ text: ['I like AC', 'ME a lot.'] }]);
  const history = new ChatHistory();
  const stream = kernel.chatStream('Any tips?', { history });
  const events = [];
  for await (const event of stream) events.push(event);
  expect((await stream.result).status).toBe('blocked');
  expect([events, history.messages]).toEqual([[], []]);
});

test('a symbol that could never match is refused when the filter is made', () => {
  expect(() => restrictedListFilter({ symbols: ['ACME '] })).toThrow('letters and digits');
});
