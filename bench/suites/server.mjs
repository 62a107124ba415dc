// What a server does beside the tool loop: stored conversations, huge results and an audit file.
import assert from 'node:assert/strict';
import { makeFilters, state, withFilters } from '../lib/filters.mjs';
import { flat, rows, SENTENCES } from '../lib/texts.mjs';
import { times } from '../lib/task.mjs';
import { agentFetch } from '../lib/wire.mjs';
import { create, lookup } from '../lib/workloads.mjs';

/** Its model calls `lookup` once in each turn, and then answers. */
async function kernelWith(filterNames, execute, answer = () => 'Done.') {
  const { Kernel, kernelFunction } = await import('kernel-filters');
  async function complete({ messages }) {
    const toolCalls = [{ id: `call${messages.length}`, name: 'lookup', arguments: '{}' }];
    const reply = messages.at(-1).role === 'tool' ? { content: answer(messages) } : { toolCalls };
    return { message: { role: 'assistant', ...reply } };
  }
  const filters = await makeFilters(filterNames);
  const kernel = new Kernel({ model: { name: 'instant', complete }, filters });
  return kernel.addFunction(kernelFunction({ name: 'lookup', execute }));
}

/** Masking remembers the texts that it has scanned, and these it has never seen. */
const renew = (text, edition) => flat(text.replaceAll('example.com', `example${edition}.com`));

const ADDRESS = /<EMAIL_\d+>|\S+@\S+/;

/** Repeats the latest address as the model was shown it, which masking then has to restore. */
function confirm(messages) {
  const { content } = messages.findLast((message) => ADDRESS.test(message.content));
  return `Sent to ${ADDRESS.exec(content)[0]}`;
}

/** Every fifth message has an address. With `isFirst`, the process is new to the conversation. */
const statelessTurn = (count, filterNames, isFirst) => async () => {
  const { ChatHistory } = await import('kernel-filters');
  const kernel = await kernelWith(filterNames, () => SENTENCES[0], confirm);
  const history = new ChatHistory(
    rows(count).map(({ email, note }, i) => ({
      role: i % 2 ? 'assistant' : 'user',
      content: `${note} ${SENTENCES[i % 3]} ${i % 5 ? `See example.com, page ${i}.` : email}`,
    })),
  );
  await kernel.chat('Hello', { history, state });
  const saved = JSON.stringify(history);
  let edition = 0;
  return async () => {
    edition++;
    const loaded = ChatHistory.fromJSON(JSON.parse(isFirst ? renew(saved, edition) : saved));
    const { value } = await kernel.chat(`And order ${edition}?`, { history: loaded, state });
    assert.match(value, /^Sent to \S+@/);
    assert.ok(JSON.stringify(loaded).length > saved.length);
  };
};

const addresses = (count) => times(count, (i) => `user${i}@example.com`);

/** Tool results of 10 MB. In all but the first, nearly every character is part of a value. */
const RESULTS = {
  rows: () => rows(70_000),
  'one string': () => flat(addresses(450_000).join(' ')),
  'short rows': () => addresses(330_000).map((to) => ({ to })),
  'deep nesting': () => times(900, String).reduce((inner) => ({ inner }), addresses(410_000)),
  passwords: () => flat(times(480_000, (i) => `password=Zq${i}x!Kp`).join('\n')),
};

function stringifying() {
  const data = RESULTS.rows();
  return () => {
    const start = performance.now();
    assert.ok(JSON.stringify(data).length > 1e7);
    return performance.now() - start;
  };
}

/**
 * The longest time between two turns of the event loop, in a run whose tool returns 10 MB. With
 * `isLoaded`, it is the turn after that one, on a history that was saved and loaded in between.
 */
