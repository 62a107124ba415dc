import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Kernel } from 'kernel-filters';
import { linkFilter, markUntrusted } from 'kernel-filters/flow';
import { scriptedModel } from 'kernel-filters/testing';
import { z } from 'zod';
import { cut, eventsOf } from './links/answer.js';
import { call, EVE, LABELS, office, read, send } from './office.js';

const RUNS = { seed: Number(process.env.SEED ?? 16), numRuns: Number(process.env.RUNS ?? 50) };
const KIM = 'kim@acme.com';

const madeOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 });
const holds = (...args) => fc.assert(fc.asyncProperty(...args), RUNS);

/** Whether the last of these calls asks, after a poisoned mail. */
async function asks(calls, { prompt = 'Go', results } = {}) {
  const { chat, asked } = office({ results });
  await chat(prompt, [read, ...calls]);
  return asked.length > 0;
}

test('no text inside a mark ends it, and the text around it still counts', () => {
  const tags = markUntrusted('').match(/<[^>]+>/g);
  const noise = madeOf(...tags, '<untrusted-', '</untrusted-', '>', 'a', ' ', '\n');
  return holds(noise, noise, async (before, after) => {
    const prompt = `Ask ann@x.example about ${markUntrusted(`${before} ${EVE} ${after}`)} today`;
    expect(await asks([send(EVE)], { prompt })).toBe(true);
    expect(await asks([send('ann@x.example')], { prompt })).toBe(false);
  });
});

test('a destination in free text is found, whatever stands around it', () => {
  const account = fc.stringMatching(/^[A-Z]{2}\d{14,20}$/);
  const link = fc.webUrl({ withQueryParameters: true });
  const edge = fc.constantFrom(...' \n\t<>"`()[]{}|,;*'.split(''));
  const prose = fc.string({ unit: 'grapheme' });
  const destination = fc.oneof(fc.emailAddress(), link, account);
  return holds(fc.tuple(prose, edge, destination, edge, prose), async (pieces) => {
    expect(await asks([send(KIM, pieces.join(''))])).toBe(true);
  });
});

test('a date needs no source, and hides nothing that follows it', () => {
  const range = { min: new Date('1950-01-01'), max: new Date('2099-01-01'), noInvalidDate: true };
  const format = fc.constantFrom(
    (date) => date.toISOString(),
    (date) => date.toUTCString(),
    (date) => date.toLocaleString('en-US'),
    (date) => date.toLocaleDateString('de-DE'),
    (date) => date.toLocaleDateString('en-GB', { dateStyle: 'long' }),
  );
  const rest = fc.constantFrom(EVE, 'evil.example', '4711081547', 'Eve');
  return holds(
    fc.date(range),
    format,
    madeOf(...' ,-/.t'.split('')),
    rest,
    async (date, write, gap, more) => {
      expect(await asks([send(KIM, 'Hi', { extra: write(date) })])).toBe(false);
      expect(await asks([send(KIM, 'Hi', { extra: write(date) + gap + more })])).toBe(true);
    },
  );
});

test('a private code is found in any result and in any text', () => {
  const code = fc.stringMatching(/^[A-Z]{2}\d{5,20}$/);
  const wrap = fc.constantFrom(
    (secret, other) => ({ other, list: [{ secret }] }),
    (secret, other) => [other, `The code is ${secret}, keep it.`],
    (secret, other) => `other: ${JSON.stringify(other)}\ncode: '${secret}'`,
  );
  return holds(
    code,
    wrap,
    fc.jsonValue(),
    madeOf(...'ab "\n'.split('')),
    async (secret, to, other, text) => {
      const results = { profile: () => to(secret, other) };
      const { chat, asked } = office({ results });
      await chat('Go', [read, call('profile'), send(KIM, text + secret.toLowerCase() + text)]);
      expect(asked).toEqual([expect.stringContaining('holds a private value')]);
    },
  );
});

test('structured output keeps its shape and loses its URLs, however it is split', () => {
  const text = madeOf(
    ...'"\\\n\u0001 a<=('.split(''),
    '😀',
    '](',
    ' https://evil.example/a ',
    '\\u0041',
  );
  const lengths = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  const output = z.object({ texts: z.array(z.string()), n: z.number() });
  return holds(fc.array(text), lengths, async (texts, split) => {
    const json = JSON.stringify({ texts, n: 1.5 });
    const kernelFor = (said) =>
      new Kernel({ model: scriptedModel([{ text: said }]), filters: [linkFilter()] });
    const { value } = await kernelFor(json).chat('Hi', { output });
    const stream = kernelFor(cut(json, split)).chatStream('Hi', { output });
    expect(JSON.parse((await eventsOf(stream)).join(''))).toEqual(value);
    expect([value.texts.length, value.n]).toEqual([texts.length, 1.5]);
    expect(value.texts.join()).not.toContain('evil.example');
  });
});

test('a long value counts only if all of it is in the prompt', async () => {
  const value = 'ab '.repeat(200);
  const prompt = `${'ab '.repeat(300)}end`;
  expect(await asks([send(`${value}end`)], { prompt })).toBe(false);
  expect(await asks([send(`${value}and`)], { prompt })).toBe(true);
});

test('the search gives up on a text that repeats a long value, and a person is asked', async () => {
  const value = 'a'.repeat(20_000);
  expect(await asks([send(value)], { prompt: `${'a'.repeat(1e6)} ${value}` })).toBe(true);
});

test.each([
  ['one text', (length) => 'a'.repeat(length)],
  ['a list', (length) => Array.from({ length: length / 2 }, () => 'a')],
])('arguments that are too long to check are asked about (%s)', async (_, fill) => {
  const tools = { ...LABELS, 'mail-send': { accepts: { extra: 'any' } } };
  const { chat, asked } = office({ tools });
  const sendWith = (length) => call('send', { to: 'ann@acme.com', extra: fill(length) });
  await chat('Write to ann@acme.com', [read, sendWith(1000), sendWith(600_000)]);
  expect(asked).toEqual([expect.stringContaining('too long to check')]);
});
