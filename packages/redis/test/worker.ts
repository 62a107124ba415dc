// One of several processes on one Redis. Each message is a job, and each reply its report.
import { setTimeout as sleep } from 'node:timers/promises';
import { Kernel, kernelFunction } from 'kernel-filters';
import { approvalFilter, budgetFilter, rateLimitFilter } from 'kernel-filters/governance';
import { redisStore } from 'kernel-filters/redis';
import { scriptedModel } from 'kernel-filters/testing';
import { createClient } from 'redis';
import { z } from 'zod';

const [url, prefix] = process.argv.slice(2);
const client = await createClient({ url }).connect();
const store = redisStore(client, { prefix, timeoutMs: 20_000 });
const FILTERS = { approvalFilter, budgetFilter, rateLimitFilter };

async function work({ filter, options, chats = [], snapshots = [] }) {
  const refunds = [];
  const model = scriptedModel(async ({ messages }) => {
    await sleep(Math.random() * 3);
    const usage = { inputTokens: 60, outputTokens: 40 };
    if (messages.length > 1) return { text: 'Done.', usage };
    return { toolCalls: [{ name: 'refund', arguments: { id: messages[0].content } }], usage };
  });
  const kernel = new Kernel({ model, filters: [FILTERS[filter]({ ...options, store })] });
  const parameters = z.object({ id: z.string() });
  kernel.addFunction(
    kernelFunction({ name: 'refund', parameters, execute: ({ id }) => refunds.push(id) }),
  );
  const state = { user: 'ann' };
  const runs = [
    ...chats.map((id) => kernel.chat(id, { state })),
    ...snapshots.map((snapshot) =>
      kernel.resume(snapshot, { [snapshot.pending[0].id]: true }, { state }),
    ),
  ];
  const results = await Promise.all(runs.map((run) => run.catch(({ code }) => ({ code }))));
  return { refunds, results, requests: model.requests.length };
}

process.on('message', (job) => void work(job).then((report) => process.send(report)));
process.on('disconnect', () => client.destroy());
process.send('ready');
