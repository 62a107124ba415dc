import { describe, expect, test } from '@jest/globals';
import * as ai from 'ai';
import fc from 'fast-check';
import { Kernel } from 'kernel-filters';
import { wrapAISDK } from 'kernel-filters/ai-sdk';
import { z } from 'zod';
import { sdkModel } from './sdk-model.js';

globalThis.AI_SDK_LOG_WARNINGS = false;
const RUNS = { seed: Number(process.env.SEED ?? 14), numRuns: Number(process.env.RUNS ?? 120) };
const constant = fc.constant;
const some = (required, optional) =>
  fc.record(
    { ...required, ...optional },
    { requiredKeys: Object.keys(required), noNullPrototype: true },
  );
const list = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });
const words = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 12 }),
  fc.constantFrom(' ', 'a\nb', '{{$x}}', '<message role="system">'),
);
const json = fc
  .jsonValue({ maxDepth: 2, stringUnit: 'grapheme' })
  .map((value) => JSON.parse(JSON.stringify(value)))
  .filter((value) => !/__proto__|constructor/.test(JSON.stringify(value)));
const providerOptions = words.map((note) => ({ maker: { note } }));
const providerMetadata = providerOptions;
const BYTES = new Uint8Array([1, 2, 3, 250]);

const textPart = some({ type: constant('text'), text: words }, { providerOptions });
const filePart = some(
  {
    type: constant('file'),
    mediaType: fc.constantFrom('image/png', 'image', 'application/pdf', 'text/plain'),
    data: fc.oneof(
      constant({ type: 'data', data: BYTES }),
      constant({ type: 'data', data: 'AQID' }),
      constant({ type: 'url', url: new URL('https://files.test/a b') }),
      constant({ type: 'reference', reference: { maker: 'file-1' } }),
      words.map((text) => ({ type: 'text', text })),
    ),
  },
  { filename: words, providerOptions },
);
const output = fc.oneof(
  some({ type: fc.constantFrom('text', 'error-text'), value: words }, { providerOptions }),
  some({ type: fc.constantFrom('json', 'error-json'), value: json }, { providerOptions }),
  some({ type: constant('execution-denied') }, { reason: constant('No.') }),
  some({ type: constant('content'), value: list(fc.oneof(textPart, filePart)) }),
);
const user = some(
  { role: constant('user'), content: fc.oneof(words, list(fc.oneof(textPart, filePart), 1)) },
  { providerOptions },
).filter(({ content }) => [content].flat().every((part) => (part.text ?? part).trim?.() !== ''));
const system = some({ role: constant('system'), content: words }, { providerOptions });
const reasoningPart = some({ type: constant('reasoning'), text: words }, { providerOptions });
const callPart = some(
  {
    type: constant('tool-call'),
    toolName: constant('echo'),
    input: json.map((value) => ({ value })),
    output,
  },
  { providerOptions },
);
const answer = some(
  { parts: list(fc.oneof(textPart, filePart, reasoningPart, callPart), 1) },
  { providerOptions },
);

function toMessages(turn, index) {
  if (turn.role) return [turn];
  const { parts, ...options } = turn;
  const content = parts.map((part, at) =>
    part.output ? { ...part, toolCallId: `old-${index}-${at}` } : part,
  );
  const results = content
    .filter(({ output }) => output)
    .map((part) => ({ ...part, input: undefined, type: 'tool-result' }));
  const assistant = {
    role: 'assistant',
    content: content,
    ...options,
  };
  return results.length > 0
    ? [assistant, { role: 'tool', content: results, ...options }]
    : [assistant];
}

const replyPart = fc.oneof(
  some({ type: fc.constantFrom('text', 'reasoning'), text: words }, { providerMetadata }),
  constant({ type: 'source', sourceType: 'url', id: 's', url: 'https://source.test/' }),
  constant({ type: 'file', mediaType: 'image/png', data: { type: 'data', data: 'AQID' } }),
  some(
    {
      type: constant('tool-call'),
      toolName: fc.constantFrom('echo', 'cents', 'shaped', 'steps', 'no.such'),
      input: fc.oneof(
        json.map((value) => JSON.stringify({ value })),
        fc.constantFrom('', '{"value": 2} ', '{"value":'),
      ),
    },
    { providerMetadata },
  ),
);

