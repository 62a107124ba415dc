import { describe, expect, test } from '@jest/globals';
import { ChatHistory, promptFunction, RichContent } from 'kernel-filters';
import { z } from 'zod';
import { inBothModes } from '../../core/test/modes.js';
import { APIS, clientOf, PAIRS, serve, weatherIn, weatherKernel } from './wire.js';

const IMAGE = { type: 'image', url: 'data:image/png;base64,AAAA' };

inBothModes('over HTTP', (mode) => {
  describe.each(PAIRS)('$api on openai $version', ({ api, Connector, sdk }) => {
    async function setUp(script, execute) {
      const server = await serve(script);
      const settings = api === 'responses' ? { reasoning_effort: 'low' } : {};
      const model = new Connector({
        client: clientOf(server.baseURL, {}, sdk),
        model: 'm',
        settings,
      });
      return { server, ...weatherKernel(model, execute) };
    }

    test('runs parallel calls, sums usage, and goes on from the stored history', async () => {
      const calls = [weatherIn('Oslo'), weatherIn('Århus')];
      const { kernel, server, ran } = await setUp([
        { text: 'Looking.', toolCalls: calls },
        'Both sunny.',
        'Bye.',
      ]);
      const history = new ChatHistory();
      const result = await mode.chat(kernel, 'Weather?', { history });
      expect(result).toMatchObject({
        value: 'Both sunny.',
        usage: { inputTokens: 20, outputTokens: 10 },
      });
      expect(ran).toEqual(['Oslo', 'Århus']);
      await mode.chat(kernel, 'Thanks', {
        history: ChatHistory.fromJSON(JSON.parse(JSON.stringify(history))),
      });
      const last = server.requests[2];
      expect(JSON.stringify(last)).toContain('Sunny in Århus');
      expect(last.stream).toBe(mode.isStreaming || undefined);
      if (api === 'chat') return;
      expect(last.store).toBe(false);
      expect(last.input.flatMap((item) => item.encrypted_content ?? [])).toEqual([
        'sealed-0',
        'sealed-1',
      ]);
    });

    test('the wire shows only the text and arguments that a filter left', async () => {
      const { kernel, server } = await setUp([
        { text: 'Is it Oslo?', toolCalls: [weatherIn('Oslo')] },
        'Done.',
      ]);
      const mask = (text) => text.replaceAll('Oslo', 'CITY');
      kernel.chatCompletionFilters.push(async (context, next) => {
        context.allowStreaming();
        context.request.messages = context.request.messages.map((message) => ({
          ...message,
          content: mask(message.content),
          toolCalls: message.toolCalls?.map((call) => ({
            ...call,
            arguments: mask(call.arguments),
          })),
        }));
        await next(context);
      });
      await mode.chat(kernel, 'Oslo?');
      expect(JSON.stringify(server.requests[1]).match(/Oslo|CITY|sealed/g)).toEqual(
        Array(4).fill('CITY'),
      );
    });

    test.each(['length', 'content_filter'])('a call cut by %s never runs', async (finishReason) => {
      const { kernel, ran } = await setUp([{ toolCalls: [weatherIn('Oslo')], finishReason }]);
      expect((await mode.chat(kernel, 'Hi')).finishReason).toBe(finishReason);
      expect(ran).toEqual([]);
    });

    test('a refusal is the answer', async () => {
      const { kernel } = await setUp([{ text: 'I cannot.', finishReason: 'refusal' }]);
      expect(await mode.chat(kernel, 'Hi')).toMatchObject({
        value: 'I cannot.',
        finishReason: 'refusal',
      });
    });

    test('bad ids, names and arguments leave a history that the server takes', async () => {
      const toolCalls = [
        ...['', 'same', 'same', '', '0'].map((id) => weatherIn('Oslo', id)),
        { name: 'no.such tool' },
        { name: 'weather', arguments: '{"city":' },
      ];
      const { kernel, ran } = await setUp([{ toolCalls }, '', 'Done.'], () => undefined);
      const history = new ChatHistory();
      await mode.chat(kernel, 'Hi', { history });
      expect((await mode.chat(kernel, 'Well?', { history })).value).toBe('Done.');
      expect(ran).toHaveLength(5);
    });

    test('the last round has no tools, and none of their settings', async () => {
      const { kernel, server } = await setUp([{ toolCalls: [weatherIn('Oslo')] }, 'Done.']);
      const options = {
        maxToolRounds: 1,
        toolChoice: { name: 'weather' },
        settings: { parallel_tool_calls: false },
      };
      expect((await mode.chat(kernel, 'Hi', options)).status).toBe('round-limit');
      expect(server.requests[0]).toMatchObject({
        parallel_tool_calls: false,
        tool_choice: { type: 'function' },
      });
    });

    test("a tool's images reach the model", async () => {
      const script = [{ toolCalls: [weatherIn('Oslo', 'a'), weatherIn('Rome', 'b')] }, 'Done.'];
      const { kernel, server } = await setUp(script, () => new RichContent([IMAGE]));
      await mode.chat(kernel, 'Hi');
      const { messages, input } = server.requests[1];
      if (input) {
        expect(input.at(-1).output).toEqual([
          { type: 'input_image', image_url: IMAGE.url, detail: 'auto' },
        ]);
        return;
      }
      const image = { type: 'image_url', image_url: { url: IMAGE.url } };
      const label = (id) => ({ type: 'text', text: `Images returned by the tool call ${id}:` });
      expect(messages.map(({ role }) => role)).toEqual([
        'user',
        'assistant',
        'tool',
        'tool',
        'user',
      ]);
      expect(messages[4].content).toEqual([label('a'), image, label('b'), image]);
    });

    test('structured output is asked for strictly, and a filter can retry a bad answer', async () => {
      const { kernel, server } = await setUp(['{"stars":"many"}', '{"stars":4}']);
      kernel.filters.push(async (context, next) => {
        context.holdText();
        await next(context).catch(() => next(context));
      });
      const rate = promptFunction({
        name: 'rate',
        template: 'Rate it',
        output: z.object({ stars: z.number() }),
      });
      expect((await mode.invoke(kernel, rate)).value).toEqual({ stars: 4 });
      const [{ response_format: format, text }] = server.requests;
      expect(format?.json_schema ?? text.format).toMatchObject({ name: 'rate', strict: true });
    });
  });
});

