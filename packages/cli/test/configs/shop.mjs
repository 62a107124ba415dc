// The message picks what the model does.
import { Kernel, kernelFunction, textOf } from 'kernel-filters';
import { approvalFilter } from 'kernel-filters/governance';
import { scriptedModel } from 'kernel-filters/testing';

const call = (name) => ({ toolCalls: [{ name }] });

function reply({ messages }) {
  const { role, content } = messages.at(-1);
  const text = textOf(content);
  if (role === 'tool') return `Tool said: ${text}`;
  if (['refund', 'whoami', 'hang', 'finish'].includes(text)) return call(text);
  if (text === 'fail') return { text: 'Half an', error: new Error('Down \u001b[2J') };
  if (text === 'evil') return { text: ['a\u001b', '[2Jb\r\n\u009b\u202e\u0007\tc'] };
  if (text === 'recall') return `Recall: ${messages.map((message) => message.content).join('|')}`;
  if (text === 'flood') return { text: Array(20_000).fill('a line of text\n') };
  return `Echo: ${text}`;
}

export const kernel = new Kernel({ model: scriptedModel(reply) });
const tools = {
  refund: () => 'refunded',
  whoami: (_, { state }) => `${state.user} of ${state.tenant}`,
  hang: () => new Promise(() => process.stderr.write('hanging\n')),
  finish: () => ({ ticket: 1 }),
};
for (const [name, execute] of Object.entries(tools)) {
  kernel.addFunction(kernelFunction({ name, execute }));
}
kernel.filters.push(approvalFilter({ tools: ['refund'] }), {
  name: 'guard',
  onPromptRender: (context, next) =>
    context.arguments.message === 'forbidden' ? context.block('Not here.') : next(),
  onAutoFunctionInvocation: async (context, next) => {
    await next();
    context.terminate = context.function.name === 'finish';
  },
});

export const options = { state: { user: 'ada', tenant: 'acme' } };

// Like an open connection, this would keep the process alive.
setInterval(() => {}, 1000);
