import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ChatHistory, kernelFunction } from 'kernel-filters';
import { API_KEY } from './secrets.js';
import { ANN, BOB, call, echo, reload, SSN, setUp, think } from './set-up.js';

const PHOTO = { type: 'image', url: 'data:image/png;base64,AAAA' };

describe.each([false, true])("in an app's own loop (streamed: %s)", (isStreamed) => {
  /** One turn. The app keeps `messages`, and the kernel gets new copies of them each time. */
  async function turn(kernel, messages, content, options = {}) {
    let streamed = '';
    const onText = isStreamed ? (text) => void (streamed += text) : undefined;
    messages.push({ role: 'user', content });
    const loop = async (run) => {
      for (;;) {
        const { message } = await run.request({ messages: structuredClone(messages) });
        messages.push(message);
        if (!message.toolCalls?.length) return message.content;
        for (const toolCall of message.toolCalls) {
          const answer = await run.callTool(toolCall);
          messages.push({ role: 'tool', toolCallId: toolCall.id, content: answer.content });
        }
      }
    };
    const result = await kernel.run(loop, { onText, ...options });
    if (isStreamed) expect(streamed).toBe(result.value ?? '');
    return result;
  }

  test('the app and its tools get real values, and the model placeholders', async () => {
    const script = [call('send', { to: '<EMAIL_1>' }), 'Sent to <EMAIL_1>'];
    const { kernel, sent, wire } = setUp(script, { revealTo: ['send'] });
    expect((await turn(kernel, [], ANN)).value).toBe(`Sent to ${ANN}`);
    expect(sent).toEqual([{ to: ANN }]);
    expect(wire()).not.toContain(ANN);
  });

  test.each(['no history', 'one history', 'a saved history'])(
    'each request starts with the one before, given %s',
    async (kind) => {
      const blocked = call('send', { to: '<EMAIL_1>' });
      const { kernel, model, wire } = setUp([blocked, echo, 'Noted <PHONE_1>', echo, echo]);
      const messages = [];
      let history = kind === 'no history' ? undefined : new ChatHistory();
      const questions = [`${ANN}, password: Tr0ub4dor-x9`, 'Phone: 467 3395', BOB, 'Tr0ub4dor-x9'];
      for (const question of questions) {
        await turn(kernel, messages, question, { history });
        if (kind === 'a saved history') history = reload(history);
      }
      const bodies = model.requests.map((sent) => JSON.stringify(sent.messages).slice(0, -1));
      for (let i = 1; i < bodies.length; i++) {
        expect(bodies[i].slice(0, bodies[i - 1].length)).toBe(bodies[i - 1]);
      }
      expect(wire()).not.toMatch(/ann@|bob@|3395|Tr0ub/);
    },
  );

  test('a saved history remembers a label that the app has trimmed away', async () => {
    const { kernel, wire } = setUp(() => 'ok');
    const messages = [];
    let history = new ChatHistory();
    for (const question of ['My password: Tr0ub4dor-x9', 'Try Tr0ub4dor-x9', 'Again']) {
      await turn(kernel, messages, question, { history });
      messages.splice(0, messages.length - 2);
      history = reload(history);
    }
    expect(wire()).not.toContain('Tr0ub');
  });

  describe('where the app drops the result whose keys gave the values away', () => {
    const RECORD = { phone: '4155550132', passport: 'X1234567', street: 'St. Elm\nYard 4' };
    const ANSWER = 'I have <PHONE_1> and <PASSPORT_1>. Ask me more.';

    /** What the model gets for an answer that the app kept, on a kernel that is made for each turn. */
    async function sendBack(content, user) {
      const { kernel, seen } = setUp(['ok']);
      const messages = [
        { role: 'user', content: 'Details?' },
        { role: 'assistant', content },
      ];
      await turn(kernel, messages, 'Is X1234567 right?', { state: { user } });
      return seen().slice(1);
    }

    async function answerFor(user) {
      const { kernel } = setUp([call('read'), ANSWER], {}, RECORD);
      return (await turn(kernel, [], 'Details?', { state: { user } })).value;
    }

    test.each([
      ['as it is', (text) => text],
      ['after a remark, as a stream joins them', (text) => `Let me look:${text}`],
      ['with a notice and other white space', (text) => `\n ${text} This is not advice.\r\n`],
      ['cut short', (text) => text.replace('. Ask me more.', '')],
    ])('an answer that it keeps %s is masked again', async (_, keep) => {
      const answer = await answerFor('ann');
      expect(answer).toBe('I have 4155550132 and X1234567. Ask me more.');
      expect(await sendBack(keep(answer), 'ann')).toEqual([keep(ANSWER), 'Is <PASSPORT_1> right?']);
    });

    test('an answer goes back as the model wrote it, whatever stands around its values', async () => {
      const between = fc.string({
        unit: fc.constantFrom(' ', '\n', '\r\n', '. ', '!', '?A ', '😀', '\u2028'),
      });
      const goesBack = async (parts) => {
        const written = `${parts[0]} <PHONE_1> ${parts[1]} <PASSPORT_1> ${parts[2]}`;
        const { kernel } = setUp([call('read'), written], {}, RECORD);
        const { value } = await turn(kernel, [], 'Details?', { state: { user: 'di' } });
        expect(value).toContain(RECORD.phone);
        expect((await sendBack(value, 'di'))[0]).toBe(written);
      };
      await fc.assert(fc.asyncProperty(fc.tuple(between, between, between), goesBack), {
        seed: 1,
        numRuns: 50,
      });
    });

    test('the part of an answer that was streamed before a stop is masked again', async () => {
      const { kernel } = setUp(
        [call('read'), 'So <PHONE_1> it is, and now a long story'],
        {},
        RECORD,
      );
      let shown = '';
      for await (const { text = '' } of kernel.chatStream('Details?', { state: { user: 'ed' } })) {
        shown += text;
        if (shown.includes(RECORD.phone)) break;
      }
      expect((await sendBack(shown, 'ed'))[0]).toBe(shown.replace(RECORD.phone, '<PHONE_1>'));
    });

    test("another user's answer is not masked because it has the same words", async () => {
      const answer = await answerFor('ann');
      expect(await sendBack(answer, 'bob')).toEqual([answer, 'Is X1234567 right?']);
    });

    test('a value that spans sentences and lines is masked whole', async () => {
      const { kernel } = setUp(['Go to <ADDRESS_1> now.'], {
        values: { ADDRESS: [RECORD.street] },
      });
      const { value } = await turn(kernel, [], RECORD.street, { state: { user: 'cy' } });
      expect(value).toBe(`Go to ${RECORD.street} now.`);
      const [sent] = await sendBack(value, 'cy');
      expect(sent).toBe('Go to <ADDRESS_1> now.');
    });
  });

  test('a filter masks the question by the conversation of each run, beside a history too', async () => {
    const { kernel, history } = setUp(() => 'ok');
    const masked = [];
    kernel.filters.push(async (context, next) => {
      context.allowStreaming();
      masked.push(await context.mask(context.arguments.message));
      await next(context);
    });
    history.addSystemMessage('Be brief.');
    for (const [said, message] of [
      ['Please enter your SSN.', '536904399'],
      ['Your phone number?', '4155550132'],
    ]) {
      const conversation = [{ role: 'assistant', content: said }];
      await turn(kernel, conversation, message, {
        history,
        message,
        conversation: [...conversation],
      });
    }
    expect(masked).toEqual(['<US_SSN_1>', '<PHONE_1>']);
  });

  test.each([
    ['a blocked value', SSN, '<US_SSN_1>'],
    ['an image', [PHOTO], [{ type: 'text', text: expect.stringContaining('left out') }]],
  ])('%s ends its own turn and no later one', async (_, content, sent) => {
    const { kernel, seen } = setUp(['ok'], { actions: { US_SSN: 'block' } });
    const messages = [];
    expect((await turn(kernel, messages, content)).status).toBe('blocked');
    expect((await turn(kernel, messages, 'Never mind')).status).toBe('completed');
    expect(seen()).toEqual([sent, 'Never mind']);
  });

  test("a blocked value in a tool's result ends the run", async () => {
    const { kernel } = setUp([call('read')], { actions: { US_SSN: 'block' } }, SSN);
    expect(await turn(kernel, [], 'hi')).toMatchObject({ status: 'blocked', blockedBy: 'pii' });
  });

  test('with maskOutput, the app never gets reasoning that holds a value', async () => {
    const { kernel, model } = setUp([call('read'), 'Done'], { maskOutput: true });
    const providerData = think(kernel, `Perhaps ${BOB}`);
    const messages = [];
    await turn(kernel, messages, 'hi');
    expect(model.requests[1].messages[1].providerData).toEqual(providerData);
    expect(JSON.stringify(messages)).not.toContain(BOB);
  });
});

