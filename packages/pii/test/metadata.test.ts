import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ChatHistory, kernelFunction, promptFunction } from 'kernel-filters';
import { inBothModes } from '../../core/test/modes.js';
import { ANN, BOB, call, pauseCalls, reload, SSN, setUp } from './set-up.js';

const PASSWORD = 'Tr0ub4dor-x9';
const SECRET = 'sixteen bytes or more';
const ok = () => 'ok';

/** Whether someone who holds the saved history can confirm a guess by hashing it. */
function confirms(history, guess) {
  const digest = createHash('sha256').update(history.metadata.pii.salt + guess);
  return JSON.stringify(history).includes(digest.digest('base64url').slice(0, 16));
}

inBothModes('a redacted value', (mode) => {
  test.each([{}, { secret: SECRET }])('stays hidden after a reload (%j)', async (options) => {
    const first = setUp(ok, options);
    await mode.chat(first.kernel, `My password: ${PASSWORD}`, { history: first.history });
    const history = reload(first.history);
    const { kernel, seen } = setUp([call('read'), 'ok'], options, { was: `“${PASSWORD}”` });
    await mode.chat(kernel, 'Check', { history });
    expect(seen().at(-1)).toBe('{"was":"“<SECRET_1>”"}');
    expect(JSON.stringify(history)).not.toContain(PASSWORD);
    expect(confirms(history, PASSWORD)).toBe(!options.secret);
    expect(confirms(history, `My password: ${PASSWORD}`)).toBe(false);
  });

  test('stays hidden after a pause', async () => {
    const first = setUp([call('read')]);
    first.kernel.filters.push(pauseCalls);
    const { snapshot, pending } = await mode.chat(first.kernel, `My password: ${PASSWORD}`);
    const saved = JSON.stringify(snapshot);
    const second = setUp(ok, {}, `It was ${PASSWORD}`);
    second.kernel.filters.push(pauseCalls);
    await mode.resume(second.kernel, JSON.parse(saved), { [pending[0].id]: true });
    expect(second.seen().at(-1)).toBe('It was <SECRET_1>');
    expect(saved).not.toContain(PASSWORD);
  });

  test('stays hidden on its way into and out of a nested prompt', async () => {
    const inner = promptFunction({ name: 'inner', template: '{{$text}}' });
    const ask = async (history, question, text) => {
      const { kernel, wire } = setUp([call('nest'), 'ok', 'ok']);
      const execute = () => kernel.invoke(inner, { text });
      kernel.addFunction(kernelFunction({ name: 'nest', execute }));
      await mode.chat(kernel, question, { history });
      return wire();
    };
    const history = new ChatHistory();
    await ask(history, 'hi', `My password: ${PASSWORD}`);
    expect(await ask(reload(history), 'hi', `Try ${PASSWORD}`)).not.toContain(PASSWORD);
    expect(await ask(reload(history), `Try ${PASSWORD}`, 'hi')).not.toContain(PASSWORD);
  });
});

test('a word that a prompt filter took out is in no snapshot', async () => {
  const { kernel } = setUp([call('read')]);
  kernel.filters.push(pauseCalls);
  kernel.promptRenderFilters.push(async (context, next) => {
    await next(context);
    context.renderedPrompt = context.renderedPrompt.replace('bluebird', 'the project');
  });
  const { snapshot } = await kernel.chat('About bluebird');
  expect(JSON.stringify(snapshot)).toContain('About the project');
  expect(JSON.stringify(snapshot)).not.toContain('bluebird');
});

test('a secret can be added and rotated, and a missing one is an error', async () => {
  const { kernel, history } = setUp(ok);
  await kernel.chat(`${ANN}, password: ${PASSWORD}`, { history });
  const keyed = reload(history);
  await setUp(ok, { secret: SECRET }).kernel.chat('hi', { history: keyed });
  expect([confirms(keyed, PASSWORD), confirms(keyed, `EMAIL:${ANN}`)]).toEqual([false, false]);
  const rotated = setUp(ok, { secret: [`a newer ${SECRET}`, SECRET] });
  await rotated.kernel.chat(`${BOB} ${ANN} ${PASSWORD}`, { history: reload(keyed) });
  expect(rotated.seen().at(-1)).toBe('<EMAIL_2> <EMAIL_1> <SECRET_1>');
  await expect(kernel.chat('hi', { history: reload(keyed) })).rejects.toThrow('"secret"');
});

async function twoTurns() {
  const { kernel, history } = setUp(ok);
  await kernel.chat(`${ANN} ${BOB}, password: ${PASSWORD}`, { history, system: 'cy@example.com' });
  await kernel.chat(BOB, { history });
  return history;
}
const GUESSES = [`EMAIL:${ANN}`, PASSWORD, 'EMAIL:cy@example.com', `EMAIL:${BOB}`];
const confirmed = (history) => GUESSES.filter((guess) => confirms(history, guess));

