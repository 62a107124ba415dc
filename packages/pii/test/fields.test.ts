import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { maskPii } from 'kernel-filters/pii';
import { call, echo, reload, setUp } from './set-up.js';

const fields = { STAFF: ['staffNo', 'Büro'] };

test.each([
  ['{"staff_no":"k-71","n":"z"}', '{"staff_no":"<STAFF_1>","n":"z"}'],
  ['{"STAFF-NO": 71, "n": 7}', '{"STAFF-NO": "<STAFF_1>", "n": 7}'],
  [
    '{"staffNo":["a",{"b":"c \\"d\\""},null,""]}',
    '{"staffNo":["<STAFF_1>",{"b":"<STAFF_2>"},null,""]}',
  ],
  ['{"B\\u00fcro":"k-71"}', '{"B\\u00fcro":"<STAFF_1>"}'],
  ['A 5" disk: {"staffNo": "k-71"} ok', 'A 5" disk: {"staffNo": "<STAFF_1>"} ok'],
  [
    '{"body":"\\u00e9{\\"staffNo\\":\\"k-71\\"}"}',
    '{"body":"\\u00e9{\\"staffNo\\":\\"<STAFF_1>\\"}"}',
  ],
  ['\ufeff"Staff No";n\r\nk-71;1\r\n;2\r\n', '\ufeff"Staff No";n\r\n<STAFF_1>;1\r\n;2\r\n'],
  [
    'n,staffNo\n"a,\nb","k, 71"\nc,k-72,extra\n\nd,e',
    'n,staffNo\n"a,\nb","<STAFF_1>"\nc,<STAFF_2>,extra\n\nd,e',
  ],
  ['| n | **Büro** |\n|---|:--|\n| 1 | k-71 |', '| n | **Büro** |\n|---|:--|\n| 1 | <STAFF_1> |'],
  ['{"csv":"n\\tstaffNo\\n1\\tk-71"}', '{"csv":"n\\tstaffNo\\n1\\t<STAFF_1>"}'],
])('a named field is masked in %j', (text, masked) => {
  expect(maskPii(text, { fields })).toBe(masked);
});

test('a value that is nested too deep to read is masked with all that follows it', () => {
  const json = `{"staffNo":${'['.repeat(1001)}"k-71"${']'.repeat(1001)}}`;
  expect(maskPii(json, { fields })).toBe(`{"staffNo":${'['.repeat(1000)}<STAFF_1>`);
});

test("a field's value is restored, and stays hidden without its key", async () => {
  const script = [call('read'), 'It is <STAFF_1>', echo];
  const { kernel, history, wire } = setUp(script, { fields }, { staffNo: 'k-71' });
  expect((await kernel.chat('Who?', { history })).value).toBe('It is k-71');
  expect((await kernel.chat('k-71?', { history: reload(history) })).value).toBe('k-71?');
  expect(wire()).not.toContain('k-71');
});

test("no cell of a table moves the named column's value out of reach", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a ,;|\t"\n\''.split('')), maxLength: 5 });
  const table = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(table, fc.constantFrom(',', ';', '\t'), fc.boolean(), (rows, delimiter, inJson) => {
      const quote = (text) =>
        text.includes(delimiter) || /["\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
      const lines = rows.map(([before, after], i) => [quote(before), `k-7${i}`, quote(after)]);
      const csv = [['a', 'staffNo', 'b'], ...lines].map((row) => row.join(delimiter)).join('\n');
      expect(maskPii(inJson ? JSON.stringify({ csv }) : csv, { fields })).not.toContain('k-7');
    }),
    { seed: 3, numRuns: 200 },
  );
});
