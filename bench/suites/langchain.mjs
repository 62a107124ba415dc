import assert from 'node:assert/strict';
import { times } from '../lib/task.mjs';

const sentence = (i) =>
  `Order ${i} left the warehouse on time, and its parcel is with the carrier. `;

/** OpenAI's API in memory: `rounds` tool calls, and then an answer of `pieces` pieces. */
function provider(rounds, pieces) {
  return async (_, { body }) => {
    const { messages, stream } = JSON.parse(body);
    const done = messages.filter(({ role }) => role === 'tool').length;
    const call = {
      index: 0,
      id: `call_${done}`,
      type: 'function',
      function: { name: 'look', arguments: `{"order":${done}}` },
    };
    const isAnswer = done === rounds;
    const finish_reason = isAnswer ? 'stop' : 'tool_calls';
    const head = { id: `reply_${done}`, model: 'bench' };
    if (!stream) {
      const said = isAnswer
        ? { content: 'word '.repeat(pieces) }
        : { content: '', tool_calls: [call] };
      return Response.json({
        ...head,
        choices: [{ index: 0, message: { role: 'assistant', ...said }, finish_reason }],
      });
    }
    const deltas = isAnswer
      ? times(pieces, () => ({ content: 'word ' }))
      : [{ tool_calls: [call] }];
    const choices = [
      { delta: { role: 'assistant' } },
      ...deltas.map((delta) => ({ delta })),
      { delta: {}, finish_reason },
    ];
    const events = choices.map(
      (choice) => `data: ${JSON.stringify({ ...head, choices: [{ index: 0, ...choice }] })}\n\n`,
    );
    return new Response(`${events.join('')}data: [DONE]\n\n`);
  };
}

const turn =
  ({ rounds, earlier, pieces, isStreamed }, makeFilters) =>
  async () => {
    for (const name of Object.keys(process.env)) {
      if (/^LANG(SMITH|CHAIN)_/.test(name)) delete process.env[name];
    }
    const langchain = await import('langchain');
    const { ChatOpenAI } = await import('@langchain/openai');
    const { z } = await import('zod');
    const { Kernel } = await import('kernel-filters');
    const { wrapLangChain } = await import('kernel-filters/langchain');
    const { createAgent } = makeFilters
      ? wrapLangChain(langchain, new Kernel({ filters: await makeFilters() }))
      : langchain;
    const configuration = { baseURL: 'http://127.0.0.1:9/v1', fetch: provider(rounds, pieces) };
    const agent = createAgent({
      model: new ChatOpenAI({ model: 'bench', apiKey: 'none', configuration }),
      tools: [
        langchain.tool(({ order }) => sentence(order), {
          name: 'look',
          schema: z.object({ order: z.number() }),
        }),
      ],
    });
    const messages = times(earlier + 1, (i) => ({
      role: i % 2 ? 'assistant' : 'user',
      content: `${sentence(i)}ann@example.org`,
    }));
    const config = { recursionLimit: 1000 };
    return async () => {
      let text = '';
      if (isStreamed) {
        const stream = await agent.stream({ messages }, { ...config, streamMode: 'messages' });
        for await (const [chunk] of stream) if (chunk.type === 'ai') text += chunk.text;
      } else {
        text = (await agent.invoke({ messages }, config)).messages.at(-1).text;
      }
      assert.equal(text, 'word '.repeat(pieces));
    };
  };

const masking = async () => [(await import('kernel-filters/pii')).piiFilter()];

const SIZES = [
  { rounds: 3, earlier: 10, pieces: 100 },
  { rounds: 30, earlier: 100, pieces: 1000 },
];

export default SIZES.flatMap((size) =>
  [false, true].map((isStreamed) => {
    const work = { ...size, isStreamed };
    return {
      name: `${isStreamed ? 'stream' : 'invoke'}${size.rounds}`,
      title: `A LangChain agent, ${isStreamed ? 'streamed' : 'invoked'}: ${size.rounds} tool rounds after ${size.earlier} messages`,
      // LangChain is so much code that its cost falls for about five seconds.
      warmUps: 24,
      batchMs: 200,
      contenders: {
        alone: turn(work),
        wrapped: turn(work, () => []),
        'wrapped, masking': turn(work, masking),
      },
      targets: [
        { of: 'wrapped', to: 'alone' },
        { of: 'wrapped, masking', to: 'alone' },
      ],
    };
  }),
);
