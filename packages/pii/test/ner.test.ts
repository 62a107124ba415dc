import { expect, test } from '@jest/globals';
import { nerDetector } from 'kernel-filters/pii';
import { echo, setUp } from './set-up.js';

const LABELS = { Ann: 'B-PER', Nei: 'I-PER', O: 'I-PER', Osl: 'B-LOC', Acm: 'B-ORG' };
const tokenise = (text) => text.match(/\w{1,3}|\S/g) ?? [];

/** Like the real pipeline, it splits words, gives no offsets, and drops what is past 512 tokens. */
const pipeline = Object.assign(
  async (text) =>
    tokenise(text)
      .slice(0, 510)
      .flatMap((token, i) =>
        LABELS[token] ? { entity: LABELS[token], score: 0.9, index: i + 1 } : [],
      ),
  {
    tokenizer: { encode: tokenise },
    model: { config: { id2label: ['O', 'B-PER', 'B-LOC', 'B-ORG'] } },
  },
);

test('names and places are masked as whole words, and restored', async () => {
  const { kernel, seen } = setUp(echo, { detectors: [nerDetector({ model: pipeline })] });
  const text = 'Annabel O’Neill of Acme,\nOslo. Ann too.';
  expect((await kernel.chat(text)).value).toBe(text);
  expect(seen()).toEqual(['<PERSON_1> of Acme,\n<LOCATION_1>. <PERSON_2> too.']);
});

test('a long text is scanned to its end, and no window cuts or doubles a name', async () => {
  const text = 'then came Annabel Neill again, '.repeat(500);
  const spans = await nerDetector({ model: pipeline }).detect(text);
  expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(
    Array(500).fill('Annabel Neill'),
  );
});

test('labels and the least score can be chosen', async () => {
  const firms = nerDetector({ model: pipeline, labels: { ORG: 'FIRM' } });
  expect(await firms.detect('Ann of Acme')).toEqual([{ type: 'FIRM', start: 7, end: 11 }]);
  expect(await nerDetector({ model: pipeline, minScore: 0.95 }).detect('Ann')).toEqual([]);
});

test('a label that the model lacks is an error, not silence', async () => {
  await expect(nerDetector({ model: pipeline, labels: { NAME: 'PERSON' } }).load()).rejects.toThrow(
    'without the label "NAME"',
  );
});

test('without the optional library, the request is not sent and the error says what to install', async () => {
  const { kernel, model } = setUp(['ok'], {
    detectors: [nerDetector({ model: './no-such-folder' })],
  });
  await expect(kernel.chat('Ann')).rejects.toThrow('npm install @huggingface/transformers');
  expect(model.requests).toEqual([]);
});
