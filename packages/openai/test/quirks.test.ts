import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ChatHistory, ModelError } from 'kernel-filters';
import { OpenAIChat, OpenAIResponses } from 'kernel-filters/openai';
import { APIS, ask, chunk, completion, failureOf, replay, sse, weatherKernel } from './wire.js';

const chat = (body, options) =>
  ask(new OpenAIChat({ client: replay([body], options).client, model: 'm' }), { pieces: [] });
const responses = (body) =>
  ask(new OpenAIResponses({ client: replay([body]).client, model: 'm' }), { pieces: [] });
const delta = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
const callStream = (deltas, reason = 'tool_calls') =>
  sse(...deltas.map((call) => chunk({ tool_calls: [call] })), chunk({}, reason), '[DONE]');
const callsIn = ({ message }) => message.toolCalls.map((call) => `${call.name}${call.arguments}`);
const _ = undefined;
const USAGE = { prompt_tokens: 3, completion_tokens: 4 };
const TWO = ['f{"a":1}', 'g{"b":2}'];

describe('synthetic: tool call deltas', () => {
  test.each([
    [
      'no index',
      [delta(_, 'x', 'f', '{"a"'), delta(_, _, _, ':1}'), delta(_, 'y', 'g', '{"b":2}')],
      TWO,
    ],
    ['no index, no id', [delta(_, '', 'f', '{"a":1}'), delta(_, '', 'g', '{"b":2}')], TWO],
    [
      'no index, woven by id',
      [delta(_, 'x', 'f', '{"a"'), delta(_, 'y', 'g', '{"b":2}'), delta(_, 'x', _, ':1}')],
      TWO,
    ],
    [
      'all at index 0',
      [delta(0, 'x', 'f', '{"a":1}'), delta(0, 'y', 'g', '{"b"'), delta(0, _, _, ':2}')],
      TWO,
    ],
    [
      'index 0, no id, one name',
      [delta(0, '', 'f', '{"a":1}'), delta(0, '', 'f', '{"a":2}')],
      ['f{"a":1}', 'f{"a":2}'],
    ],
    ['first index 1', [delta(1, 'x', 'f', '{"a":1}'), delta(2, 'y', 'g', '{"b":2}')], TWO],
    [
      'one id for two indexes',
      [delta(0, '0', 'f', '{"a"'), delta(1, '0', 'g', '{"b":2}'), delta(0, '0', _, ':1}')],
      TWO,
    ],
    [
      'a fresh id on each piece',
      [delta(0, 'x', 'f', '{"a"'), delta(0, 'y', _, ':1}')],
      ['f{"a":1}'],
    ],
    [
      'the name on each piece',
      [delta(0, 'x', 'f', '{"a":'), delta(0, 'x', 'f', '{}'), delta(0, 'x', 'f', '}')],
      ['f{"a":{}}'],
    ],
    ['the name after the id', [delta(0, 'x', _, ''), delta(0, _, 'f', '{"a":1}')], ['f{"a":1}']],
    ['arguments as an object', [delta(0, 'x', 'f', { a: 1 })], ['f{"a":1}']],
    ['`null` for no arguments', [delta(0, 'x', 'f', 'null')], ['f{}']],
    [
      '`{}` first',
      [delta(0, 'x', 'f', '{}'), delta(0, _, _, '{"a"'), delta(0, _, _, ':1}')],
      ['f{"a":1}'],
    ],
    ['`{}` last', [delta(0, 'x', 'f', '{"a":1}'), delta(0, _, _, '{}')], ['f{"a":1}']],
    [
      'the arguments twice',
      [delta(0, 'x', 'f', '{"a":1}'), delta(0, _, _, '{"a":1}')],
      ['f{"a":1}'],
    ],
    [
      'the whole call again',
      [delta(0, 'x', 'f', '{"a"'), delta(0, _, _, ':1}'), delta(0, 'x', 'f', '{"a":1}')],
      ['f{"a":1}'],
    ],
    ['two equal calls', [delta(0, 'x', 'f', '{}'), delta(0, 'y', 'f', '{}')], ['f{}', 'f{}']],
    [
      'a piece like the one before',
      [delta(0, 'x', 'f', '{"a":'), delta(0, _, _, '{"a":'), delta(0, _, _, '1}}')],
      ['f{"a":{"a":1}}'],
    ],
    [
      'a new index on each piece',
      [delta(0, 'x', 'f', ''), delta(1, _, _, '{"a"'), delta(2, _, _, ':1}')],
      ['f{"a":1}'],
    ],
    ['a blank delta', [delta(0, 'x', 'f', _), delta(1, '', '', '')], ['f{}']],
  ])('%s', async (_title, deltas, expected) => {
    expect(callsIn(await chat(callStream(deltas)))).toEqual(expected);
  });

  test('any calls survive any weave, any split and any line ending', async () => {
    const args = fc.array(fc.dictionary(fc.string(), fc.string({ unit: 'grapheme' })), {
      minLength: 1,
      maxLength: 4,
    });
    const ending = fc.constantFrom('\n', '\r\n', '\r');
    await fc.assert(
      fc.asyncProperty(args, fc.integer({ min: 1, max: 9 }), ending, async (all, size, eol) => {
        const texts = all.map((value) => JSON.stringify(value));
        const deltas = texts.map((_text, i) => delta(i, `id${i}`, 'f', ''));
        for (let at = 0; texts.some((text) => at < text.length); at += size) {
          deltas.push(...texts.map((text, i) => delta(i, _, _, text.slice(at, at + size))));
        }
        const response = await chat(callStream(deltas).replaceAll('\n', eol), {
          sizes: [size * 13],
        });
        expect(callsIn(response)).toEqual(texts.map((text) => `f${text}`));
      }),
      { seed: 3, numRuns: 40 },
    );
  });

  test("Gemini's calls run despite `stop`, get ids, and take their signature back", async () => {
    const extra = { google: { thought_signature: 'sealed' } };
    const calls = [
      delta(_, '', 'weather', '{"city":"Oslo"}'),
      { extra_content: extra },
      delta(_, '', 'weather', '{"city":"Rome"}'),
    ];
    const { client, sent } = replay([callStream(calls, 'stop'), completion({ content: 'Done' })]);
    const { kernel, ran } = weatherKernel(new OpenAIChat({ client, model: 'gemini-3' }));
    await kernel.chatStream('Hi').result;
    const [, { tool_calls: back }, ...results] = sent[1].messages;
    expect(ran).toEqual(['Oslo', 'Rome']);
    expect(back.map((call) => call.extra_content)).toEqual([extra, undefined]);
    expect(results.map((result) => result.tool_call_id)).toEqual([
      ...new Set(back.map(({ id }) => id)),
    ]);
  });
});

