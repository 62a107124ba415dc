import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import {
  ChatHistory,
  parseExactJson,
  promptFunction,
  RichContent,
  valueToText,
  withJsonSchema,
} from 'kernel-filters';
import { z } from 'zod';
import { calls, coded, results, setup, thrownBy, tool } from './fixtures.js';
import { drain, inBothModes, MODES } from './modes.js';

const LONG = '1390218847561203713';
const PDF = 'data:application/pdf;base64,JVBERi0=';
const live = (filter) => (context, next) => (context.allowStreaming?.(), filter(context, next));

/** What a tool gets, and what the model is told, for these arguments. */
async function callWith(mode, parameters, args, filter) {
  const { kernel, history } = setup([calls({ name: 'take', arguments: args }), 'answer']);
  const got = [];
  kernel.addFunction(tool('take', (given) => (got.push(given), 'taken'), { parameters }));
  if (filter) kernel.autoFunctionInvocationFilters.push(filter);
  await mode.chat(kernel, 'hi', { history });
  return { got: got[0], told: results(history)[0], history };
}

async function toldOf(mode, value) {
  const { kernel, model } = setup([calls('give'), 'answer']);
  kernel.addFunction(tool('give', () => value));
  await mode.chat(kernel, 'hi');
  return results(model.requests[1].messages)[0];
}

inBothModes("a model's arguments", (mode) => {
  test.each([
    ['a number', z.object({ id: z.number() })],
    ['a coerced number', z.object({ id: z.coerce.number() })],
    ['a JSON Schema integer', { type: 'object', properties: { id: { type: 'integer' } } }],
  ])('a 19-digit id for %s goes back to the model', async (_, parameters) => {
    const { got, told, history } = await callWith(mode, parameters, `{"id":${LONG}}`);
    expect([got, told]).toEqual([undefined, expect.stringContaining(`${LONG} has more digits`)]);
    expect(history.at(2).isError).toBe(true);
  });

  test.each([
    [z.coerce.string(), LONG],
    [z.unknown(), LONG],
    [z.string().transform(BigInt), BigInt(LONG)],
  ])('a schema that can hold the digits gets them all', async (id, expected) => {
    const { got } = await callWith(
      mode,
      z.object({ rows: z.array(z.object({ id })) }),
      `{"rows":[{"id":${LONG}}]}`,
    );
    expect(got.rows[0].id === expected).toBe(true);
  });

  test.each([
    ['repeats a key', '{"a":{"n":1,"n":1000}}'],
    ['nests over 64', `${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`],
  ])('text that %s goes back to the model', async (problem, args) => {
    const { got, told } = await callWith(mode, z.looseObject({}), args);
    expect([got, told]).toEqual([undefined, expect.stringContaining(problem)]);
  });

  test('an edit in place is validated, and nothing else is converted or chosen again', async () => {
    const parameters = z.object({
      order: z.object({ count: z.number().max(1000), cents: z.number().transform((n) => n * 100) }),
      key: z.string().default(() => crypto.randomUUID()),
    });
    let key;
    const times = (factor) => (context, next) => {
      key = context.arguments.key;
      context.arguments.order.count *= factor;
      context.arguments.tenant = 'acme';
      return next();
    };
    const args = { order: { count: 5, cents: 2 } };
    const { got } = await callWith(mode, parameters, args, times(100));
    expect(got).toEqual({ order: { count: 500, cents: 200 }, key, tenant: 'acme' });
    await expect(callWith(mode, parameters, args, times(1000))).rejects.toMatchObject(
      coded('invalid-arguments', 'order.count'),
    );
  });

  test('plain JSON Schema is shown to the model and validates its calls', async () => {
    const parameters = {
      type: 'object',
      properties: { n: { type: 'number', maximum: 9 } },
      required: ['n'],
    };
    expect((await callWith(mode, parameters, { n: 3 })).got).toEqual({ n: 3 });
    expect((await callWith(mode, parameters, { n: 30 })).told).toMatch(/n: 30 is greater than 9/);
    expect(tool('f', () => 1, { parameters }).jsonSchema).toEqual(parameters);
  });

  test('a validator without JSON Schema, as of zod 3, is joined with one', async () => {
    const { z: z3 } = await import('zod/v3');
    const old = z3.object({ n: z3.number().default(4) });
    expect(thrownBy(() => tool('f', () => 1, { parameters: old }))).toMatchObject(
      coded('invalid-schema', 'withJsonSchema'),
    );
    expect((await callWith(mode, withJsonSchema(old, { type: 'object' }), {})).got).toEqual({
      n: 4,
    });
  });

  test('a long number in structured output is an error, never another number', async () => {
    const { kernel } = setup(() => `{"id":${LONG}}`);
    const ask = (id) => mode.chat(kernel, 'hi', { output: z.object({ id }) });
    expect((await ask(z.coerce.string())).value).toEqual({ id: LONG });
    for (const id of [z.number(), z.coerce.number()])
      await expect(ask(id)).rejects.toMatchObject(coded('invalid-output'));
  });
});

