import { type ChatModel, valueToText } from 'kernel-filters';
import { traceFilter } from 'kernel-filters/observability';
import { OpenAIChat } from 'kernel-filters/openai';
import { type RequestBody, startTestServer } from 'kernel-filters/testing';
import OpenAI from 'openai';
import { providerModel } from '../provider-model.js';
import { paint, print, safeJson, safeLine } from '../terminal.js';
import { createSupportAgent, QUESTION } from './agent.js';

export interface DemoOptions {
  readonly model?: string;
  readonly traceHtml?: string;
}

const CAST = `Five filters wrap a support agent:
  OnionFilter  from a DI container   draws the stages below
  houseRules   pushed on a list      rewrites the prompt
  refundLimit  pushed on a list      blocks refunds over $100
  handOver     pushed on a list      ends the tool loop once a person takes over
  piiFilter    built in              hides personal data from the model`;

const MAX_TOOL_ROUNDS = 6;

const call = (name: string, args: Record<string, unknown>) => ({
  toolCalls: [{ name: `orders-${name}`, arguments: { order: 'A-17', ...args } }],
});

/** Like a real model, the script knows only the name and the address that came over the wire. */
function customerIn({ messages }: RequestBody): Record<string, unknown> {
  const question = messages?.find(({ role }) => role === 'user')?.content;
  const [, name, email] = /I am (.+), (\S+)\./.exec(valueToText(question)) ?? [];
  return { name, email };
}

const SCRIPT = [
  call('lookup', {}),
  call('refund', { amount: 240 }),
  (request: RequestBody) => call('escalate', customerIn(request)),
];

export async function demo(options: DemoOptions): Promise<void> {
  if (options.model !== undefined) return perform(providerModel(options.model), options);
  const server = await startTestServer(SCRIPT);
  try {
    // The address is given, so nothing in the environment can send this to a provider.
    const client = new OpenAI({ baseURL: server.baseURL, apiKey: 'demo' });
    print('The model is scripted: the openai SDK talks HTTP to a server in this process.');
    print(paint('dim', 'For a real one, set OPENAI_API_KEY and add --model <name>.\n'));
    await perform(new OpenAIChat({ client, model: 'scripted' }), options);
  } finally {
    await server.close();
  }
}

async function perform(model: ChatModel, { traceHtml }: DemoOptions): Promise<void> {
  const { kernel, shop, narrator } = createSupportAgent(model, print);
  if (traceHtml) {
    kernel.filters.push(traceFilter({ content: true, onTrace: (trace) => trace.save(traceHtml) }));
  }
  print(`${CAST}\n\n${paint('bold', 'Customer:')} ${QUESTION}\n`);

  const result = await kernel.chat(QUESTION, { maxToolRounds: MAX_TOOL_ROUNDS });

  const answer = result.status === 'blocked' ? result.reason : valueToText(result.value);
  print(`\n${paint('bold', 'Agent:')} ${safeLine(answer)}`);
  const { refunded } = shop.order('A-17');
  const tickets = shop.tickets.length;
  print(paint('dim', `Status: ${result.status}. Refunded: $${refunded}. Tickets: ${tickets}.`));
  for (const ticket of shop.tickets) {
    print(`\n${paint('cyan', 'The model saw')}  ${safeLine(narrator.questionSeen)}`);
    print(`${paint('cyan', 'The tool got')}   ${safeJson(ticket)}`);
  }
  if (traceHtml) print(paint('dim', `The waterfall is in ${safeLine(traceHtml)}.`));
}
