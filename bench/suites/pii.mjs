import assert from 'node:assert/strict';
import { guardrails, langchain } from '../pii/peers.mjs';
import { agent } from '../lib/workloads.mjs';

const SENTENCES = [
  'The parcel left our warehouse on Monday, and the courier expects it to arrive within 3 days.',
  'Your order 48213 came to $129.50, which includes tax and the cost of shipping.',
  'We changed these terms on 2024-03-18, after asking many customers what they thought of them.',
  'If something is missing or broken, tell us and we will put it right at no charge.',
  'Most of our furniture is made to order, so small differences in colour are to be expected.',
];
const VALUES = ['ann@example.com', '+1 415-555-0132', '4111 1111 1111 1111', '203.0.113.57'];

/** Parsing makes the string flat, as one from a socket is. */
const flat = (text) => JSON.parse(JSON.stringify(text));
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

const scanRepeats = (unit, size) => async () => {
  const [detect, text] = [await ours(), flat(`${repeat(unit, size)}\n${VALUES[0]}`)];
  return () => assert.equal(detect(text).at(-1).type, 'EMAIL');
};

async function configure(kernel) {
  kernel.filters.push((await import('kernel-filters/pii')).piiFilter());
}

/** One turn on a newly loaded history, so that all of it is scanned. */
const turn = (makeMessages) => async () => {
  const { ChatHistory, Kernel } = await import('kernel-filters');
  const message = { role: 'assistant', content: '<EMAIL_1>' };
  const kernel = new Kernel({ model: { name: 'fixed', complete: async () => ({ message }) } });
  await configure(kernel);
  const messages = makeMessages();
  return async () => {
    const { value } = await kernel.chat('Who?', { history: new ChatHistory(messages) });
    assert.equal(value, 'user0@example.com');
  };
};

const rows = (count) =>
  Array.from({ length: count }, (_, i) => ({
    email: `user${i}@example.com`,
    phone: String(4152000000 + i),
    note: SENTENCES[i % SENTENCES.length],
  }));
const chatOf = (count) => () =>
  rows(count).map(({ email, note }) => ({ role: 'user', content: `${note} Ask ${email}.` }));
const jsonOf = (count) => () => [{ role: 'user', content: flat(JSON.stringify(rows(count))) }];

const SLOW = { warmUps: 2, batches: 5 };
const tenfold = (name, title, make, size) => ({
  name,
  title,
  ...SLOW,
  contenders: { usual: make(size), tenfold: make(10 * size) },
  targets: [{ of: 'tenfold', to: 'usual', atMost: 12 }],
});

const UNITS = {
  digits: '1234567890',
  dots: 'a.',
  spaces: '1 ',
  dashes: '1-',
  ats: 'a@',
  fields: 'token=a&',
};

export default [
  {
    name: 'prose',
    title: 'Detecting in 1 MB of prose',
    ...SLOW,
    contenders: {
      detectPii: scanProse(ours, 1e6),
      guardrails: scanProse(guardrails, 1e6),
      'langchain (3 types)': scanProse(langchain, 1e6),
    },
    targets: [
      { of: 'detectPii', to: 'guardrails', atMost: 0.033 },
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
  ...Object.entries(UNITS).map(([name, unit]) =>
    tenfold(
      `repeats-${name}`,
      `Detecting in 100 KB and 1 MB of "${unit}"`,
      (size) => scanRepeats(unit, size),
      1e5,
    ),
  ),
  tenfold(
    'history',
    'Masking 1,000 and 10,000 messages, each with an address',
    (n) => turn(chatOf(n)),
    1000,
  ),
  tenfold(
    'json',
    'Masking 1 MB and 10 MB of JSON, with two values a row',
    (n) => turn(jsonOf(n)),
    6500,
  ),
];