test.each([
  ['in use', (history) => history],
  ['just loaded', reload],
])('hashes go with their messages, from a history that is %s', async (_, open) => {
  const history = open(await twoTurns());
  expect(confirmed(history)).toEqual(GUESSES);
  history.splice(0, 2);
  expect(confirmed(history)).toEqual([`EMAIL:${BOB}`]);
  const { kernel, seen } = setUp(['<EMAIL_2> <EMAIL_3>']);
  const { value } = await kernel.chat('di@example.com', { history });
  expect([seen(), value]).toEqual([['<EMAIL_3>', 'ok', '<EMAIL_4>'], `<EMAIL_2> ${BOB}`]);
  history.reset();
  expect(JSON.stringify(history.metadata)).not.toMatch(/"[\w-]{16}"/);
});

test('hashes of messages that were cut from the saved JSON go at the next request', async () => {
  const saved = JSON.parse(JSON.stringify(await twoTurns()));
  const history = ChatHistory.fromJSON({ ...saved, messages: saved.messages.slice(2) });
  await setUp(ok).kernel.chat('hi', { history });
  expect(confirmed(history)).toEqual([`EMAIL:${BOB}`]);
});

test('a blocked turn leaves no hash', async () => {
  const { kernel, history } = setUp(ok, { actions: { US_SSN: 'block' } });
  await kernel.chat('hi', { history });
  await kernel.chat(`${ANN} ${SSN}`, { history });
  expect([confirms(history, `EMAIL:${ANN}`), confirms(history, SSN)]).toEqual([false, false]);
});

test('the metadata of a sliding window does not grow', async () => {
  const { kernel } = setUp(() => 'Noted <EMAIL_1>');
  let history = new ChatHistory();
  const sizes = [];
  for (let turn = 10; turn < 60; turn++) {
    const system = `Found doc${turn}@example.com`;
    await kernel.chat(`user${turn}@example.com, password: ${PASSWORD}${turn}`, { history, system });
    history = reload(history);
    history.splice(0, Math.max(0, history.length - 6));
    sizes.push(JSON.stringify(history.metadata).length);
  }
  expect(sizes.at(-1)).toBeLessThan(sizes[12] + 30);
});

const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));

test.each([
  ['history-v1', {}],
  ['history-v1', { secret: SECRET }],
  ['history-v2', { secret: SECRET }],
  ['history-v3', { secret: SECRET }],
])('%s keeps its placeholders, repeats and reasoning (%j)', async (name, options) => {
  let history = ChatHistory.fromJSON(fixture(name));
  const { providerData } = history.at(0);
  for (let turn = 0; turn < 2; turn++) {
    const { kernel, model, seen } = setUp(ok, options);
    await kernel.chat('di@example.com, password: An0ther-one', { history });
    expect(seen().slice(0, 6)).toEqual([
      'Noted <PHONE_1>.',
      'My password: <SECRET_1>',
      'Thanks.',
      'Also <EMAIL_2>',
      'Hello <EMAIL_2>.',
      '<EMAIL_3>, password: <SECRET_2>',
    ]);
    expect(model.requests[0].messages[0].providerData).toEqual(providerData);
    expect(confirms(history, `EMAIL:${ANN}`)).toBe(false);
    history = reload(history);
  }
});

test.each([
  { version: 4, salt: 's' },
  { version: 3, salt: 's', placeholders: [{ hash: 'a', name: 'Ann' }] },
  { version: 3, salt: 's', redacted: [{ hash: 'a', name: '<SECRET_1>' }] },
  { version: 1, salt: 7 },
  { version: 2, salt: 's', redacted: { a: 1 } },
  'text',
])('metadata %j is refused, and kept', async (pii) => {
  const history = ChatHistory.fromJSON({ ...fixture('history-v1'), metadata: { pii } });
  await expect(setUp(ok).kernel.chat('hi', { history })).rejects.toMatchObject({
    code: 'invalid-history',
  });
  expect(history.metadata.pii).toEqual(pii);
});

test.each(['history-v2', 'history-v3'])('%s still knows its redacted password', async (name) => {
  const { kernel, seen } = setUp(ok, { secret: SECRET });
  await kernel.chat(`Try ${PASSWORD}`, { history: ChatHistory.fromJSON(fixture(name)) });
  expect(seen().at(-1)).toBe('Try <SECRET_1>');
});

test('damaged metadata is refused by name, or else the request is still masked', async () => {
  const names = fc.constantFrom('history-v1', 'history-v2', 'history-v3');
  const paths = fc.array(fc.nat(), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(names, paths, fc.jsonValue({ maxDepth: 1 }), async (name, path, damage) => {
      const saved = fixture(name);
      let [holder, key] = [saved.metadata, 'pii'];
      for (const step of path) {
        const keys = typeof holder[key] === 'object' ? Object.keys(holder[key]) : [];
        if (keys.length > 0) [holder, key] = [holder[key], keys[step % keys.length]];
      }
      holder[key] = damage;
      const { kernel, wire } = setUp(ok, { secret: SECRET });
      const history = ChatHistory.fromJSON(saved);
      const { status, code } = await kernel.chat(ANN, { history }).catch((error) => error);
      expect(['completed', 'invalid-history']).toContain(status ?? code);
      expect(wire()).not.toMatch(/ann@|cy@/);
      if (status) expect((await kernel.chat('hi', { history: reload(history) })).value).toBe('ok');
    }),
    { seed: 3, numRuns: 150 },
  );
});