inBothModes("a tool's value", (mode) => {
  class Private {
    #n = 1;
    read() {
      return this.#n;
    }
  }
  const UNREADABLE = expect.stringContaining('could not be converted');
  test.each([
    [{ stock: new Map([['tea', new Set([4])]]) }, '{"stock":{"tea":[4]}}'],
    [new Map([[{ x: 1 }, 2]]), '[[{"x":1},2]]'],
    [
      new Map([
        [1, 'a'],
        ['1', 'b'],
      ]),
      '[[1,"a"],["1","b"]]',
    ],
    [{ rowId: 4172n, id: BigInt(LONG) }, `{"rowId":4172,"id":"${LONG}"}`],
    [{ mean: NaN, top: -Infinity }, '{"mean":"NaN","top":"-Infinity"}'],
    [[new RangeError('Too far'), /a+/g], '[{"name":"RangeError","message":"Too far"},"/a+/g"]'],
    [new Float32Array([1.5, 2]), '[1.5,2]'],
    [new URLSearchParams('a=1'), '[["a","1"]]'],
    [{ file: Buffer.alloc(200_000) }, '{"file":"[binary data: Buffer, 200000 bytes]"}'],
    [{ later: Promise.resolve(1) }, UNREADABLE],
    [{ rows: [1].values() }, UNREADABLE],
    [{ hidden: new Private() }, UNREADABLE],
    [{ at: new Date(NaN) }, UNREADABLE],
    [[new RichContent([])], UNREADABLE],
    [new RichContent([{ type: 'image', url: PDF }]), UNREADABLE],
  ])('case %# arrives whole or fails', async (value, expected) => {
    expect(await toldOf(mode, value)).toEqual(expected);
  });

  test('half an emoji does not reach the model, from a tool, a user or an old history', async () => {
    const half = 'Great trip 🎉'.slice(0, 12);
    expect(await toldOf(mode, half)).toBe('Great trip \uFFFD');
    const { kernel, model } = setup();
    await mode.chat(kernel, [{ type: 'text', text: half }], {
      history: new ChatHistory().addUserMessage(half),
    });
    expect(JSON.stringify(model.requests[0].messages)).not.toContain('\\ud83c');
  });

  test("a generator's return value is its result", async () => {
    const count = tool('count', async function* () {
      yield 'Working';
      return { total: 4 };
    });
    expect((await mode.invoke(setup().kernel, count)).value).toEqual({ total: 4 });
    expect((await drain(setup().kernel.invokeStream(count))).texts).toEqual(['Working']);
  });

  test('an image or a file is refused as a variable or a call in a template', async () => {
    const { kernel } = setup();
    const parts = [{ type: 'image', url: 'data:image/png;base64,AA==' }];
    kernel.addFunction(tool('shot', () => new RichContent(parts)));
    for (const [template, x] of [
      ['{{$x}}', parts],
      ['{{$x}}', new RichContent(parts)],
      ['{{shot}}', ''],
    ]) {
      await expect(mode.invokePrompt(kernel, template, { x })).rejects.toMatchObject(
        coded('invalid-arguments', 'image or a file'),
      );
    }
  });
});

