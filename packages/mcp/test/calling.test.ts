import { getEventListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { afterEach, expect, jest, test } from '@jest/globals';
import { Kernel, RichContent, ToolError } from 'kernel-filters';
import { mcpPlugin } from 'kernel-filters/mcp';
import { scriptedModel } from 'kernel-filters/testing';
import { inBothModes } from '../../core/test/modes.js';
import { connect, says, tool } from './fake-server.js';

async function setUp(call, schema?, options?) {
  const { client, ...rest } = await connect([tool('run', schema)], call);
  const kernel = new Kernel().addPlugin(await mcpPlugin('srv', client, options));
  return { kernel, ...rest };
}

const never = () => new Promise(() => {});
const cancellations = (sent) => sent.filter(({ method }) => method === 'notifications/cancelled');
const text = (content) => ({ type: 'text', text: content });
const png = { type: 'image', url: 'data:image/png;base64,AAAA' };
const binary = (type, mimeType) => ({ type, mimeType, data: 'AAAA' });
const resource = (members) => ({ type: 'resource', resource: { uri: 'file:///a', ...members } });

afterEach(() => void jest.useRealTimers());

test.each([
  [[text('a'), text('b')], 'a\nb'],
  [[], ''],
  [[text('a'), binary('image', 'image/png')], new RichContent([text('a'), png])],
  [[binary('image', 'Image/PNG; charset=binary')], new RichContent([png])],
  [[resource({ mimeType: 'image/png', blob: 'AAAA' })], new RichContent([png])],
  [[binary('image', 'image/svg+xml')], '[Not shown: image (image/svg+xml, 3 bytes)]'],
  [[binary('audio', 'audio/wav')], '[Not shown: audio (audio/wav, 3 bytes)]'],
  [[resource({ blob: 'AAAA' })], '[Not shown: file:///a (unknown type, 3 bytes)]'],
  [[resource({ text: 'inside' })], 'inside'],
  [
    [{ type: 'resource_link', uri: 'file:///a', name: 'a', description: 'Notes' }],
    '[a](file:///a): Notes',
  ],
])('the content %j is the value %j', async (content, value) => {
  const { kernel } = await setUp(() => ({ content }));
  expect((await kernel.invoke('srv.run')).value).toStrictEqual(value);
});

test.each([
  [{ content: [], structuredContent: { n: 1 } }, { n: 1 }],
  [{ ...says('one'), structuredContent: { n: 1 } }, 'one'],
  [{ toolResult: [1] }, [1]],
])('structured data is the value only where there is no content (%#)', async (result, value) => {
  expect((await (await setUp(() => result)).kernel.invoke('srv.run')).value).toEqual(value);
});

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const field = (schema, more = {}) => ({ properties: { a: schema }, ...more });
const NUMBER = { type: 'number' };

test.each([
  [field(NUMBER, { required: ['a'] }), { a: 1, b: undefined }, {}, /required property "a"/],
  [field({ enum: ['x', 'y'] }), { a: 'x' }, { a: 'z' }, /a: .*\["x","y"\]/],
  [field(NUMBER, { additionalProperties: false }), {}, { 'b c': 1 }, /b c: Not allowed/],
  [field({ $ref: '#/$defs/n' }, { $defs: { n: NUMBER } }), { a: 1 }, { a: '1' }, /a: .*"number"/],
  [field({ items: [NUMBER] }, { $schema: DRAFT_7 }), { a: [1, 'x'] }, { a: ['x'] }, /a\.0: /],
  [field({ items: [NUMBER] }), { a: [1, 'x'] }, { a: ['x'] }, /a\.0: /],
  [field({ prefixItems: [NUMBER] }), { a: [1, 'x'] }, { a: ['x'] }, /a\.0: /],
  [field({ type: 'string', pattern: '^\\d+$' }), { a: '1' }, { a: 'x' }, /pattern/],
  [field({ type: 'string', pattern: '^(?P<id>\\w\\_)$' }), { a: 'x_' }, { a: 1 }, /"string"/],
  [field({ type: 'string', nullable: true }), { a: null }, { a: 1 }, /"string"/],
  [field({ type: 'integer', format: 'int32' }), { a: 1 }, { a: 1.5 }, /"integer"/],
  [
    field({ type: 'string', format: 'date-time' }),
    { a: '2027-01-02T08:00:00' },
    { a: 1 },
    /"string"/,
  ],
  [field({ $ref: '#/$defs/gone' }), {}, { a: 1 }, /could not be checked: Unresolved/],
  [{ required: ['constructor'] }, { constructor: 1 }, {}, /"constructor"/],
])('the schema %j takes %j and refuses %j', async (schema, valid, invalid, problem) => {
  const seen = [];
  const { kernel } = await setUp((params) => (seen.push(params.arguments), says('ok')), schema);
  await kernel.invoke('srv.run', valid);
  await expect(kernel.invoke('srv.run', invalid)).rejects.toMatchObject({
    code: 'invalid-arguments',
    message: expect.stringMatching(problem),
  });
  expect(seen).toEqual([valid]);
});

inBothModes('an MCP tool in the loop', (mode) => {
  async function told(kernel, args = {}) {
    const model = scriptedModel([{ toolCalls: [{ name: 'srv-run', arguments: args }] }, 'Done']);
    expect((await mode.chat(kernel, 'Go', { model })).value).toBe('Done');
    return model.requests[1].messages.at(-1).content;
  }

  test('isError is a ToolError for filters, and its text is for the model', async () => {
    const { kernel } = await setUp(() => ({ ...says('No such row'), isError: true }));
    await expect(mode.invoke(kernel, 'srv.run')).rejects.toBeInstanceOf(ToolError);
    expect(await told(kernel)).toBe('No such row');
  });

  test('an error with no text still says that the tool failed', async () => {
    expect(await told((await setUp(() => ({ content: [], isError: true }))).kernel)).toMatch(
      /failed/,
    );
  });

  test("a protocol error's text stays in the process", async () => {
    const { kernel } = await setUp(() => Promise.reject(new Error('password=hunter2')));
    expect(await told(kernel)).toBe('The tool ran and failed with an error.');
    await expect(mode.invoke(kernel, 'srv.run')).rejects.toThrow('hunter2');
  });

  test('bad arguments go back to the model, all at once, and not to the server', async () => {
    const { kernel, sent } = await setUp(never, { properties: { a: NUMBER, b: NUMBER } });
    expect(await told(kernel, { a: 'x', b: 'y' })).toMatch(/did not run.* a: .*; b: /);
    expect(sent.map(({ method }) => method)).not.toContain('tools/call');
  });

  test('after a time-out the model hears that the outcome is unknown', async () => {
    const { client, sent } = await connect([tool('run')], never);
    const kernel = new Kernel().addPlugin(await mcpPlugin('srv', client, { timeoutMs: 20 }));
    expect(await told(kernel)).toMatch(/outcome is unknown.*in time/);
    expect(cancellations(sent)).toHaveLength(1);
  });

  test('so it does when the connection closes', async () => {
    const { kernel, server } = await setUp(() => server.close().then(never));
    expect(await told(kernel)).toMatch(/outcome is unknown.*closed/);
  });

  test('an abort rejects with its reason, and cancels only the open call, without that reason', async () => {
    const controller = new AbortController();
    const reason = new Error('private');
    let calls = 0;
    const { kernel, sent } = await setUp(() =>
      ++calls < 15 ? says('ok') : (controller.abort(reason), never()),
    );
    const model = scriptedModel(() => ({ toolCalls: [{ name: 'srv-run' }] }));
    let listeners = 0;
    kernel.autoFunctionInvocationFilters.push(async (context, next) => {
      await next();
      listeners = getEventListeners(context.signal, 'abort').length;
    });
    await expect(mode.chat(kernel, 'Go', { model, signal: controller.signal })).rejects.toBe(
      reason,
    );
    expect(cancellations(sent)).toHaveLength(1);
    expect(JSON.stringify(sent)).not.toContain('private');
    expect(listeners).toBeLessThan(3);
  });
});

test('progress keeps a call alive past the time-out', async () => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const { kernel } = await setUp(async ({ _meta }, { sendNotification }) => {
    for (let progress = 1; progress <= 3; progress++) {
      jest.advanceTimersByTime(40_000);
      await sendNotification({ method: 'notifications/progress', params: { ..._meta, progress } });
      await setImmediate();
    }
    return says('done');
  });
  expect((await kernel.invoke('srv.run')).value).toBe('done');
});

test('a time-out of Infinity does not fire at once', async () => {
  const slow = () => new Promise((resolve) => setTimeout(resolve, 20, says('done')));
  const { kernel } = await setUp(slow, {}, { timeoutMs: Infinity });
  expect((await kernel.invoke('srv.run')).value).toBe('done');
});
