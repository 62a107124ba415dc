import { describe, expect, test } from '@jest/globals';
import { ChatAnthropic } from '@langchain/anthropic';
import fc from 'fast-check';
import { Kernel } from 'kernel-filters';
import { wrapLangChain } from 'kernel-filters/langchain';
import { piiFilter } from 'kernel-filters/pii';
import { scriptedModel } from 'kernel-filters/testing';
import * as langchain from 'langchain';
import { z } from 'zod';
import { ask, collect, fetchFrom, openAI } from './app.js';

const EMAIL = 'ada@example.com';

function toEvents({ content, stop_reason, ...message }) {
  const deltasOf = ({ type, text, thinking, signature, input }) => {
    if (type === 'text')
      return text.match(/.{1,4}/gsu).map((piece) => ({ type: 'text_delta', text: piece }));
    if (type === 'thinking')
      return [
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature },
      ];
    return [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }];
  };
  const EMPTY = { text: { text: '' }, thinking: { thinking: '', signature: '' } };
  return [
    { type: 'message_start', message: { ...message, content: [] } },
    ...content.flatMap((block, index) => [
      {
        type: 'content_block_start',
        index,
        content_block: { ...block, ...(EMPTY[block.type] ?? { input: {} }) },
      },
      ...deltasOf(block).map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 3 } },
    { type: 'message_stop' },
  ];
}

