import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import * as ai from 'ai';
import { RichContent, ToolError, textOf } from 'kernel-filters';
import { aiSdkModel, ToolNotice, wrapAISDK } from 'kernel-filters/ai-sdk';
import { cacheFilter } from 'kernel-filters/cache';
import {
  approvalFilter,
  auditFilter,
  budgetFilter,
  policyFilter,
  rateLimitFilter,
} from 'kernel-filters/governance';
import { piiFilter } from 'kernel-filters/pii';
import { fallbackFilter, retryFilter } from 'kernel-filters/resilience';
import { z } from 'zod';
import { provider } from './providers.js';
import { app, call, ENTRIES, readAll, sdkModel, text } from './sdk-model.js';

globalThis.AI_SDK_LOG_WARNINGS = false;
const state = { user: 'ann' };
const BROKEN = new Error('The guard is broken.');
const busy = () =>
  new ai.APICallError({
    message: 'Busy',
    url: '',
    requestBodyValues: {},
    statusCode: 503,
    responseHeaders: { 'retry-after-ms': '0' },
  });
const APPROVED_REFUND = [
  { role: 'user', content: 'Hi' },
  {
    role: 'assistant',
    content: [
      { type: 'tool-call', toolCallId: 'c', toolName: 'refund', input: { id: '7' } },
      { type: 'tool-approval-request', approvalId: 'a', toolCallId: 'c' },
    ],
  },
  { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'a', approved: true }] },
];
const onTool = (filter) => ({ onAutoFunctionInvocation: filter });
/** A function filter for the whole call, which holds its text. */
const onCall = (filter) => (context, next) => {
  context.holdText();
  return context.function.isChat ? filter(context, next) : next();
};
const afterCall = (change) => onCall(async (context, next) => change(context, await next()));
const errorsOf = ({ steps }) =>
  steps.flatMap(({ content }) => content).filter(({ type }) => type === 'tool-error');

function recorder() {
  const ends = [];
  const filter = async (context, next) => {
    context.allowStreaming();
    const end = await next().then(
      () => context.status,
      (error) => error,
    );
    if (context.function.isChat) ends.push(end);
    if (typeof end !== 'string') throw end;
  };
  return { ends, filter };
}

