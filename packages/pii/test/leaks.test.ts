import { expect, test } from '@jest/globals';
import {
  ChatHistory,
  Kernel,
  kernelFunction,
  ModelError,
  promptFunction,
  RichContent,
  ToolError,
} from 'kernel-filters';
import { approvalFilter } from 'kernel-filters/governance';
import { OpenAIChat, OpenAIResponses } from 'kernel-filters/openai';
import { piiFilter } from 'kernel-filters/pii';
import { fallbackFilter } from 'kernel-filters/resilience';
import { scriptedModel, startTestServer } from 'kernel-filters/testing';
import OpenAI from 'openai';
import { z } from 'zod';
import { inBothModes } from '../../core/test/modes.js';
import { ANN, CARD, BOB, call, echo, reload, setUp } from './set-up.js';

const at = (place) => `${place}@planted.example`;
const PHOTO = { type: 'image', url: 'data:image/png;base64,AAAA' };

inBothModes('what reaches the model', (mode) => {
  test.each([OpenAIChat, OpenAIResponses])(
    'no planted value is on the wire of %p',
    async (Connector) => {
      const server = await startTestServer([
        'A summary.',
        { toolCalls: ['lookup', 'broken', 'refund'].map((name) => ({ name })) },
        call('send', { to: '<EMAIL_1>' }),
        { text: ['Sent to <EM', 'AIL_', '1>.'] },
      ]);
      try {
        const client = new OpenAI({ apiKey: 'dummy', baseURL: server.baseURL });
        const kernel = new Kernel({ model: new Connector({ client, model: 'test' }) });
        const sent = [];
        const fail = () => Promise.reject(new ToolError(`No account for ${at('error')}`));
        for (const options of [
          {
            name: 'lookup',
            description: `Or ask ${at('description')}`,
            execute: () => ({ email: at('result') }),
          },
          { name: 'broken', execute: fail },
          { name: 'refund', execute: () => 'refunded' },
          {
            name: 'send',
            parameters: z.object({ to: z.email() }),
            execute: ({ to }) => sent.push(to),
          },
        ]) {
          kernel.addFunction(kernelFunction(options));
        }
        const decide = () => ({ approved: false, reason: `Ask ${at('approver')}` });
        kernel.filters.push(
          piiFilter({ revealTo: ['send'] }),
          approvalFilter({ tools: ['refund'], decide }),
        );
        kernel.chatCompletionFilters.push(async (context, next) => {
          context.allowStreaming();
          if (context.function.name === 'chat' && context.requestSequenceIndex === 0) {
            await context.kernel.invokePrompt('Summarise {{$old}}', {
              old: JSON.stringify(context.history),
            });
          }
          context.request.messages.push({ role: 'user', content: `Retrieved: ${at('filter')}` });
          await next(context);
        });
        const history = new ChatHistory([
          { role: 'system', content: `Escalate to ${at('system')}` },
          { role: 'developer', content: at('developer') },
          { role: 'user', content: [{ type: 'text', text: at('part') }] },
          {
            role: 'assistant',
            content: at('answer'),
            toolCalls: [{ id: 'a', name: 'send', arguments: `{"to":"${at('argument')}"}` }],
          },
          { role: 'tool', toolCallId: 'a', content: at('old-result') },
        ]);
        const settings = { user: at('user'), metadata: { owner: at('metadata') } };

        const result = await mode.chat(kernel, `I am ${at('latest')}`, { history, settings });

        expect(JSON.stringify(server.requests)).not.toContain('planted');
        expect(new Set(JSON.stringify(server.requests).match(/<EMAIL_\d+>/g)).size).toBe(14);
        expect(sent).toEqual([at('system')]);
        expect(result.value).toBe(`Sent to ${at('system')}.`);
      } finally {
        await server.close();
      }
    },
  );

  test('a fallback model gets the masked request', async () => {
    const { kernel, seen } = setUp([{ error: new ModelError('Down', { retryable: true }) }]);
    const spare = scriptedModel([echo], { name: 'spare' });
    kernel.filters.push(fallbackFilter({ models: [spare] }));
    expect((await mode.chat(kernel, ANN)).value).toBe(ANN);
    expect([seen()[0], spare.requests[0].messages[0].content]).toEqual(['<EMAIL_1>', '<EMAIL_1>']);
  });

  test('tool JSON stays valid, with numbers, keys, escapes and JSON inside it', async () => {
    const data = {
      card: 4111111111111111,
      [ANN]: 'a\n+1 415 555 0132',
      inner: JSON.stringify({ to: BOB }),
      n: 7,
    };
    const { kernel, seen } = setUp([call('read'), 'ok'], {}, data);
    await mode.chat(kernel, 'hi');
    expect(JSON.parse(seen().at(-1))).toEqual({
      card: '<CREDIT_CARD_1>',
      '<EMAIL_1>': 'a\n<PHONE_1>',
      inner: '{"to":"<EMAIL_2>"}',
      n: 7,
    });
  });

  test('a value that only its label gave away stays hidden where it is repeated', async () => {
    const script = ['Noted <PHONE_1>.', call('read'), 'ok', 'ok'];
    const { kernel, history, wire, seen } = setUp(script, {}, { stored: '467 3395' });
    await mode.chat(kernel, 'Phone: 467 3395', { history });
    await mode.chat(kernel, 'Check', { history });
    const trimmed = reload(history);
    trimmed.splice(0, 1);
    await mode.chat(kernel, 'Thanks', { history: trimmed });
    expect(seen()).toContain('Noted <PHONE_1>.');
    expect(wire()).not.toContain('3395');
  });

  test.each([
    [
      'May I have your phone number, to find your account? Thanks.',
      "It's 4155550132",
      "It's <PHONE_1>",
    ],
    ['Please enter your SSN.', '536904399', '<US_SSN_1>'],
    ['What is your address?', 'Damrak 12', '<ADDRESS_1>'],
    ['What is your address?', 'Sunset 1200', '<ADDRESS_1>'],
    ['What is your address?', 'Market 4, reading', '<ADDRESS_1>'],
    ['What is your address?', 'FLAT 3 RIVER VIEW, BATH', '<ADDRESS_1>'],
    ['What is your address?', 'Flat 2, rose cottage, mill end', '<ADDRESS_1>'],
    ['What is your address?', 'house 12, street 4, sector 7', '<ADDRESS_1>'],
    [
      'What is your address?',
      'please send it to my new home at Damrak 12, second floor, Amsterdam',
      'please send it to my new home at <ADDRESS_1>',
    ],
    [
      'What is your address?',
      'just send it all to 7 Foxglove instead',
      'just send it all to <ADDRESS_1> instead',
    ],
    ['It ships to your home address.', 'Cancel order 48213', 'Cancel order 48213'],
    ['It ships to your home address.', 'Send 2 more', 'Send 2 more'],
    ['Is this the right address?', 'No, deliver it on 12 May', 'No, deliver it on 12 May'],
    [
      'Is this the right address?',
      `Refund 40 to my card ${CARD}`,
      'Refund 40 to my card <CREDIT_CARD_1>',
    ],
    ['Your phone is saved. What is your order number?', '4155550132', '4155550132'],
  ])('a reply is read with its question: %s', async (question, reply, sent) => {
    const { kernel, history, seen } = setUp(['ok', 'ok']);
    await mode.chat(kernel, reply, { history: history.addAssistantMessage(question) });
    expect(seen()[1]).toBe(sent);
    history.splice(0, 1);
    await mode.chat(kernel, 'Thanks', { history: reload(history) });
    expect(seen()[0]).toBe(sent);
  });

  test('such a value stays hidden in a nested prompt', async () => {
    const script = [call('note', { text: '<PHONE_1>' }), echo, echo];
    const { kernel, wire } = setUp(script, { revealTo: ['note'] });
    kernel.addFunction(promptFunction({ name: 'note', template: 'Note {{$text}}' }));
    expect((await mode.chat(kernel, 'Phone: 467 3395')).value).toBe('Note 467 3395');
    expect(wire()).not.toContain('3395');
  });

  test('a label hides its value in all the texts that go out with it', async () => {
    const { kernel, wire } = setUp(['ok']);
    await mode.chat(kernel, 'Phone: 467 3395', { system: 'Line 467 3395 is ringing' });
    expect(wire()).not.toContain('3395');
  });

  test('a label counts in a message that is no longer sent', async () => {
    const { kernel, history, seen } = setUp(['ok']);
    kernel.chatCompletionFilters.push((context, next) => {
      context.allowStreaming();
      context.request.messages.splice(0, 2);
      return next(context);
    });
    history.addUserMessage('Phone: 467 3395').addAssistantMessage('ok');
    await mode.chat(kernel, 'Is 467 3395 right?', { history });
    expect(seen()).toEqual(['Is <PHONE_1> right?']);
  });

  test('values in Maps, Sets, bigints and URLs are seen as they are sent', async () => {
    const data = { a: new Map([[ANN, new Set([BOB])]]), card: 4111111111111111n };
    const { kernel, wire, seen } = setUp([call('read'), 'ok'], {}, data);
    await mode.chat(kernel, 'hi', { settings: { page: new URL(`https://a.example/?u=${ANN}`) } });
    expect(JSON.parse(seen().at(-1))).toEqual({
      a: { '<EMAIL_1>': ['<EMAIL_2>'] },
      card: '<CREDIT_CARD_1>',
    });
    expect(wire()).not.toContain(ANN);
  });

  test('an image is refused unless it is allowed', async () => {
    const message = [{ type: 'text', text: ANN }, PHOTO];
    const strict = setUp([]);
    expect(await mode.chat(strict.kernel, message)).toMatchObject({
      status: 'blocked',
      reason: expect.stringContaining('allowImages'),
    });
    const lax = setUp(['ok'], { allowImages: true });
    await mode.chat(lax.kernel, message);
    expect(lax.seen()).toEqual([[{ type: 'text', text: '<EMAIL_1>' }, PHOTO]]);
  });

  test("a tool's image blocks its own turn and no later one", async () => {
    const { kernel, history, wire } = setUp([call('read'), 'ok'], {}, new RichContent([PHOTO]));
    expect((await mode.chat(kernel, 'Look', { history })).status).toBe('blocked');
    expect((await mode.chat(kernel, 'Never mind', { history })).status).toBe('completed');
    expect(wire()).not.toContain('base64');
  });

  test('reasoning from a masked turn goes back untouched, also after a reload', async () => {
    const providerData = {
      provider: 'p',
      fields: { text: `Is <EMAIL_1> like ${BOB}?`, signature: 's' },
    };
    const { kernel, model, history } = setUp(['Hello <EMAIL_1>', 'ok']);
    kernel.model = {
      name: 'thinker',
      async complete(...args) {
        const response = await model.complete(...args);
        return { ...response, message: { ...response.message, providerData } };
      },
    };
    await mode.chat(kernel, ANN, { history });
    await mode.chat(kernel, 'Go on', { history: reload(history) });
    expect(model.requests[1].messages[1]).toEqual({
      role: 'assistant',
      content: 'Hello <EMAIL_1>',
      providerData,
    });
  });

  test('reasoning from an unmasked turn is left out if it holds a value', async () => {
    const thought = (text) => ({
      role: 'assistant',
      content: 'Hm',
      providerData: { provider: 'p', fields: { text } },
    });
    const history = new ChatHistory([thought(`She is ${ANN}`), thought('Harmless')]);
    const { kernel, model } = setUp(['ok']);
    await mode.chat(kernel, 'hi', { history });
    expect(model.requests[0].messages.slice(0, 2)).toEqual([
      { role: 'assistant', content: 'Hm' },
      thought('Harmless'),
    ]);
    expect(history.at(0)).toEqual(thought(`She is ${ANN}`));
  });

  test("such reasoning is also left out for a value that only the user's detector finds", async () => {
    const providerData = { provider: 'p', fields: { text: 'She is Ann' } };
    const history = new ChatHistory([{ role: 'assistant', content: 'Hm', providerData }]);
    const detect = (text) => (text.endsWith('Ann') ? [{ type: 'PERSON', start: 7, end: 10 }] : []);
    const { kernel, wire } = setUp(['ok'], { detectors: [{ types: ['PERSON'], detect }] });
    await mode.chat(kernel, 'hi', { history });
    expect(wire()).not.toContain('She is');
  });

  test("a schema's sample values and metadata are masked, whatever their keys are called", async () => {
    const { kernel, wire } = setUp(['ok']);
    const parameters = z.object({ who: z.object({ name: z.string() }).default({ name: ANN }) });
    kernel.addFunction(kernelFunction({ name: 'greet', parameters, execute: () => 'Hi' }));
    await mode.chat(kernel, 'hi', { settings: { metadata: { headers: `From: ${ANN}` } } });
    expect(wire()).not.toContain(ANN);
  });

  test("settings that are the provider's own credentials are sent as they are", async () => {
    const { kernel, model } = setUp(['ok']);
    const settings = { seed: 4155550132, headers: { From: ANN }, instructions: `Help ${ANN}` };
    await mode.chat(kernel, 'hi', { settings });
    expect(model.requests[0].settings).toEqual({ ...settings, instructions: 'Help <EMAIL_1>' });
  });
});
