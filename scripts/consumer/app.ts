import assert from 'node:assert/strict';
import { Kernel, kernelFunction } from 'kernel-filters';
import { OpenAIChat } from 'kernel-filters/openai';
import { piiFilter } from 'kernel-filters/pii';
import { startTestServer } from 'kernel-filters/testing';
import OpenAI from 'openai';
import { z } from 'zod';

async function main(): Promise<void> {
  const server = await startTestServer([{ toolCalls: [{ name: 'double', arguments: { n: 21 } }] }]);
  const client = new OpenAI({ baseURL: server.baseURL, apiKey: 'test' });
  const kernel = new Kernel({ model: new OpenAIChat({ client, model: 'test' }) });
  const parameters = z.object({ n: z.number() });
  kernel.addFunction(kernelFunction({ name: 'double', parameters, execute: ({ n }) => 2 * n }));
  kernel.filters.push(piiFilter());
  kernel.autoFunctionInvocationFilters.push(async (context, next) => {
    await next(context);
    context.terminate = true;
  });
  const { status, value } = await kernel.chat('Double 21 for someone@example.com');
  await server.close();
  assert.deepEqual([status, value], ['terminated', 42]);
  assert.doesNotMatch(JSON.stringify(server.requests), /someone@/);
}

void main();