describe('synthetic: chat streams', () => {
  const hi = chunk({ content: 'Hi' });
  const stop = chunk({}, 'stop');

  test.each([
    [
      'choices without a delta',
      sse(hi, { choices: [{ index: 0, content_filter_results: {} }] }, stop),
    ],
    ['a second choice', sse(hi, { choices: [{ index: 1, delta: { content: 'No' } }] }, stop)],
    [
      'empty events and comments',
      `: wait\n\ndata:\n\nevent: ping\ndata: ping\n\n${sse(hi, 'null', stop)}`,
    ],
    ['a byte order mark', `\uFEFF${sse(hi, stop)}`],
    ['no blank line at the end', sse(hi, stop).trimEnd()],
    ['noise after [DONE]', sse(hi, stop, '[DONE]', 'noise')],
    ['`error: null`', sse({ ...hi, error: null }, stop)],
    ['a whole message as one chunk', sse(completion({ content: 'Hi' }))],
    ['plain JSON', completion({ content: 'Hi' })],
  ])('reads past %s', async (_title, body) => {
    expect(await chat(body, { sizes: [1] })).toEqual({
      message: { role: 'assistant', content: 'Hi' },
      finishReason: 'stop',
    });
  });

  test('any text survives, whatever stands around it in its chunk', async () => {
    const texts = fc.array(fc.oneof(fc.string(), fc.string({ unit: 'binary' })));
    await fc.assert(
      fc.asyncProperty(texts, fc.string(), async (pieces, id) => {
        const chunks = pieces.map((content) => ({ id, ...chunk({ content }), obfuscation: id }));
        expect((await chat(sse(...chunks, stop))).message.content).toBe(pieces.join(''));
      }),
      { seed: 5 },
    );
  });

  test('usage on every chunk is not summed', async () => {
    const body = sse(
      { ...hi, usage: { ...USAGE, completion_tokens: 1 } },
      { ...stop, usage: USAGE },
    );
    expect((await chat(body)).usage).toEqual({ inputTokens: 3, outputTokens: 4 });
  });

  test.each([
    ['content_filter', 'content_filter'],
    ['SAFETY', 'content_filter'],
    ['model_length', 'length'],
    ['MAX_TOKENS', 'length'],
  ])('%s is reported as %s, whatever reason follows', async (given, expected) => {
    const call = chunk({ tool_calls: [delta(0, 'x', 'f', '')] }, given);
    const response = await chat(sse(call, chunk({}, 'tool_calls')));
    expect([response.finishReason, ...callsIn(response)]).toEqual([expected, 'f']);
  });

  test.each([
    ['no finish reason', sse(hi), 'stream-cut'],
    ['[DONE] alone', sse(hi, '[DONE]'), 'stream-cut'],
    ['a cut after cumulative usage', sse({ ...hi, usage: USAGE }), 'stream-cut'],
    [
      'a cut after whole arguments',
      sse(chunk({ tool_calls: [delta(0, 'x', 'f', '{}')] })),
      'stream-cut',
    ],
    ['the finish reason `error`', sse(hi, chunk({}, 'error')), 'stream-cut'],
    ['an empty body', '', 'stream-cut'],
    ['a broken event', sse(hi, '{"choi', stop), 'invalid-response'],
    ['a web page', '<html>Sign in</html>', 'invalid-response'],
    ['JSON without choices', { hello: 1 }, 'invalid-response'],
    ['an error under 200', { error: { message: 'No' } }, 'model-error'],
    ['a flat error event', sse(hi, { object: 'error', message: 'No' }), 'model-error'],
    ['an error beside plain text', sse({ ...hi, error: 'No' }, stop), 'model-error'],
    ['text after the last usage', sse({ choices: [], usage: USAGE }, hi), 'stream-cut'],
    [
      "Groq's reason for stopping early",
      sse(hi, { ...stop, x_groq: { error: 'over_capacity' } }),
      'model-error',
    ],
    ['an error on the choice', sse({ choices: [{ error: { message: 'No' } }] }), 'model-error'],
  ])('%s is an error', async (_title, body, code) => {
    expect(await failureOf(chat(body))).toMatchObject({ name: 'ModelError', code });
  });

  test("Moonshot's usage is read from the choice", async () => {
    const body = sse(hi, { choices: [{ ...stop.choices[0], usage: USAGE }] });
    expect((await chat(body)).usage).toEqual({ inputTokens: 3, outputTokens: 4 });
  });

  test('choices without an index are one answer, and numbered ones are not', async () => {
    const choices = [
      { message: { content: 'Hi' }, finish_reason: 'tool_calls' },
      { message: { tool_calls: [delta(_, 'x', 'f', '{}')] }, finish_reason: 'tool_calls' },
      { index: 1, message: { content: 'No' }, finish_reason: 'length' },
    ];
    const response = await chat({ choices });
    expect([response.message.content, response.finishReason, ...callsIn(response)]).toEqual([
      'Hi',
      'tool_calls',
      'f{}',
    ]);
  });

  test('reasoning blocks at one index keep their order, and whole ones stay apart', async () => {
    const summary = (text) => ({ type: 'reasoning.summary', index: 0, summary: text });
    const blocks = [
      summary('a'),
      { type: 'reasoning.encrypted', index: 0, data: 'x' },
      summary('b'),
    ];
    const kept = async (body) => (await chat(body)).message.providerData.fields.reasoning_details;
    expect(
      await kept(sse(...blocks.map((block) => chunk({ reasoning_details: [block] })), stop)),
    ).toEqual(blocks);
    const whole = [summary('a'), summary('b')];
    expect(await kept(completion({ reasoning_details: whole }))).toEqual(whole);
  });

  test('encrypted reasoning blocks are never joined', async () => {
    const blocks = ['a', 'b'].map((data) => ({ type: 'reasoning.encrypted', index: 0, data }));
    const { message } = await chat(
      sse(...blocks.map((block) => chunk({ reasoning_details: [block] })), stop),
    );
    expect(message.providerData.fields).toEqual({ reasoning_details: blocks });
  });
});