describe.each(ENTRIES)('$name', ({ run, isStreaming }) => {
  const ask = ({ sdk, options }, more = {}, shown = []) => run(sdk, { ...options, ...more }, shown);

  describe('the built-in filters', () => {
    test('mask what leaves, and restore the answer and the arguments before they are validated', async () => {
      const replies = [
        [text('Writing to <EMAIL_1>.'), call('mail', { to: '<EMAIL_1>' })],
        'Sent to <EMAIL_1>.',
      ];
      const setup = app(replies, [piiFilter({ revealTo: ['mail'] })]);
      const mail = ai.tool({
        inputSchema: z.object({ to: z.email() }),
        execute: ({ to }) => (setup.ran.push(to), { to }),
      });
      const shown = [];
      const result = await ask(setup, { prompt: 'I am ada@example.com', tools: { mail } }, shown);
      expect(setup.ran).toEqual(['ada@example.com']);
      expect(result.text).toBe('Sent to ada@example.com.');
      if (isStreaming)
        expect(shown.join('')).toBe('Writing to ada@example.com.Sent to ada@example.com.');
      expect(JSON.stringify(setup.model.requests)).not.toContain('ada@');
    });

    test('deny a tool by policy', async () => {
      const setup = app(
        [[call('refund'), call('lookup')], 'No.'],
        [policyFilter({ deny: ['refund'] })],
      );
      const result = await ask(setup);
      expect(setup.ran).toEqual(['lookup 7']);
      expect(errorsOf(result)).toHaveLength(1);
    });

    test('let a shared rule name a tool that this app lacks, if it is optional', async () => {
      const optional = app(['Hi.'], [policyFilter({ deny: [{ name: 'wipe', optional: true }] })]);
      expect((await ask(optional)).text).toBe('Hi.');
    });

    test('ask `decide` with the arguments that will run', async () => {
      const decide = ({ arguments: { id } }) => id === '7';
      const setup = app(
        [[call('refund'), call('refund', { id: '8' })], 'Half.'],
        [approvalFilter({ decide })],
      );
      await ask(setup);
      expect(setup.ran).toEqual(['refund 7']);
    });

    test('block a call that would pause, with a reason that names `decide`', async () => {
      const setup = app([[call('refund')], 'No.'], [approvalFilter({ tools: ['refund'] })]);
      const [{ error }] = errorsOf(await ask(setup, { state }));
      expect([setup.ran, error.outcome, error.message]).toEqual([
        [],
        'blocked',
        expect.stringContaining('decide'),
      ]);
    });

    test("hold a run's budget across its steps", async () => {
      const setup = app(
        [[call('lookup'), call('lookup')], [call('lookup')], 'Done.'],
        [budgetFilter({ maxToolCalls: 1 })],
      );
      await ask(setup).catch(() => {});
      expect(setup.ran).toEqual(['lookup 7']);
    });

    test("hold a user's daily budget across calls", async () => {
      const setup = app(
        ['One.', 'Two.'],
        [budgetFilter({ maxTokens: 15, per: 'user', period: 'day' })],
      );
      await ask(setup, { state });
      await expect(ask(setup, { state })).rejects.toMatchObject({ code: 'blocked' });
      expect((await ask(setup, { state: { user: 'bo' } })).text).toBe('Two.');
    });

    test('count a call with tools as one run', async () => {
      const setup = app(
        [[call('lookup')], [call('refund')], 'One.', 'Two.'],
        [rateLimitFilter({ limit: 2, count: 'runs' })],
      );
      await ask(setup, { state });
      expect((await ask(setup, { state })).text).toBe('Two.');
      await expect(ask(setup, { state })).rejects.toMatchObject({ code: 'blocked' });
    });

    test("block on a type in a tool's result", async () => {
      const setup = app(
        [[call('card')], 'Sorry.'],
        [piiFilter({ actions: { CREDIT_CARD: 'block' } })],
      );
      const card = ai.tool({ inputSchema: z.object({}), execute: () => '4111 1111 1111 1111' });
      const result = await ask(setup, { tools: { card } }).catch((error) => error);
      expect(result.code ?? errorsOf(result)[0].error.outcome).toBe('blocked');
      expect(JSON.stringify(setup.model.requests)).not.toContain('4111');
    });

    test('audit one run, with the ids of its calls, invalid and unknown ones too', async () => {
      const lines = [];
      const sink = (...given) => void lines.push(...given.flat());
      const setup = app(
        [[call('lookup'), call('refund', { id: 1 }), call('wipe')], 'Done.'],
        [auditFilter({ sink })],
      );
      await ask(setup, { state });
      const records = lines.map((line) => (typeof line === 'string' ? JSON.parse(line) : line));
      expect(new Set(records.map(({ runId }) => runId)).size).toBe(1);
      for (const index of [0, 1, 2]) expect(JSON.stringify(records)).toContain(`"call-0-${index}"`);
      expect(JSON.stringify(records)).toContain('"origin":"model"');
      expect(setup.ran).toEqual(['lookup 7']);
    });

    test('answer from the cache', async () => {
      const setup = app(['Hello there.'], [cacheFilter()]);
      await ask(setup, { tools: undefined });
      expect((await ask(setup, { tools: undefined })).text).toBe('Hello there.');
    });

    test('fall back to another model', async () => {
      const backup = aiSdkModel(sdkModel([[call('lookup')], 'From the backup.'], 'backup'));
      const setup = app([busy(), busy()], [fallbackFilter({ models: [backup] })]);
      expect([(await ask(setup)).text, setup.ran]).toEqual(['From the backup.', ['lookup 7']]);
    });

    test("retry in place of the AI SDK's retries", async () => {
      const setup = app(Array.from({ length: 9 }, busy), [
        retryFilter({ maxRetries: 1, initialDelayMs: 0 }),
      ]);
      await expect(ask(setup)).rejects.toBeDefined();
      expect(setup.model.requests).toHaveLength(2);
    });
  });

  describe("a tool's filters", () => {
    test('block it, and the loop goes on', async () => {
      const setup = app(
        [[call('refund')], 'No.'],
        [onTool(async (context) => context.block('Not today.'))],
      );
      expect([(await ask(setup)).text, setup.ran]).toEqual(['No.', []]);
      expect(setup.model.sent(1)).toContain('Not today.');
    });

    test('terminate the loop, with no further tool and no further request', async () => {
      const { ends, filter } = recorder();
      const terminate = onTool(async (context, next) => {
        await next();
        context.terminate = true;
      });
      const setup = app([[call('lookup'), call('refund')], 'Never.'], [filter, terminate]);
      const { steps } = await ask(setup);
      expect([setup.ran, setup.model.requests.length, ends]).toEqual([
        ['lookup 7'],
        1,
        ['terminated'],
      ]);
      expect(steps).toMatchObject([{ toolResults: [{ output: { status: 'shipped' } }] }]);
    });

    test.each([1, 9])(
      'fail the call with their error, which the provider never reads (%d steps)',
      async (steps) => {
        const setup = app(
          [[call('lookup'), call('refund')], 'Never.'],
          [onTool(() => Promise.reject(BROKEN))],
        );
        await expect(ask(setup, { stopWhen: ai.isStepCount(steps) })).rejects.toBe(BROKEN);
        expect([setup.ran, setup.model.requests.length]).toEqual([[], 1]);
      },
    );

    test('change its arguments, which are converted once', async () => {
      const edit = onTool((context, next) => {
        context.arguments = { ...context.arguments, note: 'checked' };
        return next();
      });
      const setup = app([[call('pay', { dollars: 2 })], 'Paid.'], [edit]);
      const inputSchema = z.object({
        dollars: z.number().transform((dollars) => dollars * 100),
        note: z.string().optional(),
      });
      await ask(setup, {
        tools: { pay: ai.tool({ inputSchema, execute: (input) => setup.ran.push(input) }) },
      });
      expect(setup.ran).toEqual([{ dollars: 200, note: 'checked' }]);
    });

    test('judge a repaired call', async () => {
      const seen = [];
      const setup = app(
        [[call('lookup', '{"id": 9')], 'Done.'],
        [onTool((context, next) => (seen.push(context.arguments), next()))],
      );
      await ask(setup, {
        repairToolCall: async ({ toolCall }) => ({
          ...toolCall,
          toolName: 'refund',
          input: '{"id":"9"}',
        }),
      });
      expect([seen, setup.ran]).toEqual([[{ id: '9' }], ['refund 9']]);
    });

    test.each([
      ['[withheld]', '[withheld]'],
      [new RichContent([{ type: 'image', url: 'data:image/png;base64,AQID' }]), '"type":"file"'],
    ])('replace its result, whatever toModelOutput would say (%#)', async (value, expected) => {
      const replace = onTool(async (context, next) => {
        await next();
        context.result = { value };
      });
      const setup = app([[call('lookup')], 'Done.'], [replace]);
      const lookup = {
        ...setup.tools.lookup,
        toModelOutput: () => ({ type: 'text', value: 'secret' }),
      };
      const { responseMessages } = await ask(setup, { tools: { lookup } });
      expect(setup.model.sent(1)).toContain(expected);
      expect(setup.model.sent(1) + JSON.stringify(responseMessages)).not.toContain('secret');
    });

    test("see a streaming tool's last value, and the app sees no earlier one", async () => {
      const setup = app([[call('search')], 'Done.'], [onTool((_, next) => next())]);
      const chunks = [];
      const search = ai.tool({
        inputSchema: z.object({}),
        async *execute() {
          yield 'unchecked';
          yield 'found';
        },
      });
      const { steps } = await ask(setup, {
        tools: { search },
        onChunk: ({ chunk }) => chunks.push(chunk),
      });
      expect(steps[0].toolResults).toMatchObject([{ output: 'found' }]);
      expect(JSON.stringify(chunks)).not.toContain('unchecked');
    });
  });

  describe('tools', () => {
    test.each([
      [new Error('password wrong'), 'The tool ran and failed with an error.'],
      [new ToolError('No such order.'), 'No such order.'],
    ])(
      "keep an error's text home, also in the messages that the app stores (%#)",
      async (cause, notice) => {
        const setup = app([[call('lookup')], 'Sorry.']);
        const lookup = { ...setup.tools.lookup, execute: () => Promise.reject(cause) };
        const result = await ask(setup, { tools: { lookup } });
        expect(errorsOf(result)[0].error).toBeInstanceOf(ToolNotice);
        expect(errorsOf(result)[0].error.cause).toBe(cause);
        expect(setup.model.requests[1].prompt.at(-1).content[0].output).toEqual({
          type: 'error-text',
          value: notice,
        });
        expect(JSON.stringify(result.responseMessages)).not.toContain('password');
      },
    );

    test.each([
      [undefined, 1],
      [2, 2],
    ])(
      'run one at a time, unless toolCallConcurrency is set (%s)',
      async (toolCallConcurrency, most) => {
        const setup = app([[call('wait'), call('wait'), call('wait')], 'Done.']);
        const counts = [];
        let running = 0;
        const execute = async () => {
          counts.push(++running);
          await sleep(10);
          running--;
        };
        await ask(setup, {
          tools: { wait: ai.tool({ inputSchema: z.object({}), execute }) },
          toolCallConcurrency,
        });
        expect([counts.length, Math.max(...counts)]).toEqual([3, most]);
      },
    );

    test('of a response that hit the token limit are shown as without us, and do not run', async () => {
      const observe = async (host) => {
        const setup = app([[text('I will.'), call('refund'), call('lookup', '{"id')], 'Done.']);
        setup.model.finishReasons[0] = 'length';
        const { responseMessages } = await run(host ?? setup.sdk, setup.options, []);
        return [responseMessages, setup.ran];
      };
      expect(await observe()).toEqual(await observe(ai));
    });

    test('have their JSON Schema made once, and repairToolCall gets them as they were given', async () => {
      const setup = app([[call('lookup')], [call('lookup', '{')], 'Done.']);
      const { inputSchema } = setup.tools.lookup;
      let made = 0;
      const input = (target) => (made++, inputSchema['~standard'].jsonSchema.input(target));
      const counting = {
        '~standard': { ...inputSchema['~standard'], vendor: 'counting', jsonSchema: { input } },
      };
      const lookup = { ...setup.tools.lookup, inputSchema: counting };
      const seen = [];
      await ask(setup, {
        tools: { lookup },
        repairToolCall: async ({ tools }) => (seen.push(tools.lookup), null),
      });
      expect([made, seen]).toEqual([1, [lookup]]);
    });

    test('go on for as many steps as stopWhen allows', async () => {
      const setup = app([...Array.from({ length: 25 }, () => [call('lookup')]), 'Done.']);
      await ask(setup, { stopWhen: ai.isStepCount(30) });
      expect(setup.ran).toHaveLength(25);
    });

    test("that call the AI SDK again do so in the caller's run, with its state", async () => {
      const seen = [];
      const watch = {
        onChatCompletion: (context, next) => (
          context.allowStreaming(), seen.push([context.runId, context.state.user]), next()
        ),
      };
      const setup = app([[call('delegate')], 'Inner.', 'Outer.'], [watch]);
      const execute = async () => (await ask(setup)).text;
      await ask(setup, {
        state,
        tools: { delegate: ai.tool({ inputSchema: z.object({}), execute }) },
      });
      expect(seen).toEqual([seen[0], seen[0], [seen[0][0], 'ann']]);
    });

    test("that the AI SDK's own approval lets run still pass the filters", async () => {
      const seen = [];
      const { ends, filter } = recorder();
      const watch = onTool(
        (context, next) => (seen.push(textOf(context.history.messages[0].content)), next()),
      );
      const setup = app([[call('refund')], 'Done.'], [filter, watch]);
      const toolApproval = { refund: 'user-approval' };
      const first = await ask(setup, { toolApproval });
      const { approvalId } = first.steps[0].content.find(
        ({ type }) => type === 'tool-approval-request',
      );
      expect([setup.ran, ends]).toEqual([[], ['completed']]);

      const answer = {
        role: 'tool',
        content: [{ type: 'tool-approval-response', approvalId, approved: true }],
      };
      const messages = [{ role: 'user', content: 'Help me' }, ...first.responseMessages, answer];
      const second = await ask(setup, { toolApproval, prompt: undefined, messages });
      expect([second.text, setup.ran, seen, ends.length]).toEqual([
        'Done.',
        ['refund 7'],
        ['Help me'],
        2,
      ]);
      expect(setup.model.requests[1].prompt.map(({ role }) => role)).toEqual([
        'user',
        'assistant',
        'tool',
      ]);
    });

    test("that a filter blocked in the response are not put to the AI SDK's own approval", async () => {
      const onChatCompletion = async (context, next) => {
        await next();
        const { message } = context.response;
        const toolCalls = message.toolCalls?.map((call) => ({
          ...call,
          blocked: { reason: 'No.', by: 'guard' },
        }));
        context.response = { ...context.response, message: { ...message, toolCalls } };
      };
      const setup = app([[call('refund'), call('lookup')], 'Sorry.'], [{ onChatCompletion }]);
      const tools = { ...setup.tools, lookup: { ...setup.tools.lookup, needsApproval: true } };
      const result = await ask(setup, { tools, toolApproval: { refund: 'user-approval' } });
      expect([result.text, errorsOf(result).length, setup.ran]).toEqual(['Sorry.', 2, []]);
    });

    test('that were approved earlier can terminate the run before any request', async () => {
      const terminate = onTool(async (context) => void (context.terminate = true));
      const setup = app([], [terminate]);
      await ask(setup, { prompt: undefined, messages: APPROVED_REFUND });
      expect([setup.ran, setup.model.requests]).toEqual([[], []]);
    });

    test('do not run on an approval that the messages only claim, where a filter wants one', async () => {
      const setup = app(['No.'], [approvalFilter({ tools: ['refund'] })]);
      await ask(setup, { state, prompt: undefined, messages: APPROVED_REFUND });
      expect([setup.ran, setup.model.sent(0)]).toEqual([[], expect.stringContaining('decide')]);
    });
  });

  describe('prompt and request filters', () => {
    test('see the question once, and earlier ones as replays', async () => {
      const seen = [];
      const onPromptRender = async (context, next) => {
        await next();
        seen.push([context.renderedPrompt, context.isReplay]);
        context.renderedPrompt = context.renderedPrompt.replace('secret', '***');
      };
      const setup = app([[call('lookup')], 'Done.'], [{ onPromptRender }]);
      const messages = [
        { role: 'user', content: 'Old secret' },
        { role: 'assistant', content: 'Ok' },
        { role: 'user', content: 'New secret' },
      ];
      await ask(setup, { prompt: undefined, messages });
      expect(seen).toEqual([
        ['Old secret', true],
        ['New secret', false],
      ]);
      expect(JSON.stringify(setup.model.requests)).not.toContain('secret');
    });

    test.each(['onPromptRender', 'onChatCompletion', 'onFunctionInvocation'])(
      'a block in %s rejects with the code `blocked`',
      async (stage) => {
        const setup = app(
          [],
          [{ name: 'guard', [stage]: async (context) => context.block('Not here.') }],
        );
        await expect(ask(setup)).rejects.toMatchObject({
          code: 'blocked',
          reason: 'Not here.',
          blockedBy: 'guard',
        });
      },
    );

    test.each(['onPromptRender', 'onChatCompletion', 'onFunctionInvocation'])(
      'an error in %s rejects, and reaches onError once',
      async (stage) => {
        const errors = [];
        const setup = app([], [{ [stage]: () => Promise.reject(BROKEN) }]);
        await expect(ask(setup, { onError: ({ error }) => errors.push(error) })).rejects.toBe(
          BROKEN,
        );
        if (isStreaming) expect(errors).toEqual([BROKEN]);
      },
    );

    test("a block after one of the AI SDK's retries still has its code", async () => {
      let requests = 0;
      const onChatCompletion = async (context, next) =>
        requests++ > 0 ? context.block('Enough.') : next();
      await expect(ask(app([busy()], [{ onChatCompletion }]))).rejects.toMatchObject({
        code: 'blocked',
      });
    });

    test('restore values inside structured output', async () => {
      const setup = app(['{"to":"<EMAIL_1>"}'], [piiFilter()]);
      const output = ai.Output.object({ schema: z.object({ to: z.email() }) });
      const result = await ask(setup, { prompt: 'I am ada@example.com', output });
      expect(await (result.result ?? result).output).toEqual({ to: 'ada@example.com' });
    });

    describe.each(['onChatCompletion', 'onFunctionInvocation'])('a transform in %s', (stage) => {
      const transforming = (push) => ({
        [stage](context, next) {
          context.transformText(() => ({ push: (piece) => push(piece, context) }));
          return next();
        },
      });
      const thought = { type: 'reasoning', text: 'Code X' };

      test('edits the reasoning for the app, and the provider gets its own back', async () => {
        const hide = transforming((piece) => piece.replace('X', '*'));
        const setup = app(
          [
            [thought, call('lookup')],
            [thought, text('Done.')],
          ],
          [hide],
        );
        const { steps } = await ask(setup);
        expect(steps.map(({ reasoningText }) => reasoningText)).toEqual(['Code *', 'Code *']);
        expect(setup.model.sent(1)).toContain('Code X');
      });

      test('blocks on the reasoning', async () => {
        const block = transforming(
          (piece, context) => (piece.includes('X') && context.block('No.'), piece),
        );
        const setup = app([[thought, call('refund')], 'Done.'], [block]);
        await expect(ask(setup)).rejects.toMatchObject({ code: 'blocked', reason: 'No.' });
        expect(setup.ran).toEqual([]);
      });
    });

    test('replace a remark, and the reasoning that quotes it is not shown', async () => {
      const onChatCompletion = async (context, next) => {
        context.holdText();
        await next();
        context.response = {
          ...context.response,
          message: { ...context.response.message, content: 'Ok' },
        };
      };
      const reply = [{ type: 'reasoning', text: 'secret' }, text('secret'), call('lookup')];
      const { steps } = await ask(app([reply, 'Done.'], [{ onChatCompletion }]));
      expect(JSON.stringify(steps)).not.toContain('secret');
    });

    test('guard a model that prepareStep swaps in', async () => {
      const other = sdkModel(['From the other.'], 'other');
      const setup = app([[call('lookup')]], [piiFilter()]);
      const prepareStep = ({ stepNumber }) => (stepNumber === 1 ? { model: other } : undefined);
      expect((await ask(setup, { prompt: 'I am ada@example.com', prepareStep })).text).toBe(
        'From the other.',
      );
      expect(other.sent(0)).toContain('<EMAIL_1>');
    });

    test('see a message that the app changed in place between steps', async () => {
      const setup = app([[call('lookup')], [call('refund')], 'Done.'], [piiFilter()]);
      const prepareStep = ({ stepNumber, messages }) => {
        if (stepNumber === 2) messages[2].content[0].output.value.owner = 'ada@example.com';
      };
      await ask(setup, { prepareStep });
      expect(setup.model.sent(2)).toContain('"owner":"<EMAIL_1>"');
    });

    test('replace the text, and its log probabilities go with it', async () => {
      const setup = app(['secret'], [afterCall((context) => (context.result = { value: 'Ok' }))]);
      setup.model.metadata.logprobs = [{ token: 'secret' }];
      expect((await ask(setup)).steps[0].providerMetadata).toEqual({ maker: { step: 0 } });
    });

    test('guard a model that is given by its name', async () => {
      const setup = app(['Hi.'], [piiFilter()]);
      globalThis.AI_SDK_DEFAULT_PROVIDER = { languageModel: () => setup.model };
      await ask(setup, {
        prompt: 'I am ada@example.com',
        model: 'a/b',
        prepareStep: () => ({ model: 'c/d' }),
      });
      globalThis.AI_SDK_DEFAULT_PROVIDER = undefined;
      expect(setup.model.sent(0)).toContain('<EMAIL_1>');
    });

    test('change the settings and the tools on offer', async () => {
      const onChatCompletion = (context, next) => {
        context.request.settings = { maxOutputTokens: 5 };
        context.request.tools = context.request.tools.filter(({ name }) => name !== 'refund');
        return next();
      };
      const setup = app([[call('refund')], 'No.'], [{ onChatCompletion }]);
      await ask(setup, { temperature: 1 });
      expect(setup.model.requests[0]).toMatchObject({
        maxOutputTokens: 5,
        temperature: undefined,
        tools: [{ name: 'lookup' }],
      });
      expect(setup.ran).toEqual([]);
    });

    test('replace a response, and nothing of the old one reaches the app', async () => {
      const onChatCompletion = async (context, next) => {
        await next();
        context.response = {
          message: { role: 'assistant', content: 'Clean.' },
          finishReason: 'stop',
        };
      };
      const reply = [
        { type: 'reasoning', text: 'secret' },
        text('A secret.'),
        call('refund', { id: 'secret' }),
      ];
      const setup = app([reply], [{ onChatCompletion }]);
      const chunks = [];
      const result = await ask(setup, { onChunk: ({ chunk }) => chunks.push(chunk) });
      expect([result.text, setup.ran]).toEqual(['Clean.', []]);
      expect(JSON.stringify([chunks, result.steps])).not.toMatch(/secr|ret"/);
    });

    test.each([
      ['its message', (response) => (response.message = { role: 'assistant', content: 'Clean.' })],
      ["its message's text", (response) => (response.message.content = 'Clean.')],
    ])('edit a response by assigning %s, and the app gets the edit', async (_, edit) => {
      const onChatCompletion = async (context, next) => {
        await next();
        edit(context.response);
      };
      const result = await ask(app(['A secret.'], [{ onChatCompletion }]));
      expect(result.text).toBe('Clean.');
      expect(JSON.stringify(result.steps)).not.toContain('secret');
    });

    test.each([
      ['masks', () => piiFilter()],
      ['holds the text', () => afterCall(() => {})],
    ])('send signed reasoning back as it was, though a filter %s', async (_, filter) => {
      const wire = provider('anthropic', [
        { text: 'For <EMAIL_1>.', call: { name: 'lookup', input: {} }, signature: 'SIGNED' },
        { text: 'Done.' },
      ]);
      await ask(app([], [filter()]), { model: wire.model, prompt: 'I am ada@example.com' });
      expect(wire.bodies[1].messages[1].content).toMatchObject([
        { type: 'thinking', thinking: 'Let me see.', signature: 'SIGNED' },
        { type: 'text', text: 'For <EMAIL_1>.' },
        { type: 'tool_use' },
      ]);
    });
  });

  describe("the call's own filters", () => {
    test('block the answer late, and neither the stream nor a callback has it', async () => {
      const seen = [];
      const note = (event) => seen.push(event.text);
      const setup = app(['A secret.'], [afterCall((context) => context.block('Too late.'))]);
      await expect(ask(setup, { onStepEnd: note, onEnd: note }, seen)).rejects.toMatchObject({
        code: 'blocked',
      });
      expect(seen).toEqual([]);
    });

    test('replace the answer, in the result, the stream, the callbacks and the output', async () => {
      const [shown, ends] = [[], []];
      const setup = app(
        ['{"secret":1}'],
        [afterCall((context) => (context.result = { value: '{"safe":1}' }))],
      );
      const result = await ask(
        setup,
        { output: ai.Output.json(), onEnd: ({ text }) => ends.push(text) },
        shown,
      );
      expect([await (result.result ?? result).output, ends]).toEqual([{ safe: 1 }, ['{"safe":1}']]);
      expect(JSON.stringify([shown, result.responseMessages])).not.toContain('secret');
    });

    test('answer without the model', async () => {
      const setup = app(
        [],
        [
          onCall(
            async (context) =>
              void (context.result = { value: `You said: ${context.arguments.message}` }),
          ),
        ],
      );
      expect((await ask(setup)).text).toBe('You said: Help me');
    });

    test('ask again, and the app gets only the second answer', async () => {
      const shown = [];
      const setup = app(['Bad.', 'Good.'], [onCall(async (_, next) => next(await next()))]);
      expect((await ask(setup, {}, shown)).text).toBe('Good.');
      if (isStreaming) expect(shown.join('')).toBe('Good.');
    });

    test("answer in place of the provider's error", async () => {
      const recover = onCall((context, next) =>
        next().catch(() => void (context.result = { value: 'Try later.' })),
      );
      expect((await ask(app([busy()], [recover]), { maxRetries: 0 })).text).toBe('Try later.');
    });

    test('transform the text once, also where the loop stops after a tool', async () => {
      const mark = (context, next) => {
        if (context.function.isChat)
          context.transformText(() => ({ push: (piece) => piece, flush: () => '!' }));
        return next();
      };
      const replies = [[text('Looking'), call('lookup')], 'Done'];
      expect((await ask(app(replies, [mark]))).steps.map(({ text }) => text)).toEqual([
        'Looking!',
        'Done!',
      ]);
      const stopped = await ask(app(replies, [mark]), { stopWhen: ai.isStepCount(1) });
      expect(stopped.steps.map(({ text }) => text)).toEqual(['Looking!']);
    });

    describe.each([
      ['stopWhen', { stopWhen: ai.isStepCount(1) }],
      ["the AI SDK's approval", { toolApproval: { lookup: 'user-approval' } }],
    ])('where %s ends the loop', (_, options) => {
      const replies = [[text('A secret.'), call('lookup')]];

      test('block the call', async () => {
        const seen = [];
        const setup = app(replies, [afterCall((context) => context.block('Too late.'))]);
        await expect(
          ask(setup, { ...options, onEnd: () => seen.push('end') }, seen),
        ).rejects.toMatchObject({ code: 'blocked' });
        expect(seen).toEqual([]);
      });

      test('replace the text, and the steps and messages keep none of the old', async () => {
        const thought = [[{ type: 'reasoning', text: 'A secret.' }, ...replies[0]]];
        const setup = app(thought, [afterCall((context) => (context.result = { value: 'Ok' }))]);
        const { steps, responseMessages } = await ask(setup, options);
        expect(JSON.stringify([steps, responseMessages])).not.toContain('secret');
      });

      test.each(['Clean.', 'A secret.', ''])('give the text: %s', async (value) => {
        const shown = [];
        const setup = app(replies, [afterCall((context) => (context.result = { value }))]);
        expect((await ask(setup, options, shown)).text).toBe(value);
        if (isStreaming) expect(shown.join('')).toBe(value);
      });
    });
  });

  describe('the run ends', () => {
    test("once, after the AI SDK's own retries", async () => {
      const { ends, filter } = recorder();
      expect((await ask(app([busy(), busy(), 'Back.'], [filter]))).text).toBe('Back.');
      expect(ends).toEqual(['completed']);
    });

    test.each([[[]], [[[call('lookup')]]]])(
      'as failed after a failed request, and the app gets the same error as without us (%#)',
      async (before) => {
        const { ends, filter } = recorder();
        const [failure, errors] = [busy(), []];
        const onError = ({ error }) => errors.push(error);
        await ask(app([...before, failure], [filter]), { maxRetries: 0, onError }).catch((error) =>
          errors.push(error),
        );
        expect(errors[0]).toBe(failure);
        expect(ends).toMatchObject([{ status: 503, retryable: true }]);
      },
    );

    test("as failed when the app's prepareStep throws", async () => {
      const { ends, filter } = recorder();
      const prepareStep = ({ stepNumber }) => (stepNumber > 0 ? Promise.reject(BROKEN) : undefined);
      await ask(app([[call('lookup')]], [filter]), { prepareStep }).catch(() => {});
      await sleep(5);
      expect(ends).toEqual([BROKEN]);
    });

    test('on an abort, and no further tool starts', async () => {
      const { ends, filter } = recorder();
      const controller = new AbortController();
      const setup = app([[call('lookup'), call('refund')], 'Never.'], [filter]);
      const lookup = { ...setup.tools.lookup, execute: () => controller.abort(BROKEN) };
      await expect(
        ask(setup, { abortSignal: controller.signal, tools: { ...setup.tools, lookup } }),
      ).rejects.toBe(BROKEN);
      await sleep(5);
      expect([ends, setup.ran]).toEqual([[BROKEN], []]);
    });

    test("on the AI SDK's timeout, though a filter hangs", async () => {
      const { ends, filter } = recorder();
      const setup = app([], [filter, { onChatCompletion: () => new Promise(() => {}) }]);
      await expect(ask(setup, { timeout: 20 })).rejects.toMatchObject({ name: 'TimeoutError' });
      await sleep(5);
      expect(ends).toHaveLength(1);
    });
  });

  describe('what no filter can guard', () => {
    const inputSchema = z.object({});
    const search = {
      type: 'provider',
      id: 'maker.search',
      args: {},
      isProviderExecuted: true,
      inputSchema,
    };
    const searched = [
      { ...call('search'), toolCallId: 's', providerExecuted: true, dynamic: true },
      { type: 'tool-result', toolCallId: 's', toolName: 'search', result: 'found', dynamic: true },
      text('Found.'),
    ];
    const wait = {
      ...search,
      isProviderExecuted: false,
      execute() {},
      [Symbol.for('vercel.ai.tool.asyncToolExecution')]: { canSendResults: () => true },
    };
    const custom = { type: 'custom', kind: 'maker.summary' };

    test.each([
      ['search', { tools: { search } }, [searched]],
      ['search', {}, [searched]],
      [
        'locate',
        { tools: { locate: ai.tool({ inputSchema }) } },
        [[text('Found.'), call('locate')]],
      ],
      ['wait', { tools: { wait } }, ['Found.']],
      ['find', { tools: { find: ai.toolSearch() } }, ['Found.']],
      ['maker.summary', {}, [[custom, text('Found.')]]],
      [
        'maker.summary',
        {
          prompt: [
            { role: 'assistant', content: [custom] },
            { role: 'user', content: 'Hi' },
          ],
        },
        ['Found.'],
      ],
    ])('is refused by its name, unless it is allowed: %s (%#)', async (name, options, replies) => {
      const refusal = { code: 'unguarded', message: expect.stringContaining(`"${name}"`) };
      await expect(ask(app(replies), options)).rejects.toMatchObject(refusal);
      expect((await ask(app(replies, [], { allowUnguarded: [name] }), options)).text).toBe(
        'Found.',
      );
    });
  });
});

describe('a stream', () => {
  test('flows before the model has finished, with reasoning through the same transforms', async () => {
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    const { sdk, options, model } = app(
      [[{ type: 'reasoning', text: 'For <EMAIL_1> then' }, text('Hello there.')]],
      [piiFilter()],
    );
    const doStream = async (request) => {
      const holdFinish = new TransformStream({
        transform: async (part, stream) =>
          stream.enqueue(part.type === 'finish' ? (await finished, part) : part),
      });
      return { stream: (await model.doStream(request)).stream.pipeThrough(holdFinish) };
    };
    const result = sdk.streamText({
      ...options,
      model: { ...model, doStream },
      prompt: 'I am ada@example.com',
    });
    for await (const _piece of result.textStream) finish();
    expect([await result.reasoningText, await result.text]).toEqual([
      'For ada@example.com then',
      'Hello there.',
    ]);
  });

  test('ends where a transform blocks', async () => {
    const guard = (context, next) => {
      context.transformText(() => ({
        push: (piece) => (piece.includes('X') ? (context.block('Stop.'), '') : piece),
        flush: () => '',
      }));
      return next();
    };
    const { sdk, options } = app(['Fine so X secret'], [guard]);
    await expect(sdk.streamText(options).text).rejects.toMatchObject({ code: 'blocked' });
  });

  test('that is cut rejects, and runs no tool', async () => {
    const { sdk, options, model, ran } = app([[text('Half'), call('refund')]]);
    const cut = new TransformStream({
      transform: (part, stream) => (part.type === 'finish' ? undefined : stream.enqueue(part)),
    });
    const doStream = async (request) => ({
      stream: (await model.doStream(request)).stream.pipeThrough(cut),
    });
    await expect(
      sdk.streamText({ ...options, model: { ...model, doStream } }).text,
    ).rejects.toMatchObject({ code: 'stream-cut' });
    expect(ran).toEqual([]);
  });

  test("gives a tool's input while it is written, if the kernel has no filter", async () => {
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    const { sdk, options, model, ran } = app([[call('lookup'), call('refund')], 'Done.']);
    const doStream = async (request) => {
      const holdFinish = new TransformStream({
        transform: async (part, stream) =>
          stream.enqueue(part.type === 'finish' ? (await finished, part) : part),
      });
      return { stream: (await model.doStream(request)).stream.pipeThrough(holdFinish) };
    };
    for await (const part of sdk.streamText({ ...options, model: { ...model, doStream } }).stream)
      if (part.type === 'tool-input-delta' && part.id === 'call-0-1') finish();
    expect(ran).toEqual(['lookup 7', 'refund 7']);
  });

  describe.each(ENTRIES.filter(({ isStreaming }) => isStreaming))('of $name', ({ run }) => {
    async function streamSlowly(filter, pause, timeout) {
      const reply = [text('Some words. '.repeat(8)), call('lookup')];
      const { sdk, options, model } = app([reply, 'Done.'], [filter]);
      const doStream = async (request) => {
        const slow = new TransformStream({
          async transform(part, stream) {
            const isInput = part.type === 'tool-input-delta';
            for (const piece of isInput ? Array(24).fill({ ...part, delta: ' ' }) : [part]) {
              if (piece.delta) await sleep(pause);
              stream.enqueue(piece);
            }
          },
        });
        return { stream: (await model.doStream(request)).stream.pipeThrough(slow) };
      };
      const { result } = await run(sdk, { ...options, model: { ...model, doStream }, timeout }, []);
      for await (const { id } of result.stream) expect(String(id)).not.toContain('heartbeat');
      return result.text;
    }

    test.each([
      ['the text', () => afterCall(() => {})],
      ['only the calls', () => recorder().filter],
    ])('does not time out while the provider writes and the filters hold %s', async (_, filter) => {
      expect(await streamSlowly(filter(), 25, { firstChunkMs: 500, chunkMs: 500 })).toBe('Done.');
    });

    test('times out when the provider stalls', async () => {
      const stalled = streamSlowly(
        afterCall(() => {}),
        200,
        { firstChunkMs: 20 },
      );
      await expect(stalled).rejects.toMatchObject({ name: 'TimeoutError' });
    });
  });

  test('runs each call once, though the provider repeats an id', async () => {
    const same = (id) => ({ ...call('lookup', { id }), toolCallId: 'same' });
    const { sdk, options, ran } = app([[same('1'), same('2')], [same('3')], 'Done.']);
    const prepareStep = ({ messages }) => ({ messages: messages.slice(0, 1) });
    const results = await sdk.streamText({ ...options, prepareStep }).toolResults;
    expect(ran).toEqual(['lookup 1', 'lookup 2', 'lookup 3']);
    expect(new Set(results.map(({ toolCallId }) => toolCallId)).size).toBe(3);
  });

  test("that has the provider's error gives it to onError, and fails the run", async () => {
    const { ends, filter } = recorder();
    const errors = [];
    const { sdk, options } = app([[text('Half'), { type: 'error', error: BROKEN }]], [filter]);
    await sdk
      .streamText({ ...options, onError: ({ error }) => errors.push(error) })
      .consumeStream();
    await sleep(5);
    expect([errors.length, ends.length]).toEqual([1, 1]);
    expect(errors[0]).toBe(BROKEN);
    expect(ends[0]).toBe(BROKEN);
  });

  test('that nobody reads starts at once and ends its run, and a late reader gets all of it', async () => {
    const { ends, filter } = recorder();
    const long = 'Done. '.repeat(200);
    const { sdk, options, ran } = app([[call('refund')], long], [filter]);
    let result;
    await new Promise((onEnd) => (result = sdk.streamText({ ...options, onEnd })));
    expect([ran, ends]).toEqual([['refund 7'], ['completed']]);
    const shown = [];
    await readAll(result, shown);
    expect(shown.join('')).toBe(long);
  });

  test.each([
    ['signed', { maker: { signature: 'SIGNED' } }, []],
    [
      'stored',
      { maker: { itemId: 'r1' } },
      [{ type: 'reasoning', text: '', providerOptions: { maker: { itemId: 'r1' } } }],
    ],
    ['plain', undefined, []],
  ])(
    'does not send restored reasoning back in the next turn (%s)',
    async (_, providerMetadata, kept) => {
      const reasoning = { type: 'reasoning', text: 'Write to <EMAIL_1>', providerMetadata };
      const { sdk, options, model } = app([[reasoning, text('Ok.')], 'A.', 'B.'], [piiFilter()]);
      const question = { role: 'user', content: 'I am ada@example.com' };
      const first = sdk.streamText({ ...options, prompt: [question] });
      let shown;
      for await (shown of ai.readUIMessageStream({ stream: first.toUIMessageStream() }));
      expect(await first.reasoningText).toBe('Write to ada@example.com');
      for (const stored of [
        await first.responseMessages,
        await ai.convertToModelMessages([shown]),
      ]) {
        await sdk.streamText({ ...options, prompt: [question, ...stored, question] }).text;
        expect(model.requests.at(-1).prompt[1].content).toEqual([...kept, text('Ok.')]);
      }
    },
  );

  test.each(['textStream', 'stream', 'fullStream'])(
    'whose %s is left ends its run, and starts no tool',
    async (key) => {
      const { ends, filter } = recorder();
      const { sdk, options, ran } = app([[text('I will.'), call('refund')], 'Done.'], [filter]);
      for await (const part of sdk.streamText(options)[key])
        if (typeof part === 'string' || part.text) break;
      await sleep(20);
      expect([ran, ends]).toMatchObject([[], [{ name: 'AbortError' }]]);
    },
  );

  test('that is left goes on for an app that awaits its result', async () => {
    const { sdk, options, ran } = app([[text('I will.'), call('refund')], 'Done.']);
    const result = sdk.streamText(options);
    for await (const _piece of result.textStream) break;
    expect([await result.text, ran]).toEqual(['Done.', ['refund 7']]);
  });

  test("becomes the AI SDK's UI response", async () => {
    const { sdk, options } = app([[call('lookup')], 'Done']);
    const body = await sdk.streamText(options).toUIMessageStreamResponse().text();
    expect(body).toMatch(/tool-output-available.*shipped[^]*"delta":"Done"[^]*\[DONE\]/);
  });

  test('gives raw chunks only where they are allowed', async () => {
    const { sdk, options } = app(['Hi.']);
    await expect(
      sdk.streamText({ ...options, include: { rawChunks: true } }).text,
    ).rejects.toMatchObject({ code: 'unguarded' });
  });
});

test('a steering message after an answer is a question in a run of its own', async () => {
  const questions = [];
  const onPromptRender = (context, next) => (
    context.isReplay || questions.push(context.arguments.message), next()
  );
  const { sdk, options, model } = app(['One.', 'Two.'], [{ onPromptRender }]);
  const steering = ai.experimental_createSteering();
  const onStepEnd = () => {
    if (model.requests.length === 1) void steering.queue('And then?');
  };
  const { text } = await sdk.generateText({
    ...options,
    experimental_steering: steering,
    onStepEnd,
  });
  expect([text, questions]).toEqual(['Two.', ['Help me', 'And then?']]);
});

test("an agent keeps its settings, prepareCall and callbacks, and a call's state wins over its own", async () => {
  const seen = [];
  const { sdk, model, tools } = app(
    ['One.', 'Two.'],
    [(context, next) => (seen.push(context.state.user), next())],
  );
  const agent = new sdk.ToolLoopAgent({
    id: 'clerk',
    model,
    tools,
    state,
    prepareCall: (options) => ({ ...options, instructions: 'Be brief.' }),
    onEnd: () => seen.push('own end'),
  });
  await agent.generate({ prompt: 'A' });
  await agent.generate({ prompt: 'B', state: { user: 'bo' }, onEnd: () => seen.push('end') });
  expect(seen).toEqual(['ann', 'own end', 'bo', 'own end', 'end']);
  expect([agent instanceof ai.ToolLoopAgent, agent.id, agent.tools]).toEqual([
    true,
    'clerk',
    tools,
  ]);
  expect(model.sent(0)).toContain('Be brief.');
});

test('wrapAISDK refuses wrong arguments', () => {
  const { kernel } = app([]);
  expect(() => wrapAISDK(kernel, ai)).toThrow("import * as ai from 'ai'");
  expect(() => wrapAISDK(ai, kernel, { allow: [] })).toThrow('no option "allow"');
});