inBothModes('files', (mode) => {
  const file = { type: 'file', mediaType: 'application/pdf', url: PDF, filename: 'a.pdf' };

  test('the parts of a question keep their order, and a history with a file is version 2', async () => {
    const { kernel, model, history } = setup();
    const content = [file, { type: 'text', text: 'Sum up' }, { type: 'text', text: 'briefly' }];
    await mode.chat(kernel, content, { history });
    expect(model.requests[0].messages).toEqual([{ role: 'user', content }]);
    const saved = JSON.parse(JSON.stringify(history));
    expect([saved.version, ChatHistory.fromJSON(saved).messages]).toEqual([2, history.messages]);
  });

  test("a filter's edit of the text leaves the file, and a filter can take the file out", async () => {
    const { kernel, model } = setup(() => 'answer');
    const edit = (change) => [
      live((context, next) => ((context.arguments = change(context.arguments)), next())),
    ];
    const content = [file, { type: 'text', text: 'a' }];
    await mode.chat(kernel, content, { filters: edit((args) => ({ ...args, message: 'b' })) });
    await mode.chat(kernel, content, { filters: edit(({ message }) => ({ message })) });
    expect(model.requests.map(({ messages }) => messages[0].content)).toEqual([
      [file, { type: 'text', text: 'b' }],
      [{ type: 'text', text: 'a' }],
    ]);
  });

  test('a document is refused as an image, and one that version 1 stored so opens as a file', async () => {
    const content = [{ type: 'image', url: PDF }];
    await expect(mode.chat(setup().kernel, content)).rejects.toMatchObject(
      coded('invalid-arguments', 'is a file and not an image'),
    );
    const opened = ChatHistory.fromJSON({ version: 1, messages: [{ role: 'user', content }] });
    expect(opened.at(0).content).toEqual([
      { type: 'file', mediaType: 'application/pdf', url: PDF },
    ]);
  });
});

inBothModes('system, output and usage', (mode) => {
  test('system is sent first in each request, and is neither stored nor inherited', async () => {
    const { kernel, model, history } = setup([calls('inner'), 'nested', 'answer']);
    kernel.addFunction(promptFunction({ name: 'inner', template: 'Go' }));
    await mode.chat(kernel, 'hi', { history, system: 'Be brief.' });
    expect(model.requests.map(({ messages }) => messages[0].content)).toEqual([
      'Be brief.',
      'Go',
      'Be brief.',
    ]);
    expect(JSON.stringify(history)).not.toContain('brief');
    await expect(mode.invoke(kernel, 'a', {}, { system: 'x' })).rejects.toMatchObject(
      coded('invalid-option', 'native'),
    );
  });

  test('output asks for JSON and parses it, and the history keeps the text', async () => {
    const { kernel, model, history } = setup(() => '{"stars":4}');
    const output = z.object({ stars: z.number() });
    expect((await mode.chat(kernel, 'hi', { history, output })).value).toEqual({ stars: 4 });
    expect(
      (await mode.invokePrompt(kernel, 'hi', {}, { output: z.toJSONSchema(output) })).value,
    ).toEqual({ stars: 4 });
    expect([model.requests[0].output.schema.required, history.at(-1).content]).toEqual([
      ['stars'],
      '{"stars":4}',
    ]);
  });

  test('cached and reasoning tokens are summed, and absent at zero', async () => {
    const usage = { inputTokens: 10, outputTokens: 5, cachedInputTokens: 4, reasoningTokens: 0 };
    const { kernel } = setup([
      { ...calls('a'), usage },
      { text: 'answer', usage },
    ]);
    expect((await mode.chat(kernel, 'hi')).usage).toStrictEqual({
      inputTokens: 20,
      outputTokens: 10,
      cachedInputTokens: 8,
    });
  });
});

/** The leaves that a value's text must show. */
function leavesOf(value) {
  if (value instanceof Date) return [value.toJSON()];
  if (value instanceof Uint8Array || value instanceof Uint8ClampedArray)
    return [`${value.length} bytes`];
  if (value instanceof Map || value instanceof Set || ArrayBuffer.isView(value))
    return [...value].flat().flatMap(leavesOf);
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(leavesOf);
  if (value === undefined || value === null) return [];
  return [typeof value === 'string' ? JSON.stringify(value).slice(1, -1) : String(value)];
}