function anthropic(replies, bodies) {
  const fetch = async (_, { body }) => {
    const {
      text,
      thinking,
      toolCalls = [],
      blocks = [],
    } = replies[bodies.push(JSON.parse(body)) - 1];
    const content = [
      ...(thinking ? [{ type: 'thinking', thinking, signature: 'signed' }] : []),
      ...blocks,
      ...(text ? [{ type: 'text', text }] : []),
      ...toolCalls.map(({ id, name, arguments: input }) => ({ type: 'tool_use', id, name, input })),
    ];
    const message = {
      id: `msg_${bodies.length}`,
      type: 'message',
      role: 'assistant',
      model: 'test-model',
      content,
      stop_reason: toolCalls.length > 0 ? 'tool_use' : 'end_turn',
      usage: { input_tokens: 7, output_tokens: 3 },
    };
    if (!bodies.at(-1).stream) return Response.json(message);
    const lines = toEvents(message).map(
      (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
    );
    return new Response(lines.join(''), { headers: { 'content-type': 'text/event-stream' } });
  };
  const fields = { model: 'test-model', apiKey: 'none', maxRetries: 0, maxTokens: 99 };
  return new ChatAnthropic({
    ...fields,
    anthropicApiUrl: 'http://127.0.0.1:9',
    clientOptions: { fetch },
  });
}

const PROVIDERS = {
  OpenAI: (replies, bodies) =>
    openAI(
      fetchFrom(scriptedModel(replies.map(({ text, toolCalls }) => ({ text, toolCalls }))), bodies),
    ),
  Anthropic: anthropic,
};

const gist = ({ type, content, name, tool_calls, tool_call_id, status, artifact, ...rest }) => ({
  type,
  content,
  name,
  tool_calls,
  tool_call_id,
  status,
  artifact,
  usage: rest.usage_metadata,
  extras: rest.additional_kwargs,
  metadata: rest.response_metadata,
});

const READERS = {
  invoke: async (agent, input) => (await agent.invoke(input)).messages.map(gist),
  async stream(agent, input) {
    const parts = await collect(agent.stream(input, { streamMode: ['messages', 'values'] }));
    const chunks = parts.filter(([mode]) => mode === 'messages').map(([, [chunk]]) => chunk);
    return {
      texts: chunks.filter(({ type, text }) => type === 'ai' && text).map(({ content }) => content),
      calls: chunks.flatMap((chunk) => chunk.tool_call_chunks ?? []),
      tokens: chunks.reduce((sum, chunk) => sum + (chunk.usage_metadata?.total_tokens ?? 0), 0),
      messages: parts.findLast(([mode]) => mode === 'values')[1].messages.map(gist),
    };
  },
  async 'streamEvents v3'(agent, input) {
    const run = await agent.streamEvents(input, { version: 'v3' });
    const streamed = [];
    for await (const message of run.messages) {
      streamed.push([await message.text, await message.reasoning, await message.toolCalls]);
    }
    return { streamed, messages: (await run.output).messages.map(gist) };
  },
};

const words = fc
  .string({ unit: 'grapheme', minLength: 1, maxLength: 12 })
  .map((text) => `w${text}`);
const block = fc.oneof(
  words.map((text) => ({ type: 'text', text })),
  words.map((text) => ({ type: 'text', text, cache_control: { type: 'ephemeral' } })),
  fc.constant({
    type: 'image_url',
    image_url: { url: 'data:image/png;base64,AAAA', detail: 'low' },
  }),
  fc.constant({ type: 'image', source_type: 'base64', mime_type: 'image/png', data: 'AAAA' }),
  fc.constant({
    type: 'file',
    source_type: 'base64',
    mime_type: 'application/pdf',
    data: 'AAAA',
    metadata: { filename: 'a.pdf' },
  }),
);
const content = fc.oneof(words, fc.array(block, { minLength: 1, maxLength: 3 }));
const json = fc
  .jsonValue({ maxDepth: 2, stringUnit: 'grapheme' })
  .map((value) => JSON.parse(JSON.stringify(value)));
const reply = { text: words, thinking: fc.option(words, { nil: undefined }) };
const conversation = fc.record({
  systemPrompt: fc.option(words, { nil: undefined }),
  earlier: fc.array(fc.tuple(content, words), { maxLength: 2 }),
  question: content,
  rounds: fc.array(
    fc.record({
      ...reply,
      text: fc.oneof(words, fc.constant('')),
      calls: fc.array(
        fc.record({ note: words, result: fc.oneof(json, content, fc.constant(undefined)) }),
        { minLength: 1, maxLength: 3 },
      ),
    }),
    { maxLength: 2 },
  ),
  answer: fc.record(reply),
});

async function play(
  createAgent,
  provider,
  read,
  { systemPrompt, earlier, question, rounds, answer },
) {
  const bodies = [];
  const replies = rounds.map(({ calls, ...rest }, round) => ({
    ...rest,
    toolCalls: calls.map(({ note }, index) => ({
      id: `call_${round}_${index}`,
      name: 'look',
      arguments: { round, index, note },
    })),
  }));
  const schema = z.object({
    round: z.number(),
    index: z.number(),
    note: z.string().describe('Any'),
  });
  const look = langchain.tool(({ round, index }) => rounds[round].calls[index].result, {
    name: 'look',
    description: 'Looks',
    schema,
  });
  const agent = createAgent({
    model: provider([...replies, answer], bodies),
    tools: [look],
    systemPrompt,
  });
  const turns = earlier.flatMap(([asked, said]) => [
    { role: 'user', name: 'ann', content: asked },
    { role: 'assistant', content: said },
  ]);
  const result = await read(
    agent,
    structuredClone({ messages: [...turns, { role: 'user', content: question }] }),
  );
  return JSON.parse(JSON.stringify({ bodies, result }));
}

const guarded = (filters = [], options = {}) =>
  wrapLangChain(langchain, new Kernel({ filters }), options).createAgent;

describe.each(Object.entries(PROVIDERS))('with no filter, on %s', (_, provider) => {
  test.each(Object.entries(READERS))(
    '%s sends the same requests and gives the same result',
    async (_, read) => {
      const property = fc.asyncProperty(conversation, async (given) => {
        const alone = await play(langchain.createAgent, provider, read, given);
        expect(await play(guarded(), provider, read, given)).toEqual(alone);
      });
      const { SEED = 14, RUNS = 20 } = process.env;
      await fc.assert(property, { seed: Number(SEED), numRuns: Number(RUNS), endOnFailure: true });
    },
  );
});

describe.each(Object.entries(READERS))('on Anthropic, with %s', (method, read) => {
  const mail = langchain.tool(() => 'Sent', { name: 'mail', schema: z.object({ to: z.string() }) });

  test('masking keeps cache marks and signed reasoning, and leaves no copy of a value', async () => {
    const bodies = [];
    const toolCalls = [{ id: 'c1', name: 'mail', arguments: { to: '<EMAIL_1>' } }];
    const model = anthropic(
      [{ thinking: 'Mail <EMAIL_1>', text: 'To <EMAIL_1>', toolCalls }, { text: 'Done' }],
      bodies,
    );
    const agent = guarded([piiFilter({ revealTo: ['mail'] })])({ model, tools: [mail] });
    const cached = { type: 'text', cache_control: { type: 'ephemeral' } };
    await read(agent, ask([{ ...cached, text: EMAIL }]));
    expect(JSON.stringify(bodies)).not.toContain(EMAIL);
    expect(bodies[1].messages[0].content).toEqual([{ ...cached, text: '<EMAIL_1>' }]);
    const thinking = { type: 'thinking', thinking: 'Mail <EMAIL_1>', signature: 'signed' };
    expect(bodies[1].messages[1].content).toMatchObject([
      // With version 3, LangChain alone does not send it back either.
      ...(method === 'streamEvents v3' ? [] : [thinking]),
      { type: 'text', text: 'To <EMAIL_1>' },
      { type: 'tool_use', input: { to: '<EMAIL_1>' } },
    ]);
  });

  test('reasoning does not show what a filter took out of the answer', async () => {
    const replace = async (context, next) => {
      context.holdText();
      await next();
      context.result = { value: 'Replaced' };
    };
    const model = anthropic([{ thinking: 'A secret', text: 'The secret' }], []);
    const seen = JSON.stringify(await read(guarded([replace])({ model }), ask()));
    expect([seen.includes('Replaced'), seen.includes('secret')]).toEqual([true, false]);
  });

  test('a tool that the provider ran unasked is refused by name', async () => {
    const blocks = [{ type: 'server_tool_use', id: 's1', name: 'web_search', input: {} }];
    const turn = (options) =>
      read(
        guarded([], options)({ tools: [mail], model: anthropic([{ blocks, text: 'Found' }], []) }),
        ask(),
      );
    await expect(turn()).rejects.toMatchObject({
      code: 'unguarded',
      message: expect.stringContaining('"web_search"'),
    });
    expect(JSON.stringify(await turn({ allowUnguarded: ['web_search'] }))).toContain('web_search');
  });
});

test("a provider's call whose name LangChain drops from a stream is refused too", async () => {
  const blocks = [{ type: 'mcp_tool_use', id: 's1', name: 'fetch', server_name: 'web', input: {} }];
  const agent = guarded()({ model: anthropic([{ blocks, text: 'Found' }], []) });
  await expect(READERS.stream(agent, ask())).rejects.toMatchObject({ code: 'unguarded' });
});
