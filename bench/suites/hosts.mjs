// Each loop that a kernel can guard, at a usual size and at ten times it.
import assert from 'node:assert/strict';
import { times } from '../lib/task.mjs';
import { agent } from '../lib/workloads.mjs';

const NO_LAYERS = { toolLayers: 0 };

const loops = (rounds) => ({
  name: `rounds${rounds}`,
  title: `${rounds} rounds of 3 calls in memory, with no filter`,
  // The AI SDK takes about ten seconds to settle.
  warmUps: 50,
  batchMs: 200,
  contenders: {
    'kernel.chat': agent('kernel-filters', rounds, NO_LAYERS),
    'kernel.run': agent('own-loop', rounds, NO_LAYERS),
    ai: agent('ai', rounds, NO_LAYERS),
    wrapAISDK: agent('wrapped-ai', rounds, NO_LAYERS),
  },
  targets: [
    { of: 'kernel.run', to: 'kernel.chat' },
    { of: 'wrapAISDK', to: 'ai' },
  ],
});

/** A kernel whose model streams so many words. */
async function talker(words) {
  const { Kernel } = await import('kernel-filters');
  const message = { role: 'assistant', content: 'word '.repeat(words) };
  async function complete(_request, { onText }) {
    for (let i = 0; i < words; i++) await onText('word ');
    return { message, finishReason: 'stop' };
  }
  return new Kernel({ model: { name: 'instant', complete } });
}

const QUESTION = 'Where is my order, and when does it arrive?';

/** One more turn of a stored chat, through the route that `useChat` calls. */
const throughRoute = (turns, words) => async () => {
  const { chatHandler } = await import('kernel-filters/ai-sdk');
  const store = new Map();
  async function ask(handler, id) {
    const messages = [{ id, role: 'user', parts: [{ type: 'text', text: QUESTION }] }];
    const request = new Request('http://127.0.0.1/chat', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ id: 'chat', messages }),
    });
    const response = await handler(request, { state: { user: 'ann' } });
    assert.match(await response.text(), /"completed"/);
  }
  const writing = chatHandler(await talker(100), { store });
  for (let turn = 0; turn < turns; turn++) await ask(writing, `question${turn}`);
  const unchanging = { get: (key) => store.get(key), set() {} };
  const handler = chatHandler(await talker(words), { store: unchanging });
  return () => ask(handler, 'last');
};

/** The same turn without the route: load the history, stream, save. */
const throughKernel = (turns, words) => async () => {
  const { ChatHistory } = await import('kernel-filters');
  const kernel = await talker(words);
  const turn = () => [
    { role: 'user', content: QUESTION },
    { role: 'assistant', content: 'word '.repeat(100) },
  ];
  const saved = JSON.stringify(new ChatHistory(times(turns, turn).flat()));
  return async () => {
    const history = ChatHistory.fromJSON(JSON.parse(saved));
    let text = '';
    for await (const event of kernel.chatStream(QUESTION, { history })) text += event.text;
    assert.equal(text.length, 5 * words);
    JSON.stringify(history);
  };
};

export default [
  loops(5),
  loops(50),
  {
    name: 'useChat',
    title: 'a streamed turn of 200 words after 20 turns, and ten times both',
    contenders: {
      chatStream: throughKernel(20, 200),
      chatHandler: throughRoute(20, 200),
      'chatHandler, tenfold': throughRoute(200, 2000),
    },
    targets: [
      { of: 'chatHandler', to: 'chatStream' },
      { of: 'chatHandler, tenfold', to: 'chatHandler', atMost: 15 },
    ],
  },
];