test.each(PAIRS)(
  'Azure is sent the same $api bodies on openai $version',
  async ({ Connector, sdk }) => {
    const server = await serve((_body, index) =>
      index % 2 ? 'Done.' : { toolCalls: [weatherIn('Oslo', 'a')] },
    );
    const options = { baseURL: server.baseURL, apiKey: 'test' };
    for (const client of [
      new sdk.OpenAI(options),
      new sdk.AzureOpenAI({ ...options, apiVersion: '1' }),
    ]) {
      const { kernel } = weatherKernel(
        new Connector({ client, model: 'm' }),
        () => new RichContent([IMAGE]),
      );
      await kernel.chat('Hi', { maxToolRounds: 1 });
    }
    expect(server.requests.slice(2)).toEqual(server.requests.slice(0, 2));
    expect(server.requests).toHaveLength(4);
  },
);

test('a history moves from each API to the other', async () => {
  const server = await serve((_body, index) =>
    index % 2 ? 'Done.' : { toolCalls: [weatherIn('Oslo')] },
  );
  const history = new ChatHistory();
  for (const { Connector, api } of [...APIS, ...APIS]) {
    const settings = api === 'responses' ? { reasoning: {} } : {};
    const model = new Connector({ client: clientOf(server.baseURL), model: 'm', settings });
    expect((await weatherKernel(model).kernel.chat('Hi', { history })).value).toBe('Done.');
  }
  expect(JSON.stringify(server.requests[5])).not.toContain('sealed');
  expect(JSON.stringify(server.requests[6])).toContain('sealed');
});
