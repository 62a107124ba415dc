import { afterEach, expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { ChatHistory } from 'kernel-filters';
import { detectPii, maskPii, piiMasker } from 'kernel-filters/pii';
import { PRIVATE_KEY } from './secrets.js';
import { ANN, CARD, call, reload, setUp } from './set-up.js';

const rows = (count, row) => Array.from({ length: count }, (_, i) => row(i));
const FILLER = 'nothing to see here. ';

/** Work is sliced by the clock. With this one, it is sliced alike on any machine. */
function useSlowClock() {
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => now++);
}
afterEach(() => void jest.restoreAllMocks());

test('a value is hidden wherever a long text is cut', () => {
  const values = `${ANN} ${CARD} phone: 467 3395 ${PRIVATE_KEY} `;
  for (let offset = 15_700; offset < 16_020; offset += 11) {
    const [before, after] = [FILLER.repeat(800).slice(-offset), FILLER.repeat(1000)];
    expect(maskPii(before + values + after)).toBe(
      `${before}<EMAIL_1> <CREDIT_CARD_1> phone: <PHONE_1> <SECRET_1> ${after}`,
    );
  }
});

test.each([
  ['plain', (csv) => csv],
  ['in a JSON string', (csv) => JSON.stringify({ csv })],
])("a long table's heading reaches its last row (%s)", (_, wrap) => {
  const csv = `Export\nrow,"a, b",phone\n${rows(4000, (i) => `${i},"x, y",${4152000000 + i}`).join('\n')}`;
  expect(detectPii(csv)).toHaveLength(4000);
  expect(maskPii(wrap(csv))).not.toContain('415200');
});

test('other work goes on while a long result is masked, and an abort ends it', async () => {
  const data = rows(10_000, (i) => ({ email: `user${i}@example.com`, note: FILLER }));
  const { kernel, seen } = setUp([call('read'), 'ok', call('read')], {}, data);
  useSlowClock();
  let ticks = 0;
  let onTick = () => {};
  let timer = setImmediate(function tick() {
    ticks++;
    onTick();
    timer = setImmediate(tick);
  });
  try {
    await kernel.chat('hi');
    expect(ticks).toBeGreaterThan(30);
    expect(JSON.parse(seen().at(-1)).at(-1).email).toBe('<EMAIL_10000>');
    const abort = new AbortController();
    onTick = () => abort.abort(new Error('Stop'));
    await expect(kernel.chat('hi', { signal: abort.signal })).rejects.toThrow('Stop');
  } finally {
    clearImmediate(timer);
  }
}, 30_000);

test('an aborted turn keeps its short messages, and does not stop to read a long one', async () => {
  const abort = new AbortController();
  const long = `${FILLER.repeat(20_000)}password: Tr0ub4dor-x9`;
  const { kernel, history, seen } = setUp([call('read'), 'ok'], {}, long);
  kernel.chatCompletionFilters.push((context, next) =>
    context.requestSequenceIndex === 1 ? abort.abort(new Error('Stop')) : next(context),
  );
  useSlowClock();
  await expect(kernel.chat(ANN, { history, signal: abort.signal })).rejects.toThrow('Stop');
  expect(history.messages.map(({ content }) => content)).toEqual([ANN, '', '(withheld)']);
  // Only the end of the long message would have shown what this word is.
  await kernel.chat('Tr0ub4dor-x9', { history });
  expect(seen().at(-1)).toBe('Tr0ub4dor-x9');
});

test('the question of an aborted turn is masked later by a label in a long message', async () => {
  const abort = new AbortController();
  const { kernel, seen } = setUp(['ok']);
  const history = new ChatHistory()
    .addUserMessage(`${FILLER.repeat(5000)}phone: 467 3395`)
    .addAssistantMessage('Noted.');
  const filters = [{ onChatCompletion: () => abort.abort(new Error('Stop')) }];
  const options = { history, filters, signal: abort.signal, keepOnAbort: true };
  await expect(kernel.chat('Was it 467 3395?', options)).rejects.toThrow('Stop');
  await kernel.chat('Go on', { history });
  expect(seen().slice(2)).toEqual(['Was it <PHONE_1>?', 'Go on']);
});

test('an abort that comes while a short answer is being stored does not lose it', async () => {
  const abort = new AbortController();
  const answer = FILLER.repeat(4000);
  const { kernel, history } = setUp([`${answer}password: Tr0ub4dor-x9`]);
  kernel.chatCompletionFilters.push(async (context, next) => {
    await next(context);
    setImmediate(() => abort.abort(new Error('Stop')));
  });
  useSlowClock();
  await Promise.allSettled([kernel.chat('hi', { history, signal: abort.signal })]);
  expect(history.at(-1).content.slice(-30)).toBe('see here. password: <SECRET_1>');
});

test('each of very many values keeps its placeholder, also after a reload', async () => {
  const addresses = rows(34_000, (i) => `u${i}@b.co`);
  const answer = 'EMAIL_1 EMAIL_2 <EMAIL_34000>';
  const script = [call('read'), answer, 'ok'];
  const { kernel, history, seen } = setUp(script, {}, `${addresses.join(' ')} var EMAIL_2`);
  expect((await kernel.chat('hi', { history })).value).toBe('u0@b.co EMAIL_2 u33999@b.co');
  const loaded = reload(history);
  loaded.splice(1, 2);
  await kernel.chat(`u33999@b.co ${ANN}`, { history: loaded });
  expect(seen().at(-1)).toBe('<EMAIL_34000> <EMAIL_34001>');
  expect(loaded.metadata.pii.placeholders).toHaveLength(3);
});

const PIECES = String.raw`"id": \" \n \u00e9 \u0 null -1.5e3 4111111111111111 ${ANN}`
  .split(' ')
  .concat('id,n\n', '{}[]":,\\ \n|<>()'.split(''));
const jumble = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((all) => all.join(''));
const parse = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};

test('no mix of JSON and other text lets a value through, or stops being JSON', () => {
  const json = fc
    .letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        jumble,
        fc.constantFrom(4111111111111111, true, null),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom('id', 'n', ANN), tie('value')),
      ),
    }))
    .value.chain((value) => fc.constantFrom(0, 1).map((gap) => JSON.stringify([value], null, gap)));
  fc.assert(
    fc.property(fc.oneof(jumble, json), (text) => {
      const masker = piiMasker({ fields: { ID: 'id' }, patterns: { X: /4111111111111111|ann@/ } });
      const masked = masker.mask(text);
      expect(masked).not.toMatch(/4111111111111111|ann@/);
      if (typeof parse(text) === 'object') expect(parse(masked)).toBeDefined();
      else if (parse(text) === undefined && parse(masked) === undefined) {
        expect(masker.restore(masked)).toBe(text);
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});