test('any value that a tool returns arrives whole, or its call fails', async () => {
  const anything = fc.anything({
    withBigInt: true,
    withMap: true,
    withSet: true,
    withDate: true,
    withTypedArray: true,
    withNullPrototype: true,
  });
  await fc.assert(
    fc.asyncProperty(anything, async (value) => {
      const told = await toldOf(MODES[0], { value });
      const leaves = leavesOf(value);
      if (leaves.includes(null)) expect(told).toContain('failed');
      else for (const leaf of leaves) expect(told).toContain(leaf);
    }),
    { seed: 11, numRuns: 300 },
  );
});

test('any number that a model writes reaches the tool exactly, or not at all', async () => {
  const digits = (most) => fc.stringMatching(new RegExp(`^[0-9]{1,${most}}$`));
  const written = fc
    .tuple(
      fc.boolean(),
      fc.bigInt({ min: 0n, max: 10n ** 22n }),
      fc.option(digits(20)),
      fc.option(fc.integer({ min: -400, max: 400 })),
    )
    .map(
      ([minus, whole, fraction, exponent]) =>
        `${minus ? '-' : ''}${whole}${fraction ? `.${fraction}` : ''}${exponent === null ? '' : `e${exponent}`}`,
    );
  /** The number times 10^500, which is whole. */
  function scaled(text) {
    const [mantissa, exponent = 0] = text.split('e');
    const [whole, fraction = ''] = mantissa.split('.');
    return BigInt(whole + fraction) * 10n ** BigInt(500 + Number(exponent) - fraction.length);
  }
  let arrived = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(written, fc.double({ noNaN: true, noDefaultInfinity: true }).map(String)),
      async (number) => {
        const { got, told } = await callWith(
          MODES[0],
          z.object({ n: z.coerce.number() }),
          `{"s":"1:\\"","n":${number}}`,
        );
        if (got) arrived++;
        expect(got ? scaled(String(got.n)) === scaled(number) : told.includes('more digits')).toBe(
          true,
        );
      },
    ),
    { seed: 11, numRuns: 300 },
  );
  expect(arrived).toBeGreaterThan(100);
});

test('the exact parser agrees with JSON.parse on any JSON without long numbers', () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 6 }), (value) => {
      const text = valueToText([value]);
      const parsed = parseExactJson(text);
      fc.pre(parsed.longNumbers?.length !== 1 && !(parsed.longNumbers?.length > 1));
      expect(parsed.value).toEqual(JSON.parse(text));
    }),
    { seed: 11, numRuns: 500 },
  );
});

test('a long number in quotes is not rounded by a schema that coerces it', async () => {
  const find = (id) => ({ name: 'find', arguments: { id } });
  const { kernel, history } = setup([
    calls(find('1390218847561203713'), find('4111111111111111')),
    'ok',
  ]);
  kernel.addFunction(
    tool('find', ({ id }) => id, { parameters: z.object({ id: z.coerce.number() }) }),
  );
  await kernel.chat('hi', { history });
  expect(results(history)).toEqual([
    expect.stringMatching('did not run.*more digits'),
    '4111111111111111',
  ]);
});

test("an error's cause and its inner errors arrive", () => {
  const error = new AggregateError([new RangeError('inner')], 'outer', { cause: 7n });
  expect(JSON.parse(valueToText({ error }))).toEqual({
    error: {
      name: 'AggregateError',
      message: 'outer',
      cause: 7,
      errors: [{ name: 'RangeError', message: 'inner' }],
    },
  });
});

test('the exact parser refuses whatever JSON.parse refuses', () => {
  const pieces = ['"', '\\', '{', '}', '[', ']', ':', ',', '-', 'e', '1e', '9'.repeat(17), '"a"'];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces) }), (text) => {
      const { problem } = parseExactJson(text);
      if (problem === 'is not valid JSON') expect(() => JSON.parse(text)).toThrow();
      else expect(() => JSON.parse(text)).not.toThrow();
    }),
    { seed: 11, numRuns: 2000 },
  );
});
