const USAGE = { inputTokens: { total: 10 }, outputTokens: { total: 5 } };

/** A model with no provider's work in it, so that what the wrapper adds shows in full. */
function instantModel({ rounds, words }) {
  function replyTo({ prompt }) {
    const round = prompt.filter(({ role }) => role === 'tool').length;
    const call = {
      type: 'tool-call',
      toolCallId: `c${round}`,
      toolName: 'tool0',
      input: '{"id":"7"}',
    };
    const finishReason = { unified: round < rounds ? 'tool-calls' : 'stop', raw: 'done' };
    return { call: round < rounds && call, end: { finishReason, usage: USAGE } };
  }
  return {
    specificationVersion: 'v4',
    provider: 'bench',
    modelId: 'instant',
    supportedUrls: {},
    async doGenerate(options) {
      const { call, end } = replyTo(options);
      return {
        content: [call || { type: 'text', text: 'word '.repeat(words) }],
        warnings: [],
        ...end,
      };
    },
    async doStream(options) {
      const { call, end } = replyTo(options);
      const deltas = Array.from({ length: call ? 0 : words }, () => ({
        type: 'text-delta',
        id: 't',
        delta: 'word ',
      }));
      const body = call
        ? [call]
        : [{ type: 'text-start', id: 't' }, ...deltas, { type: 'text-end', id: 't' }];
      const parts = [
        { type: 'stream-start', warnings: [] },
        ...body,
        { type: 'finish', ...end },
      ].values();
      const pull = (stream) => {
        const { done, value } = parts.next();
        return done ? stream.close() : stream.enqueue(value);
      };
      return { stream: new ReadableStream({ pull }) };
    },
  };
}

/** The real provider package, with a `fetch` that answers from memory. */
async function anthropicModel({ rounds, words }) {
  const { createAnthropic } = await import('@ai-sdk/anthropic');
  const usage = { input_tokens: 10, output_tokens: 5 };
  const replies = Array.from({ length: rounds + 1 }, (_, round) => {
    const isCall = round < rounds;
    const stop_reason = isCall ? 'tool_use' : 'end_turn';
    const use = { type: 'tool_use', id: `c${round}`, name: 'tool0', input: { id: '7' } };
    const deltas = isCall
      ? [{ type: 'input_json_delta', partial_json: '{"id":"7"}' }]
      : Array(words).fill({ type: 'text_delta', text: 'word ' });
    const events = [
      { type: 'message_start', message: { id: 'm', usage } },
      {
        type: 'content_block_start',
        index: 0,
        content_block: isCall ? { ...use, input: {} } : { type: 'text', text: '' },
      },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ];
    const content = [isCall ? use : { type: 'text', text: 'word '.repeat(words) }];
    return {
      whole: JSON.stringify({ type: 'message', content, stop_reason, usage }),
      streamed: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
    };
  });
  let requests = 0;
  const fetch = async (_url, { body }) => {
    const { whole, streamed } = replies[requests++ % replies.length];
    return new Response(body.includes('"stream":true') ? streamed : whole);
  };
  return createAnthropic({ baseURL: 'http://127.0.0.1:9/v1', apiKey: 'none', fetch })(
    'claude-sonnet-4-5',
  );
}

const call = (isWrapped, workload) => async () => {
  const {
    rounds = 0,
    words = 10,
    toolCount = 0,
    turns = 0,
    resultRows = 1,
    isStreaming,
  } = workload;
  const ai = await import('ai');
  const { z } = await import('zod');
  const { Kernel } = await import('kernel-filters');
  const { wrapAISDK } = await import('kernel-filters/ai-sdk');
  const sdk = isWrapped ? wrapAISDK(ai, new Kernel()) : ai;
  const rows = Array.from({ length: resultRows }, (_, id) => ({ id, status: 'shipped' }));
  const tool = () =>
    ai.tool({
      description: 'Looks an order up',
      inputSchema: z.object({ id: z.string() }),
      execute: async () => rows,
    });
  const earlier = Array.from({ length: 2 * turns }, (_, i) => ({
    role: i % 2 ? 'assistant' : 'user',
    content: `Message ${i}. `.repeat(20),
  }));
  const options = {
    model: await workload.makeModel({ rounds, words }),
    tools: Object.fromEntries(Array.from({ length: toolCount }, (_, i) => [`tool${i}`, tool()])),
    messages: [...earlier, { role: 'user', content: 'Where is order 7?' }],
    stopWhen: ai.isStepCount(rounds + 1),
  };
  return async () => {
    let text = '';
    if (isStreaming) for await (const piece of sdk.streamText(options).textStream) text += piece;
    else text = (await sdk.generateText(options)).text;
    if (text.length !== 5 * words) throw new Error('Wrong answer');
  };
};

const WORKLOADS = {
  answer: { title: 'generateText, one answer' },
  agent: { title: 'generateText, 5 rounds with 5 tools', rounds: 5, toolCount: 5 },
  tools: { title: 'generateText, 1 round with 50 tools', rounds: 1, toolCount: 50 },
  history: { title: 'generateText, 3 rounds after 100 turns', rounds: 3, toolCount: 5, turns: 100 },
  results: {
    title: 'generateText, 5 results of 5,000 rows',
    rounds: 5,
    toolCount: 5,
    resultRows: 5000,
  },
  stream: { title: 'streamText, 500 pieces', words: 500, isStreaming: true },
  streamAgent: {
    title: 'streamText, 5 rounds with 5 tools',
    rounds: 5,
    toolCount: 5,
    words: 50,
    isStreaming: true,
  },
};

const comparison = (name, title, workload, atMost) => ({
  name,
  title: `wrapAISDK with no filter: ${title}`,
  warmUps: 40,
  contenders: { 'AI SDK': call(false, workload), wrapAISDK: call(true, workload) },
  targets: [{ of: 'wrapAISDK', to: 'AI SDK', atMost }],
});

export default Object.entries(WORKLOADS).flatMap(([name, workload]) => [
  comparison(name, workload.title, { ...workload, makeModel: anthropicModel }, 1.2),
  comparison(`${name}Bare`, `${workload.title}, with no provider`, {
    ...workload,
    makeModel: instantModel,
  }),
]);