describe('synthetic: Responses', () => {
  const call = { type: 'function_call', id: 'fc_1', call_id: 'x', name: 'f', arguments: '{}' };
  const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
  const said = (id, text, phase) => ({
    type: 'message',
    role: 'assistant',
    id,
    status: 'completed',
    phase,
    content: [{ type: 'output_text', text, annotations: [] }],
  });
  async function handedBack(output) {
    const { client, sent } = replay([{ status: 'completed', output }]);
    const model = new OpenAIResponses({ client, model: 'm' });
    await ask(model, { messages: [(await ask(model)).message] });
    return sent[1].input;
  }

  test('items that the last event leaves out come from the stream', async () => {
    const body = sse(
      { type: 'response.output_item.done', item: call },
      { type: 'response.completed', response: { output: [] } },
    );
    expect(callsIn(await responses(body))).toEqual(['f{}']);
  });

  test.each([null, 'other'])(
    'reasoning comes from its own event, though the last has %j',
    async (last) => {
      const output = [{ ...reasoning, encrypted_content: last }, call];
      const body = sse(
        ...[reasoning, call].map((item) => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { output } },
      );
      expect((await responses(body)).message.providerData.fields.items[0]).toEqual(reasoning);
    },
  );

  test.each([
    ['completed', 'tool_calls'],
    ['incomplete', 'length'],
  ])('`response.done` with the status %s ends a stream as %s', async (status, expected) => {
    const body = sse({ type: 'response.done', response: { status, output: [call] } });
    expect((await responses(body)).finishReason).toBe(expected);
  });

  test('an incomplete call is reported as length, even in a completed response', async () => {
    const body = { status: 'completed', output: [{ ...call, status: 'incomplete' }] };
    expect((await responses(body)).finishReason).toBe('length');
  });

  test.each([
    [{}, 'length'],
    [{ incomplete_details: null }, 'tool_calls'],
  ])('at the token limit, a completed response with %j is %s', async (details, expected) => {
    const body = { status: 'completed', output: [call], usage: { output_tokens: 16 }, ...details };
    const model = new OpenAIResponses({ client: replay([body]).client, model: 'm' });
    expect((await ask(model, { settings: { maxOutputTokens: 16 } })).finishReason).toBe(expected);
  });

  test.each(['failed', 'cancelled', 'queued'])('the status %s is an error', async (status) => {
    await expect(responses({ status, output: [] })).rejects.toThrow(ModelError);
  });

  test('several messages go back in place, with their phases', async () => {
    const output = [
      reasoning,
      said('msg_1', 'One. ', 'commentary'),
      said('msg_2', 'Two.', 'final_answer'),
      call,
    ];
    expect(await handedBack(output)).toEqual(output);
  });

  test('a key that is for output only stays behind', async () => {
    expect(await handedBack([{ ...reasoning, created_by: 'x' }, call])).toEqual([reasoning, call]);
  });

  test('reasoning that nothing follows stays behind', async () => {
    expect(await handedBack([reasoning])).toEqual([
      { type: 'message', role: 'assistant', content: '' },
    ]);
  });

  test('reasoning that only the server holds stays behind, with the ids', async () => {
    expect(await handedBack([{ ...reasoning, encrypted_content: null }, call])).toEqual([
      { ...call, id: undefined },
    ]);
  });
});

