import assert from 'node:assert/strict';
import { guardrails, langchain } from '../pii/peers.mjs';
import { PROMPT, schema, TOOL, times } from '../lib/task.mjs';
import { flat, rows, SENTENCES } from '../lib/texts.mjs';
import { agent, lookup } from '../lib/workloads.mjs';

const VALUES = ['ann@example.com', '+1 415-555-0132', '4111 1111 1111 1111', '203.0.113.57'];

const repeat = (unit, size) => flat(unit.repeat(Math.ceil(size / unit.length)));

/** Prose with dates, prices and order numbers, and one value in about 2 KB. */
function prose(size) {
  const paragraph = `${SENTENCES.join(' ')}\n\n`.repeat(5);
  return repeat(VALUES.map((value) => `${paragraph}Please use ${value} for this. `).join(''), size);
}

const ours = async () => (await import('kernel-filters/pii')).detectPii;

const scanProse = (load, size) => async () => {
  const [detect, text] = [await load(), prose(size)];
  return async () => assert.ok((await detect(text)).length >= size / 4000);
};

const REPEATED = ['1234567890', 'a.', '1 ', '1-', 'a@', 'token=a&'];

const scanRepeats = (size) => async () => {
  const detect = await ours();
  const texts = REPEATED.map((unit) => flat(`${repeat(unit, size)}\n${VALUES[0]}`));
  return () => {
    for (const text of texts) assert.equal(detect(text).at(-1).type, 'EMAIL');
  };
};

async function configure(kernel) {
  kernel.filters.push((await import('kernel-filters/pii')).piiFilter());
}

/** The filter remembers the texts that it has scanned, so each operation brings new ones. */
let edition = 0;
const renew = (text) => flat(text.replaceAll('example.com', `example${edition}.com`));

const chatOf = (count) => rows(count).map(({ email, note }) => `${note} Ask ${email}.`);
const jsonOf = (count) => [JSON.stringify(rows(count))];

/** One turn on a history that the process has never seen. */
const turn = (textsOf, size) => async () => {
  const { ChatHistory, Kernel } = await import('kernel-filters');
  const complete = async () => ({ message: { role: 'assistant', content: '<EMAIL_1>' } });
  const kernel = new Kernel({ model: { name: 'fixed', complete } });
  await configure(kernel);
  const texts = textsOf(size);
  return async () => {
    edition++;
    const history = new ChatHistory(texts.map((text) => ({ role: 'user', content: renew(text) })));
    assert.match((await kernel.chat('Who?', { history })).value, /^user0@/);
  };
};

/** Five rounds of three calls on an instant model. No text comes twice, so each is scanned. */
const newTexts = (isMasked) => async () => {
  const { Kernel, kernelFunction } = await import('kernel-filters');
  async function complete({ messages }) {
    const toolCalls = times(3, (n) => ({
      id: `call${messages.length}_${n}`,
      name: 'lookup',
      arguments: JSON.stringify({ city: 'Paris', n: ++edition }),
    }));
    const reply = messages.length > 20 ? { content: 'done' } : { toolCalls };
    return { message: { role: 'assistant', ...reply } };
  }
  const kernel = new Kernel({ model: { name: 'instant', complete } });
  kernel.addFunction(kernelFunction({ ...TOOL, parameters: schema, execute: lookup }));
  if (isMasked) await configure(kernel);
  return async () => assert.equal((await kernel.chat(PROMPT)).value, 'done');
};

const SLOW = { warmUps: 2, batches: 3 };
const tenfold = (name, title, make, size) => ({
  name,
  title,
  ...SLOW,
  contenders: { usual: make(size), tenfold: make(10 * size) },
  targets: [{ of: 'tenfold', to: 'usual', atMost: 12 }],
});

export default [
  {
    name: 'prose',
    title: 'Detecting in 1 MB of prose',
    contenders: {
      detectPii: scanProse(ours, 1e6),
      guardrails: scanProse(guardrails, 1e6),
      'langchain (3 types)': scanProse(langchain, 1e6),
    },
    targets: [
      { of: 'detectPii', to: 'guardrails', atMost: 0.1 },
      { of: 'detectPii', to: 'langchain (3 types)' },
    ],
  },
  {
    name: 'agent50',
    title: '50 rounds with piiFilter',
    contenders: {
      bare: agent('kernel-filters', 50),
      masked: agent('kernel-filters', 50, { configure }),
    },
    targets: [{ of: 'masked', to: 'bare', atMost: 1.3 }],
  },
  {
    name: 'new-texts',
    title: '5 rounds on an instant model, in which no short text comes twice',
    warmUps: 20,
    contenders: { bare: newTexts(false), masked: newTexts(true) },
    targets: [{ of: 'masked', to: 'bare' }],
  },
  tenfold('repeats', 'Detecting in 100 KB and 1 MB of six repetitive texts', scanRepeats, 1e5),
  tenfold(
    'history',
    'Masking 1,000 and 10,000 messages, each with an address',
    (n) => turn(chatOf, n),
    1000,
  ),
  tenfold(
    'json',
    'Masking 1 MB and 10 MB of JSON, with two values a row',
    (n) => turn(jsonOf, n),
    6500,
  ),
];
