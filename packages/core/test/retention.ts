// Prints whether a finished run's history outlives it, when its code has started timers that go on.
import { setTimeout as sleep } from 'node:timers/promises';
import { ChatHistory, Kernel, kernelFunction } from 'kernel-filters';

const nothing = () => {};
const startTimer = () => void setInterval(nothing, 60_000).unref();

async function complete({ messages }) {
  startTimer();
  const toolCalls = messages.length === 1 ? [{ id: '1', name: 'f', arguments: '{}' }] : undefined;
  return { message: { role: 'assistant', content: 'text', toolCalls }, finishReason: 'stop' };
}

function filter(context, next) {
  startTimer();
  return next(context);
}

const kernel = new Kernel({ model: { name: 'model', complete } });
kernel.addFunction(kernelFunction({ name: 'f', execute: startTimer }));
kernel.filters.push(filter, { onChatCompletion: filter, onAutoFunctionInvocation: filter }, filter);

async function historyAfter(run) {
  const history = new ChatHistory();
  await run(history);
  return new WeakRef(history);
}

const histories = [
  await historyAfter((history) => kernel.chat('hi', { history })),
  await historyAfter((history) => kernel.run(startTimer, { history })),
];
await sleep(10);
globalThis.gc();
console.log(histories.map((history) => (history.deref() ? 'kept' : 'freed')).join());