describe('provider data', () => {
  const answer = completion({
    content: 'Hi',
    reasoning_content: 'Hmm',
    audio: { transcript: 'Hi' },
  });

  test.each([
    ['the same model', 'http://127.0.0.1:1/v1/', 'deepseek-a', true],
    ['its sibling', 'http://127.0.0.1:1/v1', 'deepseek-b', true],
    ["another maker's model", 'http://127.0.0.1:1/v1', 'qwen3', false],
    ['another server', 'http://127.0.0.1:2/v1', 'deepseek-a', false],
  ])('from a stored history to %s', async (_title, baseURL, model, isSent) => {
    const history = new ChatHistory();
    const first = replay([answer], { baseURL: 'http://127.0.0.1:1/v1' });
    await weatherKernel(new OpenAIChat({ client: first.client, model: 'deepseek-a' })).kernel.chat(
      '1',
      { history },
    );
    const { client, sent } = replay([answer], { baseURL });
    const restored = ChatHistory.fromJSON(JSON.parse(JSON.stringify(history)));
    await weatherKernel(new OpenAIChat({ client, model })).kernel.chat('2', { history: restored });
    expect(sent[0].messages[1]).toEqual({
      role: 'assistant',
      content: 'Hi',
      reasoning_content: isSent ? 'Hmm' : undefined,
    });
  });

  test('keeps its stored form', async () => {
    expect((await chat(answer)).message.providerData).toEqual({
      provider: 'openai-chat:127.0.0.1/v1:m',
      fields: { reasoning_content: 'Hmm' },
    });
    const output = [
      { type: 'reasoning', id: 'rs', encrypted_content: 'x' },
      { type: 'message', id: 'msg', content: 'Hi' },
    ];
    expect((await responses({ output })).message.providerData).toEqual({
      provider: 'openai-responses:127.0.0.1/v1:m',
      fields: { items: [output[0], { type: 'message', id: 'msg', length: 2 }], check: 0x3639 },
    });
  });
});