test('calls without a question, one run each, share the placeholders of their history', async () => {
  const results = [`${ANN} ${API_KEY}`, SSN, BOB, 'cy@example.com'];
  const { kernel, history, sent } = setUp([], { revealTo: ['send'], actions: { US_SSN: 'block' } });
  kernel.addFunction(kernelFunction({ name: 'next', execute: () => results.shift() }));
  let count = 0;
  /** Plays a client as the model, and gives what that client would read. */
  async function serve(name, args = {}) {
    const toolCalls = [{ id: `c${count++}`, name, arguments: JSON.stringify(args) }];
    let read;
    const complete = async ({ messages }) => {
      const isResult = messages.at(-1)?.toolCallId === toolCalls[0].id;
      if (isResult) read = messages.at(-1).content;
      return { message: { role: 'assistant', content: '', ...(!isResult && { toolCalls }) } };
    };
    const loop = async (run) => {
      const messages = history.slice();
      const { message } = await run.request({ messages });
      const { content } = await run.callTool(message.toolCalls[0]);
      messages.push(message, { role: 'tool', toolCallId: toolCalls[0].id, content });
      await run.request({ messages });
    };
    const { status } = await kernel.run(loop, { history, model: { name: 'client', complete } });
    return read ?? status;
  }
  expect(await serve('next')).toBe('<EMAIL_1> <SECRET_1>');
  expect(await serve('next')).toBe('blocked');
  expect(await serve('next')).toBe('<EMAIL_2>');
  history.splice(0, 2);
  expect(await serve('next')).toBe('<EMAIL_3>');
  expect(await serve('send', { to: '<EMAIL_1>' })).toContain('did not run');
  expect(await serve('send', { to: '<EMAIL_2>' })).toBe('sent');
  expect(sent).toEqual([{ to: BOB }]);
});
