import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { RichContent } from 'kernel-filters';
import { inBothModes } from '../../core/test/modes.js';
import { API_KEY } from './secrets.js';
import { ANN, call, setUp } from './set-up.js';

const file = (mediaType, bytes) => ({
  type: 'file',
  mediaType,
  url: `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}`,
});
const read = ({ url }) => Buffer.from(url.split(',')[1], 'base64').toString();
const TEXT = `café ${ANN}`;

inBothModes('files', (mode) => {
  test.each([
    file('text/csv', TEXT),
    { ...file('application/octet-stream', TEXT), mediaType: 'text/markdown' },
    file('application/ld+json', `\ufeff${TEXT}`),
    file('text/plain; charset=iso-8859-1', Buffer.from(TEXT, 'latin1')),
    file('text/plain;charset=utf-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')),
    file('text/plain;charset=utf-16le', Buffer.from(TEXT, 'utf16le')),
    { type: 'file', mediaType: 'text/plain', url: `data:,${encodeURIComponent(TEXT)}` },
  ])('the text and the name of a $mediaType file are masked', async (part) => {
    const { kernel, history, seen } = setUp(['<EMAIL_1>']);
    const given = { ...part, filename: `From ${ANN}` };
    expect((await mode.chat(kernel, [given], { history })).value).toBe(ANN);
    const [[sent]] = seen();
    expect([read(sent), sent.filename]).toEqual(['café <EMAIL_1>', 'From <EMAIL_1>']);
    expect(sent.mediaType + sent.url).not.toContain('charset');
    expect(history.at(0).content).toEqual([given]);
  });

  test("a secret in a tool's file is neither sent nor stored", async () => {
    const result = new RichContent([file('application/json', JSON.stringify([API_KEY, ANN]))]);
    const { kernel, history, seen } = setUp([call('read'), 'ok'], {}, result);
    await mode.chat(kernel, 'hi', { history });
    expect(read(seen().at(-1)[0])).toBe('["<SECRET_1>","<EMAIL_1>"]');
    expect(read(history.at(2).content[0])).toBe(`["<SECRET_1>","${ANN}"]`);
  });

  test.each([
    ['a PDF', file('application/pdf', '%PDF-1.4')],
    ['a PDF that is called text', file('text/plain', '%PDF-1.4')],
    ['UTF-16 that does not say so', file('text/plain', Buffer.from(ANN, 'utf16le'))],
    ['ASCII that is called UTF-16', file('text/plain;charset=utf-16', `${ANN}\0`)],
    ['Latin-1 that does not say so', file('text/plain', Buffer.from(TEXT, 'latin1'))],
    ['a URL with a line break', { type: 'file', mediaType: 'text/plain', url: 'data:,a@\nb.co' }],
    ['a link', { type: 'file', mediaType: 'text/plain', url: 'https://a.example/notes.txt' }],
  ])('%s is treated as an image is', async (_, part) => {
    expect(await mode.chat(setUp([]).kernel, [part])).toMatchObject({
      status: 'blocked',
      reason: expect.stringMatching(/a file.*allowImages/),
    });
    const lax = setUp(['ok'], { allowImages: true });
    await mode.chat(lax.kernel, [part]);
    expect(lax.seen()).toEqual([[part]]);
    const { kernel, history, wire } = setUp([call('read'), 'ok'], {}, new RichContent([part]));
    expect((await mode.chat(kernel, 'Look', { history })).status).toBe('blocked');
    expect((await mode.chat(kernel, 'Never mind', { history })).status).toBe('completed');
    expect(wire()).not.toContain(part.url);
  });
});

test('however a data: URL is written, its value is masked or the request is blocked', async () => {
  const parameters = fc.subarray([';charset=utf-8', ';charset=utf-16', ';charset=x', ';a=b']);
  const noise = fc.string({ unit: fc.constantFrom(...'=%,; \nA2é\0'.split('')), maxLength: 3 });
  const cases = fc.record({ parameters, noise, at: fc.nat(40), isBase64: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(cases, async ({ parameters, noise, at, isBase64 }) => {
      const data = isBase64 ? btoa(`Hi ${ANN} and bye`) : encodeURIComponent(`Hi ${ANN} and bye`);
      const head = `data:text/plain${parameters.join('')}${isBase64 ? ';base64' : ''}`;
      const url = `${head},${data.slice(0, at)}${noise}${data.slice(at)}`;
      const { kernel, model, seen } = setUp(['ok']);
      const { status } = await kernel.chat([{ type: 'file', mediaType: 'text/plain', url }]);
      expect(model.requests).toHaveLength(status === 'blocked' ? 0 : 1);
      if (status === 'blocked') return;
      const decoded = await fetch(seen()[0][0].url).then((response) => response.text(), String);
      expect(decoded).not.toContain(ANN);
    }),
    { seed: 3, numRuns: 150 },
  );
});