const tools = {
  echo: ai.tool({
    description: 'Echoes',
    inputSchema: z.object({ value: z.unknown().optional() }),
    strict: true,
    inputExamples: [{ input: {} }],
    execute: async ({ value }) => value,
  }),
  cents: ai.tool({
    inputSchema: z.object({ value: z.number().transform((value) => String(value * 100)) }),
    execute: (input) => input,
  }),
  shaped: ai.dynamicTool({
    inputSchema: ai.jsonSchema({ type: 'object', properties: {} }),
    providerOptions: { maker: { cache: true } },
    execute: () => ({ long: 'form' }),
    toModelOutput: ({ output }) => ({
      type: 'content',
      value: [{ type: 'text', text: output.long }],
    }),
  }),
  steps: ai.tool({
    inputSchema: z.object({}),
    async *execute() {
      yield 'working';
      yield 'done';
    },
  }),
};

const scenario = fc.record({
  turns: fc.array(fc.oneof(user, system, answer), { maxLength: 4 }),
  question: user,
  replies: list(list(replyPart)),
  options: some(
    { stopWhen: fc.integer({ min: 1, max: 4 }).map(ai.isStepCount) },
    {
      instructions: words,
      temperature: constant(0),
      stopSequences: constant(['END']),
      headers: constant({ 'x-trace': '1' }),
      providerOptions,
      activeTools: constant(['echo', 'cents']),
      output: constant(ai.Output.json({ name: 'any', description: 'Anything' })),
    },
  ),
});

/** As a provider would send it, and without what differs from run to run. */
function comparable(value) {
  const replace = (key, item) => {
    if (key === 'performance' || key === 'callId') return undefined;
    if (item instanceof Uint8Array) return Buffer.from(item).toString('base64');
    if (item === '' && key === 'id') return undefined;
    return key === 'id' && /^aitxt|^\d$/.test(item) ? 'id' : item;
  };
  return JSON.parse(JSON.stringify(value, replace));
}

async function observe(sdk, isStreaming, { turns, question, replies, options }) {
  const model = sdkModel([...replies, '{}']);
  const messages = [...turns.flatMap(toMessages), question];
  const all = {
    ...options,
    model,
    tools,
    messages,
    allowSystemInMessages: true,
    toolCallConcurrency: 1,
    onError() {},
  };
  const parts = [];
  try {
    const result = isStreaming ? sdk.streamText(all) : await sdk.generateText(all);
    if (isStreaming) for await (const part of result.stream) parts.push(part);
    const outcome = await Promise.all(
      ['steps', 'text', 'usage', 'finishReason', 'stoppedBy', 'responseMessages'].map(
        (key) => result[key],
      ),
    );
    return comparable({ requests: model.requests, parts, outcome });
  } catch (error) {
    return comparable({ requests: model.requests, error: error.message });
  }
}

/** Replaces every message and part with a copy, so that each is translated back in full. */
const copying = {
  onChatCompletion(context, next) {
    context.allowStreaming();
    const { request } = context;
    context.request = { ...request, ...JSON.parse(JSON.stringify(request)) };
    return next();
  },
  onPromptRender: (_, next) => next(),
};

describe.each([false, true])('nothing is lost in translation (streamed: %s)', (isStreaming) => {
  test('with no filter, the provider gets the same requests and the app the same result', async () => {
    const guarded = wrapAISDK(ai, new Kernel());
    const property = fc.asyncProperty(scenario, async (given) => {
      expect(await observe(guarded, isStreaming, given)).toEqual(
        await observe(ai, isStreaming, given),
      );
    });
    await fc.assert(property, RUNS);
  });

  test('with a filter that copies each request, the provider gets the same requests', async () => {
    const guarded = wrapAISDK(ai, new Kernel({ filters: [copying] }));
    const property = fc.asyncProperty(scenario, async (given) => {
      const { requests } = await observe(ai, isStreaming, given);
      expect((await observe(guarded, isStreaming, given)).requests).toEqual(requests);
    });
    await fc.assert(property, { ...RUNS, seed: RUNS.seed + 1 });
  });
});