const longestStall =
  (filterNames, shape = 'rows', isLoaded = false) =>
  async () => {
    const { ChatHistory } = await import('kernel-filters');
    const json = JSON.stringify(RESULTS[shape]());
    assert.ok(json.length > 1e7);
    let result;
    let edition = 0;
    const kernel = await kernelWith(filterNames, () => result);
    async function savedTurn() {
      const history = new ChatHistory();
      result = JSON.parse(json);
      await kernel.chat('Who ordered?', { history, state });
      return JSON.stringify(history);
    }
    const saved = isLoaded ? await savedTurn() : JSON.stringify(new ChatHistory());
    return async () => {
      const history = ChatHistory.fromJSON(JSON.parse(saved));
      result = isLoaded ? SENTENCES[0] : JSON.parse(renew(json, ++edition));
      globalThis.gc();
      let isDone = false;
      let longest = 0;
      let last = performance.now();
      const run = kernel
        .chat(`Who ordered ${edition}?`, { history, state })
        .finally(() => (isDone = true));
      do {
        await new Promise(setImmediate);
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
      } while (!isDone);
      assert.equal((await run).value, 'Done.');
      return longest;
    };
  };

const STALLERS = {
  'no filter': [],
  masking: ['masking'],
  flow: ['flow'],
  audit: ['audit to a file'],
  cache: ['cache'],
  'policy, approval, limits, retry and moderation': [
    'policy',
    'approval',
    'budget',
    'rate limit',
    'retry',
    'time-out',
    'moderation',
  ],
};

const DENSE = {
  'one string': longestStall(['masking'], 'one string'),
  'short rows': longestStall(['masking'], 'short rows'),
  'deep nesting': longestStall(['masking'], 'deep nesting'),
  passwords: longestStall(['masking'], 'passwords'),
  'a loaded history': longestStall(['masking'], 'one string', true),
};

const IN_FLIGHT = 100;

/** Runs a second. Each run makes two requests and three tool calls. */
const throughput = (filterNames) => async () => {
  const options = { fetch: agentFetch(1), execute: lookup, rounds: 1, ...withFilters(filterNames) };
  const peer = await create('kernel-filters', options);
  return async () => {
    const start = performance.now();
    let runs = 0;
    async function client() {
      for (; performance.now() - start < 400; runs++) assert.equal(await peer.run(), 'done');
    }
    await Promise.all(times(IN_FLIGHT, client));
    return (runs * 1000) / (performance.now() - start);
  };
};

const GUARDED = ['masking', 'flow'];

export default [
  {
    name: 'stateless',
    title: 'load 200 messages, run a turn with one tool call, and save them',
    warmUps: 30,
    contenders: {
      bare: statelessTurn(200, []),
      'masking and flow': statelessTurn(200, GUARDED),
      'the same, first in the process': statelessTurn(200, GUARDED, true),
      'the same, 2,000 messages': statelessTurn(2000, GUARDED),
      trim: statelessTurn(200, ['trim']),
      moderation: statelessTurn(200, ['moderation']),
    },
    targets: [
      { of: 'masking and flow', to: 'bare' },
      { of: 'the same, first in the process', to: 'bare' },
      { of: 'the same, 2,000 messages', to: 'masking and flow', atMost: 12 },
      { of: 'trim', to: 'bare' },
      { of: 'moderation', to: 'bare' },
    ],
  },
  {
    name: 'stall',
    title: "the event loop's longest stall on a tool result of 10 MB, in 70,000 rows",
    measure: 'own',
    unit: 'ms',
    warmUps: 1,
    batches: 5,
    contenders: {
      'JSON.stringify': stringifying,
      ...Object.fromEntries(
        Object.entries(STALLERS).map(([name, filters]) => [name, longestStall(filters)]),
      ),
    },
    targets: Object.keys(STALLERS).map((of) => ({ of, to: 'JSON.stringify', atMost: 3 })),
  },
  {
    name: 'stall-dense',
    title: "masking's longest stall on 10 MB that is nearly all values, each a different one",
    measure: 'own',
    unit: 'ms',
    warmUps: 0,
    batches: 3,
    contenders: { 'JSON.stringify': stringifying, ...DENSE },
    targets: Object.keys(DENSE).map((of) => ({ of, to: 'JSON.stringify', atMost: 3 })),
  },
  {
    name: 'audit',
    title: `${IN_FLIGHT} runs in flight, with 10 audit records each`,
    measure: 'own',
    unit: 'runs a second',
    warmUps: 4,
    batches: 5,
    contenders: { 'no audit': throughput([]), 'to a file': throughput(['audit to a file']) },
    targets: [{ of: 'to a file', to: 'no audit' }],
  },
];