test.each(APIS)('fuzz: any $api body gives a response or a ModelError', async ({ Connector }) => {
  const keys =
    'choices delta message content tool_calls function name arguments index id finish_reason usage type response output item status reasoning_details text thinking refusal'.split(
      ' ',
    );
  const words = [
    'stop',
    'length',
    'message',
    'reasoning',
    'function_call',
    'thinking',
    'text',
    'response.completed',
    'response.output_item.done',
    '',
    '{}',
  ];
  const { value, record } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 6 },
      fc.constantFrom(null, 0, 1, true, ...words),
      tie('record'),
      fc.array(tie('record'), { maxLength: 2 }),
    ),
    record: fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 5 }),
  }));
  const event = fc.oneof(
    value,
    record.map((data) => chunk(data, 'stop')),
    record.map((data) => chunk({ tool_calls: [data] }, 'stop')),
    fc.array(record).map((output) => ({ type: 'response.completed', response: { output } })),
  );
  const body = fc.oneof(
    fc.string(),
    record,
    fc.array(event, { maxLength: 4 }).map((events) => sse(...events)),
  );
  await fc.assert(
    fc.asyncProperty(body, async (given) => {
      const model = new Connector({ client: replay([given]).client, model: 'm' });
      const outcome = await ask(model, { pieces: [] }).catch((error) => error);
      if (outcome instanceof ModelError)
        expect(outcome.message).not.toMatch(/Cannot read|is not a function|not iterable/);
      else expect(typeof outcome.message.content).toBe('string');
    }),
    { seed: 4, numRuns: 300 },
  );
});
