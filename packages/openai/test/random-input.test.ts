import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { OpenAIChat } from 'kernel-filters/openai';
import { sentBy } from './wire.js';

test('a text file arrives as it was written, however its data: URL spells it', async () => {
  const spellings = fc.constantFrom(
    (text) => `data:text/plain;base64,${Buffer.from(text).toString('base64')}`,
    (text) => `DATA:text/plain;charset=utf-8,${encodeURIComponent(text)}`,
    (text) => `data:,${text.replaceAll('%', '%25')}`,
    (text) =>
      `data:text/plain;charset=utf-16le;base64,${Buffer.from(text, 'utf16le').toString('base64')}`,
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary' }), spellings, async (rest, spell) => {
      const text = `a,${rest}`;
      const content = [{ type: 'file', mediaType: 'text/plain', url: spell(text) }];
      const { messages } = await sentBy(OpenAIChat, { messages: [{ role: 'user', content }] });
      expect(messages[0].content).toEqual([{ type: 'text', text: `File (text/plain):\n${text}` }]);
    }),
    { seed: 6, numRuns: 100 },
  );
});

test('any schema of a tool is sent as a plain object whose arrays have items', async () => {
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, fc.constantFrom({}, true, false), tie('schema'));
    const list = fc.array(inner, { maxLength: 2 });
    const map = fc.dictionary(fc.constantFrom('a', 'b'), inner);
    const keywords = {
      type: fc.constantFrom('object', 'array', 'string', ['array', 'null']),
      $ref: fc.constantFrom('#', '#/$defs/a', '#/$defs/missing', '#/anyOf/0'),
      required: fc.subarray(['a', 'b']),
      items: fc.oneof(inner, list),
      properties: map,
      $defs: map,
      anyOf: list,
      allOf: list,
    };
    return { schema: fc.record(keywords, { requiredKeys: [], noNullPrototype: true }) };
  });
  await fc.assert(
    fc.asyncProperty(schema, async (parameters) => {
      const tools = [{ name: 'f', description: '', parameters }];
      const sent = (await sentBy(OpenAIChat, { tools })).tools[0].function.parameters;
      expect(sent).toMatchObject({ type: 'object', properties: expect.any(Object) });
      expect([sent.anyOf, sent.allOf]).toEqual([undefined, undefined]);
      JSON.stringify(sent, (_key, value) => {
        if ([value?.type].flat().includes('array')) expect(value.items?.constructor).toBe(Object);
        return value;
      });
    }),
    { seed: 6, numRuns: 100 },
  );
});
